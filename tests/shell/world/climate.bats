load ../helpers
load ../passes

# A range that runs north and south at column $1, on a plain in a wrapping world of 100 km.
range() {
    grid 200 80 500 --wrap "away = (column - $1 + 300) % 200 - 100" \
        'height = 5 + 1500 * exp(-(away / 6) ^ 2)' 'land = abs(away) < 50'
}

rain_at() {
    measure mean "$1" "if(abs(away - ($2)) < 3, rain, sqrt(-1))"
}

# A flat continent from 50 W to 50 E, and 70 S to 70 N, in cells of 2 degrees.
continent() {
    grid 180 90 222400 --wrap 'lat = 89 - 2 * row' "lon = (2 * column + ${1:-0} + 1) % 360 - 180" \
        'land = abs(lon) < 50 && abs(lat) < 70' 'height = 200 * land'
}

# at FILE LONGITUDE LATITUDE EXPRESSION: its mean within 3 degrees.
at() {
    measure mean "$1" "abs(lon - ($2)) < 3.5 && abs(lat - ($3)) < 3.5 ? $4 : nan"
}

label() {
    graben info --json "$1" | jq -r ".layers[] | select(.name == \"$2\").classes[$3].name"
}

@test "temperature falls with latitude and with height, by the flags" {
    grid 4 3 1000 'height = 1000 * column' 'land = 1' >steps.grid
    graben climate --latitude-deg 0,0 --equator-c 30 --lapse-c-km 5 steps.grid >c.grid
    holds "$(measure max c.grid 'abs(temperature - (30 - 5 * column))') < 0.05"
    graben climate --latitude-deg -90,-90 --pole-c -33 steps.grid >c.grid
    holds "abs($(measure max c.grid temperature) + 33) < 0.05"
    grid 40 90 1000 'height = 0' | graben climate --latitude-deg 0,90 >c.grid
    holds "abs($(measure mean c.grid 'if(row == 45, temperature, sqrt(-1))') - 11) < 2"
    holds "$(measure max c.grid 'if(row == 0, temperature, -99)') < -18"
}

@test "a range has a wet side and a shadow, which follow the latitude's wind or the flag's" {
    range 100 >range.grid
    graben climate --latitude-deg 45,45 range.grid >westerlies.grid
    holds "$(rain_at westerlies.grid -7) > 4 * $(rain_at westerlies.grid 10)"
    holds "$(rain_at westerlies.grid -25) > 1.5 * $(rain_at westerlies.grid 25)"
    graben climate --latitude-deg -15,-15 range.grid >trades.grid
    holds "$(rain_at trades.grid 7) > 4 * $(rain_at trades.grid -10)"
    graben climate --latitude-deg 45,45 --wind-from-deg 90 range.grid >east.grid
    holds "$(rain_at east.grid 7) > 4 * $(rain_at east.grid -10)"
}

@test "the trades blow towards the equator in each hemisphere" {
    grid 100 100 1000 'away = row - 50' 'height = 5 + 1500 * exp(-(away / 4) ^ 2)' >wall.grid
    graben climate --latitude-deg 15,15 wall.grid >north.grid
    holds "$(rain_at north.grid -6) > 1.4 * $(rain_at north.grid 6)"
    graben climate --latitude-deg -15,-15 wall.grid >south.grid
    holds "$(rain_at south.grid 6) > 1.4 * $(rain_at south.grid -6)"
}

@test "a shadow crosses the seam unchanged" {
    local calm=(--latitude-deg '45,45' --seed 3)
    grid 200 80 500 --wrap 'height = 5' | graben climate "${calm[@]}" | graben pick level=rain >level.grid
    for column in 97 197; do
        range $column | graben climate "${calm[@]}" >c.grid
        graben calc --in c.grid --in level.grid 'gain = rain / level' >$column.grid
    done
    turned 197.grid gain 100 | graben pick other=gain | graben join - 97.grid >both.grid
    holds "$(measure max both.grid 'gain / other') < 1.06 * $(measure min both.grid 'gain / other')"
}

@test "a lone peak casts no streak: across its shadow, rain changes slowly from row to row" {
    grid 200 101 500 'height = 1 + 2500 * exp(-(hypot(column - 40, row - 50) / 2) ^ 2)' |
        graben climate --latitude-deg 45,45 --wind-from-deg 270 --weather-km 1000000 >c.grid
    graben crop --window 75,30,1,41 c.grid | samples --layer rain | tr ' ' '\n' >column
    holds "$(awk 'NR > 1 && ($1 / last > most || last / $1 > most) { most = $1 > last ? $1 / last : last / $1 }
        { last = $1 } END { print most }' column) < 1.04"
}

@test "the land's mean rain is the flag's at 16, 100 and 40000 km, and solve takes it" {
    for cell_m in 100 625 250000; do
        grid 160 80 $cell_m --wrap "n = noise($((40 * cell_m)), 1)" 'land = n > 0' 'height = max(600 * n, 0)' 'uplift = 0.1' |
            graben climate --rain-m-yr 1.5 >c.grid
        local area="land * ($cell_m > 1000 ? sin((row + 0.5) * 3.14159 / 80) : 1)"
        holds "abs($(measure mean c.grid "rain * $area") / $(measure mean c.grid "$area") - 1.5) < 0.1"
        holds "$(measure min c.grid rain) > 0"
    done
    graben solve c.grid | graben verify
}

@test "a continent has the climates of the textbook's, in both hemispheres" {
    continent | graben climate >c.grid
    local wet='rain / evaporation' range='temperature_summer - temperature_winter'
    for side in 1 -1; do
        # A desert on the west coast and a monsoon on the east; further on, dry summers in the west.
        holds "$(at c.grid -46 $((24 * side)) "$wet") < 0.1 && $(at c.grid 46 $((28 * side)) "$wet") > 0.5"
        holds "$(at c.grid 46 $((28 * side)) 'rain_summer / rain_winter') > 1.5"
        holds "$(at c.grid -46 $((38 * side)) 'rain_winter / rain_summer') > 2"
        holds "$(at c.grid 10 $((12 * side)) 'rain_summer / rain_winter') > 3"
        # The sea's winds and currents make the west mild, and the heart swings most.
        holds "$(at c.grid -46 $((56 * side)) temperature_winter) > $(at c.grid 46 $((56 * side)) temperature_winter) + 10"
        holds "$(at c.grid 10 $((50 * side)) "$range") > 3 * $(at c.grid 150 $((50 * side)) "$range")"
        holds "$(at c.grid 150 $((46 * side)) wind_east) > 3 && $(at c.grid 150 $((14 * side)) wind_east) < -3"
        holds "$(at c.grid 150 $((84 * side)) sea_ice) >= 7 && $(at c.grid 150 $((40 * side)) sea_ice) == 0"
    done
    holds "$(at c.grid 150 0 rain) > 3 * $(at c.grid 150 24 rain) && $(measure max c.grid 'land * sea_ice') == 0"
}

@test "turning the planet, or its spin, turns or mirrors its climate" {
    continent | graben climate >c.grid
    continent 162 | graben climate >turned.grid
    continent | graben climate --spin -1 >back.grid
    for place in '-46 38' '46 -28' '46 56'; do
        read -r lon lat <<<"$place"
        for other in "turned.grid $lon" "back.grid $((-lon))"; do
            read -r file there <<<"$other"
            holds "abs(log($(at "$file" "$there" "$lat" rain) / $(at c.grid "$lon" "$lat" rain))) < 0.25"
            holds "abs($(at "$file" "$there" "$lat" temperature_winter) - $(at c.grid "$lon" "$lat" temperature_winter)) < 1.5"
        done
    done
    holds "$(at back.grid 150 46 wind_east) < -3"
}

@test "tilt makes the seasons, a slow spin widens the tropics, and warmth melts the ice" {
    continent >in.grid
    graben climate in.grid >c.grid
    graben climate --tilt-deg 0 in.grid >upright.grid
    holds "$(measure max upright.grid 'temperature_summer - temperature_winter + abs(rain_summer - rain_winter)') == 0"
    graben climate --tilt-deg 90 in.grid >rolling.grid
    holds "$(at rolling.grid 150 80 temperature) > $(at rolling.grid 150 0 temperature) + 10"
    holds "$(at rolling.grid 0 50 'temperature_summer - temperature_winter') > 70"
    graben climate --spin 0.2 in.grid >slow.grid
    holds "$(at slow.grid 150 36 wind_east) < -1 && $(at slow.grid 150 22 rain) > 2 * $(at c.grid 150 22 rain)"
    graben climate --warmth-c 10 in.grid >warm.grid
    holds "abs($(measure mean warm.grid temperature) - $(measure mean c.grid temperature) - 10) < 0.01"
    holds "$(measure mean warm.grid sea_ice) < 0.7 * $(measure mean c.grid sea_ice)"
    holds "abs($(measure mean warm.grid rain) / $(measure mean c.grid rain) - 1.25) < 0.1"
}

@test "a miniature planet has no continent's dry heart, and dry temperate land is steppe" {
    for cell_m in 222400 500; do
        grid 180 90 "$cell_m" --wrap 'land = column < 100 && abs(row - 45) < 35' 'height = 10 * land' | graben climate >"$cell_m.grid"
    done
    desert() { measure mean "$1.grid" 'land ? biome == 6 || biome == 10 : nan'; }
    holds "$(desert 222400) > 0.3 && $(desert 500) < 0.15"
    holds "$(measure min 222400.grid 'biome == 8 ? rain / evaporation : nan') > 0.549"
    holds "$(measure max 222400.grid 'biome == 7 && koppen > 7') == 1"
}

@test "a small island has the climate of its latitude" {
    grid 40 40 500 'land = hypot(column - 20, row - 20) < 12' 'height = 10 * land' >isle.grid
    while read -r latitude code biome; do
        graben climate --latitude-deg "$latitude,$latitude" --shadow-km 1000 --weather-km 100000 isle.grid |
            graben crop --window 20,20,1,1 >c.grid
        [ "$(label c.grid koppen "$(measure max c.grid koppen)")" = "$code" ]
        [ "$(label c.grid biome "$(measure max c.grid biome)")" = "$biome" ]
    done <<<'2 Af rainforest
-17 Aw savanna
36 Cfa temperate_forest
-45 Cfb temperate_forest
56 Dfc taiga
-72 ET tundra'
}

@test "a sphere has one climate at each pole, and no step at the seam" {
    head -c $((4 * 240 * 120)) /dev/zero |
        graben import --format f32 --width 240 --height 120 --width-km 40000 --projection sphere --layer zero |
        graben calc 'land = sin(longitude / 57.3) * cos(latitude / 57.3) > -0.05' 'height = 500 * land' >globe.grid
    graben climate globe.grid >c.grid
    for field in 'temperature_winter / 10' 'log(rain)' 'wind_east / 3' 'wind_north / 3'; do
        for row in 0 119; do
            holds "$(measure max c.grid "row == $row && land ? $field : nan") - $(measure min c.grid "row == $row && land ? $field : nan") < 0.05"
        done
    done
    graben export --format f32 --layer temperature_winter c.grid | od -An -v -f -w960 >rows
    # A coast runs down the seam, so the step there is much like the steps beside it.
    holds "$(awk '{ seam += ($1 - $NF) ^ 2; beside += ($2 - $1) ^ 2 + ($NF - $(NF - 1)) ^ 2 } END { print seam / beside }' rows) < 1"
    refuses 'is a sphere' graben climate --latitude-deg 10,20 globe.grid
}

@test "a new island changes a planet's climate little far away" {
    continent >before.grid
    graben calc --in before.grid 'new = hypot(lon - 150, lat - 40) < 5' 'land = land || new' 'height = height + 800 * new' >after.grid
    graben climate before.grid | graben pick old_rain=rain old_c=temperature_winter >old.grid
    graben climate after.grid | graben join - old.grid >both.grid
    holds "$(measure max both.grid 'abs(lon) < 50 ? abs(rain / old_rain - 1) : nan') < 0.01"
    holds "$(measure max both.grid 'abs(lon) < 50 ? abs(temperature_winter - old_c) : nan') < 0.2"
    holds "$(at both.grid 150 40 'old_c - temperature_winter') > 3"
}

@test "thick ice stays frozen all summer" {
    grid 3 1 1000 'height = 100' 'ice = 200 * (column == 2)' | graben climate --latitude-deg 60,60 >c.grid
    holds "$(measure max c.grid '(temperature_summer < 0) != (ice > 0) || (biome == 3) != (ice > 0)') == 0"
}

@test "no-data, one cell, all sea and a flood each give a sound result" {
    grid 30 20 100 'height = column == 3 ? sqrt(-1) : 50' | graben climate >c.grid
    holds "$(measure max c.grid 'isnan(rain) || isnan(temperature) != (column == 3) || (biome == 0) != (column == 3)') == 0"
    for size in '1 1' '1 700' '700 1'; do
        # shellcheck disable=SC2086 # two words
        grid $size 100 'height = 0' | graben climate >c.grid
        holds "abs($(measure mean c.grid rain) - 1.2) < 0.3"
    done
    continent >in.grid
    for flags in '--warmth-c -200 --tilt-deg 90 --spin 10' '--equator-c 1000 --pole-c -273 --spin 0 --barrier-m 1'; do
        # shellcheck disable=SC2086 # several words
        graben climate $flags in.grid >c.grid
        holds "$(measure min c.grid 'rain > 0 && abs(temperature + wind_east + wind_north) < 9999') == 1"
    done
    range 100 | graben climate --rain-m-yr 100 >c.grid 2>said
    grep -q 'held the rain of [0-9]* cells to 100' said
    holds "$(measure max c.grid rain) == 100"
}

@test "climate refuses bad input, and warns of a window" {
    range 100 >range.grid
    refuses 'south edge first' graben climate --latitude-deg 50,40 range.grid
    refuses 'out of range' graben climate --latitude-deg 0,91 range.grid
    grid 4 4 1 'land = 1' >bare.grid
    refuses 'no layer "height"' graben climate bare.grid
    graben crop --window 5,5,20,20 range.grid | graben climate 2>&1 >/dev/null | grep 'is a window'
}

@test "climate gives the same bytes everywhere, and the seed changes them" {
    grid 1100 90 50 --wrap 'height = max(400 * noise(5000, 1), 0)' >in.grid
    is_repeatable climate in.grid
    graben climate --seed 2 in.grid >other.grid
    run -1 graben diff other.grid repeated.grid
    continent >planet.grid
    is_repeatable climate planet.grid
}

@test "a class has the biome that it chooses, and a forest runs on into a desert along its valleys" {
    grid 200 200 25 'height = 200 + 40 * sin(y / 120)' |
        graben calc --type u8 --class-names dry,wet,free 'class = (x > 2000) + (x > 4000)' --out classes.grid
    graben climate --quiet classes.grid >plain.grid
    for biome in 3 4 5 6 7 8 9 10 11 12 13 14; do
        name=$(graben info --json plain.grid | jq -r ".layers[] | select(.name == \"biome\").classes[$biome].name")
        graben climate --quiet --class "$name=1 dry" classes.grid >chosen.grid
        holds "$(measure max chosen.grid "x < 1500 ? biome != $biome : nan") == 0"
    done
    graben diff <(graben crop --window 130,0,70,200 plain.grid) <(graben crop --window 130,0,70,200 chosen.grid)
    graben climate --quiet --class 'desert=1 dry' --class 'temperate_forest=1,snow=0.5 wet' classes.grid >both.grid
    holds "$(measure mean both.grid 'abs(x - 2000) < 50 && height < 170 ? rain : nan') > 2 * $(measure mean both.grid 'abs(x - 2000) < 50 && height > 230 ? rain : nan')"
    holds "$(measure mean both.grid 'abs(x - 2000) < 50 ? rain > 0.1 * evaporation && rain < 1.3 * evaporation : nan') > 0.5"
    holds "abs($(measure mean both.grid 'abs(x - 3000) < 500 ? snow : nan') - 0.5) < 0.05 && $(measure max both.grid 'x < 1400 ? snow : nan') == 0"
    graben climate --quiet --class 'desert=1 dry' --class 'steppe=1 wet' classes.grid >arid.grid
    holds "$(measure max arid.grid 'x < 3000 ? rain / evaporation : nan') < 0.51"
    graben climate --quiet --class 'wetness=0.5 dry' --class 'wetness=2 wet' classes.grid >wet.grid
    holds "abs($(measure mean wet.grid 'abs(x - 3000) < 400 ? rain : nan') / $(measure mean wet.grid 'x < 1400 ? rain : nan') - 4) < 0.7"
    graben diff --layer temperature plain.grid wet.grid
    refuses 'two biomes' graben climate --class 'desert=1,ice=1 dry' classes.grid
    refuses 'no such class' graben climate --class 'desert=1 dune' classes.grid
}

@test "a class has the Köppen code that it chooses at any latitude, with seasons to match" {
    local codes=(Af Am Aw BW{h,k} BS{h,k} C{s,w,f}{a,b,c} D{s,w,f}{a,b,c,d} ET EF) classes=()
    for code in "${codes[@]}"; do classes+=(--class "$code=1 $code"); done
    grid 12 750 100 'height = 100 + 150 * column' 'land = 1' |
        graben calc --type u8 --class-names "$(IFS=,; echo "${codes[*]}")" 'class = floor(row / 25)' >bands.grid
    for latitude in 3 -24 45 80; do
        graben climate --latitude-deg "$latitude,$latitude" "${classes[@]}" bands.grid >c.grid
        holds "$(measure max c.grid 'abs(row % 25 - 12) < 4 ? koppen != class + 1 : nan') == 0"
    done
    [ "$(graben info --json c.grid | jq -r '[.layers[] | select(.name == "koppen").classes[1:31][].name] | join(" ")')" = "${codes[*]}" ]
    holds "$(measure max c.grid 'abs(rain - (rain_summer + rain_winter) / 2)') < 1e-5"
    holds "$(measure min c.grid 'temperature_winter <= temperature && temperature <= temperature_summer') == 1"
    refuses 'two biomes or' graben climate --class 'desert=1,Cfb=1 Af' bands.grid
}

@test "a cold class does not freeze the sea beside it" {
    grid 100 100 50 'land = hypot(x - 2500, y - 2500) < 1000' 'height = land ? 100 : -20' |
        graben calc --type u8 --class-names sea,cold 'class = land' |
        graben climate --quiet --latitude-deg 30,30 --class 'tundra=1 cold' >c.grid
    holds "$(measure max c.grid 'land ? temperature_summer : nan') < 10 && $(measure max c.grid sea_ice) == 0"
}
