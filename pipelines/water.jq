include "schema";

def water_keys: {};
def water_pipeline: {};
def water_flags: empty;
