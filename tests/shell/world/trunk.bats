# A drawn river is the trunk of its valley, on seeded random lines.
load ../helpers

trunk() {
    /usr/bin/python3 "$ROOT/tests/shell/trunk.py" "$@"
}

# drawn SEED SCENE [STATEMENT...]: writes drawn.grid, an island with a river.
drawn() {
    local statements
    echo "seed $1, $2"
    trunk draw "$1" "$2" >statements
    mapfile -t statements <statements
    grid 240 200 30 --wrap "${statements[@]}" "${@:3}" |
        graben course --quiet --seed "$1" --lines lines.geojson >drawn.grid
}

# Takes solved ground to world.grid, and checks its water.
watered() {
    graben coast --quiet | graben mfd --quiet --exponent 0 |
        graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson >world.grid
    graben check --quiet .
}

# are_trunks SCENE COUNT [solve's flags...]
are_trunks() {
    for seed in $(seq "$2"); do
        drawn "$seed" "$1"
        graben solve --quiet --seed "$seed" "${@:3}" drawn.grid | watered
        trunk judge world.grid
    done
}

@test "over a crest" { are_trunks crest 4; }
@test "through a lake" { are_trunks lake 4; }
@test "across a plain" { are_trunks plain 3; }
@test "over the seam" { are_trunks seam 3; }
@test "from a plain into a lake in the mountains" { are_trunks tarn 3; }

@test "in a transient run" {
    are_trunks crest 2 --method transient --duration-yr 6e5
    are_trunks lake 1 --method transient --duration-yr 6e5
}

@test "in a draft" {
    for seed in 1 2; do
        drawn $seed crest
        graben solve --quiet --draft 2 drawn.grid >draft.grid
        trunk judge draft.grid --draft
    done
}

@test "through young ground" {
    drawn 1 crest 'age = uplift > 1 ? 0.1 : 0'
    graben solve --quiet drawn.grid | watered
    trunk judge world.grid
}

@test "through given ground, in a valley and not a slot, however short the run" {
    drawn 2 crest
    graben calc --in drawn.grid 'course = nan' | graben solve --quiet | graben calc --made-only 'height = height' 'start = height' >start.grid
    graben solve --quiet --method transient --duration-yr 100 drawn.grid start.grid | tee cut.grid | watered
    holds "$(measure max cut.grid 'course > 0 ? start - height : 0') > 100"
    graben export --format f32 --layer height cut.grid | /usr/bin/python3 -c '
import sys, numpy as np
z = np.frombuffer(sys.stdin.buffer.read(), "<f4").reshape(200, 240)
assert max(abs(np.diff(z, axis=axis)).max() for axis in (0, 1)) < 2 * 30'
}

@test "into a closed lake that stands above the plain" {
    drawn 1 tarn 'uplift = 0.04' 'lake = 2 * lake' 'lake_level = 40'
    graben solve --quiet drawn.grid | watered
    holds "$(measure min world.grid 'course > 0 ? height : nan') > 40"
}

@test "through a crater's rim, and after smoothing" {
    drawn 1 plain
    graben solve --quiet drawn.grid | graben calc 'before = height' >solved.grid
    graben craters --quiet --crater "$(jq -r '.coordinates[2] | join(",")' lines.geojson),900,0" solved.grid | watered
    holds "$(measure max world.grid 'land ? height - before : 0') > 20"
    holds "$(measure max world.grid 'course > 0 && land ? height - before : 0') <= 0"
    graben smooth --quiet solved.grid | watered
    trunk judge world.grid
}

@test "along a coast, whose cliffs leave it whole" {
    grid 200 80 10 'land = y > 200 && x < 1900' 'uplift = 1' >coast.grid
    echo '{"type": "LineString", "coordinates": [[105, 255], [1950, 255]]}' >lines.geojson
    graben course --quiet --meander 0 --lines lines.geojson coast.grid | graben solve --quiet |
        graben coast --quiet --retreat-m 150 --fetch-m 100 >world.grid
    holds "$(measure min world.grid 'course > 300 ? land : nan') == 1"
}

@test "with all its sediment, where its mouth meets the sea at a corner" {
    grid 80 80 10 'land = x + y < 1200' 'height = land * (1200 - x - y) / 100' \
        'course = land && x == y ? 1.414 * (595 - x) + 5 : nan' 'discharge = x == 595 && y == 595 ? 1e4 : 0' >shore.grid
    graben coast --river-yield-m 2 shore.grid 2>&1 >/dev/null | grep 'rivers 20000 '
}

@test "two lines may leave one lake, and one may cross it twice" {
    grid 120 120 30 'land = hypot(x - 1800, y - 1800) < 1600' 'uplift = 0.5' \
        'lake = hypot(x - 1800, y - 1800) < 600 && (abs(x - 1800) > 200 || y < 1500)' >island.grid
    echo '{"type": "MultiLineString", "coordinates": [[[700, 2000], [3550, 2000]], [[1800, 1350], [1800, 50]]]}' >lines.geojson
    graben course --quiet --lines lines.geojson island.grid | graben solve --quiet | watered
    [ "$(jq '[.features[].properties | select(.drawn and .into != "lake").basin] | unique | length' rivers.geojson)" = 2 ]
}

@test "the bytes are the same on any threads and SIMD level, and for a landmass alone" {
    drawn 3 seam 'land = land || hypot(x - 3600, y - 3000) < 500'
    for method in transient steady; do
        graben solve --quiet --method $method --made-only --threads 1 drawn.grid >whole.grid
        GRABEN_SIMD=scalar graben solve --quiet --method $method --made-only --threads 7 drawn.grid | cmp whole.grid
    done
    graben split --quiet --dir land drawn.grid >pieces
    for piece in land/*.in.grid; do
        graben solve --quiet --made-only "$piece" >"${piece%.in.grid}.solved"
    done
    graben composite --quiet --made-only --take land,lake=drawn.grid land/*.solved | graben diff --layer height whole.grid -
}
