# The shapes of rivers in a tile.
load ../helpers
load ../tiled

# river FALL SIDES: a valley that falls to the east, in world.grid, and its river in tile.grid.
river() {
    grid 400 60 10 "height = 5 + $1 * (4000 - x) + $2 * abs(y - 305)" 'rain = 40' |
        graben rivers --quiet --channel-area-m2 2e5 --table rivers.table --rivers rivers.geojson --out world.grid
    graben tile --window-m 1000,55,2900,500 --cell-m 1 --margin 0 --gullies 0 --roughness 0 world.grid --out bare.grid
    graben channel --rivers rivers.table bare.grid --out tile.grid
}

READ="from scipy.ndimage import label, maximum_filter
before, h, w = layer('bare.grid', 'height'), layer('tile.grid', 'height'), layer('tile.grid', 'water')
bodies, count = label(w > 0)
river = bodies == np.bincount(bodies[w > 0]).argmax()
surface = np.where(river, h + w, -np.inf).max(0)
"

@test "a lowland river swells and narrows, has levees, and leaves level oxbows that its banks hold" {
    river 0.0005 0.0007
    numpy "$READ
width = river.sum(0) / np.polyval(np.polyfit(np.arange(2900), river.sum(0), 2), np.arange(2900))
assert river.any(0).all() and 0.1 < width.std() < 0.5, width.std()
bank = maximum_filter(river, 9) & ~maximum_filter(river, 3)
assert np.median((h - surface)[bank]) > 0.2 and (h - surface)[maximum_filter(river, 3) & ~river].min() > -0.03
assert count > 1
for k in set(range(1, count + 1)) - {bodies[river][0]}:
    pond = bodies == k
    assert np.ptp((h + w)[pond]) < 1e-3 and h[maximum_filter(pond, 3) & (w == 0)].min() >= (h + w)[pond].min() - 1e-3
assert ((before - h > 0.1) & (w == 0) & ~maximum_filter(w > 0, 25)).sum() > 500"
    graben calc --type u8 --in bare.grid 'calm = 255' | graben channel --rivers rivers.table --out tile.grid
    numpy "$READ
assert count == 1 and (before - h)[~maximum_filter(river, 9)].max() == 0"
}

@test "a bend has a cut bank outside and a bar inside" {
    river 0.002 0.004
    numpy "$READ
from scipy.ndimage import gaussian_filter1d
north, south = river.argmax(0), 499 - river[::-1].argmax(0)
bend = gaussian_filter1d((north + south) / 2, 8, order=2)
x = np.argsort(-np.abs(bend[50:-50]))[:300] + 50
outer, inner = (np.where((bend[x] > 0) == side, north[x] - 3, south[x] + 3) for side in (True, False))
assert np.median(h[outer, x] - surface[x]) > 1.5 * np.median(h[inner, x] - surface[x]) > 0"
}

@test "a gentle valley has a floodplain and a terrace" {
    river 0.004 0.06
    numpy "$READ
slope, above = np.abs(np.gradient(h, axis=0)), h - surface
beside = ~maximum_filter(river, 15)
flat = beside & (slope < 0.025)
assert (flat & (above < 1.3)).sum() > 10 * 2900 and (flat & (above > 1.9)).sum() > 3 * 2900
assert (beside & (slope > 0.3)).sum() > 2900 and np.array_equal(h[above > 8.5], before[above > 8.5])"
}

@test "a steep river has falls and pools, never rises, and is nowhere above its line" {
    river 0.15 0.5
    numpy "$READ
drop = -np.diff(surface)
assert drop.min() > -0.01 and (drop < 0.02).mean() > 0.2 and (drop > 0.3).mean() > 0.05
line = np.vstack([f['geometry']['coordinates'] for f in json.load(open('rivers.geojson'))['features']])
line = line[np.argsort(line[:, 0])]
above = surface - np.interp(1000.5 + np.arange(2900), line[:, 0], line[:, 2])
# A column crosses the river aslant, and so meets water from up to 3 m upstream.
assert np.median(above) < 0 and above.max() < 0.5"
}
