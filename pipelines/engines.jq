# The keys of the exports to engines and to GIS. graben-engines(7) describes them.
include "tiles";
include "schema";

def region($engine):
  object(flags_of($engine) | without("elevation_m", "dry_run", "json", "latitude_deg") | .tiles |= whole | .detail = flag
         | if .max_layers then .keep = list(line(200); 1; 64) else . end);

def engines_keys: {};

def engines_pipeline:
  [engines | {(.): region(.)}] | add
  + {gis: object(flags_of("gis") | without("coarse") + {layers: list(line(63); 1; 256), detail: flag})};

# The largest cells that make a terrain. Keys that choose a part, or a spacing, ask for detail.
def coarsest_m($engine):
  if .pipeline[$engine] | .centre_m or .find_land or .tiles or .spacing_m then 0 elif $engine == "godot" then 100 else 1000 end;

def engines_flags:
  "passes \(engines, "gis")", "make engines += \(engines)",
  (engines as $engine
   | {elevation_m: elevation_range, latitude_deg} + .pipeline[$engine]
   | (del(.keep, .detail) | options($engine)), (.keep[]? | option($engine; "keep"))),
  (engines as $engine | select(does_without_tiles(.pipeline[$engine]; coarsest_m($engine)))
   | "make coarse.\($engine) := yes"),
  (.pipeline.gis | (.layers[]? | option("gis"; "layer")), ({compress} | options("gis"))),
  if .pipeline.gis.detail or .pipeline.gis.detail == null and tiles_are_few then "make gis_detail := yes"
  else "gis --coarse" end;
