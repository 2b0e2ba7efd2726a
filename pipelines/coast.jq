# The keys of planet.json that shape shores and the sea floor.
include "schema";

def coast_keys: {};

def coast_pipeline: {coast: object(keys_of_pass("coast") | without("mud_fill"))};

# Only a large world's floor, or one with plates, goes deeper than it is painted.
def deepest: select(.width_km > 100 or .pipeline.plates) | {deepest_m: ([-elevation_range[0], 0] | max)};

def coast_flags: "passes coast", ({seed} + (deepest // {}) + .pipeline.coast | options("coast"));
