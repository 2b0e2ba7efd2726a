load ../helpers

# island CELL_M [calc's expressions...]: prints the rates of a round island.
island() {
    grid 192 192 "$1" 'land = hypot(column - 96, row - 96) < 90' "${@:2}"
}

# predicts SHARE PLANNED BAKED: for each class in plan.json and stats.json, and for at least one.
predicts() {
    jq -en --slurpfile plan plan.json --slurpfile stats stats.json "
        [\$plan[0].classes[] as \$class
         | (\$stats[0] | if .classes == [] then . else .classes[] | select(.name == \$class.name) end)
         | \$class.$2 / .$3] | debug | length > 0 and all(. - 1 | fabs < $1)"
}

# plan_and_bake FILE [the solver's flags...]
plan_and_bake() {
    graben plan --json "$@" >plan.json
    graben solve --quiet "$@" | graben stats --json >stats.json
}

@test "the typical slope is within 25 % of the bake's, over rates, rocks and cell sizes" {
    slow
    for cell_m in 8 32 250 16000; do
        for ground in '0.01 1' '0.2 0.2' '1 3' '4 0.5'; do
            island "$cell_m" "uplift = ${ground% *}" "erodibility = ${ground#* }" >rates.grid
            plan_and_bake rates.grid
            predicts 0.25 typical_deg slope_median_deg
            predicts 0.3 relief_m relief_median_m
            predicts 0.2 top_m height_max_m
        done
    done
}

@test "it follows the solver's flags" {
    island 30 'uplift = 0.6' >rates.grid
    for flags in --plain '--m 0.4' '--k 1e-4' '--critical-slope 0.5' '--diffusion 0' '--smoothing 0'; do
        # shellcheck disable=SC2086 # the flags are separate words
        plan_and_bake rates.grid $flags
        predicts 0.25 typical_deg slope_median_deg
    done
}

@test "it reads the rates of the layers, which vary inside a class" {
    for share in 0.25 0.75; do
        island 40 "uplift = if(column < 192 * $share, 1, 0.04)" 'erodibility = exp(noise(2000, 1))' >rates.grid
        plan_and_bake rates.grid
        predicts 0.25 typical_deg slope_median_deg
    done
}

@test "it allows for the rain" {
    for rain_m_yr in 0.15 4; do
        island 60 'uplift = 0.2' "rain = $rain_m_yr * exp(0.3 * noise(4000, 1))" >rates.grid
        plan_and_bake rates.grid
        predicts 0.25 typical_deg slope_median_deg
        jq -e '.classes[0].k_mult == 1' plan.json
    done
}

@test "each class of the demo is within 25 %" {
    slow
    local demo=$ROOT/fixtures/demo
    graben classify --quiet --legend "$demo/legend.json" --width-km 64 --cell-m 40 --wrap <"$demo/painting.png" |
        graben uplift --quiet --legend "$demo/legend.json" >rates.grid
    plan_and_bake rates.grid
    holds "$(jq '.classes | length' plan.json) >= 5"
    predicts 0.25 typical_deg slope_median_deg
    holds "abs($(jq .top_m plan.json) / $(jq .height_max_m stats.json) - 1) < 0.2"
}

@test "so are those of the vale, which nothing was fitted to, but for its gentlest" {
    slow
    cp -r "$ROOT/fixtures/vale" .
    graben make -C vale --quiet plan.json stats.json
    cp vale/out/stats.json .
    jq '.classes |= .[1:]' vale/out/plan.json >plan.json
    predicts 0.25 typical_deg slope_median_deg
    # A known gap, which graben-plan(1) states: the meadow, at 3 degrees, is predicted a third too flat.
    jq '.classes |= .[:1]' vale/out/plan.json >plan.json
    predicts 0.35 typical_deg slope_median_deg
}

@test "the divide angle of the plain model is U / (K A^m), and there is a word for the ground" {
    island 50 'uplift = 1' | graben plan --json --plain >plan.json
    holds "abs($(jq '.classes[0].divide_deg' plan.json) - 45) < 0.01"
    for pair in 0.02:plain 0.4:hills 5:mountains; do
        [ "$(island 50 "uplift = ${pair%:*}" | graben plan --json | jq -r '.classes[0].word')" = "${pair#*:}" ]
    done
}

@test "landmasses are listed with their cells and costs, one of them over the seam" {
    grid 100 50 100 --wrap 'uplift = (column < 10 || column >= 80) && row >= 5 && row < 25 ||
        column >= 40 && column < 45 && row >= 30 && row < 34' >rates.grid
    graben plan --json rates.grid >plan.json
    [ "$(jq -c '[.landmasses[] | [.column, .row, .width, .height, .cells]]' plan.json)" = \
        '[[80,5,30,20,600],[40,30,5,4,20]]' ]
    jq -e '.land_cells == 620 and .time_s > .solve_s and .memory_mb > 0 and .disk_mb > 0 and .warnings == []
        and (([.landmasses[].solve_s] | add) / .solve_s - 1 | fabs < 1e-5)' plan.json
    graben plan rates.grid >said
    grep -Eq '^ +80 +5 +30 +20 +600 ' said
}

@test "a legend that is too hot, or too deep, is warned of" {
    island 50 'uplift = 2' 'depth = 300 * !land' >rates.grid
    local top
    top=$(graben solve --quiet rates.grid | graben stats --json | jq '.height_max_m | floor')
    graben plan rates.grid --elevation-m "-200,$((top * 8 / 10))" >said
    grep -q '"land" is too hot for elevation_m' said
    grep -q 'sea is too deep' said
    graben plan rates.grid --elevation-m "-300,$((top * 12 / 10))" >said
    run ! grep 'too ' said
}

@test "features under three cells wide are found, on the seam as anywhere" {
    for shift in 0 20; do
        for width in 2 3; do
            grid 300 70 10 --wrap "c = (column + $shift) % 300" \
                "uplift = c >= 19 && c < 19 + $width && row >= 20 && row < 50" |
                graben plan --json >plan.json
            holds "$(jq '.classes[0].thin_cells' plan.json) == ($width == 2 ? 60 : 0)"
        done
    done
    grid 300 70 10 'uplift = column != 256' | graben plan >said
    grep -q '70 sea cells lie in straits.*column 256, row 0' said
    island 10 'uplift = 1' | graben plan --json | jq -e '.warnings == []'
}

@test "a summit sets the relief, whatever rate it starts from" {
    for rate in 0.01 3; do
        island 50 "uplift = $rate" 'summit = 300' | graben plan --json >plan.json
        holds "abs($(jq .top_m plan.json) / 300 - 1) < 0.04"
        island 50 "uplift = $(jq '.classes[0].uplift_mm_yr' plan.json)" | graben solve --quiet |
            graben stats --json >stats.json
        predicts 0.2 top_m height_max_m
        predicts 0.25 typical_deg slope_median_deg
    done
    island 50 'uplift = 1' 'summit = 9000' | graben plan >said
    grep -q 'reaches only about [0-9]* m of its summit_m of 9000' said
}

@test "young ground is a plateau as high as it has had time to rise" {
    island 50 'uplift = 1' 'age = 0.03' | graben plan --json >plan.json
    jq -e '.classes[0].word == "plateau" and .top_m > 30' plan.json
    island 50 'uplift = 1' 'age = 0.03' | graben solve --quiet | graben stats --json >stats.json
    predicts 0.1 top_m height_max_m
    island 50 'uplift = 1' | graben plan --json --method transient --duration-yr 30000 | jq -e '.top_m - 30 | fabs < 0.01'
    island 50 'uplift = 1' 'age = 50' | graben plan --json >old.json
    island 50 'uplift = 1' | graben plan --json | cmp - old.json
}

@test "the same bytes at any thread count and instruction set" {
    grid 500 300 30 --wrap 'uplift = noise(3000, 1) + 0.4 * noise(150, 2)' >rates.grid
    graben plan --json rates.grid >first
    for threads in 1 2 7; do
        graben plan --json --threads "$threads" rates.grid | cmp - first
    done
    for simd in scalar avx2 avx512; do
        GRABEN_SIMD=$simd graben plan --json rates.grid | cmp - first
    done
}

@test "odd worlds get a plan, and bad ones an error" {
    grid 9 9 1 'uplift = 0' | graben plan --json | jq -e '.landmasses == [] and .classes == []'
    grid 1 1 1 'uplift = 1' | graben plan --json | jq -e '.classes[0].cells == 1'
    island 50 'uplift = -1' | graben plan --json |
        jq -e '.classes[0].word == "plain" and (.warnings[0] | test("negative uplift"))'
    island 50 'uplift = 1' | graben plan --json --k 0 | jq -e '.classes[0].typical_deg | . > 30 and . < 50.2'
    island 50 'uplift = if(row == 96, 0 / 0, 1)' >hole.grid
    refuses 'row 96 needs a finite uplift' graben plan hole.grid
    refuses 'not below' graben plan hole.grid --elevation-m 1,0
    island 50 >bare.grid
    refuses 'run graben uplift first' graben plan bare.grid
}

@test "seas and lakes are not predicted as ground" {
    local demo=$ROOT/fixtures/demo
    graben classify --quiet --legend "$demo/legend.json" --width-km 64 --cell-m 200 --wrap <"$demo/painting.png" |
        graben uplift --quiet --legend "$demo/legend.json" | graben plan --json >plan.json
    jq -e '[.classes[].name] | index("plain") and (index("lake") // index("shelf") | not)' plan.json
}

@test "valley floors and fans lower the typical slope of the demo's low ground" {
    local legend=(--quiet --legend "$ROOT/fixtures/demo/legend.json")
    local downs='.classes[] | select(.name == "downs").typical_deg'
    graben classify "${legend[@]}" --width-km 100 --cell-m 60 --wrap "$ROOT/fixtures/demo/painting.png" |
        graben uplift "${legend[@]}" >rates.grid
    holds "$(graben plan --json rates.grid | jq "$downs") <
        0.95 * $(graben plan --json --floor-share 0 --fan-share 0 rates.grid | jq "$downs")"
}

@test "the typical slope of a plateau is within 25 % of the bake's" {
    island 50 'uplift = 0.5' 'age = 0.03' >rates.grid
    plan_and_bake rates.grid
    predicts 0.25 typical_deg slope_median_deg
}

@test "so is that of a plateau which is about half uncut" {
    slow
    for age_myr in 0.12 0.156 0.204; do
        grid 256 256 50 'land = hypot(column - 128, row - 128) < 120' 'uplift = 0.5' "age = $age_myr" >rates.grid
        plan_and_bake rates.grid
        predicts 0.25 typical_deg slope_median_deg
    done
}

@test "so is that of a plateau in a lowland, over the seam as anywhere" {
    slow
    local legend=(--quiet --legend "$ROOT/fixtures/demo/legend.json")
    graben classify "${legend[@]}" --width-km 130 --cell-m 65 --wrap "$ROOT/fixtures/demo/painting.png" |
        graben uplift "${legend[@]}" >rates.grid
    plan_and_bake rates.grid
    predicts 0.25 typical_deg slope_median_deg
    for middle in 0 400; do
        grid 800 300 40 --wrap "land = hypot((column + 1200 - $middle) % 800 - 400, row - 150) < 140" \
            'uplift = 0.5' 'age = 0.09' >rates.grid
        plan_and_bake rates.grid
        predicts 0.25 typical_deg slope_median_deg
    done
}

@test "a mesa that is about half uncut is warned of" {
    island 50 'uplift = 0.5' 'age = 0.13' >rates.grid
    graben plan --shoulder-share 0 rates.grid | grep -q 'half tableland and half gorge'
    graben plan --json rates.grid | jq -e '.warnings == []'
}

@test "ground that sinks under a lake is not warned of" {
    island 50 '_in = hypot(column - 96, row - 96) < 9' 'uplift = _in ? -1 : 1' |
        graben calc --type u8 'lake = uplift < 0' | graben plan --json | jq -e '.warnings == []'
}
