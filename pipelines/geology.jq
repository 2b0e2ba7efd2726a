# The keys of planet.json for geology: from the painting to rates of uplift, then craters,
# smoothing and climate.
include "schema";

def rock:
  object({name: line(200), k_mult: number(0.001; 1000), share: number(0; 1000000), color: color})
  | requiring(["name", "k_mult"]);

def crater:
  object({name: line(200), position_m: position_m, diameter_m: length_m, age_myr: number(0; 1000000)})
  | requiring(["position_m", "diameter_m"]);

def length_km: number(0.000001; 1000000);

# A pass that is off unless it is true or has an object.
def optional($keys): either([flag, object($keys)]);

def geology_keys: {
  latitude_deg: list(number(-90; 90); 2; 2),
  craters: list(crater; 0; 10000),
  coast_jitter_px: number(0; 1000),
  coast_jitter_mask: file
};

def geology_pipeline: {
  classify: object({far: number(0; 442), coast_jitter_wavelength_px: number(0.01; 1000000)}),
  uplift: object({blend_m: number(0; 1e9), massif_m: length_m, swell: number(0; 1), swell_m: length_m,
                  lake_area_km2: number(0; 1e12)}),
  lithology: object({wavelength_m: length_m, types: list(rock; 1; 255)}),
  faults: object({duration_myr: number(0.001; 10000), footwall_m: length_m, hanging_wall_m: length_m,
                  grain_deg: number(-360; 360)}),
  plates: optional({count: integer(2; 64), continental_share: number(0; 1), belt_km: length_km,
                    gain: number(1; 1000), belt_mm_yr: number(0; 1000)}),
  craters: optional({per_1000km2: number(0; 1e12), diameter_m: list(length_m; 2; 2), size_exponent: number(0.1; 8),
                     oldest_myr: number(0; 1000000), complex_m: length_m, half_life_myr: number(0.000001; 1000000),
                     lowest_m: number(-1000000; 1000000), dry: flag}),
  smooth: optional({radius_m: number(0; 1e9), edge_slope: number(0; 1000000)}),
  climate: object({erodes: flag, equator_c: number(-273; 1000), pole_c: number(-273; 1000),
                   lapse_c_km: number(0; 1000), rain_m_yr: number(0.001; 100), wind_from_deg: number(-360; 360),
                   barrier_m: number(1; 1000000), shadow_km: length_km, lift_km: length_km, weather_km: length_km})
};

def rock_spec:
  "\({k_mult, share, color} | [to_entries[] | select(.value) | "\(.key)=\(.value)"] | join(",")) \(.name)";

def painted:
  "make source := painting", "legend \(.legend // "legend.json")",
  ({width_km, cell_m, wrap, coast_jitter_px} + .pipeline.classify | options("classify")),
  (select(.coast_jitter_px > 0) | {seed} | options("classify")),
  (.coast_jitter_mask // empty | "input jitter.png \(.)", "make jitter := --coast-jitter-mask state/jitter.png"),
  ({seed, rock_m: .pipeline.lithology.wavelength_m} + .pipeline.uplift | options("uplift")),
  (.pipeline.lithology.types[]? | rock_spec | option("uplift"; "rock")),
  ({seed} + .pipeline.faults | options("faults"));

def refuse_class_keys:
  (["legend"], ["coast_jitter_px"], ["coast_jitter_mask"], ["pipeline", ("classify", "uplift", "lithology", "faults")]) as $path
  | select(getpath($path) // 0 | . != 0) | fail($path; "a greyscale uplift map has no classes for this to act on");

def source:
  (select(.zones | not) | "input painting.png \(.painting // "painting.png")"),
  if .uplift_range_mm_yr then
    refuse_class_keys, "make source := greyscale",
    ({range: .uplift_range_mm_yr, width_km, wrap} | options("import")),
    ({cell_m} | options("classify"), options("uplift"))
  else painted end;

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
        | del(.method, .time_step_yr, .duration_yr, .initial_noise_m) | options("first")),
       (.peaks[]? | .position_m + [.height_m] | option("first"; "peak")));

def geology_flags:
  "passes import classify uplift plates faults first craters smooth climate",
  source, plates, craters, (.pipeline.smooth | switched("smooth")), climate;
