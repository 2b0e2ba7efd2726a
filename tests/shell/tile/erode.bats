load ../helpers
load ../tiled

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export HILL=$PWD/hill.grid ERODED=$PWD/eroded.grid
    grid 300 300 2 '_r = hypot(x - 300, y - 300)' 'height = 100 + max(0, 130 - 0.8 * _r) + (_r < 150) * noise(5, 1) / 3' --out "$HILL"
    graben erode "$HILL" --out "$ERODED" 2>said
}

# figure WORDS: the number before those words in what erode said.
figure() {
    sed -n "s/.* \([-0-9.]*\) $1.*/\1/p" "$BATS_FILE_TMPDIR/said"
}

@test "the layers say what the budget does" {
    worn=$(figure m3:) laid=$(figure 'laid down')
    holds "abs($(measure mean "$ERODED" wear) * 360000 / $worn - 1) < 1e-4"
    holds "abs($(measure mean "$ERODED" deposit) * 360000 / $laid - 1) < 1e-4"
    graben pick before=height --in "$HILL" | graben join - "$ERODED" --out both.grid
    holds "$(measure max both.grid 'abs(before - wear + deposit - height)') < 1e-4"
    holds "$(measure min both.grid 'min(wear, deposit)') >= 0"
}

@test "no spike or pit of one cell remains" {
    numpy "from scipy.ndimage import maximum_filter
def lone(h):
    ring = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
    return sum((s > maximum_filter(s, footprint=ring))[1:-1, 1:-1].sum() for s in (h, -h))
graben('calc', '--in', '$HILL', '--out', 'spiky.grid', 'height = height + (column % 9 == 4) * (row % 7 == 3) * 9 * noise(9, 5)')
graben('erode', '--quiet', '--rounds', '2', 'spiky.grid', '--out', 'mended.grid')
assert lone(layer('spiky.grid', 'height')) > 100
assert lone(layer('mended.grid', 'height')) == lone(layer('$ERODED', 'height')) == 0"
}

@test "water gathers in gullies that favour no direction, and drops its load at the foot" {
    numpy "flow, wear, deposit = (layer('$ERODED', name) for name in ('flow', 'wear', 'deposit'))
y, x = np.mgrid[-299:300:2, -299:300:2]
r, slope = np.hypot(x, y), (np.hypot(x, y) > 60) & (np.hypot(x, y) < 140)
gully = slope & (flow > np.percentile(flow[slope], 90))
assert flow[gully].mean() > 5 * np.median(flow[slope])
assert wear[gully].mean() > 1.2 * wear[slope].mean()
on_axis = np.cos(4 * np.arctan2(y, x)) > 0
assert 0.85 < wear[slope & on_axis].mean() / wear[slope & ~on_axis].mean() < 1.18
foot = (r > 160) & (r < 175)
assert (deposit - wear)[foot].mean() > 0.05
assert (wear - deposit)[r > 170].max() < 0.3"
}

@test "a blockout loses its ruled outlines, and gains alcoves and aprons of what fell" {
    grid 600 260 2 '_cone = 130 - 0.8 * hypot(x - 230, y - 260)' \
        'height = max(max(0, _cone), max(60 * (hypot(x - 640, y - 260) < 110), 50 * (abs(x - 1000) < 110 && abs(y - 260) < 110)))' |
        graben erode --quiet >blocks.grid
    numpy "from scipy.ndimage import map_coordinates
h, wear, deposit = (layer('blocks.grid', name) for name in ('height', 'wear', 'deposit'))
turn, out = np.linspace(0, 2 * np.pi, 360)[:, None], np.arange(0, 90, 0.25)
def radii(x, above):
    return 2 * 0.25 * (map_coordinates(h, [129.5 + out * np.sin(turn), x / 2 - 0.5 + out * np.cos(turn)], order=1) > above).sum(1)
spreads = [radii(*outline).std() for outline in ((230, 8), (640, 59), (640, 2))]
assert min(spreads) > 2, spreads
assert (h[90:170, 420:500] > 49).sum(1).std() > 1.5
assert radii(640, 2).min() > 115
walls = np.s_[:, 240:]
assert 0.7 < deposit[walls].sum() / wear[walls].sum() <= 1
slope = np.degrees(np.arctan(np.hypot(*np.gradient(h, 2))))[walls][deposit[walls] > 5]
assert 24 < np.median(slope) < 35, np.median(slope)"
}

@test "ground with relief of its own keeps it" {
    grid 200 200 2 'height = 0.3 * x + 3 * noise(40, 1)' --out rough.grid
    graben erode --quiet rough.grid >kept.grid
    holds "$(measure mean kept.grid wear) < 0.1 * $(measure mean "$ERODED" 'hypot(x - 300, y - 300) < 150 ? wear : nan')"
}

@test "flow is the area drained" {
    grid 120 20 2 'height = 100 - 0.01 * abs(x - 120)' | graben erode --quiet --strength 0 --gullies 0 >roof.grid
    holds "abs($(measure mean roof.grid 'abs(x - 120) > 60 ? flow / (2 * abs(x - 120)) : nan') - 1) < 0.2"
}

@test "hard rock gives ledges where soft gives none" {
    steepest() {
        grid 200 200 2 'height = 0.8 * x' | graben calc --type u8 "hardness = $1" | graben erode --quiet --rounds 2 "${@:2}" >slope.grid
        numpy 'print(np.percentile(np.diff(layer("slope.grid", "height")), 99) / 2)'
    }
    holds "$(steepest 230) > 1.4 && $(steepest 20) < 1 && $(steepest 230 --ledges 0) < 1"
}

@test "a soft cliff falls to talus, and a hard one stands" {
    cliff() {
        grid 60 10 1 'height = 4 * (x > 30)' | graben calc --type u8 "hardness = $1" |
            graben erode --quiet --ledges 0 --strength 0 --rounds 12 >cliff.grid
        numpy 'print(np.diff(layer("cliff.grid", "height")).max())'
    }
    holds "$(cliff 255) > 3 && $(cliff 0) < 1.8"
    holds "$(measure min cliff.grid 'column == 29 ? deposit : nan') > 0.5"
}

@test "a map that wraps has no seam, and any thread count gives the same bytes" {
    grid 121 60 2 --wrap 'height = 30 * noise(120, 1) + y / 2' --out round.grid
    graben erode --quiet --rounds 2 --threads 1 round.grid --out one.grid
    GRABEN_SIMD=scalar graben erode --quiet --rounds 2 --threads 3 round.grid | cmp one.grid
    graben crop --window 60,0,121,60 round.grid | graben erode --quiet --rounds 2 | graben crop --window 61,0,121,60 | graben diff one.grid -
}

@test "protected ground, the sea and holes keep their heights" {
    painting 30 30 'column < 15 ? 0xffffff : 0' >mask.png
    graben calc --in "$HILL" 'before = height' 'protect = y > 400' 'land = y > 200' 'height = hypot(x - 380, y - 300) < 9 ? nan : height' |
        graben erode --quiet --rounds 2 --protect 'west=0,south=0,width=600,height=600 mask.png' >kept.grid
    holds "$(measure max kept.grid 'x < 290 || y > 400 || y < 200 ? abs(height - before) + wear + deposit : nan') == 0"
    holds "$(measure max kept.grid wear) > 1"
    holds "$(measure max kept.grid 'isnan(height) != (hypot(x - 380, y - 300) < 9) || isnan(wear + deposit + flow)') == 0"
}

@test "a single cell, a level map and wild heights are all survived" {
    grid 1 1 2 'height = 5' | graben erode --quiet --rounds 1 | samples | grep -x 5
    grid 9 7 2 'height = 12.3' | graben erode --quiet --rounds 1 >level.grid
    holds "$(measure max level.grid 'wear + deposit') == 0"
    grid 30 30 0.2 'height = 1e20 * noise(1, 1)' | graben erode --quiet --rounds 2 >wild.grid
    holds "$(measure max wild.grid 'isnan(height + flow)') == 0"
    refuses 'no layer "height"' graben erode <(grid 4 4 1 'depth = 1')
    refuses '"hardness" must be of type u8' graben erode <(grid 4 4 1 'height = 1' 'hardness = 1')
}

@test "a valley fills with smooth sediment, and no chequerboard" {
    grid 120 160 2 'height = 0.7 * max(abs(x - 120) - 10, 0) + 0.1 * y' | graben erode --quiet >valley.grid
    numpy 'h, deep = layer("valley.grid", "height").astype(float), layer("valley.grid", "deposit") > 1
# Sixth differences both ways pass a chequerboard whole, and little else.
twist = np.abs(np.diff(np.diff(h, 6, axis=0), 6, axis=1))[deep[3:-3, 3:-3]] / 4096
assert twist.size > 500 and np.percentile(twist, 75) < 0.003, np.percentile(twist, 75)'
}

@test "a rocky shore keeps its stacks but no spike, its water follows, and its platform is rock" {
    grid 80 40 10 '_shore = 200 + 30 * noise(300, 1) - y' 'height = _shore > 0 ? 25 : -9' 'exposure = 220' |
        graben calc --type u8 'land = height > 0' |
        graben tile --window-m 0,100,800,250 --rounds 1 >cut.grid
    graben erode --quiet --rounds 1 cut.grid | graben splat >shore.grid
    numpy "from scipy.ndimage import label, maximum_filter
def lone(h):
    return max((s - maximum_filter(s, footprint=[[1, 1, 1], [1, 0, 1], [1, 1, 1]]))[1:-1, 1:-1].max() for s in (h, -h))
h, water, land, material, rocky = (layer('shore.grid', n) for n in ('height', 'water', 'land', 'material0', 'rocky'))
assert lone(layer('cut.grid', 'height')) > 0.5 and lone(h) <= 0, lone(h)
assert np.array_equal(water > 0, land == 0) and np.array_equal(water[land == 0], -h[land == 0])
assert label(h > 5)[1] > 3
names = [m['name'] for m in json.loads(graben('splat', '--print-rules'))['materials']]
platform = material[(land == 1) & (h < 1) & (rocky > 128)]
assert len(platform) > 500 and np.isin(platform, [names.index('rock'), names.index('gravel')]).all()"
}
