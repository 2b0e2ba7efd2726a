include "schema";

def marks_keys: {};
def marks_pipeline: {};
def marks_flags: empty;
