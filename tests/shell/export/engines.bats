#!/usr/bin/env bats
# unreal, unity, godot and jolt: their formats, as real readers take them.
load ../engines

@test "GDAL and each engine's own formula give what graben sample does, on every tile" {
    for export in unreal:127 unity:129 godot:128 jolt:128; do
        engine=${export%:*}
        graben "$engine" "$GROUND" --size "${export#*:}" --window-m 0,0,500,280 --tiles 2,1 --out "$engine"
        reader agree "$engine" "$GROUND"
        graben check "$engine" --source "$GROUND"
    done
    pngcheck -q unreal/*/*.png unity/splats/*.png
    [ "$(jq -c '[.tiles[0].layers | length > 4]' unreal/Region.json)" = '[true]' ]
}

@test "rows of tiles, vertices off the samples, the tiled layout and the seam agree too" {
    graben unity "$GROUND" --size 33 --spacing-m 3.3 --window-m 7,29,200,200 --out unity
    reader agree unity "$GROUND"
    [ "$(jq -r '.tiles[0] | "\(.y) \(.height)"' unity/Region.json)" = '0 heights/height_0_1.raw' ]
    graben unreal "$GROUND" --size 64 --tiles 3,1 --layout tiled --out tiled
    reader agree tiled "$GROUND"
    graben check tiled --source "$GROUND"
    grid 90 140 2 --wrap 'height = 20 * noise(60, 1) + y / 3' >round.grid
    graben unreal --size 64 --centre-m 0,140 --tiles 2,2 --out round <round.grid
    reader agree round round.grid
    graben check round --source round.grid
}

@test "the note and the manifest give Unreal's numbers, with the sea at Z = 0" {
    graben unreal "$GROUND" --elevation-m -1024,2048 --tiles 2,1 --size 127 --window-m 0,0,9,280 --out u
    [ "$(jq -c '[.scale, .location, .components, .window_m, .tiles[1].location]' u/Region.json)" = \
        '[[200,200,600],[0,0,51200],{"total":8,"per_landscape":[2,2],"sections":1,"quads":63},[1,27,504,252],[25200,0,51200]]' ]
    grep -q $'Scale  *200, 200, 600\r$' u/README.txt
    grep -q 'x1_y0  *37800, 12600, 51200  *25200, 0, 51200' u/README.txt
    # The last vertex is at u = v = 1 of the map.
    holds "abs($(jq '.world_to_map | .u[0] * 50400 + .u[2] + .v[1] * 25200 + .v[2]' u/Region.json) - 2) < 1e-9"
    # At 101,79 m the flow is 7980 m2, the wear 1.01 m and the deposit 0.1975 m.
    at() { gdallocationinfo -valonly "u/x0_y0/$1.png" 50 100; }
    holds "abs($(at flow) - 255 * log(7980) / log(1e8)) <= 0.5"
    holds "abs($(at wear) - 255 * sqrt(1.01 / 16)) <= 0.5 && abs($(at deposit) - 255 * sqrt(0.1975 / 64)) <= 0.5"
    [ "$(graben unreal "$GROUND" --dry-run --json | jq '(.size - 1) % 255')" = 0 ]
}

@test "a ray cast in Jolt hits the sampled height, and misses at a hole" {
    slow
    graben calc --type u8 'hole = hypot(x - 300, y - 100) < 9' <"$GROUND" >holed.grid
    graben jolt holed.grid --size 64 --out jolt
    printf '%s\n' 11,271 127,153 127,33 401,201 253.01,41 499,9 77,101 >points
    node "$ROOT/tests/web/jolt.js" jolt <points >hits
    graben sample holed.grid --points points --json | jq '.[].height_m' | paste - hits >both
    [ "$(wc -l <both)" = 7 ]
    while read -r ours theirs; do
        holds "abs($ours - $theirs) < 0.003"
    done <both
    [ "$(node "$ROOT/tests/web/jolt.js" jolt <<<300,100)" = miss ]
}

@test "holes and no-data reach every engine, and three.js reads Godot's control words" {
    graben calc 'height = if(x < 20 && y > 260, nan, height)' <"$GROUND" |
        graben calc --type u8 'hole = hypot(x - 101, y - 239) < 5' >holed.grid
    for engine in unreal unity godot jolt; do
        graben "$engine" holed.grid --window-m 0,160,120,120 --out "$engine" 2>said
        grep -q '100 vertices have no data' said
        graben check "$engine" --source holed.grid
        fails 'paint and holes' graben check "$engine" --source "$GROUND"
    done
    at() { printf '50 20\n3 3\n20 50\n' | gdallocationinfo -valonly "$1" | xargs; }
    [ "$(at unreal/x0_y0/visibility.png)" = '255 255 0' ]
    [ "$(at unity/holes/holes_0_0.png)" = '0 0 255' ]
    slow
    node "$ROOT/tests/web/control.js" godot/control_0_0.exr 50,20 3,3 20,50 55,7 44,61 >words
    [ "$(cut -d ' ' -f 4 words | xargs)" = '1 1 0 0 0' ]
    graben sample holed.grid --at 41,179 --at 111,265 --at 89,157 --json |
        jq -r --slurpfile region godot/Region.json '.[].materials | [keys_unsorted[] as $name |
            $region[0].layers | map(.name) | index($name)] as $ids | ([.[]] + [0, 0]) as [$a, $b, $c] |
            "\($ids[0]) \($ids[1] // $ids[0]) \(255 * ($b - $c) / ($a + $b - 2 * $c) + 0.5 | floor) 0"' |
        diff - <(tail -n 3 words)
}

@test "a limit on layers holds in every chunk, and what is dropped fades out on both sides" {
    unreal=(unreal "$GROUND" --size 127 --tiles '2,1')
    graben "${unreal[@]}" --out plain
    for limit in 2 4; do
        graben "${unreal[@]}" --max-layers "$limit" --out limited 2>said
        grep -q "chunks had more than $limit materials" said
        reader fades limited plain
        graben check limited --source "$GROUND"
    done
    rarest=$(for file in plain/x0_y0/*.png; do
        echo "$(wc -c <"$file") $(basename "$file" .png)"
    done | sort -nu | awk 'NR == 2 { print $2 }')
    graben "${unreal[@]}" --max-layers 2 --out two
    graben "${unreal[@]}" --max-layers 2 --keep "$rarest" --out kept
    holds "$(wc -c <"kept/x0_y0/$rarest.png") > $(wc -c <"two/x0_y0/$rarest.png")"
    refuses 'no material "lava"' graben "${unreal[@]}" --max-layers 2 --keep lava --out kept
    graben unreal "$GROUND" --size 64 --tiles 3,2 --max-layers 3 --layout tiled --out tiled
    graben check tiled
    edit tiled '.max_layers = 2'
    fails 'has 3 materials, past the limit of 2' graben check tiled
    edit limited '.max_layers = 3'
    fails 'has 4 materials, past the limit of 3' graben check limited
    graben unity "$GROUND" --size 65 --tiles 3,2 --out whole
    graben unity "$GROUND" --size 65 --tiles 3,2 --max-layers 4 --out four
    reader fades four whole
    graben check four --source "$GROUND"
    [ "$(jq -c '[.tiles[].weights | length] | unique' four/Region.json)" = '[1]' ]
}

@test "an illegal size gets the nearest legal ones, and heights that do not fit get a range that does" {
    refuses 'nearest legal are 2521 and 2541, and of the usual kind are 2296 and 2551' graben unreal "$GROUND" --size 2530 --out o
    refuses 'nearest legal are 513 and 1025' graben unity "$GROUND" --size 1024 --out o
    refuses 'nearest legal is 4097' graben unity "$GROUND" --size 8193 --out o
    refuses 'nearest legal are 512 and 1024' graben godot "$GROUND" --size 1000 --out o
    refuses 'nearest legal is 8$' graben jolt "$GROUND" --size 3 --out o
    grid 20 20 1 'height = 1000 * column / 19 - 100' >ramp.grid
    for engine in unreal unity godot jolt; do
        refuses 'from -100 to 900 m.* -128,960 would fit' graben "$engine" ramp.grid --elevation-m 0,500 --out o
        graben "$engine" ramp.grid --elevation-m -128,960 --out "$engine"
    done
    # Unreal has no code for the very top of its range, and Godot has.
    refuses 'would fit' graben unreal ramp.grid --elevation-m -100,900 --out o
    graben godot ramp.grid --elevation-m -100,900 --out godot
    graben check godot --source ramp.grid
    [ ! -e o ]
}

@test "bad wishes and bad ground are refused" {
    refuses 'outside the ground, which covers 0,0,520,280' graben unreal "$GROUND" --window-m 9000,0,10,10 --out o
    refuses 'width and a height above 0' graben unreal "$GROUND" --window-m 0,0,-5,10 --out o
    refuses 'past the limit' graben jolt "$GROUND" --spacing-m 0.000001 --out o
    refuses 'Terrain3D holds 65536' graben godot "$GROUND" --size 8192 --tiles 9,1 --out o
    refuses 'whole numbers' graben unreal "$GROUND" --tiles 1.5,2 --out o
    refuses 'out is needed' graben unreal "$GROUND"
    refuses 'no layer "height"' graben unreal --out o < <(grid 4 4 1 'other = 1')
    refuses 'no heights' graben unreal --out o < <(grid 4 4 1 'height = nan')
    refuses 'infinite' graben unreal --out o < <(grid 4 4 1 'height = 1e30' 'height = height * height')
    graben calc --type u8 'weight0 = 1' <"$GROUND" >spoilt.grid
    refuses 'do not sum to 255' graben unreal spoilt.grid --out o
    [ -z "$(find . -name o -o -name '.graben*')" ]
}

@test "a dry run tells what the export then holds, and finds the land across the seam" {
    grid 400 200 100 --wrap 'height = 3000 - hypot(min(x, 40000 - x), y - 15000)' >isle.grid
    graben unreal isle.grid --size 64 --find-land --dry-run --json --out isle >plan.json
    [ ! -e isle ]
    read -r west south width height < <(jq -r '.window_m | @tsv' plan.json)
    holds "abs(sin(($west + $width / 2) / 40000 * 3.14159)) < 0.012 && abs($south + $height / 2 - 15000) < 150"
    holds "abs($(jq .land_km2 plan.json) / (3.14159 * 9) - 1) < 0.02"
    holds "abs($(jq '.stretch[1]' plan.json) * cos((($south + $height) / 20000 - 0.5) * 3.14159265) - 1) < 1e-6"
    graben unreal isle.grid --size 64 --find-land --out isle
    [ "$(jq .files plan.json)" = "$(find isle -type f | wc -l)" ]
    same='[.window_m, .components, .spacing_m]'
    [ "$(jq -c "$same" plan.json)" = "$(jq -c "$same" isle/Region.json)" ]
    graben unreal isle.grid --dry-run --elevation-m 0,100 >plan 2>said
    [ "$(grep -Ec '^(ground|land|components|files|spacing|height step|stretch) ' plan)" = 7 ]
    grep -q 'would be refused.*would fit' said
    refuses 'no land' graben unreal --find-land --dry-run < <(grid 9 9 1 'height = -1')
}

@test "roads are cut to the window, across the seam too, in the engine's axes" {
    grid 100 100 2 --wrap 'height = 5' >round.grid
    cat >roads.json <<'END'
{"type": "FeatureCollection", "features": [
 {"type": "Feature", "properties": {"kind": "river"}, "geometry": {"type": "LineString", "coordinates": [[0, 190], [9, 190]]}},
 {"type": "Feature", "properties": {"kind": "road", "width_m": 6},
  "geometry": {"type": "LineString", "coordinates": [[150, 189, 0], [211, 189, 6.1], [211, 100, 6.1]]}}]}
END
    graben unreal round.grid --size 32 --window-m -20,138,62,62 --roads roads.json --out u
    [ "$(jq -c .splines.roads u/Region.json)" = \
        '[{"id":1,"points":[[0,1000,310],[3000,1000,610],[3000,6200,610]],"widths":[600,600,600]}]' ]
    graben unity round.grid --size 33 --window-m -20,138,62,62 --roads roads.json --out y
    [ "$(jq -c '.splines.roads[0].points[1]' y/Region.json)" = '[30,6.1,54]' ]
}

@test "the bytes do not depend on threads or the instruction set" {
    for engine in unreal godot; do
        graben "$engine" "$GROUND" --threads 3 --out "$engine"
        GRABEN_SIMD=scalar graben "$engine" --threads 1 --out "$engine-plain" <"$GROUND"
        diff -r "$engine" "$engine-plain"
    done
}
