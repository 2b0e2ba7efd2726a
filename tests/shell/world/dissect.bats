load ../helpers
load ../passes

# A dome and a box, on an island.
blockout() {
    grid 128 128 40 '_r = hypot(column - 64, row - 64)' \
        'height = _r > 58 ? 0 : 20 + 600 * exp(-(hypot(column - 44, row - 50) / 18) ^ 2) +
                  300 * (abs(column - 86) < 14 && abs(row - 82) < 14)' 'before = height'
}

@test "no erosion changes nothing, and more moves more" {
    blockout >in.grid
    local last=0 moved
    graben dissect --erosion 0 in.grid >out.grid
    holds "$(measure max out.grid 'abs(height - before)') == 0"
    for erosion in 0.05 0.4 1; do
        graben dissect --erosion $erosion in.grid >out.grid
        moved=$(measure mean out.grid 'abs(height - before)')
        holds "$moved > $last"
        last=$moved
    done
}

@test "the masses stay at about their heights, the shore stays, and the valleys gather the water" {
    blockout | graben dissect >out.grid
    for mass in 'hypot(column - 44, row - 50) < 18' 'abs(column - 86) < 18 && abs(row - 82) < 18'; do
        holds "abs($(measure mean out.grid "if($mass, height, 0)") / $(measure mean out.grid "if($mass, before, 0)") - 1) < 0.2"
    done
    holds "$(measure max out.grid '(height > 0) != (before > 0)') == 0"
    # On the bare dome, flow spreads.
    blockout | graben dissect --erosion 0 >bare.grid
    local flank='if(hypot(column - 44, row - 50) < 16, discharge, 0)'
    holds "$(measure max out.grid "$flank") > 4 * $(measure max bare.grid "$flank")"
    graben mfd --filled out.grid >filled.grid
    holds "$(measure mean filled.grid 'filled > height + 0.5') < 0.005"
}

@test "ground with no sea keeps its level, and its edges are not walls or shores" {
    grid 100 80 40 'height = 2000 + 4 * column + 200 * exp(-(hypot(column - 50, row - 40) / 15) ^ 2)' 'before = height' |
        graben dissect >out.grid
    for part in 'column == 99' 'row == 0' 1; do
        holds "abs($(measure mean out.grid "if($part, height - before, sqrt(-1))")) < 50"
    done
}

@test "it is repeatable, across the seam too, and refuses holes" {
    grid 96 64 50 --wrap 'height = 900 + 200 * noise(1600, 1)' >in.grid
    is_repeatable dissect --erosion 0.7 in.grid
    graben calc 'height = column == 5 && row == 9 ? sqrt(-1) : height' in.grid >holed.grid
    refuses 'column 5, row 9' graben dissect holed.grid
}
