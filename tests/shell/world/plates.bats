load ../helpers
load ../passes

setup_file() {
    grid 400 200 250 --wrap 'land = noise(30000, 1) > 0' 'uplift = 0.2' >"$BATS_FILE_TMPDIR/in.grid"
}

plates() {
    graben plates "$@" "$BATS_FILE_TMPDIR/in.grid"
}

@test "belts and rifts stay within the gain, and most of a plate keeps its rate" {
    for seed in 1 2 3; do
        plates --seed $seed --gain 4 >p.grid
        holds "$(measure max p.grid uplift) <= 0.8 && $(measure max p.grid uplift) > 0.6"
        holds "$(measure min p.grid uplift) >= 0.05 && $(measure min p.grid uplift) < 0.12"
        holds "$(measure mean p.grid 'abs(uplift - 0.2) < 0.01') > 0.5"
    done
}

@test "belts and rifts lie along the boundaries" {
    plates --belt-km 3 >p.grid
    for columns in 16 384; do
        turned p.grid plate $columns | graben pick "at_$columns=plate" >$columns.grid
    done
    graben join p.grid 16.grid 384.grid | graben calc 'near = plate != at_16 || plate != at_384' 'change = abs(log(uplift / 0.2))' >near.grid
    holds "$(measure mean near.grid 'if(near, change, sqrt(-1))') > 4 * $(measure mean near.grid 'if(near, sqrt(-1), change)')"
}

@test "land and rates of 0 or less are left alone, and the painting moves no plate" {
    graben calc --in "$BATS_FILE_TMPDIR/in.grid" 'uplift = land ? 0.2 : -(row % 2)' 'before = uplift' |
        graben plates --belt-mm-yr 1 >p.grid
    holds "$(measure max p.grid '!land && uplift != before') == 0 && $(measure max p.grid uplift) > 1"
    [ "$(plates --made-only | layers)" = plate,seabed,uplift ]
    plates | graben pick plate >plate.grid
    graben pick plate <p.grid | graben diff - plate.grid
}

@test "there are as many plates as asked for, with names" {
    plates --count 5 --continental-share 0.4 >p.grid
    holds "$(measure max p.grid plate) == 4"
    [ "$(graben info p.grid | grep -c ' continent_')" = 2 ]
    refuses 'out of range' plates --count 65
}

@test "plates has no seam, and a window across it equals that part of the whole" {
    plates >p.grid
    turned p.grid uplift 1 | graben pick east=uplift | graben join - p.grid >both.grid
    holds "$(measure max both.grid 'abs(east - uplift) * (column == 399)') <= $(measure max both.grid 'abs(east - uplift) * (column < 399)')"
    graben crop --window 350,40,120,90 "$BATS_FILE_TMPDIR/in.grid" | graben plates >part.grid
    graben crop --window 350,40,120,90 p.grid | graben diff - part.grid
}

@test "plates gives the same bytes everywhere, and the seed changes them" {
    is_repeatable plates "$BATS_FILE_TMPDIR/in.grid"
    plates --seed 2 >other.grid
    run -1 graben diff other.grid repeated.grid
}

@test "worlds of one cell, one row and one column work" {
    for size in '1 1' '900 1' '1 900'; do
        # shellcheck disable=SC2086 # two words
        grid $size 100 --wrap 'uplift = 1' | graben plates >p.grid
        holds "$(measure max p.grid '!(uplift > 0.33 && uplift <= 3)') == 0"
    done
}
