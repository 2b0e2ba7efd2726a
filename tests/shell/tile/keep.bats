load ../helpers
load ../worlds

# The lock lies across the seam, on an island. Each of the two tiles holds half of it.
WINDOW=-300,1700,600,400

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    painting 16 16 '0x010101 * round(255 * max(0, 1 - hypot(column - 7.5, row - 7.5) / 7))' >w/mound.png
    edit w/planet.json '.latitude_deg = [46, 48] | .pipeline.climate.rain_m_yr = 1
        | .pipeline.erode.rounds = 1 | .tiles = {cell_m: 6, size_m: 3000, window_m: [-780, 1200, 1560, 1380]}
        | .sculpt = [{file: "mound.png", window_m: [-60, 1800, 120, 120], range_m: [0, 7]}]'
    graben make -C w -s --quiet scatter surface.grid
    cp -a w/out before
    graben lock -C w --quiet --name isle --window-m "$WINDOW"
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    cp -a "$BATS_FILE_TMPDIR/w" .
    ln -s "$BATS_FILE_TMPDIR/before" .
}

# compare CODE: runs Python, in which a and b are the locked ground before and now.
compare() {
    PYTHONPATH=$ROOT/tests/shell /usr/bin/python3 -B -c "from locked_tiles import *
lock = ($WINDOW)
a, b = ground('before', *lock), ground('w/out', *lock)
$1"
}

@test "locking changes nothing, and a lock elsewhere then rebuilds no tile" {
    graben make -C w -s --quiet scatter surface.grid
    for tile in x0_y0 x3_y0; do
        graben diff {before,w/out}/tiles/$tile/tile.grid
        cmp {before,w/out}/tiles/$tile/scatter.txt
    done
    graben diff {before,w/out}/surface.grid
    graben lock -C w --name a-first --window-m 4000,3000,200,200 2>said
    grep -q '100 % of the lock lies outside tiles.window_m' said
    graben make -C w scatter 2>said
    grep -q 'new or changed: 0' said
    run -1 grep 'making tiles/x' said
}

@test "a new seed, other rules and other tiles leave the lock as it was, and meet it smoothly" {
    graben splat --print-rules | jq '(.. | select(. == "grass")) = "lawn" | .materials |= .[:1] + (.[1:] | reverse)' >w/splat.json
    echo '{"kinds": [{"name": "palm", "spacing_m": 20}], "rules": [{"kind": "palm"}]}' >w/scatter.json
    edit w/planet.json '.seed = 5 | .splat = "splat.json" | .scatter = "scatter.json" | .tiles.size_m = 4200'
    graben make -C w -s --quiet scatter surface.grid
    compare "
assert 'grass' in a['material0'] and changed(a, b) == [], changed(a, b)
kept = things('before', *lock)
assert len(kept) > 50 and things('w/out', *lock) == kept, (len(kept), set(kept) ^ set(things('w/out', *lock)))
wide = (-780, 1200, 1560, 1380)
assert 'palm' in {thing[0] for thing in things('w/out', *wide)}, things('w/out', *wide)[:3]
old, new = (ground(out, *wide)['height'] for out in ('before', 'w/out'))
bend = lambda h: np.abs(np.diff(h, 2, axis=0))[30:-30, 30:-30].max()
assert np.abs(new - old)[30:-30, 30:-30].max() > 0.5 and bend(new) < 1.5 * bend(old)"
    [ "$(grep -h '^kind' w/out/tiles/*/scatter.txt | sort | uniq -c | awk '{ print $1 }' | sort -u)" = 2 ]
    labels() { graben info --json "$1" | jq -c '.layers[] | select(.name == "material3") | .classes'; }
    [ "$(labels w/out/tiles/x0_y0/tile.grid)" = "$(labels w/out/surface.grid)" ]
    for out in before w/out; do
        graben crop --window-m "$WINDOW" $out/surface.grid | graben pick color weight0 >"${out%/*}.grid"
    done
    graben diff before.grid w.grid

    cd w/out || return
    graben tile @state/tile.args --window-m -600,1500,1200,840 world.grid | graben erode --quiet @state/erode.args |
        graben channel --rivers grids/rivers.table | graben keep --lock ../locks/isle.lock |
        graben sculpt @state/sculpt-files.args | graben drape --world world.grid temperature rain temperature_summer |
        graben splat --quiet @state/splat.args --rules ../splat.json | graben keep --stage cover --lock ../locks/isle.lock |
        graben trim | graben crop --window-m 0,1800,600,540 >alone.grid
    IFS=, read -ra names < <(layers alone.grid)
    graben crop --window-m 0,1800,600,540 tiles/x0_y0/tile.grid | graben pick "${names[@]}" | graben diff alone.grid -
}

@test "a sculpt counts once, may be moved, and takes the cover with it" {
    cd w/out || return
    tile=tiles/x0_y0
    graben channel --rivers grids/rivers.table $tile/eroded.grid | graben keep --lock ../locks/isle.lock |
        graben sculpt --sculpt 'west=120,south=1800,width=120,height=120,low=0,high=70 ../mound.png' |
        graben drape --world world.grid temperature rain temperature_summer | graben splat @state/splat.args |
        graben keep --stage cover --lock ../locks/isle.lock --out whole.grid
    graben scatter --quiet @state/scatter.args --lock ../locks/isle.lock whole.grid >$tile/scatter.txt
    graben hillshade @state/tile-shade.args whole.grid | graben trim >$tile/tile.grid
    cd ../.. || return
    compare "
moved = b['height'] - a['height']
assert abs(moved.min() + 6.3) < 0.3 and abs(moved.max() - 63) < 3, (moved.min(), moved.max())
assert 'rock' in b['material0'][moved > 1] and 'rock' not in a['material0'][moved > 1]
assert set(changed(*({name: w[name][:25] for name in w} for w in (a, b)))) <= {'shade', 'sky', 'lit'}
assert things('w/out', 0, 1950, 300, 150) == things('before', 0, 1950, 300, 150)
for _, east, north, foot, *_ in things('w/out', 0, 1710, 290, 380):
    x, y = int((float(east) + 300) / 6), int((2100 - float(north)) / 6)
    near = b['height'][y - 1:y + 2, x - 1:x + 2]
    assert near.min() - 0.01 <= float(foot) <= near.max()"
}

@test "lock makes the tiles, scatter and surface that are not built, and writes nothing else" {
    rm -r w/locks w/out/tiles w/out/surface.grid
    mkdir scratch
    touch start
    TMPDIR=$PWD/scratch graben lock -C w --quiet --name isle --window-m "$WINDOW"
    [ -z "$(find w/out scratch -newer start -type f)" ]
    cmp {"$BATS_FILE_TMPDIR",.}/w/locks/isle.lock
}

@test "another spacing of tiles, too many samples and a damaged part are refused" {
    graben tile --cell-m 12 --margin 0 --window-m "$WINDOW" before/world.grid >coarse.grid
    refuses 'samples 6 m apart, and these are 12 m apart; put tiles.cell_m back' graben keep --lock w/locks/isle.lock coarse.grid
    edit w/planet.json '.tiles = {cell_m: 0.5}'
    refuses 'may hold 50 million samples.*set tiles.window_m' graben lock -C w --name all --window-m 0,0,12000,6000
    compare "
tamper('w/locks/isle.lock', 'tiles.lock', 'tiles', lambda part: part.replace(b'band_m ', b'band_m 9'))
tamper('w/locks/isle.lock', 'detail-0.lock', 'detail-0', lambda part: part[:-9])
tamper('w/locks/isle.lock', 'things-0.lock', 'things-0', lambda part: b'\x7e' + part[1:])"
    for part in tiles detail-0 things-0; do
        refuses "its part \"$part\" is damaged" graben scatter --lock $part.lock before/tiles/x0_y0/tile.grid
    done
}
