# The keys of planet.json for drawn rivers, and for the rivers and lakes that are delivered.
include "schema";

def water_keys: {rivers: object(keys_of_pass("course") + {lines: file, mask: file})};
def water_pipeline: {rivers: object(keys_of_pass("rivers"))};

def water_flags:
  "passes course rivers",
  ({seed} + .pipeline.rivers | options("rivers")),
  (select(.pipeline.rivers.rain_m_yr) | "make even_runoff := yes"),
  (.rivers.lines // empty | "input drawn-rivers.geojson \(.)", "make course_lines := state/drawn-rivers.geojson"),
  (.rivers.mask // empty | "input drawn-rivers.png \(.)", "make course_mask := state/drawn-rivers.png"),
  ({seed} + (.rivers | without("lines", "mask")) | options("course"));
