# From a painting or a heightmap to rates, on a sphere: what is made is the same at every latitude.
load ../helpers
load ../painted

# globe WIDTH CALC_ARGUMENT...: a sphere whose cells are 1 km high.
globe() {
    head -c $(($1 * $1 * 2)) /dev/zero |
        graben import --format f32 --width "$1" --height $(($1 / 2)) --cell-m 1000 --projection sphere --layer zero |
        graben calc --made-only "${@:2}"
}

# cosine_to LATITUDE LONGITUDE: an expression for the cosine of the angle to that place.
cosine_to() {
    echo "(sin($1 * pi / 180) * sin(latitude * pi / 180) + cos($1 * pi / 180) * breadth * cos((longitude - $2) * pi / 180))"
}

# Islands 18 degrees in radius, with hearts of 9: on the equator, on the seam at 65 N, and on the south pole.
PLACES="PLACES = (0, 0), (65, 180), (-90, 0)
def degrees_to(latitude, longitude, width=720):
    north, east = np.radians(np.meshgrid(90 - (np.arange(width // 2) + 0.5) * 360 / width,
                                         (np.arange(width) + 0.5) * 360 / width - 180, indexing='ij'))
    there = np.radians(latitude)
    return np.degrees(np.arccos(np.sin(there) * np.sin(north) + np.cos(there) * np.cos(north) * np.cos(east - np.radians(longitude))))
BREADTH = np.sin(np.radians(degrees_to(90, 0)))"

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export ISLANDS=$PWD/islands.png PLAIN=$PWD/plain.grid
    local near
    near="max($(cosine_to 0 0), max($(cosine_to 65 180), $(cosine_to -90 0)))"
    globe 720 --type rgb8 "$near > cos(pi / 20) ? $HIGH : $near > cos(pi / 10) ? $LOW : $SEA" | graben export --format png >"$ISLANDS"
    graben classify "${CLASSES[@]}" --width-km 720 --projection sphere "$ISLANDS" >"$PLAIN" 2>said
}

@test "shares are of the true area, and jitter moves a shore as far at any latitude" {
    holds "abs($(grep -o '[0-9.]* % land' "$BATS_FILE_TMPDIR/said" | cut -d' ' -f1) - 150 * (1 - cos(3.14159265 / 10))) < 0.05"
    for seed in 1 2 3; do
        graben classify --quiet "${CLASSES[@]}" --width-km 720 --projection sphere --coast-jitter-px 4 \
            --coast-jitter-wavelength-px 20 --seed $seed "$ISLANDS" >$seed.grid
    done
    py "$PLAIN" <<PY
$PLACES
moved = np.array([layer(f"{seed}.grid", "land") for seed in (1, 2, 3)]) != layer(sys.argv[1], "land")
areas = []
for place in PLACES:
    away = degrees_to(*place)
    own = moved & (away < 30)
    assert 1.2 < np.abs(away - 18)[own.any(0)].max() < 2.3, place
    areas.append((own * BREADTH).sum())
assert max(areas) < 1.25 * min(areas), areas
PY
}

@test "a pole is one class, and no comb of slivers" {
    painting 720 360 "row > 5 ? $SEA : column % 7 < 2 ? $SEA : column % 7 < 5 ? $LOW : $HIGH" |
        graben classify "${CLASSES[@]}" --width-km 720 --projection sphere >comb.grid 2>said
    grep -q 'slivers by the poles' said
    py <<'PY'
classes = layer("comb.grid", "class")
assert (classes[0] == 1).all()
assert ((classes != np.roll(classes, 1, 1)).sum(1)[:6] <= 2 * np.pi * (np.arange(6) + 0.5)).all()
PY
}

@test "a blend is as wide on the ground at any latitude, and a polar pond is a lake" {
    local rates=(--swell 0 --class 'sea=1 sea' --class 'uplift_mm_yr=0 low' --class 'uplift_mm_yr=1 high')
    same_bytes_everywhere graben uplift "${rates[@]}" --blend-m 3000 "$PLAIN"
    mv .reference narrow.grid
    graben uplift "${rates[@]}" --blend-m 9000 "$PLAIN" >wide.grid
    globe 180 --type rgb8 "latitude > 84 || latitude < 0 ? $SEA : $LOW" | graben export --format png |
        graben classify --quiet "${CLASSES[@]}" --width-km 180 --projection sphere >cap.grid
    [ "$(graben uplift --quiet "${rates[@]}" --lake-area-km2 30 cap.grid | measure min - 'latitude > 0 ? land : nan')" = 1 ]
    [ "$(graben uplift --quiet "${rates[@]}" --lake-area-km2 26 cap.grid | measure min - 'latitude > 0 ? land : nan')" = 0 ]
    py <<PY
$PLACES
for name in "narrow.grid", "wide.grid":
    uplift, equator = layer(name, "uplift"), degrees_to(0, 0)
    order = np.argsort(equator[equator < 17])
    for place in PLACES[1:]:
        away = degrees_to(*place)
        wanted = np.interp(away[away < 17], equator[equator < 17][order], uplift[equator < 17][order])
        assert np.ptp(wanted) > 0.6 and np.abs(uplift[away < 17] - wanted).max() < 0.07, (name, place)
PY
}

@test "faults have their true density and length, and raise as much ground at any latitude" {
    globe 720 --type u8 --class-names rift 'class = 0' 'land = 1' | graben calc 'uplift = 1' >rates.grid
    same_bytes_everywhere graben faults --class 'per_1000km2=3,throw_m=1000,length_km=16 rift' --footwall-m 6000 \
        --traces traces.json rates.grid
    py <<PY
$PLACES
features = json.load(open("traces.json"))["features"]
near(len(features), 3 * 720**2 / np.pi / 1000, 1)
middles = []
for feature, lines in zip(features, traces("traces.json")):
    balls = [np.c_[np.cos(n) * np.cos(e), np.cos(n) * np.sin(e), np.sin(n)] for e, n in (np.radians(line.T) for line in lines)]
    km = sum(np.linalg.norm(np.diff(ball, axis=0), axis=1).sum() for ball in balls) * 360 / np.pi
    near(km / feature["properties"]["length_m"] * 1000, 1.03, 0.06)
    middles.append(np.vstack(balls)[:, 2].mean())
near((np.abs(middles) > 0.8).mean(), 0.2, 0.04)
raised = np.abs(layer(".reference", "faulting"))
polar, tropical = (np.average(raised, weights=BREADTH * band) for band in (BREADTH < 0.5, BREADTH > 0.9))
near(polar / tropical, 1, 0.15)
PY
}

@test "beds dip and fold as they are told, on the seam and over a pole" {
    graben strata --thickness-m 10 --dip-deg 3 --strike-deg 0 "$PLAIN" >dip.grid
    graben strata --thickness-m 10 --fold-m 400 --fold-wavelength-m 20000 --strike-deg 30 "$PLAIN" >fold.grid
    py <<PY
$PLACES
def slopes(name):
    top = layer(name, "bed_top").astype(float)
    return (np.roll(top, -1, 1) - np.roll(top, 1, 1)) / 2000 / BREADTH, np.gradient(top, axis=0) / 1000
dips, folds = slopes("dip.grid"), np.hypot(*slopes("fold.grid"))
for place in PLACES:
    inside = (degrees_to(*place) < 16) & (BREADTH > 0.01)
    assert np.abs(np.hypot(*dips)[inside] / np.tan(np.radians(3)) - 1).max() < 0.1, place
    near(np.average(folds, weights=inside * BREADTH), 2 * 400 / 20000, 0.012)
near(np.median(dips[0][degrees_to(65, 180) < 3]), -np.tan(np.radians(3)), 0.003)
PY
}

@test "a sphere that was exported comes back as one, and a globe from 0 east is turned" {
    globe 72 'height = 100 * latitude + longitude + 9200' >globe.grid
    graben export --format tif globe.grid >globe.tif
    graben import globe.tif | graben diff - globe.grid
    graben export --format png16 globe.grid | graben import --projection sphere --width-km 72 | graben info | grep -q longlat
    graben export --format asc globe.grid >globe.asc
    refuses 'degrees of a whole globe' graben import globe.asc
    graben import --projection sphere --width-km 72 globe.asc | graben diff - globe.grid
    gdal_translate -q -a_ullr 0 90 360 -90 globe.tif east.tif
    holds "$(graben import east.tif | measure max - 'abs(height - 100 * latitude - 9200 - (longitude + 360) % 360 + 180)') == 0"
    gdal_translate -q -a_ullr 0 10 20 0 globe.tif part.tif
    refuses 'this is part of one' graben import --projection sphere part.tif
    refuses 'twice as wide' graben import --projection sphere --cell-m 1 --format f32 <(head -c 400 /dev/zero)
    refuses 'only a sphere has a latitude' graben calc latitude <(grid 2 2 1 'a = 1')
}

@test "resampling follows a slope over a pole, and keeps the mean by area" {
    globe 72 "height = 1000 * $(cosine_to 0 30)" 'ice = abs(latitude)' >globe.grid
    holds "$(graben resample --cell-m 250 globe.grid | measure max - "abs(latitude) > 80 ? abs(height - 1000 * $(cosine_to 0 30)) : nan") < 2"
    holds "$(graben resample --cell-m 6000 globe.grid | measure max - ice) < 71"
}

@test "every source of a world makes a sphere, or is refused" {
    globe 128 "height = 3000 * $(cosine_to 80 0) - 1000" | graben export --format png16 >heights.png
    graben init ground --heightmap heights.png --width-km 5000 --erosion 0 2>said
    grep -q 'took the map for a globe' said
    graben init grey --painting heights.png --as uplift --sea-level 40000 --width-km 5000 --cell-m 50000
    graben init small --painting "$ISLANDS" --width-km 300 --cell-m 3000 --projection sphere
    for world in ground grey small; do
        graben make -C $world grids/uplift.grid
        [ "$(measure max $world/out/grids/uplift.grid 'abs(latitude) > 88')" = 1 ]
    done
    graben init flat --heightmap heights.png --width-km 5000 --erosion 0 --projection flat --wrap
    graben init island --painting "$ISLANDS" --width-km 300
    [ "$(jq -c '[.projection, .wrap]' {flat,island}/planet.json | uniq)" = '[null,true]' ]
    painting 40 40 "column < 20 ? $SEA : $LOW" >square.png
    refuses 'twice as wide' graben init square --painting square.png --projection sphere
    jq '.zones = "zones.json" | del(.painting, ._guess)' small/planet.json >island/planet.json
    run ! graben make -C island
    [[ $output == *"a sphere cannot have them"* ]]
}

@test "a pass's modes are no keys of a world" {
    graben init demo
    cp demo/planet.json planet.json
    for keys in '{"strata": {"tones": true}}' '{"volcanoes": {"draft": true}}'; do
        jq ".pipeline = $keys" planet.json >demo/planet.json
        run ! graben make -C demo plan
        [[ $output =~ pipeline\.(strata\.tones|volcanoes\.draft) ]]
    done
}

@test "a planet's seas are in their painted order, and its land has the Earth's heights" {
    local c
    c=$(cosine_to 20 0)
    # From the middle: four bands of land, a shelf, a slope, the ocean, and a trench in that.
    globe 360 --type rgb8 "$((0x010101)) * ($c > 0.96 ? 145 : $c > 0.85 ? 182 : $c > 0.65 ? 218 : $c > 0.4 ? 255 :
        $c > 0.3 ? 0 : $c > 0.15 ? 36 : abs($c + 0.5) < 0.04 ? 109 : 72)" | graben export --format png >bands.png
    graben init --quiet bands --painting bands.png --width-km 40000 --cell-m 80000 --sea '#000,#242424,#484848,#6d6d6d'
    [ "$(jq -c '[.classes | sort_by(.color)[].depth_m | values]' bands/legend.json)" = '[150,2200,4300,6000]' ]
    graben init --quiet words --random --width-km 40000 --cell-m 80000
    [ "$(jq -c '[.classes[].landscape | values] | unique' words/legend.json)" = '["alpine","hills","mountains","plain"]' ]
    [ "$(jq -c .pipeline.plates {bands,words}/planet.json | xargs)" = 'null {gain:1}' ]
    for world in bands words; do
        graben make -C $world grids/solve.grid
        local ground=$world/out/grids/solve.grid
        holds "abs($(measure mean $ground 'land ? height : nan') - 700) < 400"
        holds "abs($(measure max $ground height) - 5500) < 2000"
        holds "$(measure mean $ground 'land ? height < 500 : nan') > 0.45"
    done
}
