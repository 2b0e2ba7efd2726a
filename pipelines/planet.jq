# planet.json to the names of the world's files and the flags of each pass.
# graben-world(5) describes the keys.
#
# Each later stage has a module that gives its top-level keys, its keys in "pipeline", and its flags.
include "schema";
include "geology";
include "coast";
include "water";
include "marks";
include "tiles";
include "surface";
include "engines";
include "scenes";
include "volumes";
include "publish";
include "glossary";

def edge: either([choice(["auto", "wall"]), number(-1000000; 1000000)]);

# Each key is the flag of solve that has the same name.
def fluvial:
  object({
    method: choice(["steady", "transient"]),
    plain: flag,
    k: number(0; 1),
    m: number(0; 2),
    diffusion: number(0; 1000000),
    critical_slope: number(0.01; 1000),
    mfd_exponent: number(0; 16),
    channel_area_m2: number(0; 1e18),
    roughness: number(0; 2),
    edge_north: edge, edge_east: edge, edge_south: edge, edge_west: edge,
    iterations: integer(0; 1000000),
    wander_cells: number(0; 4),
    bank_share: number(0; 1),
    floor_share: number(0; 1),
    fan_share: number(0; 2),
    shoulder_share: number(0; 0.5),
    smoothing: number(0; 1),
    min_uplift_mm_yr: number(0; 1000),
    time_step_yr: number(0; 1e10),
    duration_yr: number(0; 1e12),
    initial_noise_m: number(0; 10000)
  });

def peak: object({name: line(200), position_m: position_m, height_m: number(1; 1000000)}) | requiring(["position_m", "height_m"]);

def planet:
  object({
    seed: integer(0; 9007199254740991),
    painting: file,
    legend: file,
    uplift_range_mm_yr: list(number(-1000; 1000); 2; 2),
    width_km: number(0.000001; 1000000),
    wrap: flag,
    cell_m: number(0.000001; 10000000),
    elevation_m: list(number(-1000000; 1000000); 2; 2),
    peaks: list(peak; 0; 200),
    pipeline: object({
      fluvial: fluvial,
      draft: object({levels: integer(1; 16)}),
      stats: object({relief_window_m: length_m, channel_area_m2: number(0; 1e18)}),
      report: object({title: line(200)})
    } + geology_pipeline + coast_pipeline + water_pipeline + marks_pipeline + tiles_pipeline
      + surface_pipeline + engines_pipeline + scenes_pipeline + volumes_pipeline + publish_pipeline),
    palette: object({
      land_top_m: number(0.001; 1000000),
      azimuth: number(-360; 360),
      altitude: number(0; 90),
      exaggeration: number(0; 1000000),
      multidirectional: flag,
      shadows: flag
    })
  } + geology_keys + coast_keys + water_keys + marks_keys + tiles_keys
    + surface_keys + engines_keys + scenes_keys + volumes_keys + publish_keys)
  | requiring(["width_km", "cell_m"]);

def terrain:
  ({seed} + .pipeline.fluvial | options("solve", "fit", "plan")),
  ({seed, draft: (.pipeline.draft.levels // 2)} + .pipeline.fluvial
   | del(.method, .time_step_yr, .duration_yr, .initial_noise_m) | options("draft")),
  (.peaks[]? | "make fit := yes", (.position_m + [.height_m] | option("fit", "draft"; "peak"))),
  ({exponent: .pipeline.fluvial.mfd_exponent} | options("mfd"));

def reports:
  (.elevation_m // [-1024, 2048]) as $range
  | if $range[0] >= $range[1] then fail(["elevation_m"]; "must rise from its first number to its second") else . end
  | (.palette | options("hillshade")),
    ({range: $range} | options("heightmap")),
    ({elevation_m: $range} | options("plan", "stats", "report")),
    (.pipeline.stats | options("stats", "report")),
    (.pipeline.report | options("report"));

run(planet;
  "passes fit solve draft mfd hillshade heightmap plan stats report",
  geology_flags, terrain, reports, coast_flags, water_flags, marks_flags, tiles_flags,
  surface_flags, engines_flags, scenes_flags, volumes_flags, publish_flags, glossary(planet), unnamed)
