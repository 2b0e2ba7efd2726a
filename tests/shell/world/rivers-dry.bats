# Rivers under a climate, and on a sphere: runoff, dry beds, salt lakes and pans.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
load ../helpers
load ../worlds

YEAR=31557600

# rivers [flags...]: makes a world's three files here from the grid on stdin, and checks them.
rivers() {
    graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson --table table "$@" >world.grid || return
    graben check --quiet --rivers rivers.geojson --lakes lakes.geojson world.grid
}

# of rivers|lakes FILTER: the filter sees a list of features, each as its properties and `at`.
of() {
    jq -c "[.features[] | .properties + {at: .geometry.coordinates}] | $2" "$1.geojson"
}

# valley CELL_M [STATEMENT...]: a shallow V of 200 x 41 cells that falls east, to a sea at column 190.
valley() {
    grid 200 41 "$1" 'land = column < 190' 'height = land ? (190 - column) / 8 + abs(row - 20) / 4 : -3' "${@:2}"
}

# bowl [STATEMENT...]: a cone of 100 m cells with a slope of 1 %, which would spill east at 30 m.
bowl() {
    grid 120 81 100 'land = column < 110' '_r = hypot(column - 40, row - 40)' \
        'height = !land ? -3 : column < 70 ? _r : (110 - column) * 0.75 + abs(row - 40)' 'evaporation = 2' "$@"
}

@test "discharge is the rain less Budyko's evaporation, in the reaches and in the layer" {
    valley 100 'rain = 1.2' 'evaporation = 0.9' >in.grid
    rivers <in.grid
    local flow
    flow=$(of rivers '.[-1].discharge_m3_s')
    holds "abs($flow * $YEAR / $(of rivers '.[-1].area_m2') - (1.2 - 1.2 / sqrt(1 + 16 / 9))) < 1e-4"
    holds "abs($(measure max world.grid discharge) / $YEAR / $flow - 1) < 1e-5"
    graben diff <(graben pick height <in.grid) <(graben pick height <world.grid)
    valley 100 'rain = 1' 'evaporation = -1' | refuses 'the evaporation is -1 m/yr at' graben rivers
}

@test "a great river crosses a desert and loses water there, and check knows how much it may" {
    valley 10000 'rain = column < 90 ? 2 : 0' 'evaporation = column < 90 ? 0 : 2' | rivers --channel-area-m2 1e10
    root() { measure max world.grid "column == $1 ? sqrt(discharge / $YEAR) : 0"; }
    holds "$(root 120) > 140 && abs($(root 120) - $(root 180) - 80 * 2 * 6e5 / $YEAR) < 0.01"
    [ "$(of rivers 'map([.dry, .into]) | unique')" = '[[false,"sea"]]' ]
    edit rivers.geojson '.features[0].properties |= (.inflow_m3_s = .discharge_m3_s * 2)'
    run -1 graben check --rivers rivers.geojson --lakes lakes.geojson world.grid
    [[ $output == *'FAIL  no discharge is lost, but what can evaporate'* ]]
}

@test "a desert has a dry bed, which a tile gets as sand with no water, unless it was drawn" {
    valley 10 'rain = 0.1' 'evaporation = 2' | rivers --channel-area-m2 2e4 --width-m 400
    [ "$(of rivers 'map([.dry, .depth_m, .width_m > 15, .into])')" = '[[true,0,true,"sea"]]' ]
    holds "$(measure max world.grid 'land ? water + water_cover : 0') == 0"
    graben pick land height <world.grid | graben tile --quiet --cell-m 2 --window-m 1000,100,400,200 >tile.grid
    graben calc --in tile.grid 'before = height' | graben channel --rivers table >cut.grid
    holds "$(measure max cut.grid water) == 0"
    holds "$(measure mean cut.grid 'abs(y - 205) < 3 && abs(x - 1200) < 150 ? (sand == 255) * (before - height) : nan') > 0.3"
    valley 10 'rain = 0.1' 'evaporation = 2' 'course = row == 20 && land && column > 50 ? 190 - column : nan' |
        rivers --channel-area-m2 2e4
    holds "abs($(of rivers '.[0] | select(.drawn and (.dry | not)) | .discharge_m3_s / .area_m2') * $YEAR - 0.1) < 1e-3"
}

@test "a river that dies in a desert ends in a pan, and its bed goes on" {
    grid 200 81 100 'land = column < 190' 'evaporation = 2' 'rain = column < 16 && row < 40 ? 1.6 : 0.05' \
        'height = land ? (190 - column) / 8 + abs(abs(row - 40) - max(100 - column, 0) / 4) / 2 : -3' |
        rivers --channel-area-m2 2e6
    local foot
    foot=$(of rivers 'map(select(.dry | not)) | max_by(.area_m2) | select(.into == "reach") | "hypot(x - \(.at[-1][0]), y - \(.at[-1][1]))"')
    holds "$(measure max world.grid "${foot//\"/} < 100 ? salt : 0") == 1"
    [ "$(of rivers 'map(select(.into == "sea" and .area_m2 > 5e7).dry)')" = '[true]' ]
    [ "$(of lakes 'map([.kind, .salt, .depth_m])')" = '[["pan",true,0]]' ]
}

@test "a hollow spills, shrinks to the lake that evaporates its inflow, or is a pan" {
    bowl 'rain = 2.5' | rivers
    [ "$(of lakes 'map([.kind, .salt, .into, .level_m])')" = '[["lake",false,"reach",30]]' ]
    bowl 'rain = 0.9' | rivers
    [ "$(of lakes 'map([.kind, .salt, .into])')" = '[["lake",true,"none"],["pan",true,"none"]]' ]
    holds "abs($(of lakes '.[0] | .discharge_m3_s / .area_m2') * $YEAR / 2 - 1) < 0.1"
    holds "$(of lakes '.[0].level_m') < 20 && $(of rivers 'map(select(.into == "lake")) | length') > 0"
    holds "$(measure max world.grid '(water_cover == 255) != (lake == 2)') == 0"
    cp lakes.geojson first.geojson
    cp world.grid first.grid
    rivers <first.grid
    cmp first.geojson lakes.geojson
    bowl 'rain = 0.1' | rivers
    [ "$(of lakes 'map([.kind, .salt, .into, .level_m])')" = '[["pan",true,"none",0]]' ]
    holds "$(measure max world.grid 'land ? water : 0') == 0 && $(measure max world.grid 'salt * hypot(column - 40, row - 40)') > 3"
}

@test "the author's lake keeps its shore and ceases to spill, and another given one dries up" {
    bowl 'rain = 0.1' 'lake = column < 70 && height < 30' 'lake_level = lake ? 30 : nan' >in.grid
    graben calc --in in.grid 'height = height' | rivers
    [ "$(of lakes '.[0] | [.kind, .salt, .into, .level_m]')" = '["lake",true,"none",30]' ]
    holds "$(measure mean world.grid 'water_cover == 255') == $(measure mean in.grid lake)"
    graben pick height <in.grid >unpainted.grid
    rivers --painted unpainted.grid <in.grid
    [ "$(of lakes 'map(.kind)')" = '["pan"]' ]
    grid 3 3 100 'height = 1' >other.grid
    refuses 'other.grid covers other ground' graben rivers --painted other.grid --in in.grid
}

# desert: builds the tiny world as one, with a lake that the painting gives.
desert() {
    tiny_world w
    edit w/planet.json '.latitude_deg = [24, 26] | .pipeline.climate.rain_m_yr = 0.15
        | .pipeline.rivers.channel_area_m2 = 1e5 | .tiles = {size_m: 1000, cell_m: 10, window_m: [5000, 2000, 1000, 1000]}'
    graben make --quiet -s -C w check
    cp w/out/{rivers,lakes}.geojson .
}

@test "a desert world has dry beds and salt, which a lock keeps when the rains come" {
    desert
    holds "$(of rivers 'map(select(.dry)) | length') > 0.8 * $(of rivers length)"
    [ "$(of lakes 'map(select(.kind == "lake") | .salt)')" = '[true]' ]
    cp w/out/world.grid dry.grid
    graben lock --quiet -C w --no-tiles --name here --window-m 3300,1450,1900,900
    graben make --quiet -s -C w world.grid
    cmp rivers.geojson w/out/rivers.geojson
    cmp lakes.geojson w/out/lakes.geojson
    edit w/planet.json '.pipeline.climate.rain_m_yr = 2'
    graben make --quiet -s -C w check
    graben diff <(graben crop --window-m 3300,1450,1900,900 dry.grid) \
        <(graben crop --window-m 3300,1450,1900,900 w/out/world.grid)
    cp w/out/rivers.geojson .
    local inside='select(.at | any(.[0] > 3300 and .[0] < 5200 and .[1] > 1450 and .[1] < 2350))'
    [ "$(of rivers "map($inside | .dry) | unique")" = '[true]' ]
    holds "$(of rivers 'map(select(.dry)) | length') < 0.5 * $(of rivers length)"
}

@test "a world's own runoff overrules its climate" {
    small_world w
    edit w/planet.json '.pipeline.climate.rain_m_yr = 0.05 | .pipeline.rivers = {rain_m_yr: 2, channel_area_m2: 3e5}'
    graben make --quiet -s -C w check
    cp w/out/rivers.geojson .
    [ "$(of rivers "map(.discharge_m3_s * $YEAR / .area_m2 * 100 | round) | unique")" = '[200]' ]
    [[ $(layers w/out/world.grid) == *,lake,lake_level,*,discharge,* ]]
}

# cone LATITUDE [STATEMENT...]: on a sphere 36 km round, an island of radius 2250 m about that latitude on the seam.
cone() {
    painting 720 360 0 | graben classify --quiet --width-km 36 --projection sphere --class 'land #000000 all' |
        graben calc --made-only '_d = 0.0174532925199' '_north = (89.75 - row / 2) * _d' \
            "_c = sin(_north) * sin($1 * _d) + cos(_north) * cos($1 * _d) * cos(column / 2 * _d)" \
            'r = 100 * (90 - atan(_c / sqrt(1 - _c * _c)) / _d)' 'land = r < 2250' 'height = (2250 - r) / 10' "${@:2}"
}

@test "on a sphere a crater's lake, its basin and its river have their true size, over a pole too" {
    for latitude in 0 65 86; do
        # The rim is 1500 m out, and has a notch that is 75 m high toward the equator.
        cone $latitude 'height = r < 1500 ? r / 10 : r < 2250 ? (2250 - r) / 5 : -1' \
            'height = land && min(column, 720 - column) < 1 && row / 2 > 90 - '$latitude' ? min(height, 75 - max(r - 760, 0) / 20) : height' |
            rivers --channel-area-m2 5e6
        holds "abs($(of lakes '.[0].area_m2') / (3.1416 * 750 * 750) - 1) < 0.04"
        holds "abs($(of lakes '.[0].volume_m3') / (3.1416 * 750 * 750 * 25) - 1) < 0.06"
        holds "abs($(of rivers '.[0].length_m') / 1500 - 1) < 0.06"
        holds "abs($(of lakes '.[0].discharge_m3_s') * $YEAR / (3.1416 * 1500 * 1500) - 1) < 0.1"
        holds "abs($(of rivers '.[0].at[-1][1]') - ($latitude - 22.5)) < 0.6"
        [ "$(of rivers 'map(.into)')" = '["sea"]' ]
    done
}
