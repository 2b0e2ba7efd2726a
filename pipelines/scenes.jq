include "schema";

def scenes_keys: {};
def scenes_pipeline: {};
def scenes_flags: empty;
