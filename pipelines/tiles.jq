include "schema";

def tiles_keys: {};
def tiles_pipeline: {};
def tiles_flags: empty;
