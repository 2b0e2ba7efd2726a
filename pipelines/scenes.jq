# The keys of the glTF and web exports, and of the map art. Their tools' pages describe them.
include "schema";

def scene($tool): flags_of($tool) | without("elevation_m", "land_top_m") + {detail: flag};

def scenes_keys: {};

def scenes_pipeline: {
  gltf: object(scene("gltf")),
  web: object(scene("web") + {title: line(200), maplibre: file, maplibre_url: line(1024)}),
  atlas: object({layers: file, font: file, export: choice([engines, "gis", "gltf", "web"])})
};

def maplibre_flags:
  .web.maplibre // empty
  | (. as $folder | ("maplibre-gl.mjs", "maplibre-gl-worker.mjs", "maplibre-gl.css")
     | "input \(.) \($folder)/\(.)", "make maplibre_files += state/\(.)"),
    "web --maplibre=state";

def scenes_flags:
  {elevation_m: (.elevation_m // [-1024, 2048]), land_top_m: .palette.land_top_m} as $common
  | .seed as $seed | .pipeline // {}
  | {gltf: (.gltf.detail != false), web: (.web.detail == true)} as $detail
  | "passes gltf web atlas",
    ($common + .gltf | del(.detail) | options("gltf")),
    ($common + .web | del(.detail, .maplibre) | options("web")), maplibre_flags,
    ({seed: $seed, land_top_m: $common.land_top_m} | options("atlas")),
    ($detail + {atlas: (.atlas.export | . != null and $detail[.] != false)}
     | to_entries[] | select(.value) | "make \(.key)_detail := yes"),
    (.atlas.export // empty | "make atlas_export := \(.)"),
    (.atlas.layers // empty | "input layers.json \(.)", "make atlas_flags += --layers state/layers.json"),
    (.atlas.font // empty | "input atlas.font \(.)", "make atlas_flags += --font state/atlas.font");
