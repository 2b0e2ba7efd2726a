# The keys of the glTF and web exports, and of the map art. Their tools' pages describe them.
include "schema";

def scene_window: list(number(-1e9; 1e9); 4; 4);

def scenes_keys: {};

def scenes_pipeline: {
  gltf: object({window_m: scene_window, chunk_m: integer(16; 65536), plain: flag, detail: flag}),
  web: object({window_m: scene_window, max_zoom: integer(0; 22), style: choice(["relief", "biome", "satellite"]),
               title: line(200), maplibre: file, maplibre_url: line(1024), detail: flag}),
  atlas: object({layers: file, font: file, export: choice(["unreal", "unity", "godot", "jolt", "gis", "gltf", "web"])})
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
