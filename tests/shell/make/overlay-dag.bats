#!/usr/bin/env bats
# The overlay in the DAG, graben steer and graben layout.
load ../helpers
load ../painted
load ../marked

VALE=$ROOT/fixtures/vale

# overlay TOWN_X RIVER_Y: an island's overlay.
overlay() {
    draw w/overlay.png 128 64 <<PY
d.rectangle((0, 0, 63, 14), shore)
d.rectangle(($1, 40, $1 + 1, 41), town); d.rectangle((100, 40, 101, 41), town)
d.rectangle(($1, 46, $1 + 4, 49), woods)
d.line((60, $2, 90, $2 + 3, 127, $2), river)
PY
}

island() {
    mkdir w
    painting 128 64 "abs(x - 64) < 54 && abs(y - 32) < 24 ? $LOW : $SEA" >w/painting.png
    legend '"uplift_mm_yr": 0.1' >w/legend.json
    marks >w/marks.json
    echo '{"width_km": 2.048, "cell_m": 16, "coast_jitter_px": 3, "marks": "marks.json",
        "overlay": "overlay.png", "tiles": {"size_m": 1024, "cell_m": 4},
        "pipeline": {"erode": {"rounds": 1}}}' >w/planet.json
    overlay 14 22
}

made() {
    graben make -C w "$@" 2>&1 | tee said | sed -n 's/^graben.*: making //p' | sort | paste -sd ' '
}

@test "only pinned coasts and rivers reach the geology, and a town rebuilds only its own tile" {
    slow
    island
    made overlay.json tiles
    marked <<'PY'
land = layer("w/out/grids/classify.grid", "land")
assert (land[:14, 14:60].sum(0) == 6).all() and (land[:14, 70:114].sum(0) != 6).any()
drawn = [f for f in load("w/out/rivers.geojson")["features"] if f["properties"]["drawn"]]
points = np.concatenate([f["geometry"]["coordinates"] for f in drawn])
assert np.ptp(points[:, 0]) > 800 and np.abs(points[:, 1] - (64 - 24) * 16).max() < 60
index = np.array(Image.open("w/out/tiles/x0_y0/mark.png"))
assert index.dtype == np.uint8 and index[163, 60] == 1 and index[190, 64] == 3 and index[120, 120] == 0
PY
    [ "$(made overlay.json tiles)" = '' ]
    graben make -C w -q overlay.json
    overlay 16 22
    made overlay.json tiles | tee list
    [ "$(grep -o '[^ ]*\.grid' list | paste -sd ' ')" = 'tiles/x0_y0/eroded.grid tiles/x0_y0/tile.grid' ]
    [ -e w/out/tiles/x1_y0/tile.grid ]
    overlay 16 26
    [[ $(made overlay.json) == *grids/solve.grid* ]]
}

@test "marks-draft starts no bake, and uses one only while it is of this painting" {
    slow
    island
    marks '.marks[0].generate = {count: 2, spacing_m: 200} | .marks[1].generate = {}' >w/marks.json
    draw w/overlay.png 128 64 <<<'d.rectangle((20, 40, 21, 41), town)'
    [[ $(made marks-draft SEED=5) != *solve* ]]
    is w/out/marks-draft.json '.ground == "painting" and .seed == 5 and (.blobs | length) == 3'
    jq '.pipeline.marks.seed = 5' w/planet.json >planet && mv planet w/planet.json
    made overlay.json world.grid
    made marks-draft SEED=5
    cmp w/out/marks-draft.json w/out/overlay.json
    cmp w/out/marks-draft.png w/out/overlay-draft.png
    painting 128 64 "abs(x - 64) < 50 && abs(y - 32) < 24 ? $LOW : $SEA" >w/painting.png
    made marks-draft
    grep -q 'ignored the bake world.grid: it was made from a different painting' said
    jq 'del(.marks, .overlay)' w/planet.json >planet && mv planet w/planet.json
    made overlay.json
    is w/out/overlay.geojson '.features == []'
    [ ! -e w/out/overlay-draft.png ]
}

@test "steer joins the overlay's jitter with the author's mask" {
    marks '.marks[0].coast_jitter = 0.5' >marks.json
    draw o.png 4 1 <<<'d.point((0, 0), shore); d.point((1, 0), town); d.point((2, 0), woods)'
    painting 8 2 'x > 7 ? 0x404040 : 0xffffff' >mask.png
    graben steer --what jitter --marks marks.json --overlay o.png --width-km 1 --coast-jitter-mask mask.png >j.png
    marked <<<'assert pixels("j.png")[0, :, 0].tolist() == [0, 0, 127, 127, 255, 255, 255, 64]'
}

@test "layout draws each zone inside its bounds, and roads join them in order with their moods" {
    jq '.pixel_m = 16' "$VALE/zones.json" >zones.json
    for file in painting.png overlay.png marks.json; do
        graben layout --legend "$VALE/legend.json" --what ${file%.*} zones.json >$file
    done
    graben classify --legend "$VALE/legend.json" --width-km 4.097 painting.png |
        graben mark --marks marks.json --overlay overlay.png --painting painting.png >o.json
    cp "$VALE/legend.json" .
    marked <<'PY'
o, zones, paint = load("o.json"), load("zones.json"), pixels("painting.png")
colors = {c["name"]: list(bytes.fromhex(c["color"][1:])) for c in load("legend.json")["classes"]}
blobs = {blob["name"]: blob for blob in o["blobs"]}
assert len(zones["zones"]) == 12 and o["dropped_pixels"] == 0 and len(of_kind(o, "river")) == 1
for zone in zones["zones"]:
    box, blob = np.array(zone["bounds_m"]), blobs[zone["name"]]
    x, y = zone.get("centre_m", (box[:2] + box[2:]) / 2)
    assert paint[int(256 - y / 16), int(x / 16), :3].tolist() == colors[zone["class"]]
    assert blob["data"] == {key: zone[key] for key in ("class", "materials", "mood")}
    extent = np.array(blobs.get(zone["name"] + " zone", blob)["extent_m"])
    assert (extent[:2] >= box[:2] - 8).all() and (extent[2:] <= box[2:] + 8).all()
    if "pad_radius_m" in zone:
        assert blob["pad"]["radius_m"] == zone["pad_radius_m"] and np.hypot(*(blob["centre_m"][:2] - np.array([x, y]))) < 12
wanted = {frozenset(blobs[name]["node"] for name in pair) for road in zones["roads"] for pair in zip(road, road[1:])}
assert {frozenset((road["from"], road["to"])) for road in of_kind(o, "road")} == wanted
PY
}

@test "layout refuses overlapping parcels and other faults" {
    while IFS=';' read -r change message; do
        jq "$change" "$VALE/zones.json" >zones.json
        refuses "$message" graben layout --legend "$VALE/legend.json" --width-km 4.097 --what marks zones.json
    done <<'LIST'
.zones[1].bounds_m[0] = 2790;"Landing" overlaps "Saltmarket" by 10 x 680 m
.zones[0].centre_m = [0, 0];lies outside the zone's bounds
.zones[0].class = "medow";the nearest is "meadow"
.roads[0][1] = "Saltmarkt";no zone has this name; the nearest is "Saltmarket"
.zones[3].name = "Landing";two zones are called "Landing"
.pixel_m = 0.01;past the limit
.size_m[0] = 5000;make them agree
LIST
    mkdir w
    jq '.painting = "p.png"' "$VALE/planet.json" >w/planet.json
    refuses '"zones" stands in for this' graben make -C w
}
