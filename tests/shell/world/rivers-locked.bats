load ../helpers
load ../worlds

# A river runs south-west through the one, and the other holds the west of a lake that drains east.
RIVER=3300,1450,200,300
LAKE=4900,2250,150,150
MODEL=(--width-m 40 --channel-area-m2 3e5)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    edit w/planet.json '.pipeline.rivers = {width_m: 40, channel_area_m2: 3e5} | .latitude_deg = [48, 50] | .pipeline.climate.rain_m_yr = 2
        | .tiles = {size_m: 1000, cell_m: 25}'
    graben make --quiet -C w world.grid
    cp -r w/out old
    graben lock --quiet -C w --no-tiles --name river --window-m $RIVER
    graben lock --quiet -C w --no-tiles --name lake --window-m $LAKE
    graben pick land lake lake_level distributary height <old/world.grid >ground.grid
}

# wet LOCK [FLAG...]: traces the rivers of standard input, with their warnings in "said".
wet() {
    graben rivers --quiet --lock "$BATS_FILE_TMPDIR/w/locks/$1.lock" "${MODEL[@]}" "${@:2}" \
        --rivers rivers.json --lakes lakes.json --table table >wet.grid 2>said
}

sound() { graben check --rivers rivers.json --lakes lakes.json wet.grid; }
ground() { graben calc --in "$BATS_FILE_TMPDIR/ground.grid" "$@"; }
water() { python3 "$ROOT/tests/shell/locked_water.py" "$@"; }

# compared WINDOW TEST [TABLE]: the test is of locked_water.py's figures.
compared() {
    water compare "$BATS_FILE_TMPDIR/old/grids/rivers.table" "${3:-table}" "$1" 290 | tee /dev/stderr | jq -e "$2"
}

KEPT='.rivers > 20 and .lost + .added == 0'

@test "a locked world gives the same water with no edit, and the same lines in its locks with a new seed" {
    cp -r "$BATS_FILE_TMPDIR/w" .
    graben make --quiet -C w world.grid
    for file in rivers.geojson lakes.geojson grids/rivers.table; do cmp "$BATS_FILE_TMPDIR/old/$file" w/out/$file; done
    edit w/planet.json '.seed = 5'
    graben make --quiet -C w check
    compared $RIVER "$KEPT" w/out/grids/rivers.table
    compared $LAKE '.shores > 20 and .shores_moved == 0' w/out/grids/rivers.table
    compared 3000,2800,3500,2000 '.lost > 50' w/out/grids/rivers.table
}

@test "other bends, widths and heads meet a lock's rivers with no kink or jump" {
    MODEL=(--width-m 70 --channel-area-m2 1e5 --seed 9)
    wet river <"$BATS_FILE_TMPDIR/ground.grid"
    compared $RIVER "$KEPT and .turn_deg < 45 and .widening < 1.3"
    sound
    graben rivers --quiet "${MODEL[@]}" --table table <"$BATS_FILE_TMPDIR/ground.grid" >wet.grid
    compared $RIVER '.lost == .rivers and .added > .rivers'
}

@test "a river too small to count still enters a lock, and a change in its water is told" {
    MODEL=(--channel-area-m2 3e6)
    ground 'rain = 0.1' | wet river
    compared $RIVER "$KEPT and .least_head_m > 200"
    sound
    grep -E 'river.lock: its river at x 3... y 1... .* keeps the bed of 0.0[2-9].* now carries 0.00[3-5]' said
}

@test "a new river through a lock is told, and crosses no kept one" {
    ground '_d = hypot(max(abs(x - 3400) - 100, 0), max(abs(y - 1600) - 150, 0))' \
        'height = land && _d > 330 && y > 1750 ? 40 + hypot(x - 3250, y - 1900) / 50 : height' |
        graben pick land height | wet river
    grep -E 'river.lock: a river of .* now enters it at x' said
    compared $RIVER '.lost == 0 and .added > 3'
    sound >verdicts || true # the new ground has a wall
    grep -x 'ok *no reach crosses another, or itself' verdicts
    grep -x 'ok *no discharge is lost' verdicts
}

@test "a lock that would be flooded or drained is refused" {
    ground '_d = hypot(x - 3400, y - 1600)' 'height = _d > 500 && _d < 600 ? 200 : height' 'land = land || _d < 600' >dam.grid
    refuses 'river.lock: a lake would flood it at x 3... y 1.*level of 200' \
        graben rivers --lock "$BATS_FILE_TMPDIR/w/locks/river.lock" --table table dam.grid
    ground 'height = x > 5400 && abs(y - 2325) < 30 ? min(height, (7000 - x) / 1000) : height' | graben pick land height >cut.grid
    refuses 'lake.lock: its lake at x .* would drain from 5.98 m' \
        graben rivers --lock "$BATS_FILE_TMPDIR/w/locks/lake.lock" --table table cut.grid
    [ ! -e table ]
}

@test "on other cells a lock's rivers run near their old lines" {
    for cell_m in 25 100; do
        graben pick height <"$BATS_FILE_TMPDIR/ground.grid" | graben resample --cell-m $cell_m |
            graben calc --type u8 'land = height > 0' >other.grid
        MODEL=(--channel-area-m2 5e6)
        wet river <other.grid
        compared $RIVER ".furthest_m < 2 * ([$cell_m, 50] | max)"
        sound
    done
}

@test "a lock whose rivers are unsound is an error" {
    for change in 'rivers 50' 'rivers 0 000000000000f87f' 'rivers 20 000080bf' 'rivers 32 ffffff7f' 'rivers 32 00000000' \
        'rivers 36 00000000' 'shores 7' 'shores 8 000000000000f07f' 'lakes 40'; do
        cp "$BATS_FILE_TMPDIR/w/locks/$([[ $change = rivers* ]] && echo river || echo lake).lock" bad.lock
        read -ra words <<<"$change"
        water rewrite bad.lock "${words[@]}"
        refuses 'bad.lock: the lock is damaged' graben rivers --lock bad.lock "$BATS_FILE_TMPDIR/ground.grid"
    done
}
