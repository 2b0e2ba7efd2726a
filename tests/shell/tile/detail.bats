# The landforms that tile and erode add between a world's cells.
load ../helpers
load ../tiled

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export RANGE=$PWD/range.grid GROUND=$PWD/ground.grid
    grid 160 160 25 'land = hypot(x - 2000, y - 2000) < 1900' 'uplift = land * 2.2 * exp(-(hypot(x - 2000, y - 2000) / 1100) ^ 2)' \
        'erodibility = 0.3' | graben calc --type u8 'land = land' | graben solve --quiet | graben mfd --quiet --out "$RANGE"
    graben tile --window-m 500,500,3000,3000 --cell-m 2.5 "$RANGE" | graben erode --quiet --out "$GROUND"
}

# hillside SLOPE [tile's flags...]: two classes side by side on a slope that falls to the south.
hillside() {
    grid 120 80 20 "height = 50 + $1 * y" 'erodibility = 1' |
        graben calc --type u8 --class-names west,east 'class = x > 1200' |
        graben tile --window-m 400,400,1600,800 --rounds 3 "${@:2}" | graben erode --quiet --rounds 3 >hillside.grid
}

@test "a tile averages back to its world" {
    numpy "world, fine = layer('$RANGE', 'height')[20:140, 20:140], layer('$GROUND', 'height')
inland = world > 20
off = (fine.reshape(120, 10, 120, 10).mean((1, 3)) - world)[inland]
assert np.ptp(world) > 400 and abs(off.mean()) < 0.5 and off.std() < 2.5, (off.mean(), off.std())"
}

@test "soil is smooth, and rock is rough, steep and in patches" {
    numpy "from scipy.ndimage import distance_transform_edt, gaussian_filter
h, soil = layer('$GROUND', 'height').astype(float), layer('$GROUND', 'soil')
fine = np.abs(h - gaussian_filter(h, 1.5))
slope = np.hypot(*np.gradient(gaussian_filter(h, 10), 2.5))
rock, mantled = soil < 0.1, (soil > 0.6) & (slope > 0.4)
assert 0.01 < rock.mean() < 0.3 and rock[slope < 0.25].mean() < 0.01, rock.mean()
assert fine[rock].mean() > 3 * fine[mantled].mean(), (fine[rock].mean(), fine[mantled].mean())
assert (gaussian_filter(rock * 1.0, 6)[slope > 0.5] < 0.02).mean() > 0.3
talus = (layer('$GROUND', 'deposit') > 2) & ~rock
assert talus.sum() > 2000 and (distance_transform_edt(~rock)[talus] < 60).mean() > 0.9"
}

@test "water runs down the streams that the world has, and few hollows hold it" {
    graben pick height --in "$GROUND" | graben rivers --quiet --lake-area-m2 60 --lakes lakes.geojson >/dev/null
    holds "$(jq '[.features[].properties | select(.depth_m > 1 and .level_m > 20).area_m2] | add // 0' lakes.geojson) < 0.001 * 9e6"
    numpy "from scipy.ndimage import gaussian_filter, label, maximum_filter
h, flow, area = layer('$GROUND', 'height').astype(float), layer('$GROUND', 'flow'), layer('$RANGE', 'area')[20:140, 20:140]
streams = flow > 5e4
assert 0.8 < flow.max() / area.max() < 1.25
assert maximum_filter(flow.reshape(120, 10, 120, 10).max((1, 3)), 3)[(area > 2e5) & (h[5::10, 5::10] > 10)].min() > 1e5
sizes = np.bincount(label(streams, np.ones((3, 3)))[0].ravel())[1:]
assert sizes[sizes > 150].sum() > 0.8 * sizes.sum()
fine = h - gaussian_filter(h, 1.5)
assert -fine[streams].mean() > 4 * np.median(np.abs(fine))"
}

@test "a V-shaped valley that was averaged is sharp again, at any angle" {
    for degrees in 0 22 45; do
        across="((x - 600) * cos($degrees * pi / 180) + (y - 600) * sin($degrees * pi / 180))"
        grid 600 600 2 "height = 0.4 * abs($across)" --out sharp.grid
        numpy "layer('sharp.grid', 'height').reshape(50, 12, 50, 12).mean((1, 3)).astype('<f4').tofile('coarse.f32')"
        graben import --format f32 --width 50 --height 50 --cell-m 24 coarse.f32 --out coarse.grid
        for gullies in 0 1; do
            graben tile --window-m 400,400,400,400 --margin 0 --roughness 0 --gullies $gullies coarse.grid >fine.grid
            floor[gullies]=$(measure mean fine.grid "abs($across) < 2 ? abs(height - 0.4 * abs($across)) : nan")
        done
        holds "${floor[1]} < 0.6 * ${floor[0]}"
    done
}

@test "gullies favour no direction of the grid" {
    grid 200 200 20 'height = 1500 - 0.5 * hypot(x - 2000, y - 2000)' 'erodibility = 1' |
        graben tile --window-m 0,0,4000,4000 --cell-m 4 --margin 0 --roughness 0 >cone.grid
    numpy "y, x = np.mgrid[-1998:2000:4, -1998:2000:4]
r, h = np.hypot(x, y), layer('cone.grid', 'height')
relief, ring, on_axis = np.abs(h - 1500 + 0.5 * r), (r > 400) & (r < 1900), np.cos(4 * np.arctan2(y, x)) > 0
assert relief[ring].mean() > 0.3
near(relief[ring & on_axis].mean() / relief[ring & ~on_axis].mean(), 1, 0.15)"
}

@test "a class chooses how rocky and how gullied it is, and there is no line at its border" {
    hillside 0.5 --class 'rocky=1 east'
    holds "$(measure mean hillside.grid 'x < 900 ? soil < 0.1 : nan') < 0.01 && $(measure mean hillside.grid 'x > 1500 ? soil < 0.1 : nan') > 0.2"
    holds "$(measure mean hillside.grid 'abs(x - 1220) < 20 ? soil < 0.1 : nan') < 0.7 * $(measure mean hillside.grid 'x > 1500 ? soil < 0.1 : nan')"
    hillside 1.2 --class 'rocky=0,gullied=0 west' --class 'rocky=0,gullied=1 east' --roughness 0
    relief() { measure mean hillside.grid "$1 ? abs(height - 50 - 1.2 * y) : nan"; }
    holds "$(relief 'x < 800') < 0.3 && $(relief 'x > 1500') > 2"
    refuses 'no such class' graben tile --window-m 500,500,9,9 --class 'rocky=1 north' hillside.grid
}

@test "cliff bands follow a class's bedding" {
    hillside 0.8 --gullies 0 --roughness 0 --class 'rocky=0.8,thickness_m=40,dip_deg=10,strike_deg=0 west' \
        --class 'rocky=0.8,thickness_m=80,dip_deg=10,strike_deg=180 east'
    numpy "from scipy.ndimage import label
h = layer('hillside.grid', 'height')
cliffs = -np.gradient(h, 2, axis=0) > 1.6
def bands(part):
    marks, count = label(cliffs[:, part], np.ones((3, 3)))
    found = [np.nonzero(marks == k + 1) for k in range(count)]
    return [np.polyfit(2 * x, h[:, part][y, x], 1)[0] for y, x in found if np.ptp(x) > 150]
west, east = bands(np.s_[:300]), bands(np.s_[500:])
assert len(west) > 1.4 * len(east) > 5, (len(west), len(east))
near(np.degrees(np.arctan(np.median(east) - np.median(west))), 20, 6)"
}

@test "any window of any spacing is that part of a larger one" {
    RANDOM=21
    for cell_m in 0.5 1.6 4 12.5 40; do
        west=$((1600 + 200 * (RANDOM % 4))) south=$((1600 + 200 * (RANDOM % 4))) rim=$((200 * (1 + ${cell_m%.*} / 4)))
        cut() { graben tile --window-m "$1" --cell-m $cell_m --rounds 1 --seed $west "$RANGE" | graben erode --quiet --rounds 1; }
        cut "$west,$south,200,200" >part.grid
        cut "$((west - rim)),$((south - rim)),$((200 + 2 * rim)),$((200 + 2 * rim))" |
            graben crop --window-m "$west,$south,200,200" | graben diff part.grid -
    done
}
