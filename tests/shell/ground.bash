# Small ground for the tests of what covers it, and tiles cut from it.

# coast: prints a world that wraps, of hills, a sea and a river, with three classes.
coast() {
    grid 360 300 2 --wrap 'height = 14 + 22 * noise(240, 1) + 1.5 * noise(30, 2)' 'land = height > 0' \
        'water = land ? (abs(y - 300 - 40 * sin(x * 2 * pi / 720)) < 5) * 1.5 : -height' |
        graben calc --type u8 --class-names low,middle,high 'class = (height > 10) + (height > 30)'
}

# with_apron GRID COLUMN ROW WIDTH HEIGHT: prints that window of the coast, its apron, and `core`.
with_apron() {
    graben crop --window "$((($2 + 360 - 64) % 360)),$(($3 - 64)),$(($4 + 128)),$(($5 + 128))" "$1" |
        graben calc --type u8 "core = (column - $2) % 360 < $4 && row >= $3 && row < $3 + $5"
}

# cut_tiles GRID FOLDER WINDOW...: writes each window as a tile, and lists them in FOLDER/tiles.txt.
cut_tiles() {
    local window
    for window in "${@:3}"; do
        mkdir -p "$2/$window"
        graben crop --window "$window" "$1" --out "$2/$window/tile.grid"
        echo "$window/tile.grid"
    done >"$BATS_TEST_TMPDIR/.list"
    mv "$BATS_TEST_TMPDIR/.list" "$2/tiles.txt"
}

oracle() { /usr/bin/python3 -B "$ROOT/tests/shell/ground.py" "$@"; }
