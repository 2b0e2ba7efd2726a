load ../helpers
load ../tiled

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export TILE=$PWD/tile.grid RIVERS=$PWD/rivers.table
    hill_world
    graben tile --window-m -400,200,800,600 --margin 0 world.grid | graben channel --rivers "$RIVERS" --out "$TILE"
    graben calc --in "$TILE" 'height = height + max(0, 6 - hypot(min(x % 3210, 3210 - x % 3210), y - 700) / 5)' --out edited.grid
    graben sculpt --edited edited.grid --tolerance-m 0 "$TILE" --out mound.grid
}

@test "a sculpt made by subtraction gives the edited tile back, in any window and across the seam" {
    cp "$BATS_FILE_TMPDIR"/{edited,mound}.grid .
    [ "$(layers mound.grid)" = base,delta ]
    [ "$(graben info --json mound.grid | jq -c '[.width, .height]')" = '[32,32]' ]
    graben sculpt --sculpt mound.grid "$TILE" --out sculpted.grid 2>said
    [ ! -s said ]
    graben diff <(graben pick height --in edited.grid) <(graben pick height --in sculpted.grid)
    graben crop --window-m 4,690,50,50 "$TILE" | graben sculpt --sculpt mound.grid |
        graben diff <(graben crop --window-m 4,690,50,50 sculpted.grid) -
}

@test "an edit may come back as a PNG, whose rounding is dropped" {
    graben export --format png16 --layer height --range -100,400 "$BATS_FILE_TMPDIR/edited.grid" >edited.png
    graben sculpt --edited edited.png "$TILE" --out mound.grid
    holds "$(graben info --json mound.grid | jq .width) <= 32 && abs($(measure max mound.grid delta) - 5.72) < 0.02"
}

@test "a PNG is placed in world metres, north up, and its middle grey changes nothing" {
    painting 20 20 'row < 10 && column < 10 ? 0xffffff : column < 10 ? 0x7f7f7f : 0x808080' >'my stroke.png'
    grid 100 100 2 'height = 7' | graben sculpt --sculpt 'west=20,south=60,width=100,height=100,low=-3,high=3 my stroke.png' >raised.grid
    holds "$(measure min raised.grid 'x > 20 && x < 66 && y > 114 && y < 160 ? height : nan') == 10"
    holds "$(measure max raised.grid 'x < 20 || x > 74 || y < 106 || y > 160 ? abs(height - 7) : nan') == 0"
}

@test "water keeps its level, and sea that is raised becomes land" {
    grid 10 1 1 'height = -3' 'water = 3' 'land = 0' --out sea.grid
    grid 10 1 1 'delta = column - 2' --out bank.grid
    graben sculpt --sculpt bank.grid sea.grid >raised.grid
    [ "$(samples --layer water raised.grid)" = "5 4 3 2 1 0 0 0 0 0" ]
    [ "$(samples --layer land raised.grid)" = "0 0 0 0 0 1 1 1 1 1" ]
}

@test "a sculpt whose ground has moved is reported, and still applied" {
    graben calc --in "$TILE" 'height = height + 2' --out moved.grid
    run -0 graben sculpt --sculpt "$BATS_FILE_TMPDIR/mound.grid" moved.grid --out sculpted.grid
    [[ $output == *"mound.grid has moved since it was made, by up to 2 m at "* ]]
    run -1 graben diff moved.grid sculpted.grid
}

@test "a wall across a river is reported, and a trench is not" {
    graben calc --in "$TILE" --made-only 'delta = 9 * (abs(y - 400) < 6)' --out wall.grid
    run -0 graben sculpt --sculpt wall.grid --rivers "$RIVERS" "$TILE" --out dammed.grid
    [[ $output =~ dams\ the\ river\ at\ [0-9]+\ m\ east,\ (39|40)[0-9]\ m\ north ]]
    graben calc --in wall.grid 'delta = -delta' --out trench.grid
    run -0 graben sculpt --sculpt trench.grid --rivers "$RIVERS" "$TILE" --out dug.grid
    [ "$output" = "" ]
}

@test "a sculpt that does not fit is refused" {
    painting 20 10 0xffffff >wide.png
    grid 8 8 2 'height = 1' --out small.grid
    refuses 'needs the metres of black and white' graben sculpt --sculpt wide.png "$TILE"
    refuses 'needs a place' graben sculpt --sculpt 'low=0,high=1 wide.png' "$TILE"
    refuses '20 x 10 pixels are not the shape' graben sculpt --sculpt 'west=0,south=0,width=90,height=90,low=0,high=1 wide.png' "$TILE"
    refuses 'is not inside the world' graben sculpt --sculpt 'west=0,south=1590,width=80,height=40,low=0,high=1 wide.png' "$TILE"
    refuses 'made for a world 16 m wide' graben sculpt --sculpt small.grid "$TILE"
    refuses 'it is 8 x 8 samples, and .* is 400 x 300' graben sculpt --edited small.grid "$TILE"
    refuses 'no sculpt to make' graben sculpt --edited "$TILE" "$TILE"
    refuses 'would replace an input' graben sculpt --edited small.grid "$TILE" --out small.grid
}
