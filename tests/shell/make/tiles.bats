load ../helpers
load ../worlds

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    edit w/planet.json '.tiles = {size_m: 3000, cell_m: 25} | .pipeline.erode.rounds = 1'
    graben make -C w --quiet tiles
}

built() {
    cp -a "$BATS_FILE_TMPDIR/w" w
}

# remade: builds the tiles, and prints the grids that were made among them.
remade() {
    graben make -C w tiles 2>said || { cat said >&2 && return 1; }
    sed -n 's|^graben: making tiles/\(.*\)\.grid|\1|p' said | sort | xargs
}

@test "every tile with land is built, with its maps, and a second run does nothing" {
    built
    [ "$(wc -l <w/out/tiles/tiles.txt)" = 8 ]
    while read -r tile; do
        [ "$(graben info --json "w/out/tiles/$tile" | jq -c '[.width, .height]')" = '[120,120]' ]
        ls "w/out/tiles/${tile%/*}"/{hillshade,satellite,flow,wear,deposit}.png
    done <w/out/tiles/tiles.txt
    graben make -C w -q tiles
    [ "$(remade)" = "" ]
    rm w/out/tiles/x1_y1/{tile.grid,flow.png}
    run -1 graben make -C w -q tiles
    [ "$(remade)" = x1_y1/tile ]
    [ -f w/out/tiles/x1_y1/flow.png ]
}

@test "a tile of the DAG equals the same passes run by hand, and another size gives the same ground" {
    built
    ground() {
        graben pick height land water flow wear deposit class rock biome
    }
    graben tile --window-m 3000,3000,3000,3000 --cell-m 25 --rounds 1 w/out/world.grid | graben erode --quiet --rounds 1 |
        graben channel --rivers w/out/grids/rivers.table | ground >hand.grid
    ground <w/out/tiles/x1_y1/tile.grid | graben diff hand.grid -
    graben crop --window-m 4000,3000,500,500 w/out/tiles/x1_y1/tile.grid --out part.grid
    edit w/planet.json '.tiles += {size_m: 2000, window_m: [4000, 3000, 500, 500]}'
    echo mine >w/out/tiles/x1_y1/notes.txt
    mkdir w/out/tiles/xmas && echo mine >w/out/tiles/xmas/flow.png
    [ "$(remade)" = "x2_y1/eroded x2_y1/tile" ]
    [ "$(<w/out/tiles/tiles.txt)" = x2_y1/tile.grid ]
    grep 'deleted 7 tiles that are no longer listed' said
    run -0 find w/out/tiles -mindepth 1 -path '*/x2_y1' -prune -o -name tiles.txt -o -printf '%P\n'
    [ "$(sort <<<"$output" | xargs)" = 'x1_y1 x1_y1/notes.txt xmas xmas/flow.png' ]
    graben diff part.grid w/out/tiles/x2_y1/tile.grid
}

@test "a sculpt stroke rebuilds only the tile under it, and erodes nothing" {
    built
    stroke() {
        painting 240 120 "$1 ? 0xffffff : 0x808080" >w/stroke.png
    }
    edit w/planet.json '.sculpt = [{file: "stroke.png", window_m: [0, 0, 12000, 6000], range_m: [-50, 50]}]'
    stroke 'hypot(column - 90, row - 20) < 3'
    cp w/out/tiles/x1_y1/tile.grid before.grid
    # The aprons are 1600 m wide here, so the stroke is under one of them too.
    [[ $(remade) =~ ^(x0_y1/tile\ )?x1_y1/tile(\ x2_y1/tile)?$ ]]
    holds "abs($(graben sample w/out --at 4525,4975 --json | jq '.. | .height_m? // empty') -
        $(graben sample before.grid --at 4525,4975 --json | jq '.. | .height_m? // empty') - 50) < 0.01"
    edit w/planet.json 'del(.sculpt)'
    [[ $(remade) != *eroded* ]]
    graben diff before.grid w/out/tiles/x1_y1/tile.grid
}

@test "a sculpt made from a tile survives new erosion, and the build says that its ground moved" {
    built
    edit w/planet.json '.tiles.window_m = [3000, 3000, 3000, 3000] | .sculpt = ["pit.grid"]'
    graben calc --in w/out/tiles/x1_y1/tile.grid 'height = height - 20 * (hypot(x - 4500, y - 3400) < 200)' --out edited.grid
    graben sculpt --edited edited.grid w/out/tiles/x1_y1/tile.grid --out w/pit.grid
    [ "$(remade)" = x1_y1/tile ]
    run ! grep moved said
    edit w/planet.json '.pipeline.tile.gullies = 3'
    [ "$(remade)" = "x1_y1/eroded x1_y1/tile" ]
    grep "planet.json's sculpt\[0\] has moved" said
}

@test "a change to the world rebuilds just the tiles whose margins it is in" {
    built
    edit w/planet.json '.tiles += {cell_m: 12.5, window_m: [3000, 3000, 9000, 3000]} | .pipeline.tile.gully_m = 60'
    [[ $(remade) == *x3_y1/eroded* ]]
    graben calc --in w/out/world.grid 'height = height + (hypot(x - 4500, y - 4500) < 50)' --out w/out/world.grid
    [ "$(remade)" = "x1_y1/eroded x1_y1/tile x2_y1/eroded x2_y1/tile" ]
}

@test "a class's surface reaches the tiles, and solves nothing again" {
    built
    edit w/legend.json '.classes[2].surface = {rocky: 1}'
    [[ $(ran tiles) != *solve* ]]
    grep -q 'making tiles/x1_y1/eroded' said
    edit w/legend.json '.classes[1].surface = {biome: "desert"} | .classes[2].surface = {snow: 1}'
    [[ $(ran world tiles) != *solve* ]]
    tile=w/out/tiles/x1_y1/tile.grid
    material() { graben info --json "$tile" | jq --arg name "$1" '.layers[] | select(.name == "material0") | [.classes[].name] | index($name)'; }
    holds "$(measure mean "$tile" "class == 2 ? material0 == $(material snow) : nan") > 0.6"
    holds "$(measure mean "$tile" "class == 1 ? material0 == $(material desert) || material0 == $(material soil) : nan") > 0.4"
}

@test "a protect mask keeps erosion off its ground, and rebuilds only the tiles near it" {
    built
    painting 4 4 0xffffff >w/keep.png
    edit w/planet.json '.protect = [{file: "keep.png", window_m: [4300, 3500, 400, 400]}]'
    tiles=$(remade)
    [[ $tiles == *x1_y1/eroded* && $tiles != *x3_* ]]
    holds "$(measure max w/out/tiles/x1_y1/tile.grid 'abs(x - 4500) < 200 && abs(y - 3700) < 200 ? wear + deposit : nan') == 0"
}

@test "open sea is skipped unless asked for, and a window may cross the seam" {
    listed() {
        graben tiles --quiet --dir t --size-m 500 "$BATS_FILE_TMPDIR/w/out/world.grid" "$@" | sed -n 's/^window\.//p' | xargs
    }
    [ "$(listed --window-m -100,1700,300,100)" = "x0_y3 := 0,1700,200,100 x23_y3 := 11900,1700,100,100" ]
    [ "$(listed --window-m 0,5500,500,500 --sea)" = "x0_y11 := 0,5500,500,500" ]
    [ "$(listed --window-m 0,5500,500,500)" = "x0_y11 := 0,5500,500,500" ]
    [ "$(listed --window-m 0,1500,500,4500 | grep -o := | wc -l)" -lt 9 ]
    graben calc --in "$BATS_FILE_TMPDIR/w/out/world.grid" 'land = 0' --out sea.grid
    refuses 'every tile is open sea' graben tiles --dir t sea.grid
    refuses 'over 100000 tiles' graben tiles --dir t --size-m 10 "$BATS_FILE_TMPDIR/w/out/world.grid"
}

@test "a window outside the world, or a sculpt that does not fit, stops the build with its cause" {
    built
    painting 4 4 0xffffff >w/s.png
    edit w/planet.json '.sculpt = [{file: "s.png", window_m: [0, 9000, 40, 40], range_m: [0, 1]}]'
    run -2 graben make -C w tiles
    [[ $output == *"planet.json's sculpt[0] does not fit"* ]]
    edit w/planet.json 'del(.sculpt) | .tiles.window_m = [0, 9000, 40, 40]'
    run -2 graben make -C w tiles
    [[ $output == *"is outside the world"* ]]
    edit w/planet.json '.tiles.window_m = [0, 0, 0, 40]'
    refuses 'tiles.window_m: is west, south, width and height' graben make -C w tiles
}
