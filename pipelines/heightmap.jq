# The keys of planet.json for a world whose ground is a heightmap. graben-heights(1) describes them.
include "schema";

def heightmap_keys: {
  heightmap: file,
  height_range_m: list(number(-1000000; 1000000); 2; 2),
  erosion: tools.dissect.erosion
};

def heightmap_pipeline: {
  "import": object(flags_of("import") | only("format", "band", "width", "height", "byte_order", "nodata", "keep_markers", "smooth_terraces")),
  heights: object(flags_of("heights") | only("sea", "floor")),
  dissect: object(flags_of("dissect") | only("mass_m")),
  sea: object(flags_of("sea") | only("dry_basins_m"))
};

def refuse(paths; $why): paths as $path | select(getpath($path) | IN(null, false, 0, [], {}) | not) | fail($path; $why);

def refuse_heightmap_keys:
  refuse(["height_range_m"], ["erosion"], ["pipeline", (heightmap_pipeline | keys[])]; "this needs a \"heightmap\"");

def refuse_geology:
  refuse((("uplift_range_mm_yr", "zones", "peaks", "coast_jitter_px") | [.]),
         ["pipeline", ("uplift", "faults", "plates")], ["pipeline", "climate", "erodes"],
         ["pipeline", "classify", "coast_jitter_wavelength_px"],
         ["pipeline", "fluvial", (.pipeline.fluvial // {} | keys[] | select(is_comment or . == "mfd_exponent" | not))];
         "the \"heightmap\" gives the ground, so this cannot act; remove it"),
  (select(.erosion // 0 | . == 0) | del(.rivers.skip_undrained) # which asks for no valley
   | refuse(["rivers"], ["pipeline", "dissect"]; "the \"erosion\" is 0, so this cannot act; raise that, or remove this"));

def heightmap_classes:
  if .painting then
    "input painting.png \(.painting)", "legend \(.legend // "legend.json")", "legend_program covering",
    ({width_km, wrap, projection} + .pipeline.classify | options("classify"))
  else
    refuse(["legend"], ["pipeline", "classify"]; "this needs a \"painting\""),
    "make unpainted := yes", "unnamed painting.png the key \"painting\"",
    ("sea=1,depth_m=0 sea", "lithology_mix=0.3 land" | option("uplift"; "class"))
  end;

# With no erosion, neither waves nor rivers move the shore, unless pipeline.coast says so.
def heightmap_source:
  (.erosion // 0) as $erosion
  | refuse_geology, heightmap_classes,
    "passes heights dissect dissect-draft sea", "make source := heightmap", "make heightmap := yes",
    "input heightmap.raster \(.heightmap)",
    if .heightmap | endswith(".grid") then
      refuse(["height_range_m"], ["pipeline", "import"]; "a grid is not imported, so this cannot act"),
      "make heights_are_a_grid := yes", "shaped_as state/heightmap.raster"
    else
      "shaped_as grids/import.grid",
      ({range: .height_range_m, else_width_km: .width_km, wrap, projection} + .pipeline["import"] | options("import"))
    end,
    ({width_km, cell_m, wrap, projection: (.projection // "flat")} + .pipeline.heights | options("heights")),
    (.coast_jitter_mask // empty | "input jitter.png \(.)", "make jitter := --coast-jitter-mask state/jitter.png"),
    ({lake_area_km2: 0} | options("uplift")),
    ({seed, erosion: $erosion} + .pipeline.dissect | options("dissect", "dissect-draft")),
    ({draft: (.pipeline.draft.levels // 2)} | options("dissect-draft")),
    (.pipeline.sea | select(.dry_basins_m) | "make dry_basins := yes", options("sea")),
    ({erosion: $erosion} | options("plan")), (select($erosion > 0) | "dissects yes"),
    (select(.pipeline.coast.strength == null) | {strength: $erosion} | options("coast")),
    "means dissect --erosion erosion";
