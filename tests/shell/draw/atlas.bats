# graben atlas. Pictures are held to what the ground says they must show.
load ../helpers
load ../scenes

# islands SEED: prints a world of 8 by 4 km that wraps, with land across its seam.
islands() {
    grid 320 160 25 --wrap "height = 150 * cos(2 * pi * x / 4000 ) + 260 * sin(pi * y / 4000) - 230 + 25 * noise(500, $1)"
}

setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    export F=$BATS_FILE_TMPDIR
    islands 1 >ground.grid
    cat >layers.json <<'END'
{ "title": "Ísland \"$(x)\"", "size_px": 480, "regions": {"size_px": 96, "count": 20},
  "layers": [{"style": "relief"}, {"style": "satellite"}, {"style": "parchment"}],
  "markers": [{"name": "West", "position_m": [60, 2000]}, {"name": "East", "position_m": [7900, 2000]},
              {"name": "Third", "position_m": [7950, 2150]}, {"name": "<Lone> 'one'", "position_m": [4000, 1500]}] }
END
    graben atlas --quiet ground.grid --layers layers.json --out maps
}

# pixels: runs the Python on stdin, where load(PATH) gives a picture as an array of integers.
pixels() {
    /usr/bin/python3 -c "
import json, numpy as np
from PIL import Image
load = lambda path: np.array(Image.open(path)).astype(int)
$(cat)"
}

# draw GRID JSON [FLAG...]: into the folder maps.
draw() {
    echo "$2" >layers.json
    graben atlas "$1" --layers layers.json --out maps "${@:3}"
}

@test "relief is the right way round, and lit from the north-west" {
    lopsided >ground.grid
    draw ground.grid '{"size_px": 256, "layers": [{"style": "relief"}, {"style": "relief", "name": "flat", "exaggeration": 0}]}'
    graben export --format f32 --in ground.grid >heights
    pixels <<'END'
lit, flat = load("maps/relief.png"), load("maps/flat.png")
height = np.fromfile("heights", "f4").reshape(192, 256)
is_blue = flat[..., 2] > flat[..., 0] + 30
assert is_blue[height < -2].all() and not is_blue[height > 2].any() and (height < -2).sum() > 500
south, east = np.gradient(height)
land = (height > 3) & (height < 40)
assert np.corrcoef((lit.sum(2) / flat.sum(2))[land], (east + south)[land])[0, 1] > 0.9
END
}

@test "contours lie on their levels, and a basin below the sea stays dry" {
    grid 200 50 10 'height = (x - 1000) / 10' 'land = 1' >ramp.grid
    draw ramp.grid '{"size_px": 200, "layers": [{"style": "relief"}, {"style": "relief", "name": "lined", "contour_m": 20}]}'
    pixels <<'END'
plain, lined = load("maps/relief.png"), load("maps/lined.png")
columns = np.nonzero((plain != lined).any((0, 2)))[0]
assert set((columns + 1) // 20 * 20) == {20, 40, 60, 80, 120, 140, 160, 180} and set(columns % 20) == {0, 19}, columns
assert (plain[:, :100, 1] > plain[:, :100, 2]).all()
END
}

@test "every style wraps: the seam is no more of an edge than its neighbours" {
    [ "$(jq .wrap "$F/maps/manifest.json")" = true ]
    pixels <<END
for style in "relief", "satellite", "parchment":
    picture = load("$F/maps/%s.png" % style)
    steps = np.abs(picture - np.roll(picture, 1, 1)).mean((0, 2))
    assert steps[0] < 1.5 * max(steps[1:4].max(), steps[-3:].max()), (style, steps[:4], steps[-3:])
END
}

@test "markers that crowd merge into a count, across the seam too" {
    [ "$(jq -c .markers "$F/maps/manifest.json")" = \
        '[{"pixel":[478.2,117],"count":3,"name":""},{"pixel":[240,150],"count":1,"name":"<Lone> '"'one'"'"}]' ]
    pixels <<END
picture = load("$F/maps/parchment.png")
is_red = (picture[..., 0] > 2 * picture[..., 1]) & (picture[..., 0] > 140)
assert is_red[150, 240] and is_red[110:124, :5].any() and is_red[110:124, -8:].any()
END
    draw "$F/ground.grid" "$(jq -n '{size_px: 400, merge_px: 30, layers: [{style: "relief", markers: true}],
        markers: [range(300) | {position_m: [(. * 7919) % 8000, 1 + (. * . * 613) % 3990]}]}')"
    pixels <<'END'
markers = json.load(open("maps/manifest.json"))["markers"]
assert sum(marker["count"] for marker in markers) == 300 and len(markers) > 20
at = np.array([marker["pixel"] for marker in markers])
apart = np.abs(at[:, None] - at[None])
apart = np.hypot(np.minimum(apart[..., 0], 400 - apart[..., 0]), apart[..., 1]) + 99 * np.eye(len(at))
assert apart.min() > 29.98, apart.min()
END
}

@test "rivers, roads and towns are drawn where their data puts them" {
    grid 200 100 25 'height = 5 + x / 50 + abs(y - 700) / 5' | graben rivers --table rivers.table >valley.grid
    cat >overlay.json <<'END'
{"blobs": [{"name": "town 1", "kind": "settlement", "centre_m": [4000, 2000, 0]}, {"name": "w", "kind": "forest", "centre_m": [9, 9, 0]}],
 "paths": [{"kind": "road", "points_m": [[1012.5, 1200, 0], [1012.5, 2200, 0]]}]}
END
    draw valley.grid '{"size_px": 200, "names": {"town": "", "town 1": "Ford"},
        "layers": [{"style": "relief", "rivers": false}, {"style": "relief", "name": "full", "roads": true}]}' \
        --rivers rivers.table --overlay overlay.json
    [ "$(jq -c '[.markers[] | .name, .pixel]' maps/manifest.json)" = '["Ford",[160,20]]' ]
    pixels <<'END'
drawn = (load("maps/relief.png") != load("maps/full.png")).any(2)
assert drawn[13:52, 40].all() and drawn[68:76, 5:80].any(0).all()
drawn[9:55, 38:43] = drawn[66:78] = False
assert not drawn.any()
END
}

@test "regions cover the map, each in one piece, and list their neighbours" {
    pixels <<END
ids, regions = load("$F/maps/regions.png"), json.load(open("$F/maps/manifest.json"))["regions"]["list"]
assert ids.shape == (48, 96) and set(ids.flat) == {region["id"] for region in regions} == set(range(1, 21))
assert (ids[:, 0] == ids[:, -1]).mean() > 0.6
for region in regions:
    mine = ids == region["id"]
    grown = np.arange(ids.size).reshape(ids.shape) == mine.argmax()
    for _ in range(150):
        grown |= np.roll(grown, 1, 1) | np.roll(grown, -1, 1)
        grown[1:] |= grown[:-1].copy()
        grown[:-1] |= grown[1:].copy()
        grown &= mine
    assert (grown == mine).all(), region
    assert all(region["id"] in regions[other - 1]["neighbours"] for other in region["neighbours"])
assert abs(sum(region["area_m2"] for region in regions) - 32e6) < 20
assert np.mean([abs(region["land_share"] - 0.5) for region in regions]) > 0.35
END
}

@test "the projection is the export's, and cannot be typed" {
    graben gltf "$F/ground.grid" --window-m 7000,1000,2048,1024 --chunk-m 2048 --out gltf
    draw "$F/ground.grid" '{"size_px": 128, "layers": [{"style": "relief"}], "markers": [{"position_m": [24, 1768]}]}' --export gltf
    diff <(jq '.window_m, .world_to_map' gltf/manifest.json) <(jq '.window_m, .world_to_map' maps/manifest.json)
    [ "$(jq -c '[.width_px, .height_px, .wrap, .markers[0].pixel]' maps/manifest.json)" = "[128,64,false,[64,16]]" ]
    [ "$(jq -c '.world_to_map | [.u, .v] | map(.[0] * 8024 - .[1] * 1768 + .[2])' maps/manifest.json)" = "[0.5,0.25]" ]
    refuses 'window_m: unknown key' draw "$F/ground.grid" '{"window_m": [0, 0, 1, 1]}'
    refuses 'no window_m and world_to_map' draw "$F/ground.grid" '{}' --export "$F/layers.json"
}

@test "check catches maps of another seed, even one picture among the right ones" {
    graben atlas --check "$F/maps" --source "$F/ground.grid"
    islands 2 >other.grid
    graben atlas other.grid --layers "$F/layers.json" --out other
    fails_check 'maps are of other ground' graben atlas --check other --source "$F/ground.grid"
    for style in relief satellite parchment; do
        cp -r "$F/maps" "$style"
        cp "other/$style.png" "$style/"
        fails_check "$style.png: .*shore" graben atlas --check "$style" --source "$F/ground.grid"
    done
    painting 96 48 0 >other/regions.png
    fails_check 'region 1 is missing' graben atlas --check other
}

@test "the bytes depend on neither the threads nor how layers.json was saved" {
    { printf '\xef\xbb\xbf' && jq -S . "$F/layers.json" | sed 's/$/\r/'; } >saved.json
    GRABEN_SIMD=scalar graben atlas "$F/ground.grid" --layers saved.json --threads 1 --out again
    diff -r "$F/maps" again
}

@test "bad layers are refused, and what is left out is reported" {
    refuses 'layers\[0\].styl: unknown key; the nearest is "style"' draw "$F/ground.grid" '{"layers": [{"styl": "relief"}]}'
    refuses 'layers\[1\].* is taken' draw "$F/ground.grid" '{"layers": [{"style": "relief"}, {"style": "biome", "name": "RELIEF"}]}'
    refuses 'names a file' draw "$F/ground.grid" '{"layers": [{"style": "relief", "name": "../x"}]}'
    refuses 'names a file' draw "$F/ground.grid" '{"layers": [{"style": "relief", "name": "Con"}]}'
    refuses 'names.a: must be one line' draw "$F/ground.grid" '{"names": {"a": 3}}'
    refuses 'run graben climate' draw "$F/ground.grid" '{"layers": [{"style": "biome"}]}'
    refuses 'not a font' draw "$F/ground.grid" '{"layers": [{"style": "parchment"}]}' --font layers.json
    [ ! -e maps ]
    run -0 draw "$F/ground.grid" '{"size_px": 16, "markers": [{"position_m": [0, -5]}, {"position_m": [0, 9], "name": "\uf8f0"}]}'
    [[ $output == *"1 of its markers lie off the map"* && $output == *"no font has every letter"* && $output == *"no biomes"* ]]
}
