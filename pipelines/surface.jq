include "schema";

def surface_keys: {};
def surface_pipeline: {};
def surface_flags: empty;
