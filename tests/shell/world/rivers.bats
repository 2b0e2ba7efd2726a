# graben rivers on ground whose water is known, and graben check on what it writes.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load ../helpers

# rivers [flags...]: makes a world's three files here from the grid on stdin, and checks them.
rivers() {
    graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson "$@" >world.grid || return
    graben check --quiet .
}

# of rivers|lakes FILTER: the filter sees a list of features, each as its properties and `at`.
of() {
    jq -c "[.features[] | .properties + {at: .geometry.coordinates}] | $2" "$1.geojson"
}

# valley [STATEMENT...]: a V that falls east along y = 205, to a sea at x = 900.
valley() {
    grid 100 41 10 'land = x < 900' 'height = land ? (900 - x) / 20 + abs(y - 205) : -3' "$@"
}

# A lake with an island, between two rivers that join and a delta.
whole() {
    grid 100 41 10 'land = x < 900' 'side = abs(abs(y - 205) - max(305 - x, 0) / 2)' \
        'r = hypot(x - 505, y - 205)' 'lake = r < 60 && r > 15' 'lake_level = lake ? 17 : nan' \
        'height = !land ? -3 : lake ? 12 : (900 - x) / 20 + side * (x < 700 ? 0.15 : 0.01)' \
        'distributary = !land || x < 800 || abs(y - 205) != x - 805 ? 0 : y == 205 ? 130 : y > 205 ? 128 : 2'
}

@test "a straight valley has one reach, with the area, discharge and size that it should" {
    valley | rivers --channel-area-m2 20000 --rain-m-yr 2 --meander 0
    [ "$(of rivers 'map([.id, .into, .into_id, .order, .basin])')" = '[[1,"sea",null,1,1]]' ]
    [ "$(of rivers '.[0].at | [.[0], .[-1], (map(.[1]) | unique)]')" = '[[45,205,42.75],[905,205,0],[205]]' ]
    local area flow
    area=$(of rivers '.[0].area_m2') flow=$(of rivers '.[0].discharge_m3_s')
    holds "$area > 890 * 410 && $area <= 900 * 410 && abs($flow * 31557600 / $area - 2) < 1e-5"
    holds "abs($(of rivers '.[0].width_m') / sqrt($flow) - 8) < 0.01"
    holds "abs($(of rivers '.[0].depth_m') / exp(0.4 * log($flow)) - 0.6) < 0.001"
    holds "$(measure max world.grid '(water > 0) != (!land || y == 205 && x > 40)') == 0"
    holds "$(measure max world.grid 'land ? 0 : abs(water - 3) + basin') == 0"
    valley 'rain = x < 450 ? 3 : 0' | rivers --channel-area-m2 20000
    holds "abs($(of rivers '.[0].discharge_m3_s') * 31557600 / (3 * 450 * 410) - 1) < 1e-5"
}

@test "every channel above the area has a river, and no other cell has" {
    grid 150 100 10 'height = x / 3 + y / 7 + 3 * noise(300, 1)' |
        graben mfd --exponent 0 | rivers --channel-area-m2 10000 --meander 0
    holds "$(measure mean world.grid 'area >= 10000') > 0.03"
    holds "$(measure max world.grid 'area >= 10000 && !water_cover && row % 99 && column % 149') == 0"
    holds "$(measure mean world.grid 'water > 0') < 1.4 * $(measure mean world.grid 'area >= 10000')"
}

@test "an oblique valley has no stairs" {
    grid 200 120 10 'height = (2000 - x) / 20 + abs(y - 200 - 0.37 * x) / 6' | rivers --channel-area-m2 200000
    local line='max_by(.length_m).at | .[15:-15]'
    holds "$(of rivers "$line | length") > 100"
    holds "$(of rivers "$line"' | [range(1; length) as $i | (.[$i][1] - .[$i - 1][1]) / (.[$i][0] - .[$i - 1][0]) - 0.37 | fabs] | max') < 0.05"
}

@test "on rough ground no reaches cross, and their lines are not ruled along the grid" {
    grid 200 200 10 'height = 1 + x / 2000 + noise(150, 3) / 9' >rough.grid
    rivers --channel-area-m2 2000 --width-m 40 <rough.grid
    # With --meander 0 these lines score 0.57, where 1 is wholly along the grid.
    grid 200 200 10 'height = 1 + x / 8 + 3 * noise(300, 3)' | rivers --channel-area-m2 20000
    holds "$(of rivers '[.[].at | range(1; length) as $i | [.[$i][0] - .[$i - 1][0], .[$i][1] - .[$i - 1][1]]
        | hypot(.[0]; .[1]) as $length | [$length * (8 * atan2(.[1]; .[0]) | cos), $length]]
        | transpose | map(add) | .[0] / .[1] | fabs') < 0.25"
}

@test "bends that swing far from their cells do not cross" {
    grid 200 200 10 'height = 1 + x / 2000 + noise(150, 3) / 9' >rough.grid
    for seed in $(seq 16); do
        rivers --channel-area-m2 100000 --width-m 150 --seed "$seed" <rough.grid
    done
}

@test "a lowland river meanders within its floor, and a steep or drawn one does not" {
    plain() {
        grid 300 61 10 "height = (3000 - x) * $1 + abs(y - 305) * 2 * $1 + 2 * max(abs(y - 305) - 40, 0)" "${@:2}" |
            rivers --channel-area-m2 100000 --width-m 40
    }
    local sinuosity='max_by(.length_m) | .length_m / (.at[-1][0] - .at[0][0])'
    plain 0.001
    holds "$(of rivers "$sinuosity") > 1.1"
    holds "$(of rivers 'max_by(.length_m).at | map(.[1] - 305 | fabs) | max') < 45"
    plain 0.03
    holds "$(of rivers 'max_by(.length_m).at | map(.[1] - 305 | fabs) | max') < 5"
    plain 0.001 'course = y == 305 ? 3000 - x : nan'
    holds "$(of rivers "$sinuosity") < 1.001"
    [ "$(of rivers 'map([.drawn, .at[0][0]])')" = '[[true,15]]' ]
}

@test "a bowl fills to its rim, with a cone's area and volume" {
    grid 101 101 10 'r = hypot(x - 505, y - 505)' 'height = r < 400 ? r / 10 : max(80 - r / 10, 0)' \
        'height = y == 505 && x > 800 ? min(height, 30) : height' | rivers --channel-area-m2 100000
    [ "$(of lakes 'map([.level_m, .depth_m, .into, .into_id])')" = '[[30,30,"reach",1]]' ]
    holds "abs($(of lakes '.[0].area_m2') / (3.14159 * 300 * 300) - 1) < 0.01"
    holds "abs($(of lakes '.[0].volume_m3') / (3.14159 * 300 * 300 * 10) - 1) < 0.01"
    holds "$(of lakes '.[0].at[0] | map(hypot(.[0] - 505; .[1] - 505) - 300 | fabs) | max') < 3"
}

@test "orders rise at equal junctions and pass through a lake, and a delta's arms halve" {
    whole | rivers --channel-area-m2 20000
    [ "$(of lakes 'map([.level_m, .into, (.at | length)])')" = '[[17,"reach",2]]' ]
    [ "$(of rivers 'map(select(.at[0][0] < 200).order)')" = '[1,1]' ]
    [ "$(of rivers 'map(select(.into == "lake" or .arms).order)')" = '[2,2]' ]
    holds "$(of rivers '. as $all | .[] | select(.arms) | [$all[.arms[] - 1].inflow_m3_s / .discharge_m3_s - 0.5 | fabs] | max') < 1e-6"
    [ "$(of rivers 'map(.basin) | unique')" = '[1]' ]
}

@test "a closed lake ends its rivers below the sea, and one that is set too low is reported" {
    pit() { grid 61 61 10 'height = hypot(x - 305, y - 305) / 2 - 60' "lake = $1 * (height < -40)" 'lake_level = -40'; }
    pit 2 | rivers --channel-area-m2 5000
    [ "$(of lakes 'map([.level_m, .into])')" = '[[-40,"none"]]' ]
    [ "$(of rivers 'map([.into, .at[-1][2]] | select(.[0] != "reach")) | unique')" = '[["lake",-40]]' ]
    pit 1 >low.grid
    run -0 graben rivers low.grid --out a.grid
    [[ $output == *"no way out at its lake_level"* ]]
}

@test "the seam changes no river or lake, and a lake may girdle the world" {
    island() {
        grid 120 80 10 --wrap "u = (x - $1 + 600) % 1200 - 600" 'r = hypot(u, y - 402)' 'land = r < 380' \
            'height = (380 - r) / 5 + 6 * sin(u / 41) * sin(y / 53) - max(90 - r, 0) + 7' |
            rivers --channel-area-m2 4000 --meander 0 --tolerance-m 20
        of rivers 'map([.area_m2, .order, .into, .at[0][2], (.length_m | round)]) | sort'
        of lakes 'map([.level_m, .area_m2, (.at | map(length))])'
    }
    island 600 >middle
    island 0 | diff middle -
    holds "$(of rivers length) > 10 && $(of lakes '.[0].at[0] | map(.[0]) | max') > 1200"
    grid 40 40 10 --wrap 'height = abs(y - 200) < 30 || y > 200 && y < 300 && x > 350 || abs(y - 280) < 20 && x < 50 ? 0 : 9' |
        rivers --lake-area-m2 1000
    [ "$(jq -c '.features | map(.geometry | [.type, (.coordinates | length)])' lakes.geojson)" = '[["MultiPolygon",2]]' ]
}

@test "threads and instruction sets change no byte" {
    grid 300 200 10 'height = x / 200 + 2 * noise(400, 1) + noise(90, 2) / 4' >dem.grid
    for run in scalar:1 avx2:2 avx512:7; do
        GRABEN_SIMD=${run%:*} graben rivers --threads "${run#*:}" --channel-area-m2 9000 --width-m 60 \
            --rivers r --lakes l --table t dem.grid | cat - r l t | cksum
    done >sums
    [ "$(sort -u sums | wc -l)" = 1 ]
}

@test "GDAL opens both files in the grid's CRS, and finds every shape valid" {
    slow
    whole | graben export --format f32 --layer height | od -An -v -f -w400 |
        cat <(printf 'ncols 100\nnrows 41\nxllcorner 400000\nyllcorner 3800000\ncellsize 10\n') - |
        graben import --crs EPSG:32611 | rivers --channel-area-m2 20000 --lake-area-m2 1000
    for file in rivers lakes; do
        run -0 ogrinfo -so -al $file.geojson
        [[ $output == *"Geometry: 3D "*"Extent: (400"*"UTM zone 11N"*"discharge_m3_s: Real"* ]]
        run -0 ogrinfo -q -dialect sqlite -sql "select min(ST_IsValid(geometry)) as valid from $file" $file.geojson
        [[ $output == *"valid (Integer) = 1"* ]]
    done
}

@test "measured DEMs pass the check" {
    need_data
    graben import "$DATA/dems/bigtujunga.tif" | rivers
    holds "$(of rivers 'map(.order) | max') >= 4 && $(of rivers 'map(.area_m2) | max') > 3e8"
}

@test "the preview draws rivers and lakes blue" {
    whole | rivers --channel-area-m2 20000 --width-m 30
    graben hillshade --tint world.grid >map.grid
    local blue='relief % 256 > floor(relief / 256) % 256 + 30'
    holds "$(measure min map.grid "lake || y == 205 && x > 600 && x < 800 ? $blue : nan") == 1"
    holds "$(measure max map.grid "land && !water_cover && height < 100 ? $blue : nan") == 0"
}

@test "check fails on each way of spoiling a world, and says where" {
    mkdir grids
    whole | rivers --channel-area-m2 20000 --table grids/rivers.table
    spoilt() {
        cp "$1" kept
        case $1 in
        *.grid) graben calc --in kept "$2" >"$1" ;;
        *) jq "def reach(f): (.features[] | select(.properties | f)); $2" kept >"$1" ;;
        esac
        run -1 graben check .
        grep -Eq "^FAIL .*$3" <<<"$output"
        mv kept "$1"
    }
    spoilt rivers.geojson '.features[0].geometry.coordinates[3][2] += 1' 'reach 1 climbs .* at x [0-9]+ y '
    spoilt rivers.geojson '.features[].geometry.coordinates[][2] += 30' 'above the ground'
    spoilt rivers.geojson '.features[0].geometry.coordinates[5][1] += 60' 'below the ground'
    for into in sea lake reach; do
        spoilt rivers.geojson "reach(.into == \"$into\").geometry.coordinates |= .[:-3]" "does not meet the $into"
    done
    spoilt rivers.geojson 'reach(.into == "lake").properties.into = "edge"' 'does not meet the edge'
    spoilt rivers.geojson 'reach(.into == "sea").properties.discharge_m3_s /= 9' 'falls from'
    spoilt rivers.geojson 'reach(.into == "sea").properties.inflow_m3_s *= 0.99' 'arrive and'
    spoilt rivers.geojson 'reach(.into == "lake").properties.discharge_m3_s *= 9' 'lake 1 takes'
    spoilt rivers.geojson '.features[0] |= (.properties.into_id = 1 | .geometry.coordinates |= . + .[:1])' 'loop'
    spoilt rivers.geojson '.features[0].geometry.coordinates[4] as [$x, $y, $z]
        | .features[1].geometry.coordinates[:0] = [[$x - 9, $y - 7, $z], [$x + 9, $y + 8, $z]]' 'reach 1 crosses reach 2 at x'
    spoilt rivers.geojson '.features = []' 'the table has'
    spoilt lakes.geojson '.features[0].geometry.coordinates[0][2][2] += 0.1' 'its shore is at 17.1'
    spoilt lakes.geojson '.features = []' 'in no polygon'
    spoilt world.grid 'lake_level = lake_level + x / 1000' 'stands at'
    spoilt world.grid 'height = lake ? height + 1 : height' 'stands at 18'
    spoilt world.grid 'height = abs(x - 650) < 30 ? height + 9 : height' 'below the ground'
    spoilt world.grid 'course = y == 395 ? 900 - x : nan' 'a drawn river is dry'
    graben check .
}

@test "bad input is refused" {
    valley 'rain = 1 - x / 500' >a.grid
    refuses 'the rain is -0.01 m/yr at x 505' graben rivers a.grid
    refuses 'would do nothing' graben rivers --rain-m-yr 2 a.grid
    refuses 'would replace an input' graben rivers --lakes a.grid a.grid
    refuses 'a file of its own' graben rivers --lakes b --rivers b a.grid
    valley 'height = x == 55 ? -3e38 : height' >a.grid
    refuses 'at x 55 .* is not ground' graben rivers a.grid
    refuses 'holds no world.grid' graben check .
    refuses 'give its --rivers' graben check a.grid
    valley | rivers --channel-area-m2 20000
    jq 'del(.features[0].properties.discharge_m3_s)' rivers.geojson >bad.geojson
    refuses 'features\[0\] needs a number as its discharge' graben check --rivers bad.geojson world.grid
    jq '.features += .features' rivers.geojson >bad.geojson
    refuses 'two features have one id' graben check --rivers bad.geojson world.grid
}

@test "a world's drawn river reaches the sea along its line, and a key reruns only what it should" {
    mkdir w
    painting 80 50 'hypot(x - 40, 1.6 * (y - 25)) < 35 ? 65280 : 255' >w/painting.png
    echo '{"classes": [{"name": "sea", "color": "0000ff", "sea": true},
        {"name": "land", "color": "00ff00", "uplift_mm_yr": 0.3}]}' >w/legend.json
    echo '{"width_km": 8, "cell_m": 50, "rivers": {"lines": "my river.json"}}' >w/planet.json
    echo '{"type": "LineString", "coordinates": [[2000, 2500], [4000, 3200], [5000, 2000], [7700, 2500]]}' >"w/my river.json"
    run -0 graben make -C w check
    [[ $output == *"ok    every drawn river has water"* ]]
    holds "$(of w/out/rivers 'map(select(.drawn).length_m) | add') > 5500"
    jq '.pipeline.rivers.width_m = 20' w/planet.json >planet && mv planet w/planet.json
    run -0 graben make -C w world.grid
    [[ $output == *"making grids/rivers.grid"* && $output != *"making grids/"[cs]* ]]
    rm w/out/lakes.geojson
    graben make -C w check
}
