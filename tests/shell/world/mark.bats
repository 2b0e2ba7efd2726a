#!/usr/bin/env bats
# graben mark: painted marks, and then generated ones.
# shellcheck disable=SC2016
load ../helpers
load ../painted
load ../marked

# Two islands of hills, one of them over the seam, with a lake and a cap of ice on the other.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local shapes=('_west = 1 - hypot((x - 3000) / 2300, (y - 2000) / 1700)'
        '_seam = 1 - hypot(((x + 4000) % 8000 - 4000 + 700) / 1200, (y - 2000) / 1500)'
        '_inland = max(_west, _seam)' '_lake = hypot(x - 2200, y - 2000) < 350'
        '_ice = hypot(x - 3700, y - 2000) < 500')
    grid 400 200 20 --wrap --type rgb8 "${shapes[@]}" "_inland > 0 ? (_ice ? $HIGH : $LOW) : $SEA" |
        graben export --format png | tee painting.png |
        graben classify --quiet "${CLASSES[@]}" --width-km 8 --wrap >painted.grid
    graben calc --in painted.grid "${shapes[@]}" 'lake = _lake' \
        'height = land ? 1 + _inland * (110 + 22 * noise(1100, 1) + 4 * noise(400, 2)) : -20' |
        graben mfd --quiet >baked.grid
    grid 200 100 10 --wrap 'height = 5' >flat.grid
    marks >marks.json
    marks '.marks[0].generate = {count: 9, spacing_m: 800, not_classes: ["high"]} |
        .marks[1].generate = {not_classes: ["high"]} |
        .marks[2].generate = {cover: 0.5, treeline: 0.6, not_classes: ["high"]}' >generate.json
    draw painted.png 400 200 <<'PY'
d.rectangle((60, 70, 63, 73), town)
d.rectangle((130, 30, 200, 50), woods)
d.line((120, 150, 170, 160), track)
PY
    for seed in 1 2; do
        graben mark --quiet --marks generate.json --overlay painted.png --seed $seed \
            --draft draft$seed.png baked.grid >overlay$seed.json
    done
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR"/* .
}

mark_flat() {
    graben mark --marks marks.json --overlay o.png flat.grid "$@"
}

@test "a blob has its centre, area and extent, and is one blob over the seam or under a road" {
    draw o.png 200 100 <<'PY'
d.rectangle((20, 10, 39, 19), woods)
d.rectangle((196, 50, 199, 53), town); d.rectangle((0, 50, 5, 53), town)
d.rectangle((100, 70, 108, 78), town); d.line((80, 74, 130, 74), road, 3)
PY
    mark_flat --geojson o.geojson >o.json
    is o.json '[.blobs[] | [.name, .centre_m, .area_m2, .extent_m]] == [
        ["woods", [300, 850, 5], 20000, [200, 800, 400, 900]],
        ["town 1", [10, 480, 5], 4000, [-40, 460, 60, 500]],
        ["town 2", [1045, 255, 5], 5400, [1000, 210, 1090, 300]]]'
    is o.json '.blobs[2].node as $town | [.paths[] | .from == $town or .to == $town] == [true, true]'
    ogrinfo -al -so o.geojson | grep -q 'Feature Count: 5'
}

@test "paths are ordered, split at junctions and changes of mark, and whole over the seam" {
    draw o.png 200 100 <<'PY'
d.line((20, 20, 80, 20), road, 5); d.line((50, 20, 50, 50), road, 5)
d.line((100, 10, 140, 50), road, 3); d.line((100, 50, 140, 10), road, 3)
d.line((170, 60, 199, 70), road); d.line((0, 70, 29, 80), road); d.line((30, 80, 60, 80), track)
d.ellipse((100, 65, 130, 95), None, road, 2)
PY
    mark_flat >o.json
    marked <<'PY'
o = load("o.json")
ends = [node for path in o["paths"] for node in (path["from"], path["to"])]
assert sorted(ends.count(node) for node in set(ends)) == [1] * 9 + [2, 2, 3, 4], ends
for path in o["paths"]:
    steps = np.diff(np.array(path["points_m"])[:, :2], axis=0)
    assert ((steps[1:] * steps[:-1]).sum(1) > 0).all(), "it doubles back"
(ring,) = [path for path in o["paths"] if path["from"] == path["to"]]
near(ring["length_m"], np.pi * 290, 25)
(seam,) = [path for path in o["paths"] if 600 < path["length_m"] < 700]
near(seam["length_m"], np.hypot(600, 200), 12)
assert [path["width_m"] for path in o["paths"] if path["mark"] == "track"] == [3]
PY
}

@test "a road painted over a river leaves it whole, and bridges it" {
    draw o.png 200 100 <<<'d.line((100, 5, 100, 95), river, 3); d.line((40, 40, 160, 60), road, 4)'
    mark_flat >o.json
    is o.json '[.paths[].kind] == ["river", "road"] and (.bridges | length) == 1'
    is o.json '.bridges[0] | .path == 1 and .from_m[0] < 1000 and .to_m[0] > 1010 and .length_m < 16 and .from_m[2] > 5.5'
}

@test "blank is alpha, and a colour that is nearly a mark's is dropped and counted" {
    draw o.png 200 100 <<'PY'
d.rectangle((0, 0, 9, 9), "#d0342c7f"); d.rectangle((20, 0, 29, 9), "#d0342c80")
d.rectangle((40, 3, 46, 3), "#d0342d"); d.point((50, 50), "#000000"); d.point((70, 70), road)
PY
    mark_flat >o.json 2>said
    is o.json '.dropped_pixels == 108 and [.blobs[].centre_m[0]] == [250] and .paths == []'
    grep -q 'dropped 8 opaque pixels that match no mark, the first #d0342d at 40,3' said
    grep -q 'dropped 100 pixels of "town" .* under half opaque' said
    grep -q 'left out 1 dabs' said
    marked <<<'Image.open("o.png").quantize(method=2).save("o.png")'
    mark_flat | jq -e '.blobs | length == 1'
}

@test "a bad overlay or legend is refused" {
    draw o.png 100 100 <<<''
    refuses 'overlay is 100 x 100 pixels, and the painting 400 x 200' mark_flat --painting painting.png
    refuses "not the shape of the world's 200 x 100" mark_flat
    cp painting.png o.png
    refuses 'no alpha channel' mark_flat
    refuses 'would replace an input' mark_flat --draft o.png
    refuses 'needs its legend' graben mark --overlay painted.png baked.grid
    graben crop --window 0,0,9,9 flat.grid | refuses 'is a window' graben mark
    while IFS=';' read -r change message; do
        marks "$change" >bad.json
        refuses "$message" graben mark --marks bad.json baked.grid
    done <<'LIST'
.marks = [range(256) | {name: "m\(.)", kind: "zone", color: "\(100000 + .)"}];256 marks are more than the 255
.marks[1].color = "D0342C";\.marks\[1\]\.color: this is also the color of \.marks\[0\]
.marks[2].width_m = 3;is for the kind "road", not "forest"
.marks[0].generate = {cont: 3};the nearest is "count"
.marks[1].generate = {} | .marks[4].generate = {};only one road
.marks[0].generate = {not_classes: ["hihg"]};no class. the nearest is "high"
LIST
}

@test "255 marks fit, and names come through as text" {
    local name='"Bob'"'"'s" $(touch hit) `touch hit` <script>\ é'
    jq -n --arg name "$name" '{marks: ([range(254) | {name: "m\(.)", kind: "zone", color: "\(100000 + .)"}] +
        [{name: $name, kind: "settlement", color: "#d0342c", data: {mood: [$name], _note: 1}}])}' >many.json
    draw o.png 200 100 <<<'d.rectangle((20, 20, 25, 25), town)'
    graben mark --marks many.json --overlay o.png --geojson o.geojson --works works flat.grid >o.json
    jq -e --arg name "$name" '.blobs[0] | .name == $name and .data == {mood: [$name]}' o.json
    [ "$(jq -r '.features[0].properties.name' o.geojson)" = "$name" ]
    graben carve --works works flat.grid >carved.grid
    grep -qaxF "class 255 #d0342c $name" carved.grid
    holds "$(measure max carved.grid mark) == 255"
    [ ! -e hit ]
}

@test "a gentle painted road keeps to its paint, and a steep one gets switchbacks" {
    draw o.png 200 100 <<<'d.line((100, 20, 100, 80), road)'
    grid 200 100 10 'height = 0.15 * y' | graben mark --marks marks.json --overlay o.png >o.json
    is o.json '[.paths[].points_m[][0]] | unique == [1005]'
    grid 200 100 10 'height = 0.5 * y' | graben mark --marks marks.json --overlay o.png >o.json 2>said
    grep -q 'new lines to 1 steep' said
    marked <<'PY'
(road,) = load("o.json")["paths"]
x, y, z = np.array(road["points_m"]).T
assert sorted([(x[0], y[0]), (x[-1], y[-1])]) == [(1005, 195), (1005, 795)]
assert road["steepest_deg"] <= 12 and road["length_m"] > 290 / np.tan(np.radians(12))
assert np.abs(z - 0.5 * y).max() < 8, np.abs(z - 0.5 * y).max()
turns = np.count_nonzero(np.diff(np.sign(np.diff(x))))
assert 3 <= turns <= 20, turns
PY
}

@test "each draft spares every painted pixel, and owes nothing to the last" {
    cp draft1.png draft.png
    cp painted.png before.png
    graben mark --marks generate.json --overlay painted.png --seed 2 --draft draft.png baked.grid | cmp - overlay2.json
    cmp draft.png draft2.png
    cmp before.png painted.png
    marked <<'PY'
painted = pixels("painted.png")[..., 3] > 0
drafts = [pixels(f"draft{seed}.png") for seed in (1, 2)]
for draft in drafts:
    assert not draft[painted].any() and len(np.unique(draft.reshape(-1, 4), axis=0)) == 4
assert (drafts[0] != drafts[1]).any(2).sum() > 2000
overlays = [load(f"overlay{seed}.json") for seed in (1, 2)]
kept, made = ([[(b["mark"], b["centre_m"][:2], b["area_m2"]) for b in o["blobs"] if b["generated"] == g]
               for o in overlays] for g in (False, True))
assert kept[0] == kept[1] and len(kept[0]) == 2 and made[0] != made[1]
PY
}

@test "towns and woods keep their rules, and roads make one dry tree on each landmass" {
    marked <<'PY'
height, land, lake, area = (layer("baked.grid", name) for name in ("height", "land", "lake", "area"))
allowed = (land > 0) & (lake == 0) & (layer("baked.grid", "class") != 2)
def cells(points): return (200 - points[:, 1] / 20).astype(int), (points[:, 0] / 20 % 400).astype(int)
for seed in (1, 2):
    o = load(f"overlay{seed}.json")
    woods = pixels(f"draft{seed}.png")[..., 0] == 0x1f
    treeline = np.quantile(height[(land > 0) & (lake == 0)], 0.6)
    assert allowed[woods].all() and 0.8 * treeline < height[woods].max() < 1.01 * treeline
    near(woods.sum() / (allowed & (height < treeline)).sum(), 0.5, 0.08)

    towns = of_kind(o, "settlement")
    at = np.array([town["centre_m"] for town in towns])
    east = (at[:, None, 0] - at[None, :, 0] + 4000) % 8000 - 4000
    assert len(towns) == 10 and allowed[cells(at)].all()
    assert (np.hypot(east, at[:, None, 1] - at[None, :, 1]) + 1e9 * np.eye(10)).min() >= 800

    network, loops = components(o)
    pairs = {(town["landmass"], network[town["node"]]) for town in towns}
    assert loops == 0 and len(pairs) == len(set(network.values())) == 2, pairs
    for road in of_kind(o, "road"):
        assert road["steepest_deg"] <= 12 and allowed[cells(dense(road, 2))].all()
PY
}

@test "towns prefer level ground, rivers and the sea" {
    marks '.marks[0].generate = {count: 1}' >one.json
    site() {
        grid 100 100 40 "$@" | graben mark --quiet --marks one.json | jq -c '.blobs[0].centre_m'
    }
    site 'height = 20 + 0.17 * max(abs(x - 3000) - 150, 0)' | jq -e '.[0] - 3000 | fabs < 200'
    site 'height = 20' 'area = abs(y - 1020) < 1 ? 1e7 : 1600' | jq -e '.[1] - 1020 | fabs < 150'
}

@test "on a plain, roads are about the Euclidean spanning tree, and favour no direction of the grid" {
    marks '.marks[0].generate = {count: 40} | .marks[1].generate = {}' >plain.json
    grid 150 150 40 'height = 20' | graben mark --marks plain.json >o.json
    marked <<'PY'
o = load("o.json")
at = np.array([town["centre_m"][:2] for town in of_kind(o, "settlement")])
distance, joined, tree_m = np.hypot(*(at[:, None] - at[None]).T), [0], 0
while len(joined) < len(at):
    reach = distance[joined].min(0)
    reach[joined] = np.inf
    tree_m += reach.min()
    joined.append(reach.argmin())
near(sum(road["length_m"] for road in o["paths"]) / tree_m, 1.04, 0.08)
steps = np.concatenate([np.diff(dense(road, 20), axis=0) for road in o["paths"]])
off_deg = np.abs((np.degrees(np.arctan2(steps[:, 1], steps[:, 0])) + 22.5) % 45 - 22.5)
assert (off_deg < 1).mean() < 2 / 22.5, (off_deg < 1).mean()
PY
}

@test "a road goes round a long inlet, and through the gap in a ridge" {
    draw o.png 200 200 <<<'d.rectangle((80, 180, 82, 182), town); d.rectangle((120, 180, 122, 182), town)'
    marks '.marks[1].generate = {}' >join.json
    grid 200 200 10 'height = 9' 'land = abs(x - 1005) > 1 || y > 1800' |
        graben mark --marks join.json --overlay o.png >o.json
    is o.json '([.paths[].points_m[][1]] | max) > 1800 and .bridges == []'
    grid 200 200 10 'height = 9 + max(0, min(120 - 0.8 * abs(x - 1000), 0.8 * abs(y - 800)))' |
        graben mark --marks join.json --overlay o.png >o.json
    is o.json '[.paths[].points_m[] | select(.[0] - 1000 | fabs < 10) | .[1] - 800 | fabs] | length > 0 and max < 40'
}

@test "a town with no legal road is named, with the reason" {
    draw o.png 400 200 <<'PY'
for x, y in (60, 100), (75, 120), (108, 98), (184, 99), (10, 10): d.rectangle((x, y, x + 1, y + 1), town)
PY
    marks '.marks[1].generate = {not_classes: ["high"]}' >join.json
    graben calc --in baked.grid 'lake = lake && hypot(x - 2180, y - 2020) > 100' |
        graben mark --marks join.json --overlay o.png >o.json 2>said
    grep -q 'no legal road reaches "town 1" at 220, 3780 m: it lies in the sea' said
    grep -q '"town 2".*cuts it off from the other towns' said
    grep -q '"town 3".*stands on a class' said
    is o.json '[.blobs[].no_road == null] == [false, false, false, true, true] and (.paths | length) == 1'
    marks '.marks[0].generate = {count: 50, spacing_m: 3000}' >crowd.json
    graben mark --marks crowd.json baked.grid 2>&1 >/dev/null | grep -Eq 'room for only [2-6] of 50 "town"'
}

@test "it runs on the painting alone, says which it did, and ignores a bake of another painting" {
    local mark=(graben mark --marks generate.json --overlay painted.png painted.grid --bake)
    "${mark[@]}" absent.grid >alone.json 2>said
    grep -q 'on the painting alone' said
    is alone.json '.ground == "painting" and ([.blobs[] | select(.mark == "town")] | length) == 10 and (.paths | length) > 7'
    "${mark[@]}" baked.grid 2>said | cmp - overlay1.json
    grep -q 'on the baked ground' said
    graben calc --in baked.grid --type u8 'class = hypot(x - 3010, y - 1010) < 1 ? 2 : class' >other.grid
    "${mark[@]}" other.grid 2>said | cmp - alone.json
    grep -q 'ignored the bake other.grid: it was made from a different painting (the classes of 1 cells' said
}

@test "the same bytes at any thread count and instruction set" {
    same_bytes_everywhere graben mark --marks generate.json --overlay painted.png baked.grid
}

@test "generated towns have distinct names that can be said, and that follow the seed" {
    jq -en '[inputs | [.blobs[] | select(.generated and .kind == "settlement").name]]
        | all(length == 9 and (unique | length) == 9) and (.[0] - .[1] | length) > 6
          and all(.[][]; test("^[A-Z][a-z]{3,14}$") and (test("[^aeiouyAEIOU]{6}") | not))' \
        "$BATS_FILE_TMPDIR"/overlay[12].json
}

@test "generated towns and woods keep off ice, lava, ash and dunes" {
    marks '.marks[0].generate = {count: 6, spacing_m: 300} | .marks[2].generate = {cover: 0.9}' >all.json
    graben calc --in baked.grid 'ice = 9 * (x < 1000)' 'lava = 9 * (x >= 1000 && x < 2000)' \
        'ash = 9 * (x >= 2000 && x < 3000)' 'dune = 9 * (x >= 3000 && x < 4000)' >buried.grid
    graben mark --quiet --marks all.json --draft bare.png baked.grid >/dev/null
    graben mark --quiet --marks all.json --draft buried.png buried.grid >/dev/null
    marked <<'PY'
def marked_pixels(path):
    return np.count_nonzero(np.asarray(Image.open(path).convert("RGBA"))[:, 5:195, 3])  # a town's radius in
assert marked_pixels("bare.png") > 5000 and marked_pixels("buried.png") == 0
PY
}

@test "no wood is generated in desert, steppe or tundra" {
    woods() {
        graben calc --in baked.grid --type u8 "$@" | graben mark --marks generate.json 2>&1 >/dev/null |
            sed -n 's/.*generated \([0-9]*\) pixels.*/\1/p'
    }
    local all
    all=$(woods 'koppen = 15' 'biome = 8')
    holds "$all > 1000 && abs($(woods 'koppen = y < 2000 ? 6 : 15' 'biome = 11') / $all - 0.5) < 0.1"
    for biome in 3 4 6 7 10; do holds "0$(woods "biome = $biome") == 0"; done
}
