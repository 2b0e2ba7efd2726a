load ../helpers

# island [STATEMENT...]: 5 km across, with class 1 in the west and 2 in the east.
island() {
    grid 200 160 30 'uplift = 0.5' "$@" |
        graben calc --type u8 'land = hypot(column - 100, 1.25 * (row - 80)) < 92' 'class = land * (1 + (column > 100))'
}

@test "a class's summit is met within 3 %, by uplift and not by scaling" {
    island 'summit = column > 100 ? 700 : 0' | graben fit | graben pick land uplift >fitted.grid
    graben solve fitted.grid >solved.grid
    holds "abs($(measure max solved.grid 'column > 100 ? height : 0') / 700 - 1) < 0.03"
    holds "abs($(measure max fitted.grid 'land && column < 30 ? uplift : 0') - 0.5) < 0.02"
}

@test "peaks are met within 3 % where they were asked for" {
    island | graben solve --peak 1995,2415,520 --peak 4215,2115,430 >solved.grid
    holds "abs($(measure max solved.grid 'x == 1995 && y == 2415 ? height : 0') / 520 - 1) < 0.03"
    holds "abs($(measure max solved.grid 'x == 4215 && y == 2115 ? height : 0') / 430 - 1) < 0.03"
}

@test "solve fits as fit and then solve would" {
    island 'summit = 300' >island.grid
    graben diff <(graben solve island.grid | graben pick height) <(graben fit island.grid | graben solve | graben pick height)
}

@test "an impossible peak is refused with a height that fits" {
    island >island.grid
    refuses '[0-9]+ m' graben fit --peak 1005,2415,5000 island.grid
    height=$(grep -Eo '[0-9]+ m' .stderr | tail -n 1)
    holds "${height% m} < 1500"
    graben fit --peak "1005,2415,${height% m}" island.grid >fitted.grid
    refuses 'sea|outside' graben fit --peak 15,15,100 island.grid
    refuses 'EAST,NORTH,HEIGHT' graben fit --peak 15,15 island.grid
    refuses 'nothing to fit' graben fit island.grid
}

@test "young ground is a plateau at uplift times age, cut by gorges" {
    island 'erodibility = 0.2' 'age = 0.3' | graben solve >young.grid
    # It has risen 150 m. Its rim is rounded below that, and its middle keeps a little relief above.
    holds "$(measure mean young.grid 'land ? abs(height - 155) < 15 : nan') > 0.5"
    holds "$(measure mean young.grid 'land && hypot(column - 100, 1.25 * (row - 80)) < 80 ? height < 100 : nan') > 0.01"
    island 'erodibility = 0.2' | graben solve >old.grid
    holds "$(measure max old.grid height) > 2 * $(measure max young.grid height)"
}

@test "young ground is steady ground with its heights squeezed, whatever the cells and the rim" {
    for cell_m in 8 100; do
        local rates=(160 160 "$cell_m" 'land = hypot(column - 80, row - 80) < 75' 'uplift = 1')
        grid "${rates[@]}" | graben solve >old.grid
        for share in 0.001 0.25; do
            # It has risen 60 m. On the shoulder the height that is left falls off exponentially.
            graben calc "_w = 60 * $share" '_past = height - 60 + _w' \
                'height = _past < 0 ? height : _past < _w * log(10) ? 60 - _w * exp(-_past / _w) :
                    60 + 0.1 * (_past - _w * log(10) - _w)' <old.grid >expected.grid
            grid "${rates[@]}" 'age = 0.06' | graben solve --shoulder-share "$share" >young.grid
            for figure in mean max; do
                holds "abs($(measure $figure young.grid 'land ? height : nan') /
                    $(measure $figure expected.grid 'land ? height : nan') - 1) < 0.04"
            done
        done
    done
}

@test "a draft has the bake's ranges" {
    grid 400 300 30 'uplift = hypot(column - 200, 1.3 * (row - 150)) < 190' >island.grid
    graben solve --draft 2 island.grid | graben pick draft=height >draft.grid
    graben solve --seed 2 island.grid | graben pick other=height >other.grid
    graben solve island.grid | graben join - draft.grid other.grid >all.grid
    holds "abs($(measure mean all.grid draft) / $(measure mean all.grid height) - 1) < 0.1"
    holds "$(measure mean all.grid 'abs(draft - height)') < 0.7 * $(measure mean all.grid 'abs(other - height)')"
}
