load ../helpers

# island SEA LAND: a round island, with a brown middle.
island() {
    painting 64 48 "hypot(column - 32, row - 24) < 7 ? $((0x8a6a48)) : hypot(column - 32, row - 24) < 18 ? $(($2)) : $(($1))"
}

seas() {
    jq -r '[.classes[] | select(.sea) | .color // "transparent"] | join(",")' "$1/legend.json"
}

# land_share DIR: builds the world.
land_share() {
    graben make -C "$1" world.grid >&2
    measure mean "$1/out/world.grid" land
}

@test "blue is sea, brown is higher than green, and the world builds" {
    island 0x2050c0 0x60b050 >map.png
    graben init w --painting map.png --width-km 8 --cell-m 100 2>said
    grep -q 'took #2050c0 for sea' said
    cmp map.png w/painting.png
    jq -e '.classes | map({(.color): .landscape}) | add | [.["#8a6a48", "#60b050"]] == ["mountains", "plain"]' w/legend.json
    graben init planet --painting map.png --width-km 8000
    cmp <(jq '[.classes[].landscape]' w/legend.json) <(jq '[.classes[].landscape]' planet/legend.json)
    graben init yard --painting map.png --width-km 1
    jq -e '.classes | map({(.color): .uplift_mm_yr}) | add | .["#8a6a48"] > 3 * .["#60b050"]' yard/legend.json
    holds "abs($(land_share w) - 3.1416 * 18 ^ 2 / 64 / 48) < 0.03"
}

@test "sand and rust are dunes and canyon, unless they are tints of height round a range" {
    local shore='hypot(column - 48, row - 48)'
    painting 96 96 "$shore > 44 ? 0x2050c0 : hypot(column - 48, row - 26) < 10 ? 0x8a6a48 :
        hypot(column - 28, row - 60) < 10 ? 0xe8c878 : hypot(column - 68, row - 60) < 10 ? 0xc4703f : 0x60b050" >patches.png
    painting 96 96 "$shore > 44 ? 0x2050c0 : $shore > 30 ? 0x60b050 : $shore > 22 ? 0xe8c878 : $shore > 12 ? 0xc4703f : 0x8a6a48" >tints.png
    words() {
        graben init "$1" --painting "$1.png"
        jq -r '[.classes[].landscape // empty] | unique | join(" ")' "$1/legend.json"
    }
    [ "$(words patches)" = "canyon dunes mountains plain" ]
    [ "$(words tints)" = "hills mountains plain" ]
}

@test "a black, white or grey backdrop is sea, and --sea overrules the guess" {
    for sea in 000000 ffffff 484848; do
        island 0x$sea 0x60b050 >map.png
        graben init $sea --painting map.png
        [ "$(seas $sea)" = "#$sea" ]
    done
    graben init told --painting map.png --sea '60B050, #8a6a48'
    [ "$(seas told)" = '#60b050,#8a6a48' ]
    graben init none --painting map.png --sea none
    [ "$(seas none)" = '' ]
    refuses 'nearest colour is' graben init bad --painting map.png --sea ff00ff
    refuses 'takes hex colours' graben init bad --painting map.png --sea teal
    refuses 'no such pixels' graben init bad --painting map.png --sea transparent
    [ ! -e bad ]
}

@test "init replaces nothing, but accepts its own painting in place" {
    mkdir w v
    island 0x2050c0 0x60b050 >w/painting.png
    graben init w --painting w/painting.png
    cp -r w kept
    refuses 'replaces nothing' graben init w --painting w/painting.png --width-km 5
    refuses 'replaces nothing' graben init w
    diff -r w kept
    echo mine >v/planet.json
    refuses 'replaces nothing' graben init v --painting w/painting.png
    [ "$(ls -A v)" = planet.json ]
    [ "$(cat v/planet.json)" = mine ]
}

@test "a folder with an odd name works, and the advice can be pasted" {
    local name=$'my "wörld\'s" $(touch x); #1/50%'
    island 0x2050c0 0x60b050 >map.png
    graben init "$name" --painting map.png --width-km 4 --cell-m 100 2>said
    eval "$(sed -n 's/.*now run: //p' said)"
    [ -s "$name/out/preview.png" ]
    [ ! -e x ]
}

@test "paintings that are all sea or all land build, with a warning" {
    painting 40 30 $((0x2050c0)) >sea.png
    painting 40 30 $((0x60b050)) >land.png
    graben init sea --quiet --painting sea.png --width-km 4 --cell-m 100 2>&1 | grep 'has no land'
    graben init land --quiet --painting land.png --width-km 4 --cell-m 100 2>&1 | grep "has no sea.*--sea '#60b050'"
    holds "$(land_share sea) == 0 && $(land_share land) == 1"
}

@test "blended greys are a map of uplift, unless --as says otherwise" {
    painting 64 48 'floor(max(255 - 12 * hypot(column - 32, row - 24), 0)) * 65793' >map.png
    graben init w --painting map.png --width-km 8 --cell-m 125
    [ ! -e w/legend.json ]
    holds "abs($(land_share w) - 3.1416 * 21.2 ^ 2 / 64 / 48) < 0.02"
    graben init v --painting map.png --as classes
    [ "$(seas v | cut -d, -f1)" = '#000000' ]
    island 0x2050c0 0x60b050 >colour.png
    refuses 'needs a greyscale' graben init u --painting colour.png --as uplift
}

@test "a 2:1 map whose edges match wraps and spans the globe" {
    painting 80 40 "abs(row - 20) < 8 ? $((0x60b050)) : $((0x2050c0))" >map.png
    graben init w --painting map.png
    jq -e '.wrap and .latitude_deg == [-90, 90]' w/planet.json
    graben init v --painting map.png --no-wrap
    jq -e '.wrap == false and .latitude_deg == null' v/planet.json
}

@test "bad paintings and flags are refused, and leave nothing" {
    printf '\xff\xd8\xff\xe0\0\x10JFIF\0 and so on' >photo.png
    island 0x2050c0 0x60b050 >map.png
    head -c 100 map.png >cut.png
    : >empty.png
    refuses 'photo.png.*JPEG' graben init w --painting photo.png
    refuses cut.png graben init w --painting cut.png
    refuses empty.png graben init w --painting empty.png
    refuses absent.png graben init w --painting absent.png
    refuses 'not both' graben init w --painting map.png --wrap --no-wrap
    refuses 'needs --painting or --random' graben init w --width-km 5
    refuses 'takes no --painting' graben init w --random --painting map.png
    refuses random graben init w --painting map.png --land-share 0.5
    refuses 'name one folder' graben init
    [ ! -e w ]
}

@test "with no painting, init copies the demo" {
    graben init w
    for file in painting.png legend.json planet.json; do
        cmp w/$file "$ROOT/fixtures/demo/$file"
    done
}

@test "the demo's painting is what its script paints" {
    slow
    local classify=(graben classify --legend "$ROOT/fixtures/demo/legend.json" --width-km 1)
    "$ROOT/fixtures/demo/paint.sh" | "${classify[@]}" >fresh.grid
    "${classify[@]}" "$ROOT/fixtures/demo/painting.png" | graben diff - fresh.grid
}
