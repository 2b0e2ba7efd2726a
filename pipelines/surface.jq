# The keys of planet.json for what covers the ground, where one can walk, and pictures of it.
include "tiles";
include "schema";

def place_m: list(number(-1e12; 1e12); 2; 3);

def view:
  object(keys_of_pass("view") | without("longitude_deg") | .size_px |= whole
         | . + {name: line(100), look_at_m: place_m, date: line(10)})
  | requiring(["name"]);

def surface_keys: {splat: file, scatter: file, views: list(view; 0; 200)};

def surface_pipeline: {
  satellite: object(flags_of("hillshade") | only("azimuth", "altitude", "hour", "latitude_deg", "moon") + {date: line(10)}),
  walk: object(flags_of("walk") | without("bare") + {
    material_slopes: list(object({material: line(200), slope_deg}) | requiring(["material", "slope_deg"]); 0; 256)
  })
};

def latitude_at($north_share): .latitude_deg // [45, 45] | .[0] + (.[1] - .[0]) * $north_share;

# On a sphere, that of the tiles' window, to the five degrees by which charts go.
def tiles_latitude:
  if is_sphere and .tiles.window_m then
    (.tiles.window_m | .[1] + .[3] / 2) / (1000 * .width_km) * 72 - 17.5 | [-90, 5 * floor, 90] | sort[1]
  else latitude_at(0.5) end;

# The light is placed by the calendar only where a key asks for that.
def with_latitude($latitude): if .date or .hour or .moon then {latitude_deg: $latitude} + . else . end;

def views:
  tiles_latitude as $latitude
  | .seed as $seed
  | (if does_without_tiles({}; 1000) then {haze_km: ([.width_km, 60] | max)} else {} end) as $air
  | (.views // [] | if . == [] then [{name: "overview"}] else . end) as $views
  | [$views[] | .name | file_word("view")] as $files
  | "make views := \($files | join(" "))", (select(does_without_tiles({}; 1000)) | "make coarse.views := yes"),
    (range($files | length) as $i
     | if ($files | index([$files[$i]])) < $i then fail(["views", $i, "name"]; "another view is also saved as \($files[$i]).png") else . end
     | "passes view-\($files[$i])",
       ($views[$i] | (if .position_m then . else $air + . end) | del(.name) + {seed: $seed} | with_latitude($latitude) | options("view-\($files[$i])")));

def satellite:
  tiles_latitude as $latitude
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
