load ../helpers

# globe ROWS KM [calc's arguments...]: prints a sphere that is KM round.
globe() {
    head -c $((8 * $1 * $1)) /dev/zero |
        graben import --format f32 --width $((2 * $1)) --height "$1" --width-km "$2" --projection sphere --layer zero |
        graben calc --made-only "${@:3}"
}

# away LONGITUDE LATITUDE: an expression for the degrees from that place.
away() {
    local d=0.0174532925199
    local half="(pow(sin((latitude - ($2)) * $d / 2), 2) + cos(latitude * $d) * cos($2 * $d) * pow(sin((longitude - ($1)) * $d / 2), 2))"
    echo "(2 * atan(sqrt($half / max(1 - $half, 1e-12))) / $d)"
}

# mean FILE WHERE EXPRESSION: by area.
mean() {
    awk "BEGIN { print $(measure mean "$1" "$2 ? breadth * ($3) : nan") / $(measure mean "$1" "$2 ? breadth : nan") }"
}

# drains FILE: no dry land lies in a hollow.
drains() {
    holds "$(graben mfd --filled --in "$1" | measure max /dev/stdin "land && ${2:-1} ? filled - height : 0") == 0"
}

# texture FILE: the mean slope from west to east over that from north to south, in true metres.
texture() {
    graben export --format f32 --layer height "$1" | od -An -v -f -w2880 | awk '
        { breadth = sin((NR - 0.5) * 3.14159265 / 360); step = int(2 / breadth + 0.5)
          for (i = 1; i <= NF; i++) {
              z[NR % 3, i] = $i; east = $((i + step - 1) % NF + 1); north = z[(NR + 1) % 3, i]
              if ($i > 0 && east > 0 && north > 0 && breadth > 0.05) {
                  across += breadth * ((east - $i) / (step * breadth)) ^ 2; down += breadth * ((north - $i) / 2) ^ 2 } } }
        END { print sqrt(across / down) }'
}

@test "one island has the same area, relief and grain at the equator, at 65 degrees and on a pole" {
    for latitude in 0 65 -90; do
        globe 360 144 "uplift = $(away 175 "$latitude") < 24" | graben solve --quiet >island.grid
        drains island.grid
        graben stats --json --relief-window-m 3000 island.grid >"$latitude.json"
        holds "abs($(jq .land_km2 "$latitude.json") / 285.32 - 1) < 0.01" # 2 pi R^2 (1 - cos 24)
        for figure in relief_median_m height_mean_m slope_median_deg; do
            holds "abs($(jq ".$figure" "$latitude.json") / $(jq ".$figure" 0.json) - 1) < 0.1"
        done
        # A cylinder gives 0.42 at 65 degrees. Round a pole, the valleys to the shore all run north.
        holds "abs($(texture island.grid) - 1) < ($latitude == -90 ? 0.2 : 0.12)"
    done
}

@test "ground is as steep near the rim of a large chart as in its middle, at the slope limit too" {
    for rate in 0.3 8; do
        globe 180 30 "uplift = $rate * ($(away 40 50) < 88)" | graben solve --quiet --roughness 0 --floor-share 0 |
            graben calc "away = $(away 40 50)" >wide.grid
        for ring in 'away < 35' 'away > 65 && away < 83'; do
            graben calc --in wide.grid "height = $ring ? height : nan" "land = $ring" |
                graben stats --json | jq .slope_median_deg
        done >slopes
        holds "abs($(paste -sd / slopes) - 1) < 0.05"
    done
}

@test "land may ring the globe, or cover all but one small sea or one closed lake" {
    globe 64 100 "uplift = abs($(away 30 40) - 90) < 20" | graben solve --quiet >ring.grid
    drains ring.grid
    globe 64 100 "uplift = $(away 100 20) > 8" | graben solve --quiet >nearly.grid
    drains nearly.grid
    holds "$(measure min nearly.grid 'land ? height : nan') > 0"
    globe 64 100 'uplift = 1' 'land = 1' 'lake_level = 300' | graben calc --type u8 "lake = 2 * ($(away 100 20) < 8)" >dry.grid
    graben solve --quiet dry.grid >basin.grid
    holds "$(measure min basin.grid 'lake ? nan : height') > 300"
    graben plan --json dry.grid | jq -e '.top_m > 0'
    graben pick uplift land <dry.grid >sealess.grid
    refuses 'a sphere has no edges, so paint a sea' graben solve sealess.grid
    refuses 'a sphere has no edges to set' graben solve --edge-north 0 dry.grid
    graben crop --window-m 0,10000,30000,20000 sealess.grid >part.grid
    refuses 'runs off this window' graben solve part.grid
}

archipelago() {
    globe 96 60 'uplift = exp(noise(9000, 2))' 'age = row < 30 ? 0.2 : 0' 'rain = 1 + row / 50' |
        graben calc --type u8 'land = noise(16000, 4) + 0.4 * noise(1500, 1) > 0.3 || row < 4' \
            'lake = land && noise(3000, 3) > 1.6'
}

@test "each piece of a sphere is solved as in the whole, at any thread count and instruction set" {
    archipelago >all.grid
    graben solve --quiet --made-only --threads 1 all.grid >whole.grid
    graben split --dir land --in all.grid >list
    (($(wc -l <list) > 5))
    for piece in land/*.in.grid; do
        graben solve --quiet --made-only --in "$piece" --out "${piece%.in.grid}.out.grid"
    done
    graben composite --made-only --in all.grid land/*.out.grid | graben diff - whole.grid
    GRABEN_SIMD=scalar graben solve --quiet --made-only --threads 5 all.grid | cmp - whole.grid
    holds "$(measure min whole.grid 'land && !lake ? height : nan') > 0"
    # Water stands on the lakes alone, and at their own levels.
    drains whole.grid '!lake'
    holds "$(graben mfd --filled whole.grid | measure max /dev/stdin 'lake && lake_level > 0.1 ? abs(filled - lake_level) : 0') < 0.01"
}

@test "a run in time on a sphere conserves its sediment, and starts from the ground as it is" {
    globe 64 20 "land = $(away 0 60) < 75" "uplift = $(away 20 50) < 15 ? -0.5 : 1" |
        graben solve --method transient --duration-yr 1e5 --deposition 1 --initial-noise-m 0 2>said >run.grid
    read -r eroded deposited exported < <(sed -n 's/.*eroded \(.*\) m3, deposited \(.*\) m3, exported \(.*\) m3/\1 \2 \3/p' said)
    holds "abs(($deposited + $exported) / $eroded - 1) < 1e-3"
    # The sphere's area is 1.27324e8 m2.
    holds "abs($(mean run.grid 1 'land * (100 * uplift - height)') * 1.27324e8 / $exported - 1) < 0.1"
    holds "$(measure max run.grid lake) == 1 && $(measure min run.grid 'lake ? lake_level - height : nan') > 0"
    globe 64 20 "uplift = $(away 0 60) < 75" | graben solve --quiet | graben calc 'before = height' |
        graben solve --quiet --method transient --duration-yr 10 >soon.grid
    holds "$(mean soon.grid land 'abs(height - before)') < 0.2"
}

@test "a drawn river at a high latitude has its true length, and the solve follows it" {
    globe 180 72 "land = $(away 0 75) < 25" 'uplift = 1' >north.grid
    echo '{"type": "LineString", "coordinates": [[-40, 70], [30, 70], [30, 40]]}' >river.json
    graben course --quiet --meander 0 --lines river.json north.grid | graben solve --quiet | graben mfd --exponent 0 >drawn.grid
    # 70 degrees along that parallel, and 17 down the meridian, of 200 m each.
    holds "abs($(measure max drawn.grid course) / (200 * (70 * 0.342 + 17)) - 1) < 0.04"
    paste <(samples --layer course drawn.grid | tr ' ' '\n') <(samples --layer area drawn.grid | tr ' ' '\n') |
        grep -v nan | sort -gr | awk '{ falls += $2 < last; last = $2 } END { exit NR < 80 || falls }'
}

@test "a summit, a peak and a pass are met at a high latitude" {
    globe 240 96 "land = $(away 0 62) < 27 || latitude < -70" 'uplift = abs(latitude - 62) < 7 ? 2 : 0.2' \
        'summit = abs(latitude - 62) < 7 ? 900 : 0' >range.grid
    echo 48000,40530,400 >passes.txt
    graben solve --peak 48100,700,700 --passes passes.txt range.grid 2>said >fitted.grid
    holds "abs($(measure max fitted.grid 'abs(latitude - 62) < 7 ? height : 0') / 900 - 1) < 0.03"
    holds "abs($(measure max fitted.grid 'column == 240 && row == 236 ? height : 0') / 700 - 1) < 0.03"
    # The peak is round: as far from it over the pole as on this side, the ground is as high.
    ring="abs($(away 0.375 -87.375) - 7) < 2"
    beyond=$(mean fitted.grid "$ring && abs(longitude) > 90" height)
    before=$(mean fitted.grid "$ring && abs(longitude) < 90" height)
    holds "abs($beyond / $before - 1) < 0.3"
    holds "abs($(sed -n 's/.*the pass at .* reaches \([0-9]*\) m.*/\1/p' said) / 400 - 1) < 0.1"
}

@test "the plan of a sphere gives its true area, and the top that it comes to" {
    globe 240 240 "uplift = 2 * ($(away 0 -70) < 40)" >south.grid
    graben plan --quiet --json south.grid >plan.json
    graben solve --quiet south.grid | graben stats --json >stats.json
    holds "abs($(jq .land_km2 plan.json) / 2144.8 - 1) < 0.01" # 2 pi R^2 (1 - cos 40)
    holds "abs($(jq .top_m plan.json) / $(jq .height_max_m stats.json) - 1) < 0.2"
    holds "abs($(jq '.classes[0].typical_deg' plan.json) / $(jq .slope_median_deg stats.json) - 1) < 0.2"
}

@test "a dome over a pole is dissected with no grain, and so is a sphere with no sea" {
    globe 360 72 "height = 20 * (30 - $(away 0 80))" | graben dissect 2>said >cut.grid
    holds "$(sed -n 's/.*correlation of \([0-9.]*\);.*/\1/p' said) > 0.95"
    holds "$(mean cut.grid land "abs(height - 20 * (30 - $(away 0 80)))") > 15"
    holds "abs($(texture cut.grid) - 1) < 0.2"
    globe 48 20 'height = 2000 + 300 * noise(9000, 1)' 'land = 1' 'before = height' | graben dissect --quiet >dry.grid
    holds "$(mean dry.grid 1 'abs(height - before)') > 10 && abs($(mean dry.grid 1 'height - before')) < 100"
}

@test "the land goes on beyond the edges of a regional map" {
    for sea in 150 999; do
        grid 160 160 100 "uplift = row < $sea" | graben solve --quiet | graben mfd --exponent 0 >region.grid
        # No ramp down to the edge, and no wall along it.
        holds "$(mean region.grid 'row == 0' height) > 0.6 * $(mean region.grid land height)"
        holds "abs($(mean region.grid 'row == 0' height) / $(mean region.grid 'row == 1' height) - 1) < 0.04"
        # Rivers reach it, and do not run along it.
        graben calc --in region.grid --made-only 'river = area > 1e6' | samples | cut -d ' ' -f 1-160 | tr -d ' ' >edge
        grep -q 1 edge
        run ! grep -q 11111 edge
    done
}

@test "a drawn river that reaches no water leaves by the edge" {
    echo '{"type": "LineString", "coordinates": [[4000, 3000], [4000, 7900]]}' >river.json
    grid 80 80 100 'land = row < 75' 'uplift = 1' | graben course --quiet --meander 0 --lines river.json |
        graben solve --quiet | graben mfd --exponent 0 >north.grid
    holds "$(measure min north.grid 'row == 0 ? course : nan') == 50"
    holds "$(measure max north.grid 'course == 50 ? area : nan') > 5e6"
}
