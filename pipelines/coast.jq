# The keys of planet.json that shape shores and the sea floor.
include "schema";

def coast_keys: {};

def coast_pipeline: {coast: object(keys_of_pass("coast") | without("mud_fill"))};

def coast_flags: "passes coast", ({seed} + deepest + .pipeline.coast | options("coast"));
