# The targets gltf, web and atlas of a world.
load ../helpers
load ../worlds

@test "the targets build, check themselves, and are made again only when stale" {
    slow
    tiny_world w
    # shellcheck disable=SC2016 # the title must stay text
    edit w/planet.json '.tiles = {size_m: 512, cell_m: 4, window_m: [3072, 2560, 1024, 512]} | .pipeline.gltf.chunk_m = 512
        | .pipeline.atlas = {layers: "layers.json", export: "gltf"} | .pipeline.web.title = "$(touch hit) it'"'"'s"'
    echo '{"size_px": 128}' >w/layers.json
    [[ $(ran gltf web atlas) == atlas*gltf*web ]]
    [ "$(grep -c 'is sound' said)" -ge 3 ]
    [ "$(jq -c '[.source_cell_m, .window_m]' w/out/{gltf,atlas,web}/manifest.json | xargs)" = \
        "[4,[3072,2560,1024,512]] [4,[3072,2560,1024,512]] [4,[0,0,12000,6000]]" ]
    [ "$(jq -r .title w/out/web/manifest.json)" = "\$(touch hit) it's" ]
    [ "$(ran gltf web atlas)" = "" ]
    echo '{"size_px": 96}' >w/layers.json
    [ "$(ran gltf web atlas)" = atlas ]
    rm w/out/gltf/chunks/x6_y5_lod1.glb
    [ "$(ran gltf web)" = gltf ]
    grep -qx gltf/scene.glb w/out/state/gltf.exported
    edit w/planet.json ".pipeline.web.maplibre = \"$ROOT/tests/web/node_modules/maplibre-gl/dist\""
    [ "$(ran gltf web)" = web ]
    [ -s w/out/web/maplibre/maplibre-gl.mjs ]
}
