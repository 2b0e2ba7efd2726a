# Plates, craters, smoothing and climate in a world's DAG.
load ../helpers
load ../painted

# world KEYS: builds an island with a range, and leaves the names of what it made in `made`.
world() {
    mkdir -p w
    [ -f w/painting.png ] ||
        painting 128 96 "hypot(x - 64, y - 48) > 42 ? $SEA : abs(x - 64) < 8 ? $HIGH : $LOW" >w/painting.png
    legend '"uplift_mm_yr": 0.2' '"uplift_mm_yr": 3' >w/legend.json
    echo '{"seed": 3, "width_km": 12.8, "cell_m": 100'"${1:+, $1}}" >w/planet.json
    graben make -C w grids/climate.grid 2>&1 | sed -n 's|.*making grids/\([a-z]*\).grid|\1|p' | xargs >made
}

rates() {
    graben classify --quiet --legend w/legend.json --width-km 12.8 --cell-m 100 w/painting.png |
        graben uplift --legend w/legend.json --seed 3
}

@test "every world has a climate, and its latitude reruns nothing else" {
    world '"latitude_deg": [0, 1]'
    [[ "$(layers w/out/grids/climate.grid)" == *,temperature,rain,*,koppen,biome ]]
    run ! grep -E 'plates|first|rain|craters|smooth' made
    holds "abs($(measure max w/out/grids/climate.grid temperature) - 27) < 0.5"
    world '"latitude_deg": [88, 89]'
    [ "$(<made)" = climate ]
    holds "$(measure max w/out/grids/climate.grid temperature) < -19"
}

@test "plates, smoothing and craters give the pipe's ground, and switching them off undoes them" {
    world
    cp w/out/grids/climate.grid plain.grid
    world '"craters": [{"position_m": [4000, 4800], "diameter_m": 1500}],
        "pipeline": {"plates": {"gain": 2}, "smooth": true}'
    rates | graben plates --seed 3 --gain 2 | graben solve --seed 3 | graben smooth |
        graben craters --seed 3 --crater 4000,4800,1500 >pipe.grid
    for name in height lake; do
        graben diff --layer $name pipe.grid w/out/grids/craters.grid
    done
    run -1 graben diff plain.grid w/out/grids/climate.grid
    world '"pipeline": {"plates": false}'
    graben diff plain.grid w/out/grids/climate.grid
}

@test "rain that erodes leaves the lee higher than the windward side" {
    local lee=()
    for wind in 270 90; do
        world '"pipeline": {"climate": {"erodes": true, "weather_km": 1000, "wind_from_deg": '$wind'}}'
        lee+=("$(measure mean w/out/grids/solve.grid 'x > 6400 ? height : -height')")
    done
    [[ $(<made) == rain\ *solve* ]]
    holds "${lee[0]} > 0 && ${lee[1]} < 0"
    graben make -C w stats.json draft
    [ "$(jq -r .bake w/out/stats.json)" = whole ]
    [ "$(graben stats --json w/out/grids/draft.grid | jq -r .bake)" = DRAFT ]
}

@test "a greyscale map of uplift makes a whole world, with plates too" {
    grid 96 64 1 'uplift = max(1 - hypot(x - 48, y - 32) / 28, 0)' |
        graben export --format png16 --range 0,1 >painting.png
    echo '{"uplift_range_mm_yr": [0, 1], "width_km": 9.6, "cell_m": 100, "pipeline": {"plates": true}}' >planet.json
    graben make
    holds "abs($(jq .land_cells out/stats.json) / (3.14 * 28 ^ 2) - 1) < 0.05"
    [ "$(jq '.classes | length' out/plan.json)" = 1 ]
    grep -q plate out/report.html
}

@test "bad planetary keys name their place" {
    world
    while read -r pattern keys; do
        echo '{"width_km": 12.8, "cell_m": 100, '"$keys}" >w/planet.json
        refuses "$pattern" graben make -C w
    done <<'KEYS'
latitude_deg:.*south "latitude_deg": [40, 30]
craters\[0\]:.*diameter_m "craters": [{"position_m": [1, 1]}]
plates.gian:.*"gain" "pipeline": {"plates": {"gian": 2}}
smooth:.*true.or.false.or "pipeline": {"smooth": 2}
KEYS
}

@test "planet.json tilts a world, and its legend gives a class a Köppen code" {
    world '"pipeline": {"climate": {"tilt_deg": 0}}'
    holds "$(measure max w/out/grids/climate.grid 'temperature_summer - temperature_winter') == 0"
    legend '"uplift_mm_yr": 0.2, "surface": {"koppen": "BWk"}' '"uplift_mm_yr": 3' >w/legend.json
    graben make --quiet -C w grids/climate.grid
    holds "$(measure min w/out/grids/climate.grid 'hypot(column - 38, row - 48) < 5 ? koppen == 5 : nan') == 1"
}
