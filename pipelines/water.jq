# The keys of planet.json for drawn rivers, and for the rivers and lakes that are delivered.
include "schema";

def water_keys: {
  rivers: object({lines: file, mask: file, snap_m: number(0; 1e9), skip_undrained: flag})
};

def water_pipeline: {};

def water_flags:
  "passes course",
  (.rivers.lines // empty | "input drawn-rivers.geojson \(.)", "make course_lines := state/drawn-rivers.geojson"),
  (.rivers.mask // empty | "input drawn-rivers.png \(.)", "make course_mask := state/drawn-rivers.png"),
  (.rivers | {snap_m, skip_undrained} | options("course"));
