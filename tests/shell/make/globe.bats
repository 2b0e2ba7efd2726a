# Tiles, marks and locks on a sphere, and targets that need a window.
load ../helpers
load ../worlds

# paint_globe COLOUR: land over the north pole, with an arm down the seam, and a patch of that colour.
paint_globe() {
    painting 240 120 "row < 34 + 3 * noise(30, 1) || min(column, 240 - column) < 16 && row < 80 ?
        (hypot(column - 150, row - 24) < 9 ? $1 : row < 10 ? 0xc9b26b : 0x7fb069) : 0x1b3a6b"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    paint_globe 0x7fb069 >w/painting.png
    echo '{"marks": [{"name": "town", "kind": "settlement", "color": "#d0342c", "pad_radius_m": 60,
        "generate": {"count": 30, "spacing_m": 4000}},
        {"name": "road", "kind": "road", "color": "#e8c170", "width_m": 40, "generate": {}}]}' >w/marks.json
    echo '{"width_km": 96, "cell_m": 400, "projection": "sphere", "marks": "marks.json",
        "pipeline": {"erode": {"rounds": 1}, "climate": {"warmth_c": 30}},
        "tiles": {"size_m": 2400, "cell_m": 20, "centre_deg": [30, 65], "span_m": [800, 600]}}' >w/planet.json
    graben make -C w --quiet tiles
}

built() {
    cp -a "$BATS_FILE_TMPDIR/w" w
}

# heights LONGITUDE LATITUDE [LAYER]: prints the finest values at nine places round there.
heights() {
    jq -rn "(-1, 0, 1) as \$x | (-1, 0, 1) as \$y | \"\(($1 + 180 + \$x / 2) / 360 * 96000),\(($2 + 90 + \$y / 4) / 360 * 96000)\"" |
        graben sample w/out --points - --json --layer "${3:-wear}" | jq -c "map([.height_m, .${3:-wear}])"
}

@test "with no window, every target that needs tiles asks at once for one, which lies on land" {
    built
    rm -r w/out
    edit w/planet.json 'del(.tiles.centre_deg, .tiles.span_m)'
    for target in unreal gltf views; do
        run -2 graben make -C w -s --quiet "$target"
        [[ $output == *'"tiles": {"centre_deg": ['* ]]
    done
    [ ! -e w/out/grids/solve.grid ]
    at=$(jq -r '.tiles.centre_deg | "\((.[0] + 180) / 360 * 96000),\((.[1] + 90) / 360 * 96000)"' <<<"{${output##*on land: }}")
    [ "$(graben sample "$BATS_FILE_TMPDIR/w/out/world.grid" --json --layer land --at "$at" | jq '.[0].land')" = 1 ]
}

@test "a wide flat map asks for a window for its tiles, and exports its grid without them" {
    tiny_world w
    edit w/planet.json '.width_km = 160 | .cell_m = 1000 | .elevation_m = [-9000, 9000]'
    run -2 graben make -C w -s --quiet --disk-mb 5000 scatter
    [[ $output == *'GB of disk'*'"tiles": {"window_m": ['* ]]
    graben make -C w --quiet jolt
    [ ! -e w/out/tiles ]
    holds "$(jq '.window_m[2]' w/out/jolt/Region.json) >= 159000"
}

@test "a window that grows keeps its tiles, and an engine gets true metres on a pole" {
    built
    before=$(heights 30 65)
    [[ $before != *null* ]]
    edit w/planet.json '.tiles += {centre_deg: [30.4, 65.3], span_m: [1200, 1000]}'
    graben make -C w --quiet tiles
    [ "$(heights 30 65)" = "$before" ]
    graben unreal --dry-run --json --window-m 55600,41033,1000,1000 --spacing-m 2 w/out/world.grid >plan.json
    holds "abs($(jq '.window_m[0] + .window_m[2] / 2' plan.json) - 56100) < 60 && $(jq '.stretch[0]' plan.json) < 1.01"
    edit w/planet.json 'del(.tiles.centre_deg, .tiles.span_m) | .tiles.window_m = [100, 47700, 600, 600]'
    graben make -C w --quiet jolt
    graben info w/out/chart/ground.grid | grep -F '+proj=stere +lat_0=90 +lon_0=0 '
    jq -e '.spacing_m == 20 and .window_m[2] >= 580 and .window_m[2] < 1300' w/out/jolt/Region.json
    jq -e '.wrap == false' w/out/jolt/overlay.json
    edit w/planet.json 'del(.tiles)'
    graben make -C w --quiet world.grid
    cmp <(graben sample w/out --at 9,9) <(graben sample w/out/world.grid --at 9,9)
}

@test "a sculpt stays on its ground when the window moves to another chart" {
    built
    grid 20 20 1 'delta = hypot(column - 14.5, row - 4.5) < 3 ? 500 : 0' >w/bump.grid
    edit w/planet.json '.sculpt = [{file: "bump.grid", window_m: [55800, 41133, 400, 400]}] | .tiles.span_m = [2000, 2000]'
    for longitude in 28 32; do
        edit w/planet.json ".tiles.centre_deg[0] = $longitude"
        graben make -C w --quiet tiles
        graben info w/out/chart/ground.grid | grep -o 'lon_0=[^ ]*' >>charts
        jq -rn 'range(55900; 56600; 20) as $x | range(41300; 41560; 10) as $y | "\($x),\($y)"' >points
        paste -d, <(graben sample w/out --points points | cut -d, -f1-3) <(graben sample "$BATS_FILE_TMPDIR/w/out/world.grid" --points points | cut -d, -f3) |
            awk -F, 'NR > 1 && $3 - $4 > 250 { x += $1; y += $2; n++ } END { print x / n, y / n, n }' >>found
    done
    [ "$(sort -u charts | wc -l)" = 2 ]
    read -r x y count other_x other_y other_count < <(xargs <found)
    holds "abs($x - $other_x) < 12 && abs($y - $other_y) < 5 && abs($count / $other_count - 1) < 0.15 && $y > 41400"
}

@test "towns are spaced, and roads measured and graded, by great circles" {
    /usr/bin/python3 - "$BATS_FILE_TMPDIR/w/out/overlay.geojson" <<'EOF'
import json, sys
import numpy as np

def apart(a, b):
    (x, y), (u, v) = np.radians(a[:2]), np.radians(b[:2])
    return 96000 / np.pi * np.arcsin(np.sqrt(np.sin((v - y) / 2) ** 2 + np.cos(y) * np.cos(v) * np.sin((u - x) / 2) ** 2))

features = json.load(open(sys.argv[1]))["features"]
towns = [f["geometry"]["coordinates"] for f in features if f["properties"]["kind"] == "settlement"]
assert sum(town[1] > 60 for town in towns) >= 3
assert min(apart(a, b) for i, a in enumerate(towns) for b in towns[:i]) >= 4000
roads = [f for f in features if f["properties"]["kind"] == "road"]
assert len(roads) >= len(towns) - 1
for road in roads:
    line = road["geometry"]["coordinates"]
    legs = np.array([apart(a, b) for a, b in zip(line, line[1:])])
    assert abs(legs.sum() - road["properties"]["length_m"]) < 1
    assert legs.max() < 110 and legs.mean() > 50
    assert (abs(np.diff([point[2] for point in line])) / legs).max() < 0.2
EOF
}

@test "a lock keeps its ground and its tiles through a repaint, and holds the window to its chart" {
    built
    before=$(heights 30 65) seasons=$(heights 30 65 rain)
    graben lock -C w --quiet --name home --window-m 55600,41033,800,600
    holds "$(graben lock -C w --json | jq '.. | .area_m2? // empty') < 3 * 800 * 600 + 1e6"
    cp w/out/world.grid was.grid
    paint_globe 0x8a6a48 >w/painting.png
    edit w/planet.json '.seed = 5 | .tiles += {centre_deg: [27, 65], span_m: [2400, 800]}'
    graben make -C w --quiet tiles check
    [ "$(heights 30 65)" = "$before" ]
    [ "$(heights 30 65 rain)" = "$seasons" ]
    run -1 graben diff was.grid w/out/world.grid
    part() {
        graben crop --window-m 55200,41200,1600,400 "$1" | graben pick height water koppen rain_summer wind_east
    }
    graben diff <(part was.grid) <(part w/out/world.grid)
    edit w/planet.json '.tiles.chart_deg = [40, 65]'
    run -2 graben make -C w -s --quiet tiles
    [[ $output == *'detail was made on another chart'* ]]
}

@test "kept valleys change only near an edit" {
    built
    graben lock -C w --quiet --valleys
    cp w/out/grids/solve.grid was.grid
    paint_globe 0x8a6a48 >w/painting.png
    graben make -C w --quiet check
    graben calc --in was.grid --made-only 'was = height' | graben join --in - --in w/out/grids/solve.grid >both.grid
    holds "$(measure max both.grid 'hypot(column - 150, row - 24) < 9 ? height - was : 0') > 50"
    [ "$(measure max both.grid 'row > 70 ? abs(height - was) : 0')" = 0 ]
}
