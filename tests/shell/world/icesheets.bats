load ../helpers
load ../passes
load ../globe
load ../worlds

COLD=('temperature_summer = -5 - 0.0065 * height' 'temperature = temperature_summer - 5' 'rain = 0.3' 'before = height')

# A rugged, round and cold continent, 2000 km across, in cells of 20 km.
continent() {
    grid 130 130 20000 'r = hypot(x - 1.3e6, y - 1.3e6)' 'land = r < 1e6' \
        'height = land * (1 + min(1e6 - r, 3e5) / 100 * abs(1 + 0.4 * noise(1e5, 1)))' "${COLD[@]}" "$@"
}

# drains FILE: only its lakes are hollows.
drains() {
    graben mfd --quiet --filled "$1" >filled.grid
    never filled.grid 'land && !lake && filled > height'
}

@test "a sheet has the profile of plastic ice, buries ranges, and has no hollows or rivers" {
    continent >bed.grid
    graben icesheets --quiet bed.grid >ice.grid
    holds "$(measure max ice.grid before) > 4500"
    near "$(measure max ice.grid height)" 3700 0.1
    near "$(measure mean ice.grid 'abs(r - 9e5) < 1e4 ? height : sqrt(-1)')" 'sqrt(24 * 1e5)' 0.1
    # The dome is as round as its shore, however rough its bed.
    local ring='abs(r - 5e5) < 1e4 ? height : sqrt(-1)'
    holds "$(measure max ice.grid "$ring") - $(measure min ice.grid "$ring") < 150"
    never ice.grid 'r < 8.5e5 && (ice < 500 || snowpack < 3 || height - ice >= before) || !land && (height || ice)'
    drains ice.grid
    graben rivers --quiet --channel-area-m2 1e10 ice.grid >rivers.grid
    never rivers.grid 'r < 9.5e5 && water > 0'
    is_repeatable icesheets bed.grid
}

@test "steep ranges stand through its margin, and keep-heights only fills hollows" {
    continent 'height = land * (1 + min(1e6 - r, 6e4) / 30 * abs(1 + 0.5 * noise(8e4, 1)))' "${COLD[@]}" >bed.grid
    graben icesheets --quiet bed.grid >ice.grid
    somewhere ice.grid 'land && !ice'
    never ice.grid 'r < 8.6e5 && !ice'
    graben icesheets --quiet --keep-heights bed.grid >ice.grid
    graben mfd --quiet --filled --made-only bed.grid >filled.grid
    graben join ice.grid filled.grid >both.grid
    never both.grid 'height != before && height != filled || r < 8.6e5 && ice < 500'
    drains ice.grid
}

@test "no sheet grows on a high plateau in a warm climate, or on a small cold island" {
    continent 'height = land * (6000 - r / 1000)' 'before = height' 'temperature_summer = 27 - 0.0065 * height' 'temperature = temperature_summer - 5' >high.grid
    holds "$(measure max high.grid 'land ? temperature_summer : -99') < 0"
    graben icesheets high.grid >ice.grid 2>said
    grep -q 'no land of .* is cold enough' said
    never ice.grid 'ice || height != before'
    continent 'land = r < 1e5' | graben icesheets --quiet >ice.grid
    never ice.grid ice
    continent 'land = r < 1e5' | graben icesheets --quiet --least-km2 20000 >ice.grid
    somewhere ice.grid 'ice > 500'
}

@test "heavy snow lasts through a summer that melts light snow" {
    continent 'height = land' 'temperature_summer = 5.5' 'temperature = 0.5' 'rain = y > 1.3e6 ? 3 : 0.3' | graben icesheets --quiet >ice.grid
    never ice.grid 'r < 9e5 && abs(y - 1.3e6) > 2e5 && (ice > 0) != (y > 1.3e6)'
}

@test "a drawn river, a bare class and a low peak stay clear, and still drain to the sea" {
    continent 'course = abs(x - 1.31e6) < 1e4 && y > 1.9e6 && land ? 1 : sqrt(-1)' \
        'height = land * (1001 - r / 1000 + max(600 - hypot(x - 0.91e6, y - 1.31e6) / 100, 0))' "${COLD[@]}" >bed.grid
    painting 130 130 'hypot(x - 80, y - 50) < 4 ? 0x00ff00 : 0' |
        graben classify --quiet --width-km 2600 --class 'land #000000 waste' --class 'land #00ff00 vale' >class.grid
    graben icesheets --quiet --class 'ice=0 vale' --peak 910000,1310000 --in bed.grid --take class=class.grid >ice.grid
    never ice.grid '(course > 0 || class == 1 || hypot(x - 0.91e6, y - 1.31e6) < 1e4) && (ice || lake || height != before)'
    somewhere ice.grid 'height > 2500'
    drains ice.grid
}

@test "a great river is not dammed" {
    continent 'land = y < 2.4e6' 'height = land * (2401 - y / 1000 + abs(x - 1.3e6) / 2000) / 4' 'before = height' \
        'temperature_summer = y > 1.6e6 ? -5 : 15' 'temperature = temperature_summer - 5' | graben icesheets >ice.grid 2>said
    grep -q 'rivers: [1-9]' said
    somewhere ice.grid 'ice > 1000'
    holds "$(measure mean ice.grid 'lake > 0') * 2600 ^ 2 < 20000"
}

@test "a dome over a pole is that of the equator, with no pinch" {
    for latitude in 0 -80 -90; do
        globe 360 16000 "$latitude" 'land = r < 1.022e6' 'height = land * (300 + 50 * noise(2e5, 1))' "${COLD[@]}" |
            graben icesheets >ice.grid 2>said
        near "$(sed -n 's/.*covers \([^ ]*\) km2.*/\1/p' said)" 3.24e6 0.02
        near "$(over ice.grid 'r < 5e5' height)" "${equator:=$(over ice.grid 'r < 5e5' height)}" 0.02
    done
    local pole='lat < -89 ? height : sqrt(-1)'
    holds "$(measure max ice.grid "$pole") - $(measure min ice.grid "$pole") < 5"
}

@test "bad input is refused" {
    continent >bed.grid
    refuses 'takes east and north' graben icesheets --peak 5 bed.grid
    refuses 'no layer "temperature_summer"' graben icesheets --take height=bed.grid
}

@test "a wide polar world has a sheet under a climate of ice, unless it is turned off" {
    slow
    tiny_world w
    edit w/legend.json 'del(.classes[2].faults) | .classes[1:4][] += {uplift_mm_yr: 0.05, k_mult: 0.05}'
    edit w/planet.json '.width_km = 3000 | .cell_m = 20000 | .wrap = false | .latitude_deg = [-85, -75]'
    graben make -C w --quiet check
    somewhere w/out/world.grid 'ice > 1000'
    never w/out/world.grid 'ice > 150 && (biome != 3 || water > 0)'
    edit w/planet.json '.pipeline.icesheets = false'
    graben make -C w --quiet world
    [[ $(layers w/out/world.grid) != *snowpack* ]]
    edit w/planet.json 'del(.pipeline) | .latitude_deg = [20, 45]'
    [[ $(ran world) != *icesheets* ]]
}
