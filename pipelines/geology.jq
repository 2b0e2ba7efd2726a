# The keys of planet.json that lead from the painting to rates of uplift.
include "schema";

def rock:
  object({name: line(200), k_mult: number(0.001; 1000), share: number(0; 1000000), color: color})
  | requiring(["name", "k_mult"]);

def geology_keys: {
  coast_jitter_px: number(0; 1000),
  coast_jitter_mask: file
};

def geology_pipeline: {
  classify: object({far: number(0; 442), coast_jitter_wavelength_px: number(0.01; 1000000)}),
  uplift: object({blend_m: number(0; 1e9), massif_m: length_m, swell: number(0; 1), swell_m: length_m,
                  lake_area_km2: number(0; 1e12)}),
  lithology: object({wavelength_m: length_m, types: list(rock; 1; 255)}),
  faults: object({duration_myr: number(0.001; 10000), footwall_m: length_m, hanging_wall_m: length_m,
                  grain_deg: number(-360; 360)})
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
  "input painting.png \(.painting // "painting.png")",
  if .uplift_range_mm_yr then
    refuse_class_keys, "make source := greyscale",
    ({range: .uplift_range_mm_yr, width_km, wrap} | options("import")),
    ({cell_m} | options("classify"), options("uplift"))
  else painted end;

def geology_flags: "passes import classify uplift faults", source;
