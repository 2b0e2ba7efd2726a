# planet.json to the names of the world's files and the flags of each pass.
# graben-world(5) describes the keys.
include "schema";

def file: line(1024);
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
    smoothing: number(0; 1),
    min_uplift_mm_yr: number(0; 1000),
    time_step_yr: number(0; 1e10),
    duration_yr: number(0; 1e12),
    initial_noise_m: number(0; 10000)
  });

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
    coast_jitter_px: (number(0; 1000) | later),
    pipeline: object({
      classify: object({far: number(0; 442)}),
      uplift: object({blend_m: number(0; 1e9)}),
      fluvial: fluvial,
      coast: (object({break_m: number(0; 100000)}) | later),
      faults: (object({duration_myr: number(0; 10000)}) | later)
    }),
    palette: object({
      land_top_m: number(0.001; 1000000),
      azimuth: number(-360; 360),
      altitude: number(0; 90),
      exaggeration: number(0; 1000000),
      multidirectional: flag
    })
  }) | requiring(["width_km", "cell_m"]);

# In the order of the keys, so that moving a line in the file reruns nothing.
def options($tag):
  . // {} | keys[] as $key | select($key | is_comment | not) | .[$key] | option($tag; $key | gsub("_"; "-"));

def source:
  if .uplift_range_mm_yr then
    if has("legend") then fail(["legend"]; "a greyscale uplift map has no legend") else . end
    | "make source := greyscale",
      ({range: .uplift_range_mm_yr, width_km, wrap} | options("import")),
      ({cell_m} | options("classify"), options("uplift"))
  else
    "make source := painting", "legend \(.legend // "legend.json")",
    ({width_km, cell_m, wrap} + .pipeline.classify | options("classify")),
    (.pipeline.uplift | options("uplift"))
  end;

run(planet;
  if .elevation_m and .elevation_m[0] >= .elevation_m[1] then
    fail(["elevation_m"]; "must rise from its first number to its second")
  else . end
  | "passes import classify uplift solve draft mfd hillshade heightmap",
    "input painting.png \(.painting // "painting.png")",
    source,
    ({seed} + .pipeline.fluvial | options("solve")),
    ({exponent: .pipeline.fluvial.mfd_exponent} | options("mfd")),
    (.palette | options("hillshade")),
    ({range: (.elevation_m // [-1024, 2048])} | options("heightmap")))
