# Whether a world is tried for ice sheets, and their flags.
include "schema";

def icesheets_pipeline: {icesheets: either([flag, object(keys_of_pass("icesheets"))])};

# The trial costs a second climate. A narrow world has no room for a sheet, and one under an Earth's
# sun has none nearer to the equator than 55 degrees.
def may_freeze:
  .width_km >= 300
  and (any(.pipeline.climate // {} | keys[]; test("_c$|^tilt"))
       or if .latitude_deg then any(.latitude_deg[]; fabs >= 55) else .wrap or .projection == "sphere" or .width_km >= 1500 end);

def icesheets_flags:
  "passes icesheets",
  (.pipeline.icesheets as $own | select(if $own == null then may_freeze else $own end)
   | "make icesheets := yes",
     ({seed, lapse_c_km: .pipeline.climate.lapse_c_km, keep_heights: (.heightmap != null)} + ($own | objects // {}) | options("icesheets")),
     (.peaks[]?, .volcanoes[]? | .position_m | option("icesheets"; "peak")));
