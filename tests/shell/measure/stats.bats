load ../helpers

# figure KEY [stats's arguments...]
figure() {
    graben stats --json --quiet "${@:2}" | jq -r ".$1"
}

# island CELL_M [solve's flags...]: prints a round island, solved.
island() {
    grid 256 256 "$1" 'uplift = 0.1 * (hypot(column - 128, row - 128) < 120)' |
        graben solve --quiet "${@:2}"
}

# two_classes NAME: prints 40 x 20 cells, of which the 10 to the west have that class.
two_classes() {
    painting 40 20 'if(column < 10, 255, 65280)' |
        graben classify --quiet --width-km 0.4 --class "land #0000ff $1" --class 'land #00ff00 rest' |
        graben calc 'height = if(column < 20, 0.5 * x, 100)'
}

@test "a plane has its own slope, heights and relief" {
    grid 200 100 10 'height = 0.3 * x - 0.4 * y' | graben stats --json --relief-window-m 100 >s.json
    at() { jq ".$1" s.json; }
    holds "abs($(at slope_median_deg) - 26.565) < 0.002 && abs($(at slope_max_deg) - 26.565) < 0.002"
    holds "$(at height_min_m) == -396.5 && $(at height_max_m) == 596.5"
    holds "abs($(at height_mean_m) - 100) < 0.01 && abs($(at height_median_m) - 100) < 1"
    holds "abs($(at hypsometric_integral) - 0.5) < 1e-4 && abs($(at relief_median_m) - 63) < 0.01"
    holds "$(at land_cells) == 20000 && $(at land_km2) == 2 && $(at landmass_count) == 1"
    [ "$(at bake)" = '"whole"' ]
}

@test "parallel streams give the slope-area exponent, Hack's exponent and the density exactly" {
    grid 2000 12 10 'height = -1000 * pow(x, 0.3)' |
        graben stats --json --channel-area-m2 10100 >s.json
    holds "abs($(jq .slope_area_exponent s.json) + 0.7) < 0.005"
    holds "abs($(jq .hack_exponent s.json) - 1) < 0.001"
    # The first 100 cells of each are no channel, and the last is its outlet.
    holds "abs($(jq .drainage_density_per_km s.json) - 100 * 1899 / 2000) < 0.001"
}

@test "a basin that grows in both directions has a Hack's exponent of a half" {
    # Ground falls to the diagonal, and the diagonal to the corner: n cells down it drain n^2.
    grid 300 300 10 'height = -min(column, row)' 'height = height + 0.01 * abs(column - row)' >v.grid
    holds "abs($(figure hack_exponent v.grid --channel-area-m2 40000) - 0.5) < 0.02"
}

@test "the slope-area exponent of a solve is its m" {
    for m in 0.35 0.6; do
        holds "abs($(island 50 --m "$m" --plain | figure slope_area_exponent) + $m) < 0.01"
    done
    holds "abs($(island 50 | figure slope_area_exponent) + 0.5) < 0.05"
}

@test "histograms add exactly across landmasses, one of them over the seam" {
    grid 240 100 50 --wrap 'east = hypot(column - 75, row - 50) < 40' \
        'uplift = 0.3 * east + 0.1 * (hypot(min(column + 3, 237 - column), row - 45) < 34)' |
        graben solve --quiet >both.grid
    graben stats --json both.grid >both.json
    graben calc --in both.grid 'height = if(land && east, 0 / 0, height)' | graben stats --json >a.json
    graben calc --in both.grid 'height = if(land && !east, 0 / 0, height)' | graben stats --json >b.json
    [ "$(jq -c '[.bake, .landmass_count]' both.json a.json b.json | xargs)" = \
        '[whole,2] [PARTIAL,1] [PARTIAL,1]' ]
    # shellcheck disable=SC2016 # jq expands it
    local sum='map(.[$t][] | select(.cells > 0)) | group_by(.from_m // .from_deg // .from_m2)
        | map([(.[0] | .from_m // .from_deg // .from_m2), (map(.cells) | add)])'
    for table in hypsometry slopes relief channels; do
        jq -sc --arg t "$table" "$sum" both.json >whole
        jq -sc --arg t "$table" "$sum" a.json b.json >parts
        holds "$(jq length whole) > 5"
        cmp whole parts
    done
    holds "$(jq '[.slopes[].cells] | add' both.json) == $(jq .land_cells both.json)"
    holds "$(jq .unsolved_cells a.json) == $(jq .land_cells b.json)"
}

@test "the seam is no edge" {
    for shift in 0 150; do
        grid 300 300 20 --wrap "c = (column + $shift) % 300 - 150" 'r = hypot(c, row - 150)' \
            'height = 140 - r + 9 * sin(c / 7) * cos(row / 9)' 'land = r < 120' |
            graben stats --json >"$shift.json"
        grid 300 60 20 --wrap "c = (column + $shift) % 300" \
            'height = row + 9 * sin(c * 3.14159265 / 150)' | graben stats --json >"ring$shift.json"
    done
    holds "$(jq .channel_km 0.json) > 1"
    cmp 0.json 150.json
    cmp ring0.json ring150.json
}

@test "the same bytes at any thread count and instruction set" {
    grid 400 300 30 'height = 300 * noise(3000, 1) + 20 * noise(200, 2)' 'land = height > -50' >g.grid
    graben stats --json --elevation-m 0,200 g.grid >first
    for threads in 1 2 7; do
        graben stats --json --elevation-m 0,200 --threads "$threads" g.grid | cmp - first
    done
    for simd in scalar avx2 avx512; do
        GRABEN_SIMD=$simd graben stats --json --elevation-m 0,200 g.grid | cmp - first
    done
}

@test "a deep sea changes no height, relief or river of the land" {
    island 50 >flat.grid
    graben calc --in flat.grid 'height = if(land, height, -500)' >deep.grid
    local kept='[.hypsometry, .relief, .channels, .height_min_m]'
    [ "$(figure "|$kept" flat.grid)" = "$(figure "|$kept" deep.grid)" ]
    holds "$(figure clipped_below_cells deep.grid --elevation-m -100,900) == 65536 - $(figure land_cells deep.grid)"
}

@test "lakes are no channels" {
    grid 2000 4 10 'height = -x / 100' 'water = column >= 1000' >g.grid
    holds "abs($(figure channel_km g.grid --channel-area-m2 10100) - 4 * 9) < 1e-4"
}

@test "the 16-bit range: what is used and what clips" {
    grid 100 10 1 'height = column' >g.grid
    graben stats g.grid --json --elevation-m 10,79 >s.json 2>said
    [ "$(jq -c '[.clipped_below_cells, .clipped_above_cells, .clipped_share, .range_levels]' s.json)" = \
        '[100,200,0.3,70]' ]
    grep -q 'clip 100 cells below 10 m and 200 above 79 m' said
    holds "abs($(figure range_used_share g.grid --elevation-m -99,297) - 0.25) < 1e-4"
}

@test "painted and final land" {
    grid 100 10 1 'land = column < 50' >painted.grid
    grid 100 10 1 'height = 1' 'land = column >= 5 && column < 60' >final.grid
    [ "$(figure '|[.lost_cells, .gained_cells, .agreement_share]|@csv' final.grid --painted painted.grid)" = \
        50,100,0.75 ]
    grid 10 10 1 'land = 1' >small.grid
    refuses 'cover different ground' graben stats final.grid --painted small.grid
}

@test "a window is PARTIAL, and the holes of a DEM are not" {
    grid 40 40 1 'height = if(column == 7, 0 / 0, row)' >g.grid
    [ "$(figure '|[.bake, .land_cells, .slope_max_deg > 44.99, .slope_max_deg < 45.01]|@csv' g.grid)" = \
        '"whole",1560,true,true' ]
    graben crop --window 10,10,5,5 g.grid | graben stats >said
    grep -q 'PARTIAL: this is a window of 5 x 5' said
}

@test "classes get their own figures, and their names stay text" {
    two_classes '=a "b", <c>\ é' >g.grid
    graben stats g.grid --json --csv tables >s.json
    [ "$(jq -r '.classes[0] | "\(.name)|\(.cells)|\(.height_max_m)"' s.json)" = '=a "b", <c>\ é|200|47.5' ]
    holds "abs($(jq '.classes[0].slope_median_deg' s.json) - 26.565) < 0.01"
    holds "$(jq '.classes[1].slope_median_deg' s.json) == 0"
    /usr/bin/python3 - <<'PY'
import csv, json
stats = json.load(open("s.json"))
for name in "classes", "hypsometry", "slopes", "relief":
    rows = list(csv.DictReader(open(f"tables/{name}.csv")))
    assert [int(row["cells"]) for row in rows] == [row["cells"] for row in stats[name]] != []
assert next(csv.DictReader(open("tables/classes.csv")))["name"] == "'" + stats["classes"][0]["name"]
assert dict(csv.reader(open("tables/figures.csv")))["land_cells"] == "800"
PY
}

@test "two grids side by side" {
    grid 100 10 1 'height = column' >a.grid
    grid 100 10 1 'height = column + 25' >b.grid
    graben stats a.grid b.grid >said
    grep -Eq 'highest \(m\) +99 +124 +25$' said
    graben stats --in a.grid --against b.grid --json --csv . >s.json
    [ "$(jq -c '[.height_distance, .slope_distance, .against.height_max_m]' s.json)" = '[0.25,0,124]' ]
    grep -qx height_max_m,124 against_figures.csv
    refuses 'at most two' graben stats a.grid b.grid a.grid
}

@test "no land, one cell and level ground give nulls, not nonsense" {
    grid 9 9 1 'height = 0' 'land = 0' >sea.grid
    [ "$(figure '|[.land_cells, .slope_median_deg, .hack_exponent]|tojson' sea.grid)" = '[0,null,null]' ]
    [ "$(grid 1 1 1 'height = 5' | figure '|[.height_median_m, .relief_max_m]|@csv')" = 5,0 ]
    [ "$(grid 70 70 100 'height = 4000' | figure '|[.height_p90_m, .slope_area_exponent]|tojson')" = '[4000,null]' ]
}

@test "bad input is refused" {
    grid 9 9 1 'height = if(row == 3, -3e38, 0)' >wild.grid
    refuses 'not ground.*--nodata' graben stats wild.grid
    refuses 'not below' graben stats wild.grid --elevation-m 5,5
    refuses 'would replace an input' graben stats wild.grid --out wild.grid
    grid 9 9 1 'uplift = 1' >rates.grid
    refuses 'no layer "height"' graben stats rates.grid
}

@test "a real range has its known slopes" {
    need_data
    command -v gdal_translate >/dev/null || skip "GDAL is absent"
    gdal_translate -q -of AAIGrid "$DATA/dems/bigtujunga.tif" dem.asc
    graben import --quiet dem.asc | graben stats --json >s.json
    holds "abs($(jq .slope_median_deg s.json) - 22) < 0.6 && abs($(jq .slope_p90_deg s.json) - 34) < 0.6"
    holds "$(jq .height_min_m s.json) == 315 && $(jq .height_max_m s.json) == 2295"
    holds "abs($(jq .hack_exponent s.json) - 0.55) < 0.07 && abs($(jq .slope_area_exponent s.json) + 0.45) < 0.15"
}

@test "on a sphere a cone has the same area, slopes and relief at any latitude" {
    for latitude in 0 65 90; do
        # Its radius is a sixteenth of a turn, and it falls 1 m in 10.
        painting 720 360 0 | graben classify --quiet --width-km 36 --projection sphere --class 'land #000000 all' |
            graben calc --made-only "d = 0.0174532925199" 'north = (89.75 - row / 2) * d' \
                "c = sin(north) * sin($latitude * d) + cos(north) * cos($latitude * d) * cos(column / 2 * d)" \
                'height = 225 - 10 * (90 - atan(c / sqrt(1 - c * c)) / d)' 'land = height > 0' |
            graben stats --json --relief-window-m 750 >s.json
        holds "abs($(jq .land_share s.json) / 0.03806 - 1) < 0.01 && abs($(jq .land_km2 s.json) / 15.701 - 1) < 0.01"
        holds "abs($(jq .height_mean_m s.json) / 75 - 1) < 0.02 && abs($(jq .slope_median_deg s.json) - 5.711) < 0.05"
        : "${equator:=$(jq .relief_median_m s.json)}"
        # Round a pole, every square faces down the slope, and spans 14 cells of it.
        holds "abs($(jq .relief_median_m s.json) / ($latitude == 90 ? 70 : $equator) - 1) < 0.05"
    done
}
