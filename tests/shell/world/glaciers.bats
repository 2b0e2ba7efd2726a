load ../helpers
load ../passes
load ../worlds

ALPINE=(--quiet --snowline-share 0.45 --ice-age-share 0.15)

# rivers.grid is a range cut by rivers; ice.grid is that after the ice.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    grid 320 220 30 'land = hypot((x - 4800) / 4600, (y - 3300) / 3100) < 1' 'uplift = 1.5' \
        'erodibility = 0.35' | graben solve --quiet | graben calc 'before = height' 'was_land = land' >rivers.grid
    graben glaciers "${ALPINE[@]}" rivers.grid >ice.grid
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR"/*.grid .
}

watered() {
    graben coast --quiet | graben mfd --quiet --exponent 0 |
        graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson >world.grid
    graben check --quiet .
}

@test "troughs are parabolas where the same river valleys were straight-sided" {
    local sides low median high
    read -r sides low median high < <(/usr/bin/python3 "$ROOT/tests/shell/sections.py" rivers.grid rivers.grid)
    holds "$sides > 300 && abs($median - 1) < 0.15 && $high < 1.4"
    # Lifted clear of the sea, so that no trough is lost to the measure as a fjord.
    graben calc --in rivers.grid --made-only 'height = land ? height + 1000 : sqrt(-1)' |
        graben glaciers "${ALPINE[@]}" | graben calc 'height = height - ice' >bed.grid
    read -r sides low median high < <(/usr/bin/python3 "$ROOT/tests/shell/sections.py" rivers.grid bed.grid)
    holds "$sides > 300 && abs($median - 2) < 0.2 && $low > 1.5"
}

@test "rock is only worn away, and every hollow is a level lake that is free of ice" {
    never ice.grid 'height - ice - till > before + 0.01 || min(ice, min(till, snowpack)) < 0'
    somewhere ice.grid 'ice > 30 && till > 3'
    somewhere ice.grid 'lake && lake_level - height > 3'
    graben mfd --quiet --filled ice.grid >filled.grid
    never filled.grid 'land && (lake ? lake_level != filled || ice > 0 : filled > height)'
}

@test "fjords are still sea once the water is checked, and no river runs on the ice" {
    graben calc --in ice.grid 'fjord = was_land && !land' | watered
    holds "$(measure mean world.grid fjord) > 0.01"
    never world.grid 'fjord && (land || height >= 0 || discharge > 0)'
    never world.grid 'ice > 3 && water_cover > 0'
    graben calc --in ice.grid 'ice = 0' | graben rivers --quiet --channel-area-m2 1e5 >bare.grid
    graben rivers --quiet --channel-area-m2 1e5 ice.grid >iced.grid
    holds "$(measure mean iced.grid 'water_cover > 0') < 0.9 * $(measure mean bare.grid 'water_cover > 0')"
}

@test "a pinned coast gets no fjord, and stays pinned" {
    graben calc --in rivers.grid --type u8 'jitter = y > 3300 ? 0 : 255' |
        graben glaciers "${ALPINE[@]:1}" >pinned.grid 2>said
    never pinned.grid 'y > 3300 && (jitter || land != was_land || (land && height <= 0))'
    somewhere pinned.grid 'land != was_land'
    grep -q 'cells of a pinned coast' said
}

@test "a drawn river and a painted lake keep their beds" {
    echo '{"type": "LineString", "coordinates": [[3600, 3000], [2500, 2500], [1700, 1700], [900, 900]]}' >line.geojson
    grid 200 160 40 'land = hypot((x - 4000) / 3800, (y - 3200) / 3000) < 1' 'uplift = 1.5' 'erodibility = 0.35' \
        'lake = hypot(x - 5200, y - 3800) < 250' | graben course --quiet --lines line.geojson | graben solve --quiet |
        graben calc 'before = height' 'was = lake' 'level = lake_level' | graben glaciers "${ALPINE[@]}" >kept.grid
    never kept.grid '(course > 0 || was) && (height != before || ice > 0)'
    somewhere kept.grid 'before - height > 100'
    watered <kept.grid
    never world.grid 'was && abs(height + water - level) > 0.02'
    graben rivers kept.grid 2>said >/dev/null
    run -1 grep -E 'drawn|no way out' said
}

@test "summits and peaks that were fitted keep their heights, and stand on no spike" {
    local top east north deep=("${ALPINE[@]}" --depth 2 --width 1.5)
    top=$(measure max rivers.grid height)
    graben glaciers "${deep[@]}" rivers.grid >low.grid
    holds "$(measure max low.grid height) < 0.9 * $top"
    graben calc --in rivers.grid "summit = 1.02 * $top" | graben glaciers "${deep[@]}" >kept.grid
    holds "$(measure max kept.grid height) == $top"
    somewhere kept.grid "before > 0.8 * $top && before - height > 20"
    east=$(measure max rivers.grid "before > $top - 0.001 ? x : 0")
    north=$(measure max rivers.grid "before > $top - 0.001 ? y + 30 : 0")
    never kept.grid "hypot(x - $east, y + 30 - $north) < 50 && height < $top - 100"
    graben glaciers "${deep[@]}" --peak "$east,$north,900" rivers.grid >peak.grid
    holds "$(measure max peak.grid height) == $top"
    refuses 'takes EAST,NORTH,HEIGHT' graben glaciers --peak 1,2 rivers.grid
}

@test "a small range takes memory for itself, and not for its continent" {
    slow
    grid 1400 1000 100 'height = 100 + 0.002 * y + max(0, 2500 - 0.5 * hypot(x - 30000, y - 30000))' >wide.grid
    (ulimit -v 130000 && graben glaciers --quiet --threads 1 --snowline-m 1500 --ice-age-m 1100 --made-only wide.grid >worn.grid)
    somewhere worn.grid 'ice > 10'
}

@test "ranges far apart on land that rings the world are shaped alike, on the seam or off it" {
    grid 900 60 100 --wrap 'height = 100 + 0.01 * y + max(0, 1500 - 0.5 * hypot(abs((x + 22500) % 45000 - 22500), y - 3000))' \
        'before = height' | graben glaciers --quiet --snowline-m 1200 --ice-age-m 900 >ring.grid
    local worn=() side
    for side in 'x < 22500' 'x > 67500' 'abs(x - 45000) < 22500'; do
        worn+=("$(measure mean ring.grid "($side) * (before - height + ice + till)")")
    done
    holds "${worn[2]} > 0.02 && abs(${worn[0]} / ${worn[2]} - 0.5) < 0.15 && abs(${worn[1]} / ${worn[2]} - 0.5) < 0.15"
    never ring.grid 'lake > 1 || abs((x + 22500) % 45000 - 22500) > 6000 && (height != before || lake)'
}

@test "the snowline is where the warmest month is at 0 C, by latitude or by a layer" {
    grid 60 60 200 'height = 1000 + y / 4' 'before = height' >ramp.grid
    lowest_snow() { graben glaciers --quiet --ice-age-m 9000 "$@" >snow.grid && measure min snow.grid 'snowpack > 1 ? height : 1e9'; }
    holds "abs($(lowest_snow --snowline-m 2000 ramp.grid) - 2000) < 150"
    holds "abs($(lowest_snow --snowline-share 0.5 ramp.grid) - 2500) < 150"
    holds "abs($(lowest_snow --latitude-deg 0,0 --equator-c 16 --lapse-c-km 5 ramp.grid) - 3200) < 150"
    graben calc --in ramp.grid 'temperature = 7 - 0.0065 * height' >cold.grid
    holds "abs($(lowest_snow cold.grid) - 2000) < 150"
    graben climate --quiet --latitude-deg 58,58 ramp.grid >seasons.grid
    holds "abs($(lowest_snow seasons.grid) - $(measure min seasons.grid 'temperature_summer <= 0 ? height : 1e9')) < 150"
    graben glaciers --latitude-deg 0,0 --equator-c 40 ramp.grid >warm.grid 2>said
    grep -q 'too little ground is above the snowline' said
    never warm.grid 'height != before || ice || snowpack || till'
}

@test "an island on the seam is the same alone, and whatever lies beside it" {
    grid 260 110 40 --wrap 'land = hypot(min(x, 10400 - x), y - 2200) < 2000 || hypot(x - 5200, y - 2200) < 1500' \
        'uplift = 1.5' 'erodibility = 0.35' | graben solve --quiet >two.grid
    local window=(--window '205,0,110,110')
    graben glaciers "${ALPINE[@]}" two.grid | graben crop "${window[@]}" >whole.grid
    somewhere whole.grid 'ice > 10'
    graben crop "${window[@]}" two.grid | graben glaciers "${ALPINE[@]}" | graben diff - whole.grid
    graben calc --in two.grid 'height = abs(x - 5200) < 2000 ? 3 * height : height' | graben glaciers "${ALPINE[@]}" |
        graben crop "${window[@]}" | graben diff - whole.grid
}

@test "a trough crosses the seam of land that rings the world" {
    grid 120 90 40 --wrap 'height = 200 + 0.2 * y + 0.5 * abs((x + 0.5 * y + 1500) % 4800 - 2400)' 'before = height' >ring.grid
    graben glaciers "${ALPINE[@]}" ring.grid >worn.grid
    turned worn.grid height 1 | graben calc --made-only 'east = height' | graben join - worn.grid >both.grid
    somewhere both.grid 'column == 119 && before - height > 100'
    holds "$(measure max both.grid '(column == 119) * abs(east - height)') < $(measure max both.grid '(column < 119) * abs(east - height)')"
}

@test "glaciers gives the same bytes everywhere, and the seed changes them" {
    is_repeatable glaciers "${ALPINE[@]:1}" rivers.grid
    graben glaciers "${ALPINE[@]}" --seed 2 rivers.grid >other.grid
    run -1 graben diff other.grid repeated.grid
}

@test "holes, ground below zero and the least of grids come through" {
    graben calc --in rivers.grid --made-only 'height = hypot(x - 4000, y - 3000) < 300 || row == 50 ? sqrt(-1) : height - 3000' \
        'before = height' | graben glaciers "${ALPINE[@]}" >holed.grid
    never holed.grid 'isnan(before) != isnan(height) || isnan(ice + till + snowpack)'
    somewhere holed.grid 'ice > 30'
    for size in '1 1' '1 40' '40 1' '20 20'; do
        # shellcheck disable=SC2086
        grid $size 5000 'height = 5000' | graben glaciers --quiet >flat.grid
        never flat.grid '!(height >= 4999 && height < 5100)'
    done
    grid 9 9 30 'height = row == 4 ? -3e38 : 5' >wild.grid
    refuses 'is not ground' graben glaciers wild.grid
    refuses 'south edge first' graben glaciers --latitude-deg 50,40 rivers.grid
    refuses 'no layer "class"' graben glaciers --class 'depth=1 alps' rivers.grid
}

@test "the word alpine gives ice on the equator, and on its own class" {
    slow
    tiny_world w
    edit w/legend.json '.classes[2] = {name: "range", color: "#8a6a48", landscape: "alpine", summit_m: 1100}'
    edit w/planet.json '.width_km = 30 | .cell_m = 100 | .latitude_deg = [-1, 1] | .pipeline.climate.pole_c = -30'
    graben make -C w --quiet check
    holds "abs($(measure max w/out/world.grid height) / 1100 - 1) < 0.03"
    grep -q 'glaciers=1 range' w/out/state/plan.args
    somewhere w/out/world.grid 'ice > 10'
    somewhere w/out/world.grid 'till > 15 && class != 2'
    somewhere w/out/world.grid 'lake && water > 20 && hypot(x - 13200, y - 5900) > 1300'
    never w/out/world.grid 'snowpack > 0 && hypot(x - 11350, y - 7400) > 3000'
    graben info w/out/world.grid | grep 'glaciers .*--latitude-deg -1,1 .*--pole-c -30'
    grep -q -- '--take summit=' w/out/state/grids-glaciers.grid.command
}

@test "a real range gets troughs, lakes and rivers that pass the checks" {
    need_data
    graben import-tiff "$DATA/dems/bigtujunga.tif" | graben crop --window 800,0,397,330 |
        graben glaciers --quiet --snowline-m 1750 --ice-age-m 1300 |
        graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson >world.grid
    somewhere world.grid 'ice > 20'
    somewhere world.grid lake
    graben check --quiet .
    graben import-tiff "$DATA/dems/bigtujunga.tif" | graben crop --window 600,150,597,300 |
        graben glaciers --quiet --snowline-m 1200 | graben rivers --quiet >buried.grid
    somewhere buried.grid 'ice > 100'
    # A stream at the margin may wet a part of the cell beside it.
    never buried.grid 'ice > 3 && water_cover > 45'
}

@test "plan allows for glaciers by how much ground they have" {
    painting 300 200 'column < 10 && row < 10 ? 0xff0000 : 0x00ff00' |
        graben classify --quiet --width-km 300 --cell-m 200 --class 'land #00ff00 plain' --class 'land #ff0000 range' |
        graben calc 'uplift = 0.5' >rates.grid
    memory() { graben plan --json --no-echo "$@" rates.grid | jq '[.. | .memory_mb? | numbers] | max'; }
    holds "$(memory --glaciers) > 12 + 130 * 1.5 && $(memory --glaciers --class 'glaciers=1 range') == $(memory)"
}

@test "the gentle troughs of a plain leave the mountains beside it standing" {
    painting 120 80 'column < 80 ? 0x00ff00 : 0xff0000' |
        graben classify --quiet --width-km 12 --cell-m 100 --class 'land #00ff00 plain' --class 'land #ff0000 range' |
        graben calc 'height = 500 + 0.01 * (y + abs(x - 6000)) + 0.5 * max(x - 8000, 0)' 'before = height' |
        graben glaciers --quiet --class 'snowline_m=0 plain' >beside.grid
    somewhere beside.grid 'height - ice - till < before - 1'
    never beside.grid 'x > 11000 && height != before'
}
