include "schema";

def coast_keys: {};
def coast_pipeline: {coast: (object({break_m: number(0; 100000)}) | later)};
def coast_flags: empty;
