# Warnings stand until their cause is gone, and speak of the author's own files and keys.
load ../helpers
load ../worlds
load ../marked

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    small_world w
    graben make -C w --quiet publish
}

built() { cp -a "$BATS_FILE_TMPDIR/w" w; }

# stands PATTERN EAST NORTH RADIUS: one problem matches, and lies that near the place.
stands() {
    jq -e --arg pattern "$1" "[.problems[] | select(.text | test(\$pattern))] | length == 1 and
        (.[0].position_m | hypot(.[0] - $2; .[1] - $3) <= $4)" w/out/stats.json || { jq .problems w/out/stats.json && false; }
}

@test "a colour that has lost its class is said by every build and every release, until it has one" {
    built
    [ -z "$(problems)" ]
    cp w/legend.json whole.json
    edit w/legend.json 'del(.classes[4])'
    for _ in 1 2; do
        graben make -C w --quiet 2>said
        [ "$(grep -c 'painting.png: no class of the legend is near #6fc3df' said)" = 1 ]
    done
    stands '#6fc3df' 5250 2400 400
    graben make -C w publish | grep -A 1 '^Problems' | grep -q '#6fc3df'
    run -0 graben make -C w publish
    [ "$output" = "" ]
    edit w/planet.json '.palette.land_top_m = 400'
    graben make -C w --quiet publish 2>&1 | grep -q '^graben publish: .*#6fc3df'
    cp whole.json w/legend.json
    graben make -C w --quiet 2>said
    [ ! -s said ]
    [ -z "$(problems)" ]
}

@test "so is one that lies near another class's, and a class that is too small for a cell" {
    built
    paint 0x86b870 >w/painting.png
    graben make -C w --quiet
    stands '"plain" stands in for .*#86b870' 9000 4125 800
    paint '(column == 120 && row == 25 ? 0xc9b26b : 0x7fb069)' >w/painting.png
    edit w/planet.json '.cell_m = 300'
    graben make -C w --quiet
    stands '"hills" gets no cell.* cell_m' 9037 4087 40
    run -1 grep 'stands in' <(problems)
}

@test "a faint town is a problem, a soft brush is none, and an overlay that no key names is one" {
    built
    marks >w/marks.json
    draw w/towns.png 160 80 <<'PY'
d.rectangle((56, 36, 62, 42), "#d0342c66")
for radius, alpha in ((5, "10"), (4, "60"), (3, "ff")):
    d.ellipse((45 - radius, 30 - radius, 45 + radius, 30 + radius), "#d0342c" + alpha)
d.line((50, 42, 66, 42), road)
PY
    cp w/towns.png w/overlay.png
    edit w/planet.json '.marks = "marks.json" | .overlay = "towns.png"'
    graben make -C w --quiet
    stands '^towns.png: dropped .* under half opaque' 4462 3075 300
    is w/out/overlay.json '.dropped_pixels == 42'
    problems | grep -q '^overlay.png has no effect.* the key "overlay"'
    mv w/towns.png w/places.png
    edit w/planet.json '.overlay = "places.png"'
    rm w/overlay.png
    [ "$(ran)" = "" ]
    [ "$(problems | cut -d : -f 1)" = places.png ]
}

@test "sculpts, landmarks, tunnels and entrances outside the tiles are problems before any tile is built" {
    built
    painting 40 40 0xffffff >w/hill.png
    echo '{"type": "LineString", "coordinates": [[3000, 3500, 0], [3100, 3500, 0]]}' >w/tunnel.json
    echo '{"kinds": [{"name": "tower"}], "landmarks": [{"kind": "tower", "position_m": [4500, 2500]},
        {"kind": "tower", "position_m": [4500, 3500]}]}' >w/things.json
    edit w/planet.json '.sculpt = [[2800, 1400], [4200, 2200], [5800, 2200] | {file: "hill.png", window_m: (. + [400, 400]), range_m: [-9, 9]}]
        | .scatter = "things.json" | .volumes = {tunnels: "tunnel.json", dungeons: {entrances: [{position_m: [3500, 3000]}]}}'
    graben make -C w --quiet
    stands '^planet.json.s sculpt.0. lies outside tiles.window_m' 3000 1600 290
    stands '^50 % of planet.json.s sculpt.2.' 6100 2400 230
    stands '^things.json: .landmarks.1.' 4500 3500 0
    stands '^tunnel.json: line 1' 3100 3500 1
    stands 'volumes.dungeons.entrances' 3500 3000 0
    [ "$(problems | wc -l)" = 5 ]
    edit w/planet.json '.tiles.window_m = [2000, 1000, 5000, 3000]'
    graben make -C w --quiet
    [ -z "$(problems)" ]
}

@test "a tile's warning joins them, and goes with the edit that caused it" {
    built
    graben calc --in w/out/tiles/x4_y2/tile.grid 'height = height - 20 * (hypot(x - 4500, y - 2500) < 200)' --out edited.grid
    graben sculpt --edited edited.grid w/out/tiles/x4_y2/tile.grid --out w/pit.grid
    edit w/planet.json '.sculpt = ["pit.grid"] | .pipeline.tile.gullies = 3'
    graben make -C w --quiet world tiles
    stands 'sculpt.0. has moved' 4500 2500 220
    graben make -C w 2>&1 | grep 'has moved'
    edit w/planet.json 'del(.sculpt)'
    graben make -C w --quiet
    [ -z "$(problems)" ]
}

@test "refusals name the author's file and key, and no flag or file of the build's" {
    says() {
        run -2 graben make -C w --quiet "${@:2}"
        [[ $output =~ $1 ]]
        run -1 grep -E -- ' --[a-z]|state/[a-z-]*[.](png|json|geojson)[: ]|grids/.*grids/.*grids/' <<<"${lines[0]}"
        cp "$BATS_FILE_TMPDIR/w/planet.json" w
    }
    built
    edit w/planet.json '.elevation_m = [-10, 10]'
    says 'widen elevation_m' heightmap
    echo '{"type": "LineString", "coordinates": [[4000, 3000], [4400, 3000]]}' >"w/my river.json"
    edit w/planet.json '.rivers = {lines: "my river.json", snap_m: 0}'
    says 'my river.json: .*rivers.skip_undrained'
    marks >w/names.json
    painting 4 4 0 >w/places.png
    edit w/planet.json '.marks = "names.json" | .overlay = "places.png"'
    says 'places.png: the overlay is 4 x 4'
    edit w/planet.json '.pipeline.fluvial.duration_yr = 5'
    says 'pipeline.fluvial.duration_yr needs pipeline.fluvial.method'
}

@test "comments, curly quotes and trailing commas are named with their line" {
    tiny_world w
    while IFS='|' read -r text cause; do
        printf '{"_a": "// it'\''s, ] \\" #",\n"cell_m": 50,\n%b' "$text" >w/planet.json
        refuses "planet.json: not valid JSON: line 3: $cause" graben make -C w
    done <<'EOF'
"width_km": 12 // wide\n}|JSON has no comments
/* wide */ "width_km": 12}|JSON has no comments
"width_km": 12,\r\n}|a comma comes after the last
"elevation_m": [0, 1, ]}|a comma comes after the last
\xe2\x80\x9cwidth_km\xe2\x80\x9d: 12}|these are curly quotes
"legend": "a.json\xe2\x80\x9d\n}|these are curly quotes
'width_km': 12}|text goes in double quotes
EOF
    echo '{"type": "LineString", "coordinates": [[1, 2], [3, 4],]}' >river.json
    refuses 'river.json: not valid JSON: line 1: a comma' graben course --lines river.json <(grid 8 8 1 'land = 1')
}

@test "a name that a spreadsheet would run is escaped in every CSV" {
    grid 8 8 10 --type u8 --class-names '=1+1,plain' 'class = 0' | graben calc 'height = 1' >named.grid
    [[ $(graben sample named.grid --at 5,5 --layer class) == *",\"'=1+1\"" ]]
    echo '{"kinds": [{"name": "@SUM(1)"}], "landmarks": [{"kind": "@SUM(1)", "position_m": [40, 40]}]}' >rules.json
    graben scatter --rules rules.json --csv named.grid | grep ",\"'@SUM(1)\","
}

@test "the demo builds with no problems" {
    slow
    graben init w
    graben make -C w --quiet 2>said
    [ ! -s said ]
    [ "$(jq -c .problems w/out/stats.json)" = '[]' ]
}
