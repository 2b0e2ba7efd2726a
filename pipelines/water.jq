# The keys of planet.json for drawn rivers, and for the rivers and lakes that are delivered.
include "schema";

def water_keys: {
  rivers: object({lines: file, mask: file, snap_m: number(0; 1e9), skip_undrained: flag, meander: number(0; 2)})
};

def water_pipeline: {
  rivers: object({
    channel_area_m2: number(0; 1e18), lake_area_m2: number(0; 1e18), tolerance_m: number(0.01; 1000000),
    rain_m_yr: number(0.000001; 100), width_m: number(0.01; 1000), depth_m: number(0.001; 100),
    meander: number(0; 1.5), open_edges: flag
  })
};

def water_flags:
  "passes course rivers",
  ({seed} + .pipeline.rivers | options("rivers")),
  (.rivers.lines // empty | "input drawn-rivers.geojson \(.)", "make course_lines := state/drawn-rivers.geojson"),
  (.rivers.mask // empty | "input drawn-rivers.png \(.)", "make course_mask := state/drawn-rivers.png"),
  ({seed} + (.rivers | {snap_m, skip_undrained, meander}) | options("course"));
