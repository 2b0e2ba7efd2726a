# Caves, tunnels and dungeons: carving them, walking them, and exporting them.
load ../helpers
load ../worlds

KARST=$BATS_FILE_TMPDIR/karst.grid
STACKED=$BATS_FILE_TMPDIR/stacked.grid
TUNNELS=$BATS_FILE_TMPDIR/tunnels.json

setup_file() {
    # Valleys run south, and one lies on the seam.
    grid 100 100 20 --wrap 'height = 20 + 0.22 * y + 0.4 * abs(x - 400 * round(x / 400)) + 3 * noise(300, 1)' >"$KARST"
    # A scarp rises 40 m between 20 and 30 m east. One tunnel runs east from its foot, and rises to
    # turn back over itself. Another passes below both.
    cat >"$TUNNELS" <<'EOF'
{"type": "FeatureCollection", "features": [
 {"type": "Feature", "properties": {"width_m": 6, "height_m": 4}, "geometry": {"type": "LineString",
  "coordinates": [[10, 41, 10], [91, 41, 10], [91, 71, 20], [61, 71, 20], [61, 11, 20]]}},
 {"type": "Feature", "properties": null, "geometry": {"type": "LineString", "coordinates": [[45, 25, 2], [77, 57, 2]]}}]}
EOF
    grid 64 48 2 'height = 10 + clamp(4 * (x - 20), 0, 40)' | graben volume |
        graben caves --karst 0 --sea-caves 0 --tunnels "$TUNNELS" >"$STACKED"
}

# carved WINDOW [caves' flags...]: prints a tile of the karst.
carved() {
    graben tile "$KARST" --window-m "$1" --margin 0 --apron 4 | graben volume |
        graben caves --world "$KARST" "${@:2}" | graben trim
}

# walked GRID POINT...: prints the east, north, floor and footing of each place that is reached.
walked() {
    printf '%s\n' "${@:2}" | graben sample "$1" --points - --path --json ${FLAGS:+"$FLAGS"} |
        jq -r 'map("\(.east_m | round),\(.north_m | round),\(.floor_m | round),\(.footing)") | join(" ")'
}

@test "a walker enters from the surface, and crosses stacked tunnels without changing level" {
    [ "$(walked "$STACKED" 5,41 61,41 91,41 91,71 61,71 61,41 61,11)" = \
        "5,41,10,firm 61,41,10,firm 91,41,10,firm 91,71,20,firm 61,71,20,firm 61,41,20,firm 61,11,20,firm" ]
    [ "$(walked "$STACKED" 47,27,2 75,55)" = "47,27,2,firm 75,55,2,firm" ]
    [ "$(walked "$STACKED" 61,21 61,61)" = "61,21,50,firm 61,61,50,firm" ]
    [ "$(walked "$STACKED" 61,41,20 81,41)" = "61,41,20,firm 64,41,20,rock" ]
    [ "$(walked "$STACKED" 5,11 61,11)" = "5,11,10,firm 20,11,10,steep" ]
}

@test "a body stands on the floor under it, given its step and its head" {
    printf '61,41,%s\n' 1.4 1.6 5.9 7 13 19.6 24.5 60 | graben sample "$STACKED" --points - | cut -d, -f7,8,10 >got
    [ "$(xargs <got)" = "floor_m,roof_m,footing ,,rock 2,6,firm 2,6,firm ,,rock 10,14,firm 20,24,firm ,,rock 50,,firm" ]
    graben sample "$STACKED" --at 61,41,1.4 --step-m 1 | grep -q ",2,6,.*firm"
    [ "$(FLAGS=--head-m=4.5 walked "$STACKED" 5,41 61,41 | cut -d, -f7)" = low ]
}

@test "each material has its own slope limit" {
    grid 20 5 2 'height = 0.5 * x' 'deposit = x > 20 ? 1 : 0' | graben volume >ramp.grid
    [ "$(walked ramp.grid 5,5 35,5)" = "5,5,3,firm 35,5,18,firm" ]
    [ "$(FLAGS=--material-slope=sediment=25 walked ramp.grid 5,5 35,5)" = "5,5,3,firm 20,5,10,steep" ]
    [ "$(FLAGS=--material-slope=rock=25 walked ramp.grid 35,5 5,5)" = "35,5,18,firm 20,5,10,steep" ]
    refuses 'no material "ice" \(it has: rock, ' graben sample ramp.grid --at 5,5 --material-slope ice=5
}

@test "a move stops at a shaft, and does not drop to the tunnel below" {
    echo '{"type": "LineString", "coordinates": [[61, 41, 10], [61, 41, 20]]}' >shaft.json
    graben caves --karst 0 --sea-caves 0 --tunnels shaft.json "$STACKED" >shaft.grid
    [ "$(walked shaft.grid 61,61,20 61,21)" = "61,61,20,firm 61,44,20,drop" ]
}

@test "walk lists each floor, and a tunnel joins the ground at its two ends" {
    graben walk "$STACKED" --out walk
    [ "$(cut -d, -f3-5 walk/caves.csv | xargs)" = "lowest_m,highest_m,region 10,20,2 2,2,0" ]
    [ "$(grep ^61,41, walk/floors.csv | cut -d, -f3-5 | xargs)" = "2,6,2 10,14,1 20,24,1" ]
    echo '{"type": "LineString", "coordinates": [[10, 21, 10], [90, 21, 10]]}' >through.json
    grid 50 20 2 'height = 10 + clamp(60 - 3 * abs(x - 50), 0, 30)' | graben volume >ridge.grid
    run -1 graben walk ridge.grid --out walk --strict --place 5,5 --place 95,5
    graben caves --karst 0 --tunnels through.json ridge.grid | graben walk --out walk --strict --place 5,5 --place 95,5
}

@test "caves run down from sinks to springs, on several levels, and can be walked" {
    graben caves --list "$KARST" >all.json
    jq -c '.features | group_by(.properties.cave)[] | map(select(.properties.kind | IN("sink", "stream", "spring")))
        | select(map(.properties.kind) | index("sink") and index("spring"))
        | sort_by(.properties.kind == "spring", .properties.kind != "sink", -.properties.level)
        | {levels: (map(.properties.level) | max), way: (map(.geometry.coordinates[])[1:-1])}' all.json >ways
    holds "$(grep -c '"levels":3' ways) >= 5"
    jq -se 'all(.way | map(.[2]) | . == (sort | reverse))' ways
    jq -r '.way | first, last | join(",")' ways >mouths
    graben sample "$KARST" --points mouths | tail -n +2 | paste -d, mouths - |
        awk -F, '($3 - $6) ^ 2 > 1e-4 || (NR % 2 == 0 && $2 >= north) { exit 1 } { north = $2 }'
    jq -sr '.[0].way[2:-2][] | "\(.[0]),\(.[1]),\(.[2] + 0.5)"' ways >way
    carved "$(awk -F, 'NR == 1 { print $1 - 450 "," $2 - 600 ",900,900" }' way)" >tile.grid
    graben sample tile.grid --points way --path --json | jq -r '.[] | "\(.footing),\(.floor_m)"' | paste -d, way - |
        awk -F, '$4 != "firm" || ($3 - 0.5 - $5) ^ 2 > 1 { print; exit 1 }'
}

@test "caves keep to soluble rock" {
    painting 100 100 '0x40a040' >land.png
    echo '{"classes": [{"name": "land", "color": "#40a040", "uplift_mm_yr": 1}]}' >legend.json
    graben classify --legend legend.json --width-km 2 --cell-m 20 --wrap <land.png |
        graben uplift --legend legend.json --rock-m 2500 --rock 'k_mult=1 slate' --rock 'k_mult=1 chalk' |
        graben join --take rock=- "$KARST" >rocks.grid
    rocks_of() {
        graben caves --list rocks.grid "$@" | jq -r '.features[].geometry.coordinates[1:-1][] | join(",")' |
            graben sample rocks.grid --points - --layer rock | tail -n +2 | cut -d, -f7 | sort -u | xargs
    }
    [ "$(rocks_of)" = chalk ]
    [ "$(rocks_of --soluble slate)" = slate ]
    refuses 'no rock "cheese" \(there are: slate, chalk\)' graben caves --list rocks.grid --soluble cheese
}

@test "sea caves open in exposed cliffs, and nowhere else" {
    grid 60 90 20 'height = x < 600 ? -5 : y < 1200 ? 40 : 2' 'exposure = y < 600 ? 255 : 20' >shore.grid
    graben caves --list --karst 0 --sea-caves 1 shore.grid >sea.json
    jq -e '.features | length >= 3 and all(.properties.kind == "sea"
        and (.geometry.coordinates | first[0] < 590 and last[0] > 620 and first[1] < 620))' sea.json
    graben resample --cell-m 2 shore.grid | graben crop --window-m 500,0,250,700 | graben volume |
        graben caves --world shore.grid --karst 0 --sea-caves 1 >carved.grid
    holds "$(measure max carved.grid 'hole ? abs(x - 600) : nan') < 20"
    holds "$(measure min carved.grid 'hole ? volume - min(height, 0.2) : nan') > -0.1"
}

@test "a cave across a border, or the seam, is the same from both sides" {
    for west in 200 1800; do
        carved $west,800,400,400 >whole.grid
        for half in $west $((west + 200)); do
            carved "$half,800,200,400" >half.grid
            graben crop --window-m "$half,800,200,400" whole.grid | graben diff --layer volume --layer hole - half.grid
        done
        graben crop --window-m $((west + 198)),800,4,400 whole.grid | graben info --json --layer volume |
            jq -e '.layers[0].cavities > 4'
    done
}

@test "threads and instruction sets change no byte, and a seed does" {
    carved 200,800,400,400 >a.grid
    OMP_NUM_THREADS=1 GRABEN_SIMD=scalar carved 200,800,400,400 | cmp - a.grid
    OMP_NUM_THREADS=5 carved 200,800,400,400 | cmp - a.grid
    carved 200,800,400,400 --seed 2 >b.grid
    run -1 graben diff a.grid b.grid
}

@test "tunnels are read as people save them, and bad ones are refused" {
    graben caves --list --karst 0 --sea-caves 0 --tunnels "$TUNNELS" "$STACKED" >clean.json
    { printf '\xef\xbb\xbf' && sed 's/$/\r/; s/"height_m": 4/"height_m": "4.0"/' "$TUNNELS"; } >saved.json
    graben caves --list --karst 0 --sea-caves 0 --tunnels saved.json "$STACKED" | cmp - clean.json
    while IFS='|' read -r filter cause; do
        jq "$filter" "$TUNNELS" >bad.json
        refuses "bad.json: $cause" graben caves --tunnels bad.json "$STACKED"
    done <<'EOF'
.features[1].geometry.coordinates[] -= [2]|line 2, point 1 needs a third number
.features[0].properties.width_m = 0|line 1: width_m must be a number
.features[0].properties.height_m = "n/a"|line 1: height_m must be a number
.features[1].geometry.coordinates = [[1, 2, 3]]|line 2 has only one point
.features[0].geometry = {type: "Point", coordinates: [1, 2, 3]}|feature 1 is a point
EOF
    jq -n '{type: "MultiLineString", coordinates: [range(70) as $i | [[9, 9, -9 * $i], [19, 9, -9 * $i]]]}' >bad.json
    refuses "column 3, row 42 would be in more than 64 slabs" graben caves --tunnels bad.json "$STACKED"
}

@test "a dungeon's JSON is true of its rock, in one piece or in two" {
    entrances=(--entrance '1000,1000 The "Deep"' --entrance '1180,1100' --floors 3 --world "$KARST")
    built() { graben tile "$KARST" --window-m "$1" --margin 0 --apron 4 | graben volume | graben dungeon "${entrances[@]}" "${@:2}" | graben trim; }
    built 700,700,800,800 --json d.json >whole.grid
    built 1000,700,500,800 >half.grid
    graben crop --window-m 1000,700,500,800 whole.grid | graben diff --layer volume --layer hole - half.grid
    graben dungeon --list "${entrances[@]}" | cmp - d.json
    [ "$(jq -c '.dungeons | map([.name, (.rooms | length), (.rooms | map(.floor) | max)])' d.json)" = \
        '[["The \"Deep\"",18,3],["1180,1100",18,3]]' ]
    jq -e '.dungeons | all(.spawns | map(.kind) | (map(select(. == "start" or . == "boss")) | length) == 2)' d.json
    jq -r '.dungeons[] | .spawns[].position_m, .links[].points_m[1:][] | join(",")' d.json >points
    graben sample whole.grid --points points | tail -n +2 | paste -d, points - |
        awk -F, '($3 - $10) ^ 2 > 0.1 || $12 != "masonry" || $13 != "firm" { print; exit 1 }'
    graben walk whole.grid --cell-m 2 --out walk
    [ "$(tail -n +2 walk/caves.csv | awk -F, '$5 > 0' | wc -l) $(wc -l <walk/caves.csv)" = "2 3" ]
}

@test "a dungeon that cannot be built is reported" {
    grid 100 100 2 'height = 900 - 2 * hypot(x - 100, y - 100)' | graben volume >peak.grid
    graben dungeon --entrance '100,100 Spire' peak.grid 2>said | graben diff --layer volume peak.grid -
    grep -q '"Spire" has 0 of its 18 rooms' said
    refuses "lies outside the ground" graben dungeon --entrance 900,5 peak.grid
    refuses "takes EAST,NORTH" graben dungeon --entrance cellar peak.grid
    graben volume "$KARST" >coarse.grid
    refuses "corridors need 3 m or less" graben dungeon --entrance 900,900 coarse.grid
}

@test "the mesh of caves across tiles and chunks is closed, but where the ground closes it" {
    mkdir tiles
    for west in 256 448; do
        carved $west,768,192,512 >tiles/$west.grid
        echo $west.grid
    done >tiles/tiles.txt
    graben gltf tiles/tiles.txt --fallback "$KARST" --window-m 0,512,1024,1024 --out gltf
    graben check gltf
    node "$ROOT/tests/web/cavities.js" seal gltf | tee /dev/stderr | jq -e '.chunks > 2 and .open > 20 and .cracks == 0'
    node "$ROOT/tests/web/gltf-read.js" validate gltf/chunks/x1_y[34]_lod0.glb
}

@test "the mesh of a sealed cavity has no opening, and holds the cavity's volume" {
    echo '{"type": "LineString", "coordinates": [[20, 20, 10], [90, 70, 30], [30, 80, 12]]}' >t.json
    grid 64 64 2 'height = 60' | graben volume | graben caves --tunnels t.json >sealed.grid
    for chunk in 64 256; do
        graben gltf sealed.grid --chunk-m $chunk --out gltf
        node "$ROOT/tests/web/cavities.js" seal gltf >seal.json
        [ "$(jq .open seal.json)" = 0 ]
        holds "abs($(jq .volume seal.json) / $(graben info --json sealed.grid | jq '.layers[-1].cavity_m3') - 1) < 0.15"
    done
}

@test "three.js sees no void from inside a tunnel, nor through its mouth" {
    slow
    graben gltf "$STACKED" --out gltf
    [ "$(node "$ROOT/tests/web/cavities.js" look gltf 14,41,13 30,41,11 mouth.png)" = 0 ]
    [ "$(node "$ROOT/tests/web/cavities.js" look gltf 70,41,12 91,43,12 inside.png)" = 0 ]
}

@test "each engine has a hole at the mouth" {
    for engine in unreal unity godot jolt; do
        graben $engine "$STACKED" --spacing-m 2 --out $engine
        graben check $engine --source "$STACKED"
        graben calc --in "$STACKED" --type u8 'hole = 0' >shut.grid
        run -1 graben check $engine --source shut.grid
    done
    [ "$(graben sample "$STACKED" --layer hole --at 21,41 --at 41,41 --at 21,21 | cut -d, -f7 | xargs)" = "hole 1 0 0" ]
}

@test "nothing is scattered on a hole" {
    echo '{"kinds": [{"name": "tree", "spacing_m": 6}], "rules": [{"kind": "tree"}]}' >rules.json
    grid 64 64 2 'height = 50' | graben calc --type u8 'hole = x < 64' | graben scatter --csv --rules rules.json >trees.csv
    holds "abs($(tail -n +2 trees.csv | cut -d, -f4 | sort -g | sed -n 1p) - 67) < 3"
}

@test "a section shows each cavity where it is, and a plan finds each level" {
    graben section "$STACKED" --at 61,0 --at 61,96 --range-m -4,56 --exaggeration 1 --width-px 600 --out s.png
    # The drawing is 530 pixels wide, from pixel 46, 39. Only a cavity has this much blue.
    /usr/bin/python3 -c 'from PIL import Image; Image.open("s.png").getchannel("B").save("blue.png")'
    graben import --format png --cell-m 1 --layer picture --range 0,255 <blue.png |
        graben calc 'white = picture > 230 ? 1 : nan' 'north = (column + 0.5 - 46) * 96 / 530' \
            'up = 56 - (row + 0.5 - 39) * 96 / 530' >s.grid
    holds "abs($(measure min s.grid 'white * up') - 2) < 0.5 && abs($(measure max s.grid 'white * up') - 24) < 0.5"
    holds "abs($(measure mean s.grid 'up > 9 && up < 15 ? white * north : nan') - 41) < 0.5"
    holds "abs($(measure min s.grid 'white * north') - 8) < 1.5"
    graben section "$STACKED" --plan --width-px 400 --out p.png 2>&1 | grep -q "levels at 20, 10, 2 m"
    refuses "no cavity in the window" graben section "$STACKED" --plan --window-m 110,0,10,10 --out p.png
    refuses "passes over no tile" graben section "$STACKED" --at 500,0 --at 600,0 --out p.png
}

@test "in a world, volumes are opt-in, and an edit rebuilds only the tiles that it reaches" {
    slow
    tiny_world w
    edit w/planet.json '.tiles = {size_m: 400, window_m: [4000, 2800, 800, 400]} | .pipeline.erode.rounds = 2'
    ran tiles >/dev/null
    [[ $(layers w/out/tiles/x10_y7/tile.grid) != *volume* ]]
    [ -z "$(find w/out -name '*caves*' -not -name '*.tool*' -o -name 'dungeons*')" ]
    run ! graben make -C w volumes
    echo '{"type": "LineString", "coordinates": [[4010, 3000, -50], [4040, 3000, -50]]}' >w/t.json
    edit w/planet.json '.volumes = {tunnels: "t.json", dungeons: {rooms: 5, entrances: [{position_m: [4600, 3000]}]},
        sections: [{name: "A cut", line_m: [[4000, 3000], [4800, 3000]], width_px: 300}]}'
    ran volumes >/dev/null
    run ! grep -q eroded said
    [ -s w/out/section-a-cut.png ]
    [ "$(jq '.dungeons[0].rooms | length' w/out/dungeons.json)" = 5 ]
    graben sample w/out --at 4020,3000,-49 | grep -q ",-50,-46.*firm"
    graben make -C w -q volumes
    edit w/t.json '.coordinates[][2] = -60'
    ran tiles >/dev/null
    [ "$(grep -o 'x1._y7/tile.grid' said)" = x10_y7/tile.grid ]
    edit w/planet.json 'del(.volumes)'
    ran tiles >/dev/null
    [[ $(layers w/out/tiles/x10_y7/tile.grid) != *volume* ]]
    [ ! -e w/out/dungeons.json ]
}
