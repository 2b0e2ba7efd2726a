include "schema";

def volumes_keys: {};
def volumes_pipeline: {};
def volumes_flags: empty;
