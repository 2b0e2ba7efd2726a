# The keys of the exports to engines and to GIS. graben-engines(7) describes them.
include "schema";

# Each key is the flag that has the same name.
def region($more):
  object({
    size: integer(1; 1000000),
    window_m: list(number(-1e12; 1e12); 4; 4),
    tiles: list(integer(1; 65536); 2; 2),
    centre_m: position_m,
    find_land: flag,
    spacing_m: number(0.000001; 10000000)
  } + $more);

def chunks: {max_layers: integer(1; 64), fade_m: number(0; 1000000), keep: list(line(200); 1; 64)};

def engines_keys: {};

def engines_pipeline: {
  unreal: region(chunks + {layout: choice(["landscapes", "tiled"])}),
  unity: region(chunks),
  godot: region({}),
  jolt: region({}),
  gis: object({layers: list(line(63); 1; 256), compress: choice(["deflate", "lzw", "zstd", "none"])})
};

def engines_flags:
  "passes unreal unity godot jolt gis",
  (("unreal", "unity", "godot", "jolt") as $engine
   | {elevation_m: (.elevation_m // [-1024, 2048]), latitude_deg} + .pipeline[$engine]
   | (del(.keep) | options($engine)), (.keep[]? | option($engine; "keep"))),
  (.pipeline.gis | (.layers[]? | option("gis"; "layer")), ({compress} | options("gis")));
