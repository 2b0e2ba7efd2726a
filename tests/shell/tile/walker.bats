#!/usr/bin/env bats
# Walks between towns on finished tiles. make bench ONLY="walk_vale walk_demo" walks the whole worlds.
load ../helpers
load ../marked

walker() {
    /usr/bin/python3 -B "$ROOT/tests/shell/walker.py" w/out/overlay.json w/out/walk w/out/tiles/*/tile.grid >walked.json
}

@test "in the zone example a walker gets from Saltmarket to Millford, and only by the bridge" {
    slow
    cp -r "$ROOT/fixtures/vale" w
    jq '.cell_m = 16 | .pipeline.erode.rounds = 1 | .pipeline.rivers = {depth_m: 12, width_m: 20, channel_area_m2: 3e6} |
        .tiles = {size_m: 1000, cell_m: 2, window_m: [1650, 750, 800, 1120]}' "$ROOT/fixtures/vale/planet.json" >w/planet.json
    jq '.pixel_m = 8' "$ROOT/fixtures/vale/zones.json" >w/zones.json
    graben make --quiet -C w walk
    walker
    is walked.json '.towns == 2 and .lost == [] and .steepest_deg > 0.5 and .steepest_deg <= 12'
    for tile in w/out/tiles/*/tile.grid; do
        graben calc --in "$tile" --out "$tile" 'deck = nan'
    done
    walker
    is walked.json '.lost | length == 1'
}

@test "tiles with roads, pads and scatter equal one large window" {
    slow
    mkdir w
    cp "$ROOT"/fixtures/demo/{painting.png,legend.json} w
    jq '.marks[0].generate = {count: 150, spacing_m: 250} | .marks[0].pad_radius_m = 30' "$ROOT/fixtures/demo/marks.json" >w/marks.json
    build() {
        jq -n "{width_km: 16, cell_m: 40, wrap: true, marks: \"marks.json\", pipeline: {erode: {rounds: 1}},
            tiles: {size_m: $1, cell_m: 4, window_m: [14400, 3200, 1600, 1600]}}" >w/planet.json
        graben make --quiet -C w tiles scatter
    }
    build 1600
    cp w/out/tiles/x9_y2/{tile.grid,scatter.txt} .
    graben calc --in tile.grid --made-only 'roads = mark_kind == 3' 'pads = mark_kind == 2' |
        graben info --json | jq -e 'all(.layers[]; .max == 1)'
    build 800
    (($(wc -l <w/out/tiles/tiles.txt) == 4))
    for x in 18 19; do
        for y in 4 5; do
            graben crop --window-m $((800 * x)),$((800 * y)),800,800 tile.grid |
                graben diff - w/out/tiles/x${x}_y$y/tile.grid
        done
    done
    (($(wc -l <scatter.txt) > 1000))
    grep -hv '^end ' w/out/tiles/x1[89]_y[45]/scatter.txt | sort -u | cmp - <(grep -v '^end ' scatter.txt | sort -u)
}
