load ../helpers
load ../tiled

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export WORLD=$PWD/world.grid RIVERS=$PWD/rivers.table
    hill_world
    finished -300,900,600,600 >large.grid
    graben tile --window-m 1100,400,800,800 --rounds 3 "$WORLD" | graben erode --quiet --rounds 3 --out plain.grid
}

# finished WINDOW [tile's flags...]
finished() {
    graben tile --window-m "$1" --rounds 4 "${@:2}" "$WORLD" | graben erode --quiet --rounds 4 |
        graben channel --rivers "$RIVERS"
}

# is_part WINDOW [tile's flags...]: built alone, it equals that part of the large window.
is_part() {
    graben crop --window-m "$1" "$BATS_FILE_TMPDIR/large.grid" --out part.grid
    finished "$@" >alone.grid
    graben diff part.grid alone.grid
}

@test "3 x 3 tiles, one column across the seam, equal one window at any thread count" {
    [ "$(layers "$BATS_FILE_TMPDIR/large.grid")" = class,rock,biome,sand,rocky,land,calm,hardness,flow,wear,deposit,soil,water,height ]
    holds "$(measure max "$BATS_FILE_TMPDIR/large.grid" wear) > 1"
    holds "$(measure max "$BATS_FILE_TMPDIR/large.grid" 'water * (height > 5)') > 0.1"
    for south in 900 1100 1300; do
        OMP_NUM_THREADS=1 is_part "-300,$south,200,200"
        OMP_NUM_THREADS=2 is_part "3110,$south,200,200"
        OMP_NUM_THREADS=5 is_part "100,$south,200,200"
    done
}

@test "another tile size, at odd places and on another instruction set, gives the same ground" {
    is_part -298,902,298,334
    GRABEN_SIMD=scalar is_part 2,1238,134,262
    GRABEN_SIMD=avx2 is_part -2,1000,2,2
}

@test "a margin that is too small gives other ground, and erode says so" {
    run -1 is_part -100,900,200,200 --margin 20
    [[ $output == *"the margin is 20 samples, but 4 rounds reach 87"* ]]
}

@test "the default rounds are exact too, and an apron is ground like any other" {
    graben tile --window-m 100,600,200,100 "$WORLD" | graben erode --quiet | graben crop --window-m 200,620,60,60 >part.grid
    graben tile --window-m 210,630,40,40 --apron 5 "$WORLD" | graben erode --quiet --out apron.grid
    graben pick --drop core --in apron.grid | graben diff part.grid -
    graben trim apron.grid | graben diff <(graben crop --window-m 210,630,40,40 part.grid) -
}

@test "a plane comes out a plane, in its place and with no creases" {
    grid 80 80 8 'height = 0.3 * x - 0.2 * y' --out plane.grid
    graben tile --window-m 200,300,90,60 --cell-m 0.5 --margin 0 --gullies 0 --roughness 0 plane.grid >fine.grid
    holds "$(measure max fine.grid 'abs(height - 0.3 * x + 0.2 * y)') < 1e-4"
    # A wave's curvature changes smoothly; bilinear or Catmull-Rom would make it jump at each coarse cell,
    # and each cell keeps its mean.
    grid 80 80 8 'height = 10 * sin(x / 12)' |
        graben tile --window-m 200,300,200,2 --cell-m 1 --margin 0 --gullies 0 --roughness 0 >wave.grid
    numpy 'h = layer("wave.grid", "height")[0].astype(float)
assert np.abs(np.diff(h, 3)).max() < 1.2 * 10 / 12**3
assert np.abs(h.reshape(-1, 8).mean(1) - 10 * np.sin((204 + 8 * np.arange(25)) / 12)).max() < 0.05'
}

@test "detail follows slope and rock, and leaves a plain calm" {
    relief() {
        grid 100 100 8 "height = 50 + $1 * x" "erodibility = $2" |
            graben tile --window-m 200,200,400,400 --margin 0 "${@:3}" >slope.grid
        measure mean slope.grid "abs(height - 50 - $1 * x)"
    }
    holds "$(relief 0.005 1) < 0.01 && $(relief 0.7 1) > 0.5"
    holds "$(relief 0.9 0.2 --gullies 0) > 2 * $(relief 0.9 5 --gullies 0)"
}

@test "a lake is level, the sea is at 0, and the shore is where the world has it" {
    plain=$BATS_FILE_TMPDIR/plain.grid
    holds "$(measure min "$plain" 'hypot(x - 1500, y - 800) < 70 ? water * land : nan') > 0"
    holds "$(measure max "$plain" 'water > 0 ? abs(height + water - 3 * land) : nan') < 1e-5"
    holds "$(measure min "$plain" 'water == 0 && abs(hypot(x - 1500, y - 800) - 80) < 20 ? height : nan') >= 3"
    holds "$(measure max "$plain" 'water > 0 ? wear + deposit : nan') == 0"
    holds "$(measure max "$plain" 'y < 680 && land != (hypot(x - 1500, y - 800) < 330) ? abs(hypot(x - 1500, y - 800) - 330) : 0') < 10"
}

@test "sand gets a berm and dunes, and surf gets cliffs, stacks and a platform" {
    shore() {
        grid 200 100 10 "height = y < 400 ? -4 : $1" 'land = y > 400' "$2" |
            graben tile --window-m 0,300,2000,300 --margin 0 >shore.grid
    }
    shore 1 'sediment = 100'
    holds "$(measure mean shore.grid 'abs(y - 414) < 2 ? height : nan') > 0.3 + $(measure mean shore.grid 'abs(y - 427) < 2 ? height : nan')"
    holds "$(measure max shore.grid 'y > 440 ? height : nan') > 3"
    shore 25 'exposure = 255'
    numpy 'h = layer("shore.grid", "height")
from scipy.ndimage import label
assert label(h > 8)[1] > 10
assert (np.abs(h[100:108]) < 1.2).mean() > 0.6
assert np.median(np.abs(np.diff(h, axis=0)).max(axis=0)) > 5
assert (h > 12).sum(axis=0).std() > 2'
    shore 25 'exposure = 0'
    holds "$(measure max shore.grid 'y < 395 ? height : nan') < 0"
}

@test "rivers are wet from head to mouth at their own level, and stay within their banks" {
    finished -900,200,1800,1200 >island.grid
    cp "$BATS_FILE_TMPDIR/rivers.geojson" .
    numpy 'from scipy.ndimage import label, maximum_filter, minimum_filter
h, w = (layer("island.grid", name) for name in ("height", "water"))
bodies, reaches = label(w > 0)[0], 0
for reach in json.load(open("rivers.geojson"))["features"]:
    x, y, z = np.array(reach["geometry"]["coordinates"]).T
    at = ((1400 - y) // 2).astype(int), ((x + 900) % 3210 // 2).astype(int)
    if at[1].max() < 900 and 0 <= at[0].min() and at[0].max() < 600:
        reaches += 1
        assert w[at].min() > 0 and np.ptp(bodies[at]) == 0, reach["properties"]
        into, body = reach["properties"]["into"], bodies == bodies[at][0]
        assert into != "sea" or body[0, 0]
        assert into != "lake" or (body & (np.abs(h + w - z[-1]) < 0.01)).sum() > 500
        assert np.median(np.abs((h + w)[at] - z)) < 0.5
assert reaches > 10
beside = minimum_filter(np.where(w > 0, h + w, np.inf), 5)
bank = (w == 0) & maximum_filter(w > 0, 3)
assert np.percentile((h - beside)[bank & (beside > 0)], 5) > 0'
}

@test "past the map's edge the ground is mirrored, and the window keeps its size" {
    grid 50 50 8 'height = x + 2 * y' --out ramp.grid
    graben tile --window-m -100,340,200,160 --gullies 0 --roughness 0 --margin 0 ramp.grid >corner.grid
    [ "$(graben info --json corner.grid | jq -c '[.width, .height]')" = '[100,80]' ]
    holds "$(measure max corner.grid 'abs(x) > 64 && abs(y - 400) > 64 ? abs(height - abs(x) - 2 * (400 - abs(400 - y))) : nan') < 1e-3"
    graben tile --window-m -100,340,200,160 --rounds 1 ramp.grid | graben erode --quiet --rounds 1 | graben crop --window-m -20,380,60,60 >part.grid
    graben tile --window-m -20,380,60,60 --rounds 1 ramp.grid | graben erode --quiet --rounds 1 | graben diff part.grid -
}

@test "a crop of the world gives the same tile, and damage elsewhere is never read" {
    grid 1024 600 8 'height = 30 * noise(400, 1)' --out wide.grid
    graben tile --window-m 4000,4200,100,100 --margin 0 wide.grid >whole.grid
    graben crop --window-m 3500,3700,1100,1100 wide.grid | graben tile --window-m 4000,4200,100,100 --margin 0 | graben diff whole.grid -
    spoil wide.grid 2400000
    graben tile --window-m 4000,4200,100,100 --margin 0 wide.grid | graben diff whole.grid -
    refuses 'fails its checksum' graben tile --window-m 4000,0,100,100 wide.grid
}

@test "drape lays a layer of the world over a tile" {
    grid 50 50 8 'rain = x + 3 * y' 'height = 0' --out wet.grid
    graben tile --window-m 100,100,50,50 --margin 0 wet.grid | graben drape --world wet.grid rain >draped.grid
    holds "$(measure max draped.grid 'abs(rain - x - 3 * y)') < 1e-3"
    refuses 'no layer "snow"' graben drape --world wet.grid snow --in draped.grid
    refuses 'is of a world 3210 m wide' graben drape --world "$WORLD" height --in draped.grid
}

@test "a window that is outside the world, empty or huge is refused, and so is a hole" {
    refuses 'outside the world, which spans 0 to 3210 m east and 0 to 1600 m north' graben tile --window-m 0,1600,100,100 "$WORLD"
    refuses 'outside the world' graben tile --window-m 9000,0,100,100 "$WORLD"
    refuses 'holds no cell' graben tile --window-m 0,0,-5,100 "$WORLD"
    refuses 'past the limit' graben tile --window-m 0,0,1e6,1e6 "$WORLD"
    refuses 'window-m' graben tile "$WORLD"
    grid 20 20 8 'height = column == 3 && row == 4 ? nan : 1' --out holed.grid
    refuses 'no usable height at column 3, row 4' graben tile --window-m 0,0,50,50 holed.grid
    # Gullies come from further off than that, and a hole there is no reason to fail.
    grid 200 20 8 'height = column == 3 && row == 4 ? nan : 500 - 0.3 * x' | graben tile --window-m 500,0,50,50 --margin 0 >far.grid
    holds "$(measure max far.grid 'abs(height - 500 + 0.3 * x)') < 5"
}
