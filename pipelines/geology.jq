# The keys of planet.json for geology: from the painting to rates of uplift, then craters,
# smoothing and climate.
include "heightmap";
include "icesheets";
include "processes";
include "volcanoes";
include "schema";

def rock:
  object(tools.uplift.rock.keys + {name: line(200), color: color})
  | requiring(["name", "k_mult"]);

def crater:
  object({name: line(200), position_m: position_m, diameter_m: length_m, age_myr: number(0; 1000000)})
  | requiring(["position_m", "diameter_m"]);

# A pass that is off unless it is true or has an object.
def optional($keys): either([flag, object($keys)]);

# Passes that need only their own flags. Each has its rule in reshaping.mk.
def plain_passes: "smooth", processes.tool;

def geology_keys: {
  latitude_deg: tools.climate.latitude_deg,
  craters: list(crater; 0; 10000),
  coast_jitter_px: tools.classify.coast_jitter_px,
  coast_jitter_mask: file
} + heightmap_keys + volcanoes_keys;

def geology_pipeline: {
  classify: object(flags_of("classify") | only("far", "coast_jitter_wavelength_px")),
  uplift: object(keys_of_pass("uplift") | without("rock_m")),
  lithology: object({wavelength_m: tools.uplift.rock_m, types: list(rock; 1; 255)}),
  faults: object(keys_of_pass("faults")),
  plates: optional(keys_of_pass("plates")),
  craters: optional(keys_of_pass("craters") | without("mfd_exponent")),
  climate: object(keys_of_pass("climate") | without("latitude_deg") + {erodes: flag})
} + heightmap_pipeline + icesheets_pipeline + ([plain_passes | {(.): optional(keys_of_pass(.) | without("scour", "tones", "draft"))}] | add);

def rock_spec:
  "\({k_mult, share, color} | [to_entries[] | select(.value) | "\(.key)=\(.value)"] | join(",")) \(.name)";

def rocks:
  ({seed, rock_m: .pipeline.lithology.wavelength_m} + deepest + .pipeline.uplift | options("uplift")),
  (.pipeline.lithology.types[]? | rock_spec | option("uplift"; "rock"));

def painted:
  "make source := painting", "legend \(.legend // "legend.json")",
  ({width_km, cell_m, wrap, projection, coast_jitter_px} + .pipeline.classify | options("classify")),
  (select(.coast_jitter_px > 0) | {seed} | options("classify")),
  (.coast_jitter_mask // empty | "input jitter.png \(.)", "make jitter := --coast-jitter-mask state/jitter.png"),
  rocks,
  ({seed} + .pipeline.faults | options("faults"));

def refuse_class_keys:
  (["legend"], ["coast_jitter_px"], ["coast_jitter_mask"], ["pipeline", ("classify", "uplift", "lithology", "faults")]) as $path
  | select(getpath($path) // 0 | . != 0) | fail($path; "a greyscale uplift map has no classes for this to act on");

def uplifted:
  refuse_heightmap_keys,
  (select(.zones and .projection == "sphere")
   | fail(["zones"]; "these are rectangles on a flat map, so a sphere cannot have them; give it a \"painting\"")),
  (select(.zones | not) | "input painting.png \(.painting // "painting.png")"),
  if .uplift_range_mm_yr then
    refuse_class_keys, "make source := greyscale",
    ({range: .uplift_range_mm_yr, width_km, wrap, projection} | options("import")),
    ({cell_m} | options("classify"), options("uplift"))
  else painted end;

def source: if .heightmap then heightmap_source, rocks else uplifted end;

def switched($name): select(.) | "make \($name) := yes", (objects | options($name));

def plates: (.pipeline.plates | switched("plates")), ({seed} | options("plates"));

def craters:
  (.pipeline.craters // (.craters | length > 0) | switched("craters")),
  ({seed, mfd_exponent: .pipeline.fluvial.mfd_exponent} | options("craters")),
  (.craters[]? | .position_m + [.diameter_m, .age_myr // 0] | option("craters"; "crater"));

# The first solve needs only the ranges. The air's lattice is 512 cells wide, so a level of about
# that many is enough.
def first_levels:
  (1000 * .width_km / .cell_m) as $columns | [1, (range(2; 17) | select($columns / pow(2; .) >= 400))] | max;

def climate:
  if .latitude_deg and .latitude_deg[0] > .latitude_deg[1] then
    fail(["latitude_deg"]; "must give the south edge first")
  else . end
  | ({seed, latitude_deg} + .pipeline.climate | del(.erodes) | options("climate")),
    (select(.pipeline.climate.erodes)
     | "make rain := yes",
       ({seed, draft: first_levels} + .pipeline.fluvial
        | del(.method, .time_step_yr, .duration_yr, .uplift_history, .initial_noise_m) | options("first")),
       (.peaks[]? | .position_m + [.height_m] | option("first"; "peak")));

def plain_pass($name):
  "passes \($name)", (.pipeline[$name] | switched($name)), (select(tools[$name].seed) | {seed} | options($name));

# Glaciers come before the climate, so they are told of it, unless their own keys say otherwise.
def glaciers_climate:
  {latitude_deg, mfd_exponent: .pipeline.fluvial.mfd_exponent} + (.pipeline.climate | {equator_c, pole_c, warmth_c, tilt_deg, lapse_c_km})
  + (.pipeline.glaciers | objects // {} | map_values(null))
  | options("glaciers");

def geology_flags:
  "passes import classify uplift plates faults first craters climate covers",
  source, plates, craters, volcanoes_flags, plain_pass(plain_passes), glaciers_climate, icesheets_flags, climate;
