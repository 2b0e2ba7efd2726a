#!/usr/bin/env bats
# graben mark --lock: the towns, roads and woods that locks keep.
# shellcheck disable=SC2016
load ../helpers
load ../marked
load ../worlds

AREAS=(--lock w/locks/inland.lock --lock w/locks/seam.lock)
VALLEYS=(--lock w/locks/valleys.lock)

# mark NAME [flags...]: writes NAME.json and NAME.works. GROUND, MARKS and OVERLAY stand in for the
# world's own.
mark() {
    graben mark --quiet --marks "${MARKS:-w/marks.json}" --overlay "${OVERLAY:-w/overlay.png}" \
        --rivers w/out/grids/rivers.table --works "$1.works" --out "$1.json" "${@:2}" \
        "${GROUND:-w/out/world.grid}"
}

# kept: runs the Python on standard input, with what kept.py defines and the two locks' windows.
kept() {
    PYTHONPATH=$ROOT/tests/shell /usr/bin/python3 -B -c "from kept import *
BUILT, INLAND, SEAM = 'w/out/overlay.json', (2400, 1400, 2100, 1900), (11200, 1300, 1200, 1300)
$(cat)"
}

# same_cut WINDOW WORKS: a tile there gets what it got before.
same_cut() {
    diff <(graben stake --window-m "$1" "$2" | sort) <(graben stake --window-m "$1" w/out/grids/marks.works | sort)
}

PAINT='d.line((25, 40, 58, 44, 80, 30), track); d.rectangle((44, 48, 45, 49), town)'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    edit w/planet.json '.marks = "marks.json" | .overlay = "overlay.png" | .pipeline.erode.rounds = 1
        | .tiles = {size_m: 2000, cell_m: 25}'
    marks '.marks[0].generate = {count: 16, spacing_m: 800} | .marks[1].generate = {} |
        .marks[2].generate = {patch_m: 600}' >w/marks.json
    draw w/overlay.png 160 80 <<<"$PAINT"
    graben make -C w -s --quiet world.grid overlay.json
    graben lock -C w --quiet --no-tiles --name inland --window-m 2600,1600,1700,1500
    graben lock -C w --quiet --no-tiles --name seam --window-m 11400,1500,800,900
    graben lock -C w --quiet --valleys
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR"/w .
}

@test "with no edit, locks change no byte; and the planet's seed moves nothing that the valleys keep" {
    mark areas "${AREAS[@]}"
    mark valleys "${VALLEYS[@]}" --planet-seed 5
    for name in areas valleys; do
        cmp $name.json w/out/overlay.json
        cmp $name.works w/out/grids/marks.works
    done
}

@test "areas keep their marks through a new seed, and their roads go on into the new network" {
    mark new --seed 2 "${AREAS[@]}"
    same_cut 2700,1700,1500,1300 new.works
    same_cut 11500,1600,600,700 new.works
    kept <<'PY'
for window in INLAND, SEAM:
    assert inside(BUILT, window)["places"] and inside(BUILT, window)["legs"]
    assert inside("new.json", window) == inside(BUILT, window)
new = load("new.json")
assert len(towns("new.json")) == len(of_kind(new, "settlement")) == len(towns(BUILT))
assert len(towns("new.json").keys() - towns(BUILT).keys()) > 5
assert steepest_deg(new) < 12
networks = components(new)[0]
assert len({networks[town["node"]] for town in of_kind(new, "settlement") if town["landmass"] == 1}) == 1
ends_of_paint = (1912, 6037)
assert all(min(abs(east - end) for end in ends_of_paint) < 80 for east, _ in dead_ends(new) if 1500 < east < 7500)
PY
}

@test "an area's marks outlast a legend that is reordered, renamed and cut, and overrule new paint" {
    jq '.marks |= (.[1].name = "lane" | .[1].width_m = 9 | del(.[2]) | reverse)' w/marks.json >other.json
    draw new.png 160 80 <<<"$PAINT; d.line((36, 52, 52, 54), track)"
    MARKS=other.json OVERLAY=new.png mark new "${AREAS[@]}" 2>said
    grep -q 'inland.lock: the forest "woods" has left the legend of marks, but stays in the lock' said
    grep -q 'inland.lock: overruled 17 pixels of the overlay that were newly painted "track".* at 2738, 2062 m' said
    is new.json '[.marks[].name] == ["shore", "track", "river", "lane", "town", "woods"]'
    is new.json '[.paths[] | select(.mark == "lane").width_m] | unique == [6, 9]'
    grep -q '^area 6 ' new.works
    kept <<<'assert inside("new.json", INLAND) == inside(BUILT, INLAND) and steepest_deg(load("new.json")) < 12'
}

@test "the valleys keep what is far from an edit, and mend a road that a lake has cut" {
    read -r x y < <(jq -r '[.paths[] | select(.generated and .points_m[0][0] > 5000 and .points_m[0][0] < 7000)]
        | max_by(.length_m).points_m | .[length / 2 | floor] | "\(.[0]) \(.[1])"' w/out/overlay.json)
    graben calc --in w/out/world.grid "_away = hypot(x - $x, y - $y)" 'lake = lake || _away < 90' \
        'height = height + land * 6 * max(0, 1 - _away / 400)' >dab.grid
    GROUND=dab.grid mark dab "${VALLEYS[@]}"
    diff <(graben stake --window-m 0,0,4000,6000 dab.works) <(graben stake --window-m 0,0,4000,6000 w/out/grids/marks.works)
    kept <<PY
assert towns("dab.json").keys() == towns(BUILT).keys()
assert inside(BUILT, ($x - 40, $y - 40, 80, 80))["legs"] and not inside("dab.json", ($x - 40, $y - 40, 80, 80))["legs"]
new = load("dab.json")
assert steepest_deg(new) < 12 and dead_ends(new) == dead_ends(load(BUILT))
assert len(set(components(new)[0].values())) == len(set(components(load(BUILT))[0].values()))
PY
}

@test "the valleys' towns take new levels on raised ground, and give way when others are asked for" {
    graben calc --in w/out/world.grid 'height = height + 3 * land' >raised.grid
    GROUND=raised.grid mark raised "${VALLEYS[@]}" --planet-seed 5
    mark asked "${VALLEYS[@]}" --seed 5
    jq '.marks[0].generate.count = 5' w/marks.json >five.json
    MARKS=five.json mark fewer "${VALLEYS[@]}"
    kept <<'PY'
for name, centre in towns("raised.json").items():
    assert centre[:2] == towns(BUILT)[name][:2] and centre[2] > towns(BUILT)[name][2] + 1
assert len(towns("asked.json").keys() - towns(BUILT).keys()) > 10
assert len(towns("fewer.json")) == 5 + 1 and len(dead_ends(load("fewer.json"))) <= 2
PY
}

@test "an unsound part, and a world that has lost its marks, are refused" {
    /usr/bin/python3 - <<'PY'
import zlib
head, rest = open("w/locks/inland.lock", "rb").read().split(b"\n\n", 1)
parts = {}
for line in head.decode().split("\n")[1:-1]:
    _, name, size, _ = line.split()
    parts[name], rest = rest[:int(size)], rest[int(size):]
for file, change in (("mark", {"marks": parts["marks"].replace(b"\nroad ", b"\nroad 9", 1)}),
                     ("points", {"marks-points": zlib.compress(b"\xff" * 9999)}),
                     ("pixels", {"marks-pixels": parts["region"]})):
    new = parts | change
    head = b"graben lock 1\n" + "".join(f"part {k} {len(v)} {zlib.crc32(v):08x}\n" for k, v in new.items()).encode()
    open(file + ".lock", "wb").write(head + b"%08x\n\n" % zlib.crc32(head) + b"".join(new.values()))
PY
    refuses 'of its part "marks" is unsound' mark new --lock mark.lock
    refuses 'its part "marks-points" is unsound' mark new --lock points.lock
    refuses 'its part "marks-pixels" lacks a layer' mark new --lock pixels.lock
    refuses 'keep "marks" in planet.json' graben mark "${AREAS[@]}" w/out/world.grid
    [ ! -e new.json ]
}
