# The keys of the glTF and web exports, and of the map art. Their tools' pages describe them.
include "tiles";
include "schema";

def scene($tool): flags_of($tool) | without("elevation_m", "land_top_m") + {detail: flag};

def scenes_keys: {};

def scenes_pipeline: {
  gltf: object(scene("gltf")),
  web: object(scene("web") | without("inset") + {title: line(200), maplibre: file, maplibre_url: line(1024)}),
  atlas: object({layers: file, font: file, export: choice([engines, "gis", "gltf", "web"])})
};

def maplibre_flags:
  .web.maplibre // empty
  | (. as $folder | ("maplibre-gl.mjs", "maplibre-gl-worker.mjs", "maplibre-gl.css")
     | "input \(.) \($folder)/\(.)", "make maplibre_files += state/\(.)"),
    "optional maplibre-gl-shared.mjs \(.)/maplibre-gl-shared.mjs",
    "make maplibre_files += $(wildcard state/maplibre-gl-shared.mjs)", "web --maplibre=state";

# One that spans the map, as the studio's does, is not taken for work at the tiles' scale.
def has_local_sculpts: (1000 * .width_km) as $width_m | any(.sculpt[]?; ((objects | .window_m[2]) // 0) < $width_m);

# Unless the author says otherwise, the web map has the tiles wherever they hold a choice of theirs.
def web_flags:
  (.pipeline.web | select(.maplibre == null and .maplibre_url == null) | "make web_fetches := yes"),
  (select(.pipeline.web.detail == null and (.tiles.window_m or (is_sphere | not) and has_local_sculpts))
   | if tiles_are_few then "make web_detail := yes", "web --inset"
     else "warning only detail tiles show sculpting in full, and this world is too wide for gis and web to build them all; "
          + "set tiles.window_m round the sculpted ground" end);

# A wide world's chunks have about a vertex to a cell.
def coarse_chunks:
  (128 * .cell_m) as $side | if tiles_are_few or .cell_m > 1000 then {} else {chunk_m: (256 | until(. >= $side or . == 65536; 2 * .))} end;

def scenes_flags:
  web_flags,
  {elevation_m: elevation_range, land_top_m: .palette.land_top_m} as $common
  | does_without_tiles(.pipeline.gltf; 1000) as $is_coarse | (if $is_coarse then coarse_chunks else {} end) as $chunks
  | .seed as $seed | .latitude_deg as $latitudes | .pipeline // {}
  | {gltf: ($is_coarse | not), web: (.web.detail == true)} as $detail
  | "passes gltf web atlas",
    ($common + $chunks + .gltf | del(.detail) | options("gltf")),
    ($common + .web | del(.detail, .maplibre) | options("web")), maplibre_flags,
    ({seed: $seed, land_top_m: $common.land_top_m, latitude_deg: $latitudes} | options("atlas")),
    ($detail + {atlas: (.atlas.export | . != null and $detail[.] != false)}
     | to_entries[] | select(.value) | "make \(.key)_detail := yes"),
    (.atlas.export // empty | "make atlas_export := \(.)"),
    (.atlas.layers // empty | "input layers.json \(.)", "make atlas_flags += --layers state/layers.json"),
    (.atlas.font // empty | "input atlas.font \(.)", "make atlas_flags += --font state/atlas.font");
