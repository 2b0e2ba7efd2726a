#!/usr/bin/env bats
# What each engine's importer does with the numbers that an export's note gives.
load ../engines

# told FOLDER LABEL: prints the numbers on the note's line for that field.
told() { sed -n "s/^  $2  *//p" "$1/README.txt" | grep -Eo -- '-?[0-9][0-9.]*' | xargs; }

@test "Unreal's tiled files make up the landscape exactly, so no edge is a wall" {
    # 127 is prime, 190 and 64 are not, and 8191 is a prime too large for one file.
    for wish in '64 2,2 127 127' '64 3,1 190 64' '127 2,3 253 379' '8 1,5 8 36' '127 65,1 8380 127'; do
        read -r size tiles width height <<<"$wish"
        out=$size-$tiles
        grid 9 9 4 'height = x - y' | graben unreal --size "$size" --tiles "$tiles" --layout tiled --out "$out"
        [ "$(told "$out" 'Overall Resolution')" = "$width $height" ]
        read -r across down < <(gdalinfo -json "$out/height/height_x0_y0.png" | jq -r '.size | @tsv')
        (($(find "$out/height" -name '*_y0.png' | wc -l) * across == width))
        (($(find "$out/height" -name '*_x0_*' | wc -l) * down == height))
        read -r columns rows < <(told "$out" 'Number of Components')
        read -r quads _ < <(told "$out" 'Section Size')
        ((columns * quads + 1 == width && rows * quads + 1 == height))
        graben check --quiet "$out"
    done
    edit 64-3,1 '.components.per_landscape[0] = 4'
    fails 'components do not make up' graben check 64-3,1
}

@test "Unreal's panel halves an odd number of quads exactly" {
    graben unreal "$GROUND" --size 64 --tiles 2,1 --elevation-m -256,256 --out odd
    grep -q 'x1_y0  *18900, 6300, 0  *12600, 0, 0' odd/README.txt
    grep -q 'half a quad off' odd/README.txt
    graben unreal "$GROUND" --size 64 --tiles 3,2 --layout tiled --elevation-m -256,256 --out tiled
    [ "$(jq -c '.tiles[0].import_location' tiled/Region.json)" = '[18900,12600,0]' ]
}

@test "Terrain3D puts each tile in its regions, whether it takes positions in metres or in vertices" {
    graben godot "$GROUND" --size 64 --spacing-m 1.7 --tiles 3,2 --out g
    spacing=$(told g 'Vertex Spacing')
    for tile in 0_0:-1,-1 1_0:0,-1 2_1:1,0; do
        read -r x z < <(told g "height_${tile%:*}.r16  *control_${tile%:*}.exr")
        [ "$((x / spacing / 64)),$((z / spacing / 64))" = "${tile#*:}" ]
        [ "$((x / 64)),$((z / 64))" = "${tile#*:}" ]
    done
    grep -q 'set its spacing to 1.7\.' g/README.txt
    reader agree g "$GROUND"
}

@test "Terrain3D gets a spacing that it takes, and a script where its panel would clamp" {
    for cell in 200:100 0.1:0.25; do
        grid 20 20 "${cell%:*}" 'height = x / 50' >ground.grid
        graben godot ground.grid --out g 2>said
        grep -q "resampled to ${cell#*:} m" said
        [ "$(jq .vertex_spacing g/Region.json)" = "${cell#*:}" ]
        graben check g --source ground.grid
        refuses "give --spacing-m ${cell#*:}$" graben godot ground.grid --spacing-m "${cell%:*}" --out g
    done
    grid 16448 2 1 'height = 1' >long.grid
    graben godot long.grid --size 64 --tiles 256,1 --out fits 2>said
    [ "$(jq '[.tiles[].import_position[] | fabs] | max' fits/Region.json)" = 8192 ]
    [ "$(cat said fits/README.txt | grep -Ec 'too wide|EditorScript')" = 0 ]
    graben godot long.grid --size 64 --tiles 288,1 --out wide 2>said
    grep -q 'too wide for the panel' said
    grep -q EditorScript wide/README.txt
    [ "$(grep -c 'Import Position' wide/README.txt)" = 0 ]
}

@test "Unity's step is one of its 32766, and a terrain gets no more layers than Terrain Tools adds" {
    graben unity "$GROUND" --elevation-m -1024,2048 --dry-run | grep 'height step 9.38 cm'
    # 24 stripes, each 8 m wide.
    jq -n '{materials: [range(24) | {name: "m\(.)", color: "#808080"}],
        rules: ([{material: "m0"}] + [range(1; 24) | {material: "m\(.)", where: {height: {min: (8 * .), falloff: 0.1}}}])}' >rules.json
    grid 192 64 1 'height = x' | graben splat --quiet --rules rules.json >stripes.grid
    graben unity stripes.grid --size 257 --out one 2>said
    grep -q 'more than 20 materials' said
    [ "$(jq -c '[.tiles[] | (.layers, .weights) | length]' one/Region.json)" = '[20,5]' ]
    grep -q 'HDRP draws 8.*--max-layers 8' one/README.txt
    graben check one --source stripes.grid
    # Materials that the window lacks are left out, and then the tiles share one list and lose nothing.
    graben unity stripes.grid --size 33 --window-m 64,9,64,32 --tiles 2,1 --out part
    [ "$(jq -c '[.max_layers, ([.tiles[].layers] | unique)]' part/Region.json)" = '[0,[[8,9,10,11,12,13,14,15,16]]]' ]
    grep -q 'splat2 R  m16' part/README.txt
    reader agree part stripes.grid
    holds "abs($(jq '.height_step_m * 32766 / .terrain_size[1]' part/Region.json) - 1) < 1e-9"
}

@test "Jolt's heights are as near as the note says, at 16 bits and at 8" {
    slow
    grid 32 32 12.5 'height = 300 + 250 * noise(120, 1)' >steep.grid
    graben jolt steep.grid --size 32 --elevation-m -1024,2048 --out jolt
    [ "$(told jolt mBitsPerSample)" = "$(jq .bits_per_sample jolt/Region.json)" ]
    for y in $(seq 18.75 12.5 390); do seq -f "%g,$y" 18.75 12.5 390; done >points
    graben sample steep.grid --points points --json | jq '.[].height_m' >heights
    for bits in 16:error_m 8:error_8_bits_m; do
        stated=$(jq ".${bits#*:}" jolt/Region.json)
        found=$(node "$ROOT/tests/web/jolt.js" jolt "${bits%:*}" <points | paste - heights |
            awk '{ off = $1 > $2 ? $1 - $2 : $2 - $1; if (off > most) most = off } END { printf "%.6f", most }')
        echo "$bits: $found of $stated"
        holds "$found <= $stated && $stated < 1.3 * $found + 0.003"
    done
}
