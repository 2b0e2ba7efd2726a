#!/usr/bin/env bats
# graben carve and graben stake.
load ../helpers
load ../painted
load ../marked

# A steep, lumpy ridge on a small planet, with a road over it and over the seam.
RIDGE='height = 20 + 0.45 * max(0, 260 - abs(y - 320)) + 2 * noise(160, 1)'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    marks '.marks[1].generate = {} | .marks[0].pad_radius_m = 25' >marks.json
    draw overlay.png 128 80 <<'PY'
for x, y in (120, 74), (6, 40), (20, 4): d.rectangle((x, y, x + 2, y + 2), town)
d.ellipse((110, 20, 140, 60), None, woods, 5); d.ellipse((-18, 20, 2, 36), woods)
PY
    grid 128 80 8 --wrap "$RIDGE" |
        graben mark --quiet --marks marks.json --overlay overlay.png --works works >overlay.json
    grid 1024 640 1 --wrap "$RIDGE + 0.3 * noise(8, 2)" >ground.grid
    graben carve --works works ground.grid >whole.grid
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR"/* .
}

# works LINE...: prints works for a map of 100 x 100 m.
works() {
    printf '%s\n' 'graben works 1' 'map 100 100 0 10 10' 'mark road #e8c170 road' \
        'mark settlement #d0342c town' 'mark forest #1f5c2e woods' "$@" end
}

@test "a road keeps its profile, is level across, and has banks of cut and fill" {
    works 'work 1 -50 50 20 150 50 40 0 3 0.21256 200' >one
    grid 100 100 1 'height = x < 50 ? 60 : 0' | graben carve --works one >c.grid
    holds "$(measure max c.grid 'abs(y - 50) < 4 ? abs(height - 25 - x / 10) : 0') < 0.001"
    holds "$(measure max c.grid 'abs((mark == 1) - (abs(y - 50) < 3)) + abs(mark_kind - 3 * mark)') == 0"
    marked <<'PY'
z = layer("c.grid", "height")
near(z[30, 20] - z[31, 20], np.sqrt(0.72**2 - 0.1**2), 0.002)
near(z[31, 80] - z[30, 80], np.sqrt(0.6**2 - 0.1**2), 0.002)
PY
}

@test "a pad is flat, and the ground beyond its banks is untouched" {
    works 'work 2 50 50 10 50 50 10 15 0 0.21256 20' >one
    grid 100 100 1 'old = 0.2 * x' 'height = old' | graben carve --works one >c.grid
    holds "$(measure max c.grid 'hypot(x - 50, y - 50) < 16 ? abs(height - 10) : 0') == 0"
    holds "$(measure max c.grid 'hypot(x - 50, y - 50) > 26 ? abs(height - old) : 0') == 0"
    holds "$(measure max c.grid 'abs((mark == 2) - (hypot(x - 50, y - 50) < 15))') == 0"
}

@test "water is never filled, and a road over it is a bridge with a deck" {
    works 'work 1 0 50 12 100 50 12 0 3 0.21256 20' >one
    grid 100 100 1 'water = abs(x - 50) < 4' 'height = 10 - 2 * water' | graben carve --works one >c.grid
    holds "$(measure max c.grid 'water ? abs(height - 8) : 0') == 0"
    holds "$(measure max c.grid 'abs((mark_kind == 4) - (abs(x - 50) < 5 && abs(y - 50) < 4))') == 0"
    holds "$(measure max c.grid 'isnan(deck) == (mark_kind == 4)') == 0"
    holds "$(measure min c.grid deck) == 12 && $(measure max c.grid deck) == 12"
}

@test "each pixel of an area keeps its centre, and protect covers the roads" {
    works 'area 3 2 4 3' 'area 3 7 7 1' 'work 1 0 10 0 100 10 0 0 3 0.2 20' >one
    grid 10 10 10 'height = 0' | graben carve --works one >c.grid
    holds "$(measure max c.grid 'abs((mark == 3) - (y == 75 && x > 40 && x < 70 || x == 75 && y == 25))') == 0"
    grid 100 100 1 'protect = x < 9' | graben carve --works one --protect-only >p.grid
    [ "$(layers p.grid)" = protect ]
    holds "$(measure min p.grid 'abs(y - 10) < 4 || x < 9 ? protect : 1') == 1"
    holds "$(measure max p.grid 'y > 22 && x > 9 ? protect : 0') == 0"
}

@test "over a ridge of 24 degrees no sample of road passes 12, in any direction" {
    marked <<'PY'
o, tile, kind = load("overlay.json"), Tile("whole.grid"), layer("whole.grid", "mark_kind")
assert sum(road["length_m"] for road in o["paths"]) > 1100
assert 8 < steepest_sample_deg(o, tile) <= 12
north, east = np.gradient(np.hstack([tile.z, tile.z[:, :2]]))
slope_deg = np.degrees(np.arctan(np.hypot(north, east)))[:, 1:-1]
road = np.roll(kind, -1, 1) == 3
assert road.sum() > 6000 and slope_deg[road].max() <= 12, slope_deg[road].max()
for path in o["paths"]:
    points = dense(path, 1)
    assert np.nanmax(np.abs(tile.sample(points) - points[:, 2])) < 0.1
for town in of_kind(o, "settlement"):
    ring = [[np.cos(a), np.sin(a)] for a in np.arange(0, 6.3, 0.1)]
    assert np.nanmax(np.abs(tile.sample(town["centre_m"][:2] + 23.5 * np.array(ring)) - town["pad"]["height_m"])) < 0.002
PY
}

@test "a window carved from its own stakes equals that part of the whole, over the seam too" {
    for window in 900,100,300,333 0,0,101,640 37,290,150,77; do
        graben stake --window-m $window works >part
        (($(wc -l <part) < $(wc -l <works)))
        graben crop --window-m $window ground.grid | graben carve --works part --threads 3 >part.grid
        graben crop --window-m $window whole.grid | graben diff - part.grid
    done
    sed '/^work 2 /d' part >less
    graben crop --window-m "$window" ground.grid | graben carve --works less | run -1 graben diff - part.grid
    same_bytes_everywhere graben carve --works works ground.grid
}

@test "works that are damaged, cut short or of another world are refused" {
    head -n -1 works >short
    refuses 'cut short' graben carve --works short ground.grid
    refuses 'not a file of works' graben carve --works overlay.json ground.grid
    for line in 'area 3 2 8 3' 'area 4 0 0 1' 'work 1 0 0 0 1 1 nan 0 3 0.2 20' 'pad 1'; do
        works "$line" | refuses 'line 6 is damaged' graben stake --window-m 0,0,9,9
    done
    works >small
    refuses 'is for a world of 100 x 100 m, and the input .* 1024 x 640 m that wraps' \
        graben carve --works small ground.grid
    refuses 'above 0' graben stake --window-m 0,0,0,9 works
}

@test "an area's edge wanders within half a pixel of what was painted, and a lone pixel is kept" {
    works 'area 3 '{0,1,2,3}' 0 10' 'area 3 7 7 1' >one
    grid 200 200 0.5 'height = 0' | graben carve --works one >c.grid
    marked <<'PY'
woods = layer("c.grid", "mark") == 3
assert woods[:70].all() and not woods[90:125].any() and woods[10::20, 10::20].sum() == 41
edge = woods[:100].sum(0)
assert edge.std() > 2 and abs(edge.mean() - 80) < 4 and np.bincount(edge).max() < 50
assert 200 < woods[125:].sum() < 600
PY
}
