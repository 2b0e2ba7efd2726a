# The scene of graben gltf and its plain chunks, read back with no glTF extension.
load ../helpers
load ../scenes

# Two pieces wide. It has a sea in the west, a lake, and a brook of one cell that runs on a slant.
setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    export F=$BATS_FILE_TMPDIR
    grid 600 64 2 'brook = column - row == 480' 'bowl = max(30 - hypot(x - 600, y - 64), 0)' \
        'height = 0.05 * x - 5 + (bowl > 0 || x < 140 ? 0 : noise(20, 1)) - bowl / 2 - 2 * brook' \
        'water = brook ? 0.3 : max((x < 140 ? 0 : bowl > 0 ? 22 : -99) - height, 0)' |
        graben calc --type rgb8 'color = 65536 * floor(column / 3) + 256 * 4 * row + 90' >ground.grid
    {
        printf '%s\n' 'graben scatter 1' 'chunk_m 256' 'kind conifer #204020 10 2 0.5 fir' 'kind rock #808080 1 1 1 boulder'
        awk 'BEGIN { for (i = 0; i < 4100; i++) print 0, 150 + i / 4, i % 128, 3 + i % 7, i % 360, 1 + i % 2 }'
        printf '%s\n' '1 300 30 37.5 215 0.75' '1 1100.25 100 50 0 2' 'end 4102'
    } >scatter.txt
    graben gltf --quiet ground.grid --out whole
}

glb() {
    /usr/bin/python3 -B "$ROOT/tests/shell/glb.py" "$@"
}

# inner_edges WEST SOUTH EAST NORTH: the open edges on stdin that are not on those lines.
inner_edges() {
    awk -v w="$1" -v s="$2" -v e="$3" -v n="$4" \
        '!($1 == $4 && ($1 == w || $1 == e)) && !($2 == $5 && ($2 == s || $2 == n))'
}

@test "the scene is valid, has the source's heights and colours, and is open only at its rim" {
    slow
    [ "$(in_node gltf-read validate "$F/whole/scene.glb")" = "1 valid" ]
    awk 'BEGIN { for (i = 0; i < 60; i++) print 1 + 2 * (i * 97 % 600), 1 + 2 * (i * 29 % 64) }' >points
    glb drop "$F/whole/scene.glb" ground <points >hits
    [ "$(jq .scene.error_m "$F/whole/manifest.json")" = 0.04 ]
    holds "$(worst <(sampled "$F/ground.grid" 3 <points) <(cut -d ' ' -f 1 hits)) <= 0.04"
    awk '{ print int(($1 - 1) / 6), 2 * (127 - $2), 90 }' points | diff - <(cut -d ' ' -f 2- hits)
    glb open "$F/whole/scene.glb" ground >edges
    [ "$(wc -l <edges) $(inner_edges -1 -1 1201 129 <edges | wc -l)" = "$((2 * (601 + 65))) 0" ]
    graben gltf "$F/ground.grid" --threads 1 --out again
    cmp again/scene.glb "$F/whole/scene.glb"
}

@test "the sea and a lake are level, and a brook of one cell shows all along its bed" {
    slow
    [ "$(printf '%s\n' '20 20' '600 64' '590 75' '400 64' | glb drop "$F/whole/scene.glb" water | xargs)" = "0.0 22.0 22.0 none" ]
    awk 'BEGIN { for (i = 1; i < 127; i++) print 960 + i, 128 - i }' >brook
    paste <(glb drop "$F/whole/scene.glb" water <brook) <(glb drop "$F/whole/scene.glb" ground <brook) >both
    [ "$(awk '$1 - $2 > 0.25 && $1 - $2 < 0.35' both | wc -l)" = 126 ]
}

@test "every thing is in its place: a common kind merged, and a rare one as nodes" {
    slow
    [ "$(jq -c '[.scene.kinds[] | [.name, .count, .merged]]' "$F/whole/manifest.json")" = '[["fir",4100,true],["boulder",2,false]]' ]
    awk '$1 == "0" { print $2, $3, $4 + 10 * $6 }' "$F/scatter.txt" >wanted
    holds "$(worst wanted <(glb tops "$F/whole/scene.glb" fir | sort -n)) < 0.001"
    [ "$(glb tops "$F/whole/scene.glb" boulder | xargs)" = "300.0 30.0 38.25 1100.25 100.0 52.0" ]
}

@test "check catches a crack, other ground, a thing astray and a missing scene" {
    graben gltf --check "$F/whole" --source "$F/ground.grid"
    cp -r "$F/whole" spoilt
    glb raise spoilt/scene.glb ground
    fails_check 'the ground has a crack' graben gltf --check spoilt
    fails_check 'scene.glb: the ground: at east 1023, .* and the source' graben gltf --check spoilt --source "$F/ground.grid"
    cp "$F/whole/scene.glb" spoilt
    glb raise spoilt/scene.glb fir
    fails_check 'the fir at .* is not in its place' graben gltf --check spoilt --source "$F/ground.grid"
    jq '.scene.kinds[1].count = 3' "$F/whole/manifest.json" >spoilt/manifest.json
    fails_check 'has 2 things of a kind, and the manifest says 3' graben gltf --check spoilt
    rm spoilt/scene.glb
    fails_check 'scene.glb: No such file' graben gltf --check spoilt
    graben gltf "$F/ground.grid" --no-scene --out bare
    [ ! -e bare/scene.glb ]
    graben check bare
}

@test "a cave's mouth is sealed to the ground, and no data stays open" {
    slow
    echo '{"type": "LineString", "coordinates": [[10, 41, 10], [70, 41, 10]]}' >tunnel.json
    grid 48 40 2 'height = 10 + clamp(4 * (x - 20), 0, 40)' | graben volume |
        graben caves --karst 0 --sea-caves 0 --tunnels tunnel.json >cave.grid
    graben gltf cave.grid --out cave
    graben check cave --source cave.grid
    holds "$(glb open cave/scene.glb ground | inner_edges 0 0 96 80 | wc -l) > 8"
    [ "$(glb open cave/scene.glb ground cavities | inner_edges 0 0 96 80)" = "" ]
    grid 40 40 2.3 --wrap 'height = hypot(x - 40, y - 40) < 9 ? nan : y / 9' >holed.grid
    graben gltf holed.grid --scene-window-m -30,0,92,92 --out holed
    graben check holed --source holed.grid
    [ "$(printf '%s\n' '40 40' '-20 45' | glb drop holed/scene.glb ground | cut -c 1-4 | xargs)" = "none 4.99" ]
    refuses "no ground in the scene's window" graben gltf holed.grid --scene-window-m 38,38,3,3 --out holed
}

@test "past its limits the scene is coarser and thinner, says so, and keeps its things on the ground" {
    slow
    grid 9000 8 2 'height = 50 + 3 * (column % 2)' >long.grid
    {
        printf '%s\n' 'graben scatter 1' 'chunk_m 256' 'kind bush #204020 2 1 0 bush' 'kind pillar #808080 9 1 1 obelisk'
        awk 'BEGIN { for (i = 0; i < 640000; i++) print 0, 1 + 2 * (i % 8000), 5, 50 + 3 * (i % 2), 0, 1 }'
        printf '%s\n' '1 103 9 53 0 1' 'end 640001'
    } >scatter.txt
    run -0 graben gltf --quiet long.grid --window-m 17000,0,16,16 --scene-window-m 0,0,18000,16 --out long
    [[ $output == *"ground of 2 m every 4 m"* && $output == *"only 600000 of the 640001 scattered things"* ]]
    [ "$(jq -c '.scene | [.spacing_m, .moved_m, (.kinds[] | .count, .left_out)]' long/manifest.json)" = "[4,3,599999,40001,1,0]" ]
    [ "$(glb tops long/scene.glb obelisk)" = "103.0 9.0 59.0" ]
    graben gltf --check long --source long.grid
}

@test "plain chunks have a node for each thing, and the weights that the scene has as pictures" {
    slow
    lopsided | graben splat >painted.grid
    printf '%s\n' 'graben scatter 1' 'chunk_m 256' 'kind rock #808080 1 1 1 ground' '0 200.5 40.25 12.5 90 1.5' '0 9 9 9 0 1' 'end 2' >scatter.txt
    graben gltf painted.grid --window-m 0,0,256,256 --plain --out plain
    graben check plain --source painted.grid
    [ "$(in_node gltf-read validate plain/scene.glb plain/chunks/*)" = "4 valid" ]
    [ "$(in_node gltf-read copies plain | xargs)" = "200.50 40.25 12.50 90.00 1.50 ground 9.00 9.00 9.00 0.00 1.00 ground" ]
    for place in '100 20' '130 250'; do
        read -r name weight < <(echo "$place" | sampled painted.grid 7,8)
        channel=$(jq --arg name "$name" '.materials | index($name) + 2' plain/manifest.json)
        holds "$(echo "$place" | glb drop plain/chunks/x0_y0_lod0.glb ground | cut -d ' ' -f "$channel") == $weight"
        read -r east north <<<"$place"
        read -r name weight < <(echo "$((east + 1)) $((north + 1))" | sampled painted.grid 7,8)
        [ "$(gdallocationinfo -valonly "plain/weights/$name.png" $((east / 2 + 1)) $((128 - north / 2)))" = "$weight" ]
    done
}

@test "a fallback with no colour is painted plainly, as it is with no tiles" {
    graben pick height "$F/ground.grid" >bare.grid
    graben crop --window 0,0,64,64 "$F/ground.grid" | graben pick height color >tile.grid
    window=(--quiet --plain --land-top-m 100 --window-m '768,0,256,128')
    graben gltf "${window[@]}" bare.grid --out bare
    graben gltf "${window[@]}" tile.grid --fallback bare.grid --out mixed
    cmp bare/scene.glb mixed/scene.glb
    diff -r bare/chunks mixed/chunks
}
