include "schema";

def engines_keys: {};
def engines_pipeline: {};
def engines_flags: empty;
