# shellcheck disable=SC2016 # a lock's name is no command
load ../helpers
load ../worlds
load ../locked

# A hillside with a river across it, and a piece of the coast over the seam.
GLEN=6300,3200,800,800
CAPE=-700,3500,1000,800

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    island_world w
    graben lock -C w --quiet --no-tiles --name glen --window-m $GLEN
    graben lock -C w --quiet --no-tiles --name 'Cape $(Fear)' --window-m $CAPE
    cp w/out/world.grid approved.grid
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && cp -a "$BATS_FILE_TMPDIR/w" .
    APPROVED=$BATS_FILE_TMPDIR/approved.grid
}

# met [calc's arguments...]: prints the island of another seed, with those rates and the glen.
met() {
    rates "$@" | graben solve --quiet --seed 2 >free.grid
    graben meet --quiet --seed 2 --lock w/locks/glen.lock free.grid
}

@test "locking changes nothing, and a repaint, a new legend and a new seed leave the locks' bytes" {
    graben make -C w --quiet -s world.grid
    graben diff "$APPROVED" w/out/world.grid
    island 0xc9b26b 135 85 25 >w/painting.png
    edit w/legend.json '.classes[2].uplift_mm_yr = 1.6'
    edit w/planet.json '.seed = 9 | .coast_jitter_px = 2'
    graben make -C w --quiet -s world check >&2
    same_window $GLEN "$APPROVED" w/out/world.grid
    same_window $CAPE "$APPROVED" w/out/world.grid
    holds "$(moved "$APPROVED" w/out/world.grid 1) > 0.5"
    graben make -C w --quiet -s OUT=clean --threads 1 world.grid
    graben diff clean/world.grid w/out/world.grid
}

@test "no step or crease shows at the border, whether the ground round it rises or falls" {
    for factor in 1 8 0.125; do
        met "uplift = uplift * $factor" >met.grid
        drains met.grid
        /usr/bin/python3 "$ROOT/tests/shell/border.py" met.grid 6000,2900,1400,1400
    done
    # The same measure finds a window that is only pasted in.
    graben calc --made-only --in w/out/grids/solve.grid 'old = height' | graben join --in free.grid --in - |
        graben calc 'height = abs(x - 6700) < 700 && abs(y - 3600) < 700 ? old : height' >pasted.grid
    run -1 /usr/bin/python3 "$ROOT/tests/shell/border.py" pasted.grid 6000,2900,1400,1400
}

@test "a river still enters with its basin, through a range that is raised across it" {
    largest() { graben mfd --quiet --exponent 0 "$1" | graben crop --window-m $GLEN >area.grid && measure max area.grid area; }
    met 'uplift = hypot(x - 6700, y - 3600) < 2200 ? 2 : uplift' >met.grid
    before=$(largest w/out/grids/solve.grid)
    holds "$before > 1e6 && abs(log($(largest met.grid) / $before)) < log(2)"
    drains met.grid
}

@test "a drawn river that a lock holds runs on through it, though a new seed winds it another way" {
    rm -r w/locks
    echo '{"type": "LineString", "coordinates": [[3000, 4200], [6700, 3700], [10500, 4300]]}' >w/river.json
    edit w/planet.json '.rivers.lines = "river.json" | .pipeline += {smooth: true, craters: true}'
    graben make -C w --quiet -s world
    cp w/out/world.grid drawn.grid
    graben lock -C w --quiet --no-tiles --name glen --window-m $GLEN
    edit w/planet.json '.seed = 7'
    graben make -C w --quiet -s world >&2
    same_window $GLEN drawn.grid w/out/world.grid
    [[ $(problems) != *"now carries"* ]]
    graben make -C w --quiet -s check >&2
}

@test "meet gives the same bytes on any threads" {
    load ../passes
    met >/dev/null
    is_repeatable meet --seed 2 --lock w/locks/glen.lock --lock w/locks/Cape* free.grid
}

@test "classes are kept by name when the legend loses one and reorders the rest" {
    edit w/legend.json '.classes |= (reverse | map(if .name == "plain" then .name = "meadow" else . end))'
    graben make -C w --quiet -s world.grid
    class_at() { graben sample "$1" --layer class --at "$2"; }
    [[ $(class_at w/out/world.grid 15700,3900) == *plain* && $(class_at w/out/world.grid 4000,1500) == *meadow* ]]
}

@test "an edit that leaves no way to meet a lock is refused, with the place and the cause" {
    rates 'uplift = uplift' 'course = abs(y - 3625) < 25 && x > 5000 && x < 12000 ? 12000 - x : 0' >drawn.grid
    refuses 'glen.lock: a river is drawn through its ground at [0-9]+, 3625 m' \
        graben meet --lock w/locks/glen.lock --in drawn.grid --in w/out/grids/solve.grid
    graben calc --type u8 --in w/out/grids/solve.grid 'land = land && hypot(x - 6700, y - 3600) > 2500' >drowned.grid
    refuses 'glen.lock: its ground at .* stands [0-9]+ m high, and the sea now comes within' \
        graben meet --critical-slope 0.1 --lock w/locks/glen.lock drowned.grid
    rates 'uplift = 1' | graben calc --type u8 'land = 1' 'lake = 0' | graben solve --quiet --edge-north 900 --edge-south 900 >high.grid
    refuses 'glen.lock: its water at [0-9]+, [0-9]+ m has no way down' \
        graben meet --edge-north 900 --edge-south 900 --lock w/locks/glen.lock high.grid
}

@test "locks that overlap are sound if they agree, and refused by name if they do not" {
    edit w/planet.json '.seed = 3'
    graben make -C w --quiet -s world
    cp w/out/world.grid reseeded.grid
    graben lock -C w --quiet --no-tiles --name next --window-m 6700,3400,800,800
    graben make -C w --quiet -s world.grid
    graben diff reseeded.grid w/out/world.grid
    edit w/planet.json '.seed = 4'
    graben make -C w --quiet -s world.grid
    same_window $GLEN "$APPROVED" w/out/world.grid
    same_window 6700,3400,800,800 reseeded.grid w/out/world.grid
    mkdir kept && mv w/locks/* kept
    graben make -C w --quiet -s world
    graben lock -C w --quiet --no-tiles --name later --window-m 6700,3400,800,800
    cp kept/glen.lock w/locks
    run -2 graben make -C w --quiet -s world.grid
    [[ $output == *"locks/glen.lock and locks/later.lock both hold the ground at"* ]]
}

@test "a damaged lock is refused before anything is built, and can be listed and removed" {
    cp w/locks/glen.lock sound
    for offset in 20 5000 $(($(wc -c <sound) - 1)); do
        cp sound w/locks/glen.lock && spoil w/locks/glen.lock "$offset"
        refuses 'locks/glen.lock: the lock is damaged' graben make -C w
    done
    head -c 9000 sound >w/locks/glen.lock
    refuses 'glen.lock: the lock is damaged: it is cut short' graben make -C w
    sed 's/$/\r/' sound >w/locks/glen.lock
    refuses 'line ends have been converted' graben make -C w
    sed '1s/1/2/' sound >w/locks/glen.lock
    refuses 'lock format 2 is newer' graben make -C w
    echo 'version https://git-lfs.github.com/spec/v1' >w/locks/glen.lock
    refuses 'run git lfs pull' graben make -C w
    [ "$(graben lock -C w --json | jq -c 'map([.name, .kind, .window_m])')" = \
        '[["Cape $(Fear)","area",[15300,3500,1000,800]],["glen","damaged",null]]' ]
    graben lock -C w --quiet --remove glen
    [ "$(graben lock -C w | cut -f 1)" = 'Cape $(Fear)' ]
}

@test "another width is refused, and other cells resample the lock" {
    edit w/planet.json '.width_km = 20'
    run -2 graben make -C w --quiet -s world.grid
    [[ $output == *".lock: it was made in a world of 16 x 8 km"* ]]
    edit w/planet.json '.width_km = 16 | .cell_m = 40 | .seed = 2'
    graben make -C w --quiet -s check >&2
    for at in 6525,3425 6925,3825; do
        holds "abs($(graben sample w/out/world.grid --at $at | cut -d, -f3 | tail -1) - $(graben sample "$APPROVED" --at $at | cut -d, -f3 | tail -1)) < 4"
    done
}

@test "bad requests are refused, and write nothing" {
    refuses 'is off the map, which is 16000 x 8000 m' graben lock -C w --name far --window-m 0,9000,100,100
    refuses 'there is a lock glen.lock already' graben lock -C w --name GLEN --replace --window-m $GLEN
    refuses "a lock's name is a file's too" graben lock -C w --name ../planet --window-m $GLEN
    refuses 'window-m' graben lock -C w --name nowhere
    refuses 'No such file' graben lock -C w --remove absent
    painting 32 16 0 >blank.png
    refuses 'blank.png: it holds no cell' graben lock -C w --name blank --mask blank.png
    painting 16 16 0xffffff >square.png
    refuses 'square.png is 16 x 16' graben lock -C w --name square --mask square.png
    (($(find w/locks -type f | wc -l) == 2))
}

@test "a painted mask locks just its cells" {
    painting 320 160 'abs(column - 60) + abs(row - 70) < 5 ? 0xffffff : 0' >diamond.png
    graben lock -C w --quiet --no-tiles --name diamond --mask diamond.png
    graben lock -C w --json | jq -e '.[] | select(.name == "diamond")
        | .area_m2 == 41 * 2500 and .window_m == [2800, 4250, 450, 450] and ([.rectangles_m[] | .[2] * .[3]] | add) == .area_m2'
}

@test "a heightmap is set into the world exactly, and drains" {
    grid 30 20 50 'height = 150 + 0.05 * x + 0.2 * abs(y - 500) + 4 * noise(300, 1)' >dem.grid
    graben export --format asc dem.grid >dem.asc
    rm w/locks/*
    graben lock -C w --quiet --name dem --heightmap dem.asc --window-m 3000,3000,1500,1000 --raise-m 0
    graben make -C w --quiet -s check >&2
    [ "$(graben crop --window-m 3000,3000,1500,1000 w/out/world.grid | samples --layer height)" = "$(samples dem.grid)" ]
    drains w/out/grids/meet.grid
    refuses 'dem.asc is 30 x 20' graben lock -C w --name flat --heightmap dem.asc --window-m 3000,3000,1500,500
}

@test "the first release's output folder can be locked, and is not built on meanwhile" {
    rm -r w
    tar -xJf "$ROOT/fixtures/format-1/world.tar.xz"
    cp -a w/out release
    graben lock -C w --quiet --name old --window-m 4200,2200,600,600
    diff -r --no-dereference release w/out
    edit w/planet.json '.seed = 4'
    graben make -C w --quiet -s tiles
    same_window 4200,2200,600,600 release/world.grid <(graben pick "$(layers release/world.grid)" --in w/out/world.grid)
    graben diff <(graben pick height,water --in release/tiles/x4_y2/tile.grid) \
        <(graben pick height,water --in w/out/tiles/x4_y2/tile.grid)
}

@test "frozen locks of format 1 give the ground that they were taken from" {
    rm -r w
    tar -xJf "$ROOT/fixtures/locks-1/world.tar.xz"
    graben make -C w --quiet -s grids/solve.grid
    graben pick height --in w/out/grids/solve.grid | graben diff - approved/solved.grid
    edit w/planet.json '.seed = 2'
    graben make -C w --quiet -s scatter
    for pair in world.grid=world.grid tile.grid=tiles/x5_y2/tile.grid; do
        graben crop --window-m 5100,2100,800,800 "w/out/${pair#*=}" |
            graben pick "$(layers "approved/${pair%=*}")" | graben diff - "approved/${pair%=*}"
    done
    awk 'NF == 6 && $2 > 5100 && $2 < 5900 && $3 > 2100 && $3 < 2900' w/out/tiles/x5_y2/scatter.txt |
        sort | cmp - approved/things.txt
    grep -q Glamthorp w/out/overlay.json
}

@test "a world with no lake can be locked" {
    tiny_world dry
    painting 96 48 'hypot(column - 48, row - 24) < 20 ? 0x8a6a48 : 0x1b3a6b' >dry/painting.png
    edit dry/legend.json 'del(.classes[2].faults, .classes[4])'
    edit dry/planet.json '.width_km = 4.8'
    graben make -C dry --quiet -s world.grid
    [[ $(layers dry/out/world.grid) != *lake* ]]
    cp dry/out/world.grid before.grid
    graben lock -C dry --quiet --no-tiles --name top --window-m 2000,1000,500,500
    edit dry/planet.json '.seed = 2'
    graben make -C dry --quiet -s check >&2
    same_window 2000,1000,500,500 before.grid dry/out/world.grid
}
