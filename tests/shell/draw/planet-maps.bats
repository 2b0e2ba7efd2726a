# Pictures of a globe, held to geometry that is worked out here.
load ../helpers
load ../scenes

RADIUS=1000000

# globe COLUMNS STATEMENT...: prints a sphere. The statements may use lat and lon, in radians.
globe() {
    head -c $((2 * $1 * $1)) /dev/zero |
        graben import --format f32 --width "$1" --height $(($1 / 2)) --width-km 6283.185307 --projection sphere --layer zero |
        graben calc 'lat = latitude * pi / 180' 'lon = longitude * pi / 180' "${@:2}"
}

# near LON LAT: the cosine of the angle to a place, which is given in degrees.
near() {
    echo "(sin(lat) * sin($2 * pi / 180) + cos(lat) * cos($2 * pi / 180) * cos(lon - $1 * pi / 180))"
}

# pixels: runs the Python on stdin. panel(NAME, I) gives a panel of maps/NAME.png and its entry.
pixels() {
    /usr/bin/python3 -c "
import json, numpy as np
from PIL import Image
load = lambda path: np.array(Image.open(path)).astype(int)
def panel(name, index=0):
    entry = next(p for p in json.load(open('maps/manifest.json'))['plates'] if p['file'] == name + '.png')['panels'][index]
    left, top, width, height = entry['box_px']
    return load('maps/%s.png' % name)[top:top + height, left:left + width], entry
$(cat)"
}

draw() {
    echo "$2" >layers.json
    graben atlas --quiet "$1" --layers layers.json --out maps "${@:3}"
}

@test "a plane at 65 degrees has the brightness of its true slope" {
    globe 360 "height = $RADIUS * cos(65.5 * pi / 180) * lon / 2" | graben hillshade --azimuth 270 |
        graben crop --window 170,24,20,1 >row.grid
    holds "$(measure max row.grid 'abs(shade - 255 * sqrt(0.5) * 1.5 / sqrt(1.25))') < 0.6"
}

@test "a wall's shadow at 60 degrees is as long on the ground as at the equator" {
    globe 720 'height = abs(lon) < 0.01 ? 100000 : 0' | graben hillshade --azimuth 270 --shadows >shade.grid
    dark() { graben crop --window "362,$1,100,1" shade.grid | graben calc 'dark = shade < 90' | measure mean - dark; }
    holds "abs($(dark 180) * 100 - 10.5) < 1.1 && abs($(dark 60) * 100 - 22) < 1.1"
}

@test "generalising brings a planet's ranges to a visible slope, and leaves fine ground and plains" {
    grid 200 100 20000 'height = 3000 + 700 * noise(150000, 1)' >coarse.grid
    spread() { graben hillshade --quiet "$@" | measure mean - 'abs(shade - 180)'; }
    holds "$(spread coarse.grid) < 4 && $(spread --generalise coarse.grid) > 15"
    grid 200 100 20000 'height = 30 + 2 * noise(150000, 1)' >plain.grid
    holds "$(spread --generalise plain.grid) < 2"
    grid 100 50 30 'height = 50 * noise(900, 1)' >fine.grid
    graben hillshade --tint --quiet fine.grid | graben diff - <(graben hillshade --tint --quiet --generalise fine.grid)
}

@test "a cap has its true area in Equal Earth, wherever it lies" {
    for centre in "0 0" "170 55" "0 -58"; do
        # shellcheck disable=SC2086 # a longitude and a latitude
        globe 360 "height = 900 * ($(near $centre) - cos(0.5))" >cap.grid
        draw cap.grid '{"size_px": 600, "regions": {"size_px": 96}, "layers": [{"style": "satellite", "projection": "equal_earth", "graticule": false, "exaggeration": 0}]}' --land-top-m 1e5
        pixels <<END
picture, entry = panel("satellite")
is_sea = picture[..., 2] > picture[..., 0] + 35
is_land = ~is_sea & (picture[..., 1] > picture[..., 0] + 20) & (picture[..., 1] > 90)
cap, globe = 2 * np.pi * (1 - np.cos(0.5)), 4 * np.pi
scale = (entry["pixel_m"] / $RADIUS) ** 2
assert abs(is_land.sum() * scale / cap - 1) < 0.03, is_land.sum() * scale / cap  # the neatline hides a little
assert abs((is_land | is_sea).sum() * scale / globe - 1) < 0.02
regions = json.load(open("maps/manifest.json"))["regions"]["list"]
assert abs(sum(region["area_m2"] for region in regions) / globe / $RADIUS ** 2 - 1) < 0.002
END
    done
}

@test "ground and markers are at the pixels that the projections' formulas give" {
    globe 360 "height = 9000 * ($(near 100 40) - cos(0.06))" >islet.grid
    draw islet.grid "$(jq -n '{size_px: 400, markers: [{position_m: [6283185 * 130 / 360, 3141593 * 100 / 180]}],
        layers: [{name: "map", projection: "equal_earth", centre_deg: [30, 0]},
                 {name: "near", projection: "orthographic", centre_deg: [20, 35]},
                 {name: "far", projection: "orthographic", centre_deg: [-160, -35]}]
                | map(. + {style: "relief", markers: true, graticule: false})}')" --land-top-m 1e5
    pixels <<END
def equal_earth(lon, lat):  # Savric, Patterson and Jenny 2018
    t, a = np.arcsin(np.sqrt(3) / 2 * np.sin(lat)), (1.340264, -0.081106, 0.000893, 0.003796)
    slope = a[0] + 3 * a[1] * t**2 + 7 * a[2] * t**6 + 9 * a[3] * t**8
    return 2 / np.sqrt(3) * (lon - np.radians(30)) * np.cos(t) / slope, a[0] * t + a[1] * t**3 + a[2] * t**7 + a[3] * t**9
def orthographic(lon, lat):
    lon, tilt = lon - np.radians(20), np.radians(35)
    return np.cos(lat) * np.sin(lon), np.cos(tilt) * np.sin(lat) - np.sin(tilt) * np.cos(lat) * np.cos(lon)
green = lambda p: (p[..., 1] > p[..., 2] + 20) & (p[..., 1] > p[..., 0])
red = lambda p: p[..., 0] > 2 * p[..., 1] + 20
for name, formula in ("map", equal_earth), ("near", orthographic):
    picture, entry = panel(name)
    for where, place in (green, (100, 40)), (red, (-50, 10)):
        rows, columns = np.nonzero(where(picture))
        x, y = np.array(formula(*np.radians(place))) * $RADIUS / entry["pixel_m"]
        miss = np.hypot(columns.mean() + 0.5 - picture.shape[1] / 2 - x, rows.mean() + 0.5 - picture.shape[0] / 2 + y)
        assert miss < 0.7, (name, place, miss)
assert not green(panel("far")[0]).any() and not red(panel("far")[0]).any()
END
}

@test "a slope that crosses a pole is lit evenly there, on a globe and in the preview" {
    globe 360 'height = 2000 + 1500 * cos(lat) * sin(lon)' >tilted.grid
    draw tilted.grid "$(jq -n '{size_px: 300, layers: [{exaggeration: 0, name: "flat"}, {}]
        | map(. + {style: "relief", projection: "orthographic", centre_deg: [0, 90], graticule: false})}')"
    pixels <<'END'
light = (panel("relief")[0].sum(2) / panel("flat")[0].sum(2))[135:165, 135:165]
assert light.min() > 1.02 and light.std() < 0.15 * (light.mean() - 1), (light.min(), light.mean(), light.std())
END
    graben hillshade --quiet --generalise tilted.grid >shade.grid
    range() { graben crop --window "0,$1,360,1" shade.grid | measure max - 'abs(shade - 180)'; }
    holds "$(range 0) < 1 && $(range 179) < 1 && $(range 25) > 10"
}

@test "the scale has a bar for each parallel, of the length that the distance has there" {
    globe 90 'height = -100' >sea.grid
    draw sea.grid '{"size_px": 1000, "layers": [{"style": "satellite", "projection": "plain"}]}'
    pixels <<'END'
left, top, width, height = panel("satellite")[1]["box_px"]
footer = load("maps/satellite.png")[top + height + 30:].sum(2) < 560
runs = [max(map(len, "".join(" #"[ink] for ink in row.astype(int)).split()), default=0) for row in footer]
bars = sorted({run for run in runs if run > 60})
for latitude in 0, 30, 60:  # 500 km
    assert min(abs(bar - 500e3 / 6283.185 / np.cos(np.radians(latitude))) for bar in bars) < 2.1, bars
END
}

@test "the usual plates of a planet have keys, and check catches one of other ground" {
    world() {
        globe 180 "height = 1500 * noise(1500000, $1) - 300" 'land = height > 0' | graben climate --quiet
    }
    world 1 >one.grid
    world 2 >two.grid
    draw two.grid '{"size_px": 360, "regions": {"size_px": 16}}'
    mv maps other
    draw one.grid '{"size_px": 360, "regions": {"size_px": 16}}'
    [ "$(jq -r '.layers[].file, .plates[].file' maps/manifest.json | xargs)" = \
        "relief.png biome.png satellite.png parchment.png equal-earth.png globe.png biomes.png koppen.png climate.png" ]
    graben export --layer koppen --format png --in one.grid >classes.png
    pixels <<'END'
left, top, width, height = panel("koppen")[1]["box_px"]
colours = lambda picture: {tuple(colour) for colour in picture[..., :3].reshape(-1, 3)}
used, key = colours(load("classes.png")) - {(255, 255, 255)}, colours(load("maps/koppen.png")[top + height + 30:])
assert len(used) > 5 and used <= key, used - key
assert ((50, 0, 135) in key) == ((50, 0, 135) in used)
END
    graben atlas --check maps --source one.grid
    cp -r maps right
    for name in equal-earth globe climate; do
        cp "other/$name.png" maps/
        fails_check "$name.png: " graben atlas --check maps --source one.grid
        cp "right/$name.png" maps/
    done
    jq '.plates[0].panels[0].box_px[0] = 900' right/manifest.json >maps/manifest.json
    refuses 'lies off its plate' graben atlas --check maps
}

@test "mountains are drawn on a range and nowhere else, at any size of world" {
    for cell in 2000 40000; do
        grid 200 100 "$cell" "height = 50 + (abs(column - 60) < 12 ? 2500 + 700 * noise($((6 * cell)), 1) : 0)" >range.grid
        draw range.grid '{"size_px": 400, "layers": [{"style": "parchment", "ornaments": false},
            {"style": "parchment", "ornaments": false, "name": "bare", "mountains": false, "contour_m": false}]}'
        pixels <<'END'
drawn = (load("maps/parchment.png") != load("maps/bare.png")).any(2)
assert drawn[:, 96:144].mean() > 0.4 and not drawn[:, :78].any() and not drawn[:, 162:].any(), drawn[:, 96:144].mean()
END
    done
}

@test "from orbit, forest, steppe, desert, tundra, snow and sea ice follow the seasons" {
    # colour NAME SUMMER WINTER RAIN [HEIGHT MONTHS [FLAG...]]
    colour() {
        local picture=$1.png
        shift
        grid 32 32 20000 "height = ${4:-200}" "land = height > 0" "temperature_summer = $1" "temperature_winter = $2" \
            "temperature = ($1 + $2) / 2" "rain = $3" "sea_ice = ${5:-0}" | graben splat "${@:6}" |
            graben export --layer color --format png >"$picture"
    }
    colour forest 27 25 2.5
    colour steppe 24 0 0.35
    colour desert 34 16 0.02
    colour tundra 6 -30 0.3
    colour snow -8 -40 0.2
    colour sea 4 -8 0.3 -3000 2
    colour pack -2 -35 0.2 -3000 12
    colour ruled 6 -30 0.3 200 0 --aerial 0
    pixels <<'END'
forest, steppe, desert, tundra, snow, sea, pack, ruled = (
    load(name + ".png")[..., :3].mean((0, 1)) for name in "forest steppe desert tundra snow sea pack ruled".split())
assert forest.sum() < min(tundra.sum(), steppe.sum()) and max(tundra.sum(), steppe.sum()) < desert.sum() < pack.sum() < snow.sum()
assert forest[1] > 1.5 * forest[0] and desert[0] > desert[1] > desert[2] and tundra.max() < 150
assert sea[2] > 3 * sea[0] and pack.min() > 190 and np.abs(ruled - tundra).max() > 10
END
}

@test "a small world's satellite map has pack ice too" {
    grid 120 40 50 'land = row < 5' 'height = land ? 50 : -300' 'biome = land ? 4 : 1' 'sea_ice = column < 60 ? 2 : 10' |
        graben calc --type u8 'biome = biome' 'sea_ice = sea_ice' | graben splat --quiet >small.grid
    draw small.grid '{"layers": [{"style": "satellite"}]}'
    pixels <<'END'
picture = load("maps/satellite.png")[..., :3]
open_sea, pack = (picture[picture.shape[0] * 3 // 4, picture.shape[1] * k // 4] for k in (1, 3))
assert open_sea[0] < 60 and pack.min() > 190, (open_sea, pack)
END
}

@test "sea ice pales without steps, and lowlands take the cast of their biome" {
    # Biome 1 is sea, 4 tundra, 8 forest and 10 desert.
    grid 240 40 20000 'land = row < 20' 'height = land ? 50 + 4 * noise(90000, 1) : -3000' 'sea_ice = floor(column / 6) < 12 ? floor(column / 6) : 12' \
        'biome = land ? (column < 80 ? 4 : column < 160 ? 8 : 10) : 1' |
        graben hillshade --quiet --tint --generalise --land-top-m 4000 | graben export --format png >map.png
    pixels <<'END'
picture = load("map.png")[..., :3]
red = picture[35, :, 0]
assert red[100] > red[0] + 120 and 0 <= np.diff(red).min() and np.diff(red).max() < 8, np.diff(red)
tundra, forest, desert = (picture[:12, at:at + 40].mean((0, 1)) for at in (20, 100, 180))
assert forest[1] - forest[0] > 30 and desert[0] > desert[1] - 5 and np.ptp(tundra) < 0.5 * np.ptp(forest)
END
}

@test "a projection of the globe is refused where there is none" {
    grid 40 20 100 'height = 1' >flat.grid
    refuses 'needs the whole of a world that wraps' draw flat.grid '{"layers": [{"style": "relief", "projection": "orthographic"}]}'
    refuses 'centre_deg: needs the projection' draw flat.grid '{"layers": [{"style": "relief", "centre_deg": [0, 0]}]}'
    refuses 'a latitude is from' draw flat.grid '{"layers": [{"style": "relief", "projection": "orthographic", "centre_deg": [0, 120]}]}'
}

@test "of two like valleys, the wet one has the wider river, and a desert's has a dashed brown bed" {
    valleys() {
        grid 200 90 1000 'height = 5 + x / 500 + abs(abs(y - 45000) - 22500) / 40' "rain = y > 45000 ? 2 : $1" "evaporation = $2" |
            graben rivers --quiet --table rivers.table >valleys.grid
        draw valleys.grid '{"size_px": 400, "layers": [{"style": "relief", "rivers": false}, {"style": "relief", "name": "'"$3"'"}]}' --rivers rivers.table
        mv "maps/$3.png" "$3.png"
        cp maps/relief.png "$3-bare.png"
    }
    valleys 0.5 0.2 damp
    valleys 0.01 2 desert
    pixels <<'END'
ink = {name: (load(name + ".png") - load(name + "-bare.png"))[:, 10:120] for name in ("damp", "desert")}
wet, damp, dry = ink["damp"][35:55], ink["damp"][125:145], ink["desert"][125:145]
assert np.abs(wet).sum() > 1.3 * np.abs(damp).sum() > 0 and damp[..., 2].sum() > 0 > damp[..., 0].sum()
assert dry[..., 1].sum() < 0 and dry[..., 2].sum() < 0, dry.sum((0, 1))
along = np.abs(dry).sum((0, 2))
assert 0.3 < (along > along.max() / 3).mean() < 0.9
END
}
