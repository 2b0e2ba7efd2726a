# A built island of 16 x 8 km for the tests of locks, and ways to solve it again with no build.

# island [DAB_COLOUR COLUMN ROW RADIUS]: prints its painting, of 50 m pixels. It lies across the seam.
island() {
    painting 320 160 '_east = column > 250 ? column - 320 : column' \
        '_main = hypot((_east - 80) / 1.7, row - 80) + 3 * noise(30, 1)' \
        "hypot(column - ${2:-0}, row - ${3:-0}) < ${4:-0} ? ${1:-0} : hypot(column - 140, row - 95) < 5 ? 0x6fc3df :
         _main < 30 ? 0x8a6a48 : _main < 66 ? 0x7fb069 : 0x1b3a6b"
}

# island_world DIR
island_world() {
    tiny_world "$1"
    island 0 >"$1/painting.png"
    edit "$1/legend.json" 'del(.classes[2].faults) | .classes[2].k_mult = 0.4 | .classes[1].k_mult = 0.4'
    edit "$1/planet.json" '.width_km = 16 | .tiles = {cell_m: 25, window_m: [0, 0, 100, 100], sea: true}'
    graben make -C "$1" --quiet -s world
}

# same_window WINDOW A B: two grids have the same layers there. A world with no pan has no salt.
same_window() {
    salted() {
        local window
        window=$(mktemp -p "$BATS_TEST_TMPDIR") # the grid may be a pipe, which can be read only once
        graben crop --window-m "$1" "$2" >"$window"
        if graben info "$window" | grep '^layer salt' >/dev/null; then cat "$window"; else graben calc 'salt = 0' <"$window"; fi
    }
    graben diff <(salted "$1" "$2") <(salted "$1" "$3")
}

# rates [calc's arguments...]: prints the built world's rates, perhaps edited.
rates() {
    graben calc --in w/out/grids/uplift.grid "${@:-uplift = uplift}"
}

# moved A B CONDITION: prints the share of A's land, where the condition holds, that is a metre off in B.
moved() {
    graben calc --made-only --in "$2" 'after = height' | graben join --take land,height="$1" --in - >both.grid
    measure mean both.grid "land && ($3) ? abs(after - height) > 1 : 0 / 0"
}

# drains GRID: its rivers pass every check, and it has no lake that it does not name.
drains() {
    graben rivers --quiet --rivers r.json --lakes l.json --lake-area-m2 1 "$1" >watered.grid
    graben check --rivers r.json --lakes l.json watered.grid >&2
    holds "$(measure max watered.grid 'land && !lake && water_cover == 255 ? water : 0') < 0.1"
}
