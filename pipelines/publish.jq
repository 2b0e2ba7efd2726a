include "schema";

def publish_keys: {};
def publish_pipeline: {};
def publish_flags: empty;
