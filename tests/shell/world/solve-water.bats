load ../helpers

# range [STATEMENT...]: 6 km square, with mountains in the north, a plain, and sea in the south.
range() {
    grid 200 200 30 'uplift = y > 3500 + 200 * noise(1500, 1) ? 0.8 : 0.04' "$@" |
        graben calc --type u8 'land = row < 195'
}

# with_lake CODE EAST NORTH [STATEMENT...]: the range, with a round lake.
with_lake() {
    range "${@:4}" | graben calc --type u8 "lake = $1 * (hypot(x - $2, y - $3) < 400)"
}

deepest_pit() {
    graben calc --in "$1" 'height = lake ? lake_level : height' | graben mfd --filled --quiet >routed.grid
    measure max routed.grid 'land ? filled - height : 0'
}

@test "a lake is level at its spill height, over a bed, and all its water leaves by one outlet" {
    with_lake 1 3000 4500 | graben solve >lake.grid
    level=$(measure min lake.grid lake_level)
    holds "$level > 5 && $(measure max lake.grid lake_level) == $level"
    holds "$(measure max lake.grid '(lake > 0) == isnan(lake_level)') == 0"
    holds "$(measure max lake.grid 'lake ? height - lake_level : nan') < 0"
    holds "$(measure min lake.grid '!lake && hypot(x - 3000, y - 4500) < 430 ? height : nan') >= $level"
    holds "$(deepest_pit lake.grid) == 0"
    holds "$(measure max lake.grid 'hypot(x - 3000, y - 4500) < 500 ? discharge : 0') > 1.5 * 3.14 * 400 * 400"
}

@test "a lake is as deep as its class says" {
    with_lake 1 3000 2000 'depth = 17' | graben solve >lake.grid
    holds "abs($(measure max lake.grid 'lake_level - height') - 17) < 0.01"
}

@test "a closed lake stands at its given level, above or below the sea, and takes inflow" {
    for level in -35 80; do
        with_lake 2 3000 2000 "lake_level = $level" | graben solve >lake.grid
        holds "$(measure min lake.grid lake_level) == $level && $(measure max lake.grid lake_level) == $level"
        holds "$(measure min lake.grid '!lake && hypot(x - 3000, y - 2000) < 430 ? height : nan') > $level"
        holds "$(measure min lake.grid 'row == 194 ? height : nan') > 0"
        holds "$(measure max lake.grid 'lake ? discharge : 0') > 900"
        holds "$(deepest_pit lake.grid) == 0"
    done
}

@test "a closed lake that cannot be held back from the sea is refused" {
    with_lake 2 3000 700 'lake_level = -300' >near.grid
    refuses 'closed lake at column .* too near the sea' graben solve near.grid
    with_lake 2 3000 2000 >unknown.grid
    refuses 'needs the layer "lake_level"' graben solve unknown.grid
}

@test "valley floors are flat, and wider beside larger rivers" {
    grid 200 400 30 'uplift = row < 398 ? 0.4 : 0' >valley.grid
    # The share of the ground, in a band of rows, that is no higher than 2 m above the row's lowest.
    flat_cells() {
        graben solve --quiet --edge-{north,east,west}=wall --floor-share "$1" valley.grid | graben export --format f32 --layer height |
            od -An -v -f -w800 | awk -v from="$2" 'NR > from && NR <= from + 60 {
                low = $1; for (i = 2; i <= NF; i++) if ($i < low) low = $i
                for (i = 1; i <= NF; i++) count += $i < low + 2 } END { print count / 60 }'
    }
    holds "$(flat_cells 0.06 280) > 1.7 * $(flat_cells 0 280)"
    holds "$(flat_cells 0.06 280) > 1.7 * $(flat_cells 0.06 20)"
}

@test "fans raise the plain at a range's foot, and not far from it" {
    range >range.grid
    graben solve --edge-{north,east,west}=wall --fan-share 0 range.grid | graben pick bare=height >bare.grid
    graben solve --edge-{north,east,west}=wall range.grid | graben join - bare.grid >both.grid
    holds "$(measure mean both.grid 'uplift < 0.1 && y > 3000 ? height - bare : nan') > 5"
    holds "abs($(measure mean both.grid 'y < 1200 ? height - bare : nan')) < 0.5"
}

@test "a drawn river is followed to the sea, along a range and against its slope" {
    # From the north-west it runs east through the mountains, and then south.
    range 'course = row == 50 && column >= 20 && column < 170 ? 30 * (314.5 - column) : column == 170 && row > 50 && row < 195 ? 30 * (194.5 - row) : nan' |
        graben solve | graben mfd --exponent 0 >drawn.grid
    graben calc --in drawn.grid --made-only 'along = isnan(course) ? -1 : area' | samples | tr ' ' '\n' |
        awk '$1 > 0 { cells++; falls += $1 < last; last = $1 } END { print cells, falls }' >counts
    [ "$(<counts)" = "294 0" ]
    holds "$(measure max drawn.grid 'course < 30 ? area : 0') > 5e6"
}
