# The keys of planet.json for what covers the ground, where one can walk, and pictures of it.
include "schema";

def place_m: list(number(-1e12; 1e12); 2; 3);

def lighting: {
  azimuth: number(-360; 360), altitude: number(0; 90), date: line(10), hour: number(0; 24),
  latitude_deg: number(-90; 90), moon: flag
};

def view:
  object({
    name: line(100), position_m: position_m, above_m: number(0.1; 1000000), height_m: number(-1000000; 1000000),
    look_at_m: place_m, yaw_deg: number(-360; 360), pitch_deg: number(-90; 90), fov_deg: number(1; 140),
    size_px: list(integer(1; 8192); 2; 2), haze_km: number(0.01; 1000000), clouds: number(0; 1),
    exposure: number(0.01; 100), bare: flag
  } + lighting) | requiring(["name"]);

def surface_keys: {splat: file, scatter: file, views: list(view; 0; 200)};

def surface_pipeline: {
  satellite: object(lighting),
  walk: object({cell_m: number(0.1; 100), slope_deg: number(0; 89), step_m: number(0; 1000), wade_m: number(0; 1e6),
                jump_m: number(0; 32), climb_m: number(0; 1000), drop_m: number(0; 1000),
                min_region_m2: number(0; 1e12), strict: flag, head_m: number(0; 100),
                material_slopes: list(object({material: line(200), slope_deg: number(0; 89)})
                                      | requiring(["material", "slope_deg"]); 0; 256)})
};

def latitude_at($north_share): .latitude_deg // [45, 45] | .[0] + (.[1] - .[0]) * $north_share;

# The light is placed by the calendar only where a key asks for that.
def with_latitude($latitude): if .date or .hour or .moon then {latitude_deg: $latitude} + . else . end;

def views:
  latitude_at(0.5) as $latitude
  | .seed as $seed
  | (.views // [] | if . == [] then [{name: "overview"}] else . end) as $views
  | [$views[] | .name | file_word("view")] as $files
  | "make views := \($files | join(" "))",
    (range($files | length) as $i
     | if ($files | index([$files[$i]])) < $i then fail(["views", $i, "name"]; "another view is also saved as \($files[$i]).png") else . end
     | "passes view-\($files[$i])",
       ($views[$i] | del(.name) + {seed: $seed} | with_latitude($latitude) | options("view-\($files[$i])")));

def satellite:
  latitude_at(0.5) as $latitude
  | .pipeline.satellite // {} | with_latitude($latitude)
  | (if .latitude_deg then . else {altitude: 50} + . end) + {shadows: true, sky: true}
  | options("satellite"), (. + {reach: 32} | options("tile-shade"));

def surface_flags:
  "passes splat scatter walk satellite tile-shade",
  ({seed, latitude_deg} | options("splat", "scatter")),
  (("splat", "scatter") as $tool | .[$tool] // empty
   | "input \($tool).json \(.)", "make \($tool)_rules := --rules state/\($tool).json"),
  (.pipeline.walk | (del(.material_slopes) | options("walk")),
                    (.material_slopes[]? | "\(.material)=\(.slope_deg)" | option("walk"; "material-slope"))), satellite, views;
