# The keys of planet.json for the overlay, and the schema of one mark.
include "schema";

def marks_keys: {marks: file, overlay: file, zones: file};
def marks_pipeline: {marks: object(flags_of("mark") | without("planet_seed", "heightmap"))};

def marks_places: list(object({name: line(200), position_m: list(number(-1e9; 1e9); 2; 2)}) | requiring(["name", "position_m"]); 0; 2000);

def marks_mark:
  tools.mark.marks.keys
  | object(only("width_m", "max_grade_deg", "stray_m", "pad_radius_m", "height_m", "coast_jitter") + {
    name: line(200),
    kind: choice(["forest", "settlement", "road", "river", "zone", "coast", "arena", "spawn", "entrance", "landmark", "pass"]),
    color: color,
    data: {type: "object"},
    generate: object(only("cover", "treeline", "patch_m", "spacing_m", "max_slope_deg")
                     + {count: (.count | whole), not_classes: list(line(200); 0; 255)}),
    places: marks_places,
    generated: (object({recipe: {type: "object"}, seed: tools.mark.seed, width_km: tools.classify.width_km, places: marks_places})
                | requiring(["recipe", "width_km", "places"]))
  }) | requiring(["name", "kind", "color"]);

def marks_sources:
  if .zones then
    (["painting", "overlay", "marks", "uplift_range_mm_yr"][] as $key | select(has($key))
     | fail([$key]; "\"zones\" stands in for this; remove one of the two")),
    "input zones.json \(.zones)", "input legend.json \(.legend // "legend.json")",
    "make zones := yes", "make marks := yes", "make overlay := yes",
    ({width_km} | options("layout"))
  elif .marks then
    "input marks.json \(.marks)", "make marks := yes",
    (.overlay // empty | "input overlay.png \(.)", "make overlay := yes")
  elif .overlay then fail(["overlay"]; "an overlay needs its legend; name that with \"marks\"")
  else empty end;

def marks_flags:
  "passes layout steer mark",
  marks_sources,
  ({width_km, cell_m, wrap, projection} | options("steer")),
  ({seed: .pipeline.marks.seed, planet_seed: .seed} | options("mark"));
