load ../helpers
load ../passes

rough() {
    grid 150 110 10 --wrap 'height = 60 * noise(700, 1) + 2 * noise(30, 2)' 'land = height > 0' \
        'height = noise(90, 3) > 2.2 ? sqrt(-1) : height' 'before = height'
}

@test "a plane is left alone, and a ripple fades as a Gaussian of the radius would fade it" {
    grid 40 40 10 'height = 3 * column + 7 * row' 'before = height' | graben smooth --edge-slope 1 >s.grid
    holds "$(measure max s.grid 'abs(height - before)') == 0"
    grid 64 120 10 --wrap 'height = 5 * row + sin(column * 3.14159265 / 8)' |
        graben smooth --radius-m 30 --edge-slope 100 >s.grid
    holds "abs($(measure max s.grid 'if(row == 60, height - 300, 0)') - exp(-(3 * 3.14159 / 8) ^ 2 / 2)) < 0.02"
}

@test "speckle goes, and a cliff and a crest stay" {
    grid 90 60 10 'clean = 4 * row + 80 * (column > 20) - 10 * abs(column - 60)' \
        'height = clean + 0.2 * noise(25, 1)' 'before = height' | graben smooth --edge-slope 0.1 >s.grid
    holds "$(measure mean s.grid 'abs(height - clean)') < 0.6 * $(measure mean s.grid 'abs(before - clean)')"
    holds "$(measure max s.grid 'abs(height - clean)') < 1"
}

@test "the sea and no-data stay put, and the land changes but stays above the sea" {
    rough | graben smooth >s.grid
    holds "$(measure max s.grid 'isnan(before) ? !isnan(height) : land ? !(height > 0) : height != before') == 0"
    holds "$(measure mean s.grid 'if(land, abs(height - before), sqrt(-1))') > 0.2"
}

@test "solved ground still drains everywhere, even at the widest radius" {
    grid 80 70 30 --wrap 'uplift = abs(row - 35) < 30 + 2 * noise(500, 1) ? 0.3 : 0' | graben solve >solved.grid
    for radius_m in 60 960; do
        graben smooth --radius-m $radius_m --edge-slope 100 solved.grid | graben mfd --filled >s.grid
        holds "$(measure max s.grid 'filled - height') == 0"
    done
}

@test "on a DEM with flats, no hollow is made" {
    grid 120 100 30 'height = round(30 * noise(1500, 1) + 2 * noise(100, 2))' |
        graben mfd --filled | graben calc 'height = filled' |
        graben smooth --radius-m 120 | graben mfd --filled >s.grid
    holds "$(measure max s.grid 'filled > height') == 0"
}

@test "smooth has no seam" {
    rough >in.grid
    graben pick height <in.grid | graben smooth >s.grid
    turned in.grid height 61 | graben smooth >late.grid
    turned s.grid height 61 | graben diff - late.grid
}

@test "smooth gives the same bytes everywhere" {
    grid 320 200 10 --wrap 'height = 60 * noise(700, 1) + 2 * noise(30, 2)' 'land = height > -50' >in.grid
    is_repeatable smooth in.grid
}

@test "smooth takes level ground and all sea, and refuses too wide a radius" {
    grid 9 9 10 'height = 4' >level.grid
    graben smooth level.grid | graben diff - level.grid
    grid 1 1 10 'land = 0' 'height = -4' >sea.grid
    graben smooth sea.grid | graben diff - sea.grid
    refuses 'at most 320 m' graben smooth --radius-m 321 level.grid
}

@test "a lake keeps its level, and its way out" {
    grid 48 48 100 'land = hypot(column - 24, row - 24) < 21' 'lake = hypot(column - 27, row - 24) < 4' 'uplift = 1' |
        graben solve --quiet | graben smooth --quiet --radius-m 400 |
        graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson >smooth.grid 2>said
    [ ! -s said ]
    graben check smooth.grid --rivers rivers.geojson --lakes lakes.geojson
}
