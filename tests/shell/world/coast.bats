#!/usr/bin/env bats
load ../helpers

# The lengths of a world 100 km across, so that tiny maps have a full coast.
FULL=(--quiet --margin-m 4600 --fetch-m 10000 --depth-m 512)
STILL=(--retreat-m 0 --river-yield-m 0 --noise 0)

# shore STATEMENT...: 20 km square, with land in the western quarter.
shore() {
    grid 200 200 100 'land = column < 50' "$@"
}

# island COLUMN: a lobed island with two great rivers, on a planet 256 cells round.
island() {
    grid 256 128 50 --wrap "_x = (column - $1 + 128) % 256 - 128" '_y = row - 64' \
        '_in = 38 + 7 * sin(_x / 6) * cos(_y / 9) + 3 * sin(_y / 4 + 1) - hypot(_x, 1.1 * _y + 0.3)' \
        'land = _in > 0' 'height = max(2 * _in, 0)' 'discharge = _x == 2 ? 6e7 : 2e4'
}

shape_island() {
    graben coast --quiet --margin-m 2000 --retreat-m 150 --beach-m 150 --delta-m 900 --drift-m 500 \
        --river-yield-m 2 "$@"
}

# area FILE CONDITION: the share of the map where it is true.
area() {
    measure mean "$1" "$2"
}

@test "the shelf is wide off a plain and narrow off mountains, and the margin ends within 4.6 km" {
    shore 'height = land * 5' | graben coast "${FULL[@]}" "${STILL[@]}" >plain.grid
    shore 'height = land * 900' | graben coast "${FULL[@]}" "${STILL[@]}" >range.grid
    shelf='!land && height > -130'
    holds "$(area plain.grid "$shelf") > 3 * $(area range.grid "$shelf")"
    for world in plain range; do
        holds "abs($(measure max $world.grid 'x > 9700 ? height : nan') + 512) < 1"
        holds "$(measure max $world.grid 'column == 50 ? -height : nan') < 60"
    done
}

@test "the floor steepens at the break" {
    for break in 60 130; do
        shore 'height = land * 5' | graben coast "${FULL[@]}" "${STILL[@]}" --break-m $break >out.grid
        # The depth at which the floor first falls twice as steeply as it has so far.
        found=$(graben crop --window 50,100,100,1 out.grid | samples --layer height |
            awk '{ for (i = 5; i < NF; i++) if ($i - $(i + 1) > -2 * $i / i) { print -$i; exit } }')
        holds "abs($found / $break - 1) < 0.25"
    done
}

@test "the abyss follows the depth layer, and no break is deeper than its water" {
    shore 'height = land * 5' 'depth = row < 100 ? 40 : 2000' | graben coast "${FULL[@]}" --retreat-m 0 >out.grid
    holds "$(measure min out.grid 'row < 70 ? height : nan') >= -40.01"
    holds "$(measure max out.grid 'row > 130 && column > 110 ? height : nan') < -1800"
}

@test "a sea 3 km wide still gets deep" {
    grid 200 60 100 'land = abs(column - 100) > 15' 'height = land * 20' | graben coast "${FULL[@]}" >out.grid
    holds "$(measure min out.grid height) < -400"
}

@test "surf cuts a platform and a cliff, and more where the shore is exposed or the rock weak" {
    # A ridge 4 km wide. A second one, 300 m off its east side, shelters that.
    lost() {
        grid 600 40 20 '_in = min(column - 299, 500 - column)' 'land = _in > 0 || column > 514' \
            'height = land * (1 + 8 * max(_in, 0))' "erodibility = $1" |
            graben coast "${FULL[@]}" --retreat-m 200 --beach-m 0 --noise 0 --swell-deg "$2" >out.grid
        area out.grid "!land && column >= $3 && column < $3 + 100"
    }
    holds "$(lost 1 270 300) > 2.5 * $(lost 1 270 400)"
    holds "$(lost 4 270 300) > 1.3 * $(lost 1 270 300)"
    holds "$(lost 1 90 300) < 0.7 * $(lost 1 270 300)"
    holds "$(measure min out.grid 'column >= 300 && column < 400 ? height : nan') > -4"
    steepest=$(graben crop --window 300,20,40,1 out.grid | samples --layer height |
        awk '{ for (i = 1; i < NF; i++) if ($(i + 1) - $i > most) most = $(i + 1) - $i; print most / 20 }')
    holds "$steepest > 1.5"
    holds "$(measure max out.grid 'land && column < 400 ? exposure : 0') > 50"
    holds "$(measure max out.grid '!land && column < 400 ? exposure : 0') > 200"
}

@test "beaches fill the bays and leave the headlands bare" {
    grid 320 120 20 --wrap '_in = row - 60 + 14 * cos(column * pi / 40)' 'land = _in > 0' \
        'height = max(4 * _in, 0)' 'discharge = 4e4' |
        graben coast "${FULL[@]}" --retreat-m 100 --beach-m 100 --drift-m 1000 --river-yield-m 2 >out.grid
    holds "$(area out.grid 'land && sediment && row > 66') > 0.002"
    holds "$(area out.grid 'land && sediment && row < 54') == 0"
    holds "$(measure max out.grid 'sediment ? height : nan') <= 2"
}

@test "a great river builds a delta with arms, unless its coast is pinned" {
    island 128 >in.grid
    shape_island in.grid >out.grid
    holds "$(measure max out.grid 'distributary ? abs(row - 64) : 0') > 44"
    graben calc --in in.grid --type u8 'jitter = 0' 'was = land' | shape_island >pinned.grid
    holds "$(area pinned.grid 'land != was || distributary') == 0"
}

@test "an island gets the same coast in mid-map and across the seam" {
    island 128 | shape_island --noise 0 >middle.grid
    island 0 | shape_island --noise 0 >seam.grid
    holds "$(area middle.grid 'distributary > 0') > 0 && $(area middle.grid 'land && sediment') > 0.01"
    for layer in land distributary exposure height; do
        for half in 0 128; do
            graben crop --window $half,0,128,128 middle.grid | samples --layer $layer | tr ' ' '\n' >>"$layer.a"
            graben crop --window $((128 - half)),0,128,128 seam.grid | samples --layer $layer | tr ' ' '\n' >>"$layer.b"
        done
        holds "$(paste "$layer.a" "$layer.b" | awk '{ d = ($1 - $2) ^ 2; if (d > most) most = d } END { print most + 0 }') < 0.01 ^ 2"
    done
}

@test "with noise, the step over the seam is that of any other column" {
    island 22 | shape_island | samples --layer height | awk '{
        for (i = 0; i < NF; i++) if ($(i + 1) < 0) {
            x = i % 256; d = $(i + 1) - $(i - x + (x + 1) % 256 + 1); step[x] += d < 0 ? -d : d
        }
        for (x = -4; x < 3; x++) if (x != -1) others += step[(x + 256) % 256] / 6
        print step[255] / others }' >ratio
    holds "$(<ratio) > 0.5 && $(<ratio) < 1.5"
}

@test "the bytes are the same on any threads and instruction set, and differ by seed" {
    island 10 >in.grid
    GRABEN_SIMD=scalar shape_island --threads 1 in.grid >one.grid
    GRABEN_SIMD=avx2 shape_island --threads 2 in.grid | cmp - one.grid
    GRABEN_SIMD=avx512 shape_island --threads 5 in.grid | cmp - one.grid
    shape_island --seed 9 in.grid >other.grid
    run -1 graben diff one.grid other.grid
}

@test "a map with no sea is unchanged, one with no land is all abyss, and lost heights are reported" {
    grid 9 9 10 'land = 1' 'height = column' 'was = height' >dry.grid
    run -0 graben coast dry.grid --out out.grid
    [[ $output == *"no sea"* ]]
    holds "$(area out.grid 'height != was') == 0"
    grid 9 9 10 'land = 0' 'height = -7' >wet.grid
    run -0 graben coast --depth-m 100 wet.grid --out out.grid
    [[ $output == *"replaced the heights of 81 sea cells"* ]]
    holds "$(measure max out.grid height) < -90"
}

@test "mud that a small sea cannot hold is reported, and counts in the budget" {
    grid 30 30 10 'land = hypot(column - 15, row - 15) > 4' 'height = land' 'discharge = 1e6' >pond.grid
    run -0 graben coast pond.grid --out out.grid
    [[ $output == *"+ left over "*"to within 0.00"*"no room for"* ]]
}

@test "what it cannot shape is refused" {
    shore 'height = land' >in.grid
    graben crop --window 0,0,9,9 in.grid >window.grid
    refuses 'window of a world' graben coast window.grid
    refuses 'retreat-m is over the limit of 256 cells' graben coast --retreat-m 30000 in.grid
    graben pick height --in in.grid >bare.grid
    refuses 'no layer "land"' graben coast bare.grid
    shore 'height = land * -3e38' >holed.grid
    refuses 'make no-data NaN' graben coast holed.grid
}

@test "on the demo at 512 m few shoals remain, the budget closes, and the pipe gives the DAG's layers" {
    slow
    cp -r "$ROOT/fixtures/demo" demo
    jq '.classes[] |= if .sea then .depth_m = 512 else . end' "$ROOT/fixtures/demo/legend.json" >demo/legend.json
    jq '{width_km, wrap, cell_m: 100, pipeline: {coast: {swell_deg: 90}}}' "$ROOT/fixtures/demo/planet.json" >demo/planet.json
    run -0 graben make -C demo grids/coast.grid
    [[ $output =~ to\ within\ ([0-9.]+)\ % ]]
    holds "${BASH_REMATCH[1]} < 0.1"
    [[ $output =~ sea\ floor:\ ([0-9.]+)\ %\ to\ 50\ m ]]
    shoals=$(measure mean demo/out/grids/coast.grid 'land ? nan : 100 * (height > -50)')
    holds "$shoals < 10 && abs($shoals - ${BASH_REMATCH[1]}) < 0.06"

    graben classify --legend demo/legend.json --width-km "$(jq .width_km demo/planet.json)" --cell-m 100 --wrap <demo/painting.png |
        graben uplift --legend demo/legend.json | graben faults --legend demo/legend.json |
        graben solve | graben coast --swell-deg 90 --made-only | graben diff - demo/out/grids/coast.grid
}
