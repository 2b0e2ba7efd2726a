# The keys of planet.json that shape shores and the sea floor.
include "schema";

def coast_keys: {};

# Each key is the flag of coast that has the same name.
def coast_pipeline: {
  coast: object({
    break_m: number(1; 10000),
    depth_m: number(1; 100000),
    margin_m: number(1; 1e7),
    fetch_m: number(1; 1e8),
    swell_deg: number(0; 360),
    retreat_m: number(0; 1e6),
    beach_m: number(0; 1e6),
    drift_m: number(0; 1e8),
    delta_m: number(0; 1e7),
    river_yield_m: number(0; 1000),
    noise: number(0; 1)
  })
};

def coast_flags: "passes coast", ({seed} + .pipeline.coast | options("coast"));
