# planet.json to the names of the world's files and the flags of each pass.
# graben-world(5) describes the keys.
#
# Each later stage has a module that gives its top-level keys, its keys in "pipeline", and its flags.
include "geology";
include "heightmap";
include "coast";
include "water";
include "marks";
include "surface";
include "engines";
include "scenes";
include "tiles";
include "volumes";
include "publish";
include "glossary";
include "schema";

def edge: either([choice(["auto", "wall"]), number(-1000000; 1000000)]);

def fluvial:
  object(keys_of_pass("solve") | without("draft", "draft_iterations", "snapshot_every_yr")
         | . + {edge_north: edge, edge_east: edge, edge_south: edge, edge_west: edge, uplift_history: line(4000)});

def peak: object({name: line(200), position_m: position_m, height_m: number(1; 1000000)}) | requiring(["position_m", "height_m"]);

def planet:
  object((flags_of("classify") | only("seed", "width_km", "wrap", "projection", "cell_m")) + {
    painting: file,
    legend: file,
    uplift_range_mm_yr: list(tools.uplift.class.keys.uplift_mm_yr; 2; 2),
    elevation_m: tools.gltf.elevation_m,
    peaks: list(peak; 0; 200),
    pipeline: object({
      fluvial: fluvial,
      draft: object({levels: tools.solve.draft}),
      stats: object(flags_of("stats") | without("elevation_m", "json")),
      report: object({title: line(200)})
    } + geology_pipeline + coast_pipeline + water_pipeline + marks_pipeline + tiles_pipeline
      + surface_pipeline + engines_pipeline + scenes_pipeline + volumes_pipeline + publish_pipeline),
    palette: object(flags_of("hillshade")
                    | only("land_top_m", "azimuth", "altitude", "exaggeration", "generalise", "multidirectional", "shadows"))
  } + geology_keys + coast_keys + water_keys + marks_keys + tiles_keys
    + surface_keys + engines_keys + scenes_keys + volumes_keys + publish_keys)
  | requiring(["width_km", "cell_m"]);

def terrain:
  ({seed} + .pipeline.fluvial | options("solve", "fit", "plan")),
  ({seed, draft: (.pipeline.draft.levels // 2)} + .pipeline.fluvial
   | del(.method, .time_step_yr, .duration_yr, .uplift_history, .initial_noise_m) | options("draft")),
  (.peaks[]? | "make fit := yes", (.position_m + [.height_m] | option("fit", "draft", "glaciers"; "peak"))),
  ({exponent: .pipeline.fluvial.mfd_exponent} | options("mfd"));

def reports:
  elevation_range as $range
  | if $range[0] >= $range[1] then fail(["elevation_m"]; "must rise from its first number to its second") else . end
  | ({generalise: (.palette.exaggeration == null)} + .palette | options("hillshade")),
    ({range: $range} | options("heightmap")),
    ({elevation_m: $range} | options("plan", "stats", "report")),
    (.pipeline.stats | options("stats", "report")),
    (.pipeline.report | options("report"));

def sphere:
  select(.projection == "sphere")
  | (select(.wrap == false) | fail(["wrap"]; "cannot be false on a sphere")),
    (select((.latitude_deg // [-90, 90]) != [-90, 90]) | fail(["latitude_deg"]; "is -90 to 90 on a sphere")),
    "make sphere := yes";

run(planet;
  with_window | "passes fit solve draft mfd hillshade heightmap plan stats report",
  sphere, geology_flags, terrain, reports, coast_flags, water_flags, marks_flags, tiles_flags,
  surface_flags, engines_flags, scenes_flags, volumes_flags, publish_flags, glossary(planet), unnamed)
