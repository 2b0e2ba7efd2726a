# graben course: drawn lines and masks become distances to a mouth.
load ../helpers

# A coast: 100 x 60 cells of 10 m, with sea in the ten eastern columns.
coast() {
    grid 100 60 10 "$@" 'land = x < 900' >coast.grid
}

lines() {
    jq -n "{type: \"FeatureCollection\", features: [$1 | {type: \"Feature\", properties: null,
        geometry: {type: \"LineString\", coordinates: .}}]}" >lines.geojson
}

# The tests of tracing measure straight lines.
straight() {
    graben course --meander 0 "$@"
}

# trees FILE WIDTH: fails unless the rivers are thin trees on land, and prints their mouths' count.
trees() {
    /usr/bin/python3 - "$2" <(graben export --format f32 --layer course "$1") \
        <(graben export --format f32 --layer land "$1") <<'END'
import sys
import numpy as np
course, land = (np.frombuffer(open(p, "rb").read(), "<f4").reshape(-1, int(sys.argv[1])) for p in sys.argv[2:])
on = course > 0
around = [np.roll(course, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
lower = sum((other > 0) & (other < course) for other in around)
assert land[on].all() and lower[on].max() <= 2
assert not (on & np.roll(on, 1, 0) & np.roll(on, 1, 1) & np.roll(on, (1, 1), (0, 1))).any()
assert (course[on & (lower == 0)] == 5).all()
print((on & (lower == 0)).sum())
END
}

@test "a line gives the distance to its mouth, whichever way it is drawn" {
    coast
    lines '[[105, 305], [950, 305]]'
    straight --lines lines.geojson coast.grid >a.grid
    graben course --lines lines.geojson coast.grid >wound.grid
    lines '[[950, 305], [105, 305]]'
    straight --lines lines.geojson coast.grid | graben diff a.grid -
    graben course --lines lines.geojson coast.grid | graben diff wound.grid -
    [ "$(trees a.grid 100)" = 1 ]
    holds "$(measure max a.grid 'abs((isnan(course) ? 0 : course) - (y == 305 && x > 100 && x < 900 ? 900 - x : 0))') == 0"
}

@test "lines that stop short are extended to the shore and to each other" {
    coast
    lines '[[100, 100], [500, 300], [870, 330]], [[200, 550], [480, 320]]'
    run -0 graben course --lines lines.geojson coast.grid --out a.grid
    [[ $output == *"1 drawn river "*"extended 2 lines"* ]]
    [ "$(trees a.grid 100)" = 1 ]
    holds "$(measure max a.grid 'y > 540 ? course : 0') > 750"
}

@test "a line that cannot drain is reported with its position" {
    coast
    lines '[[105, 105], [950, 105]], [[205, 405], [605, 405]]'
    refuses 'cannot drain at x 205 y 405 \(column 20, row 19\)' graben course --lines lines.geojson coast.grid
    run -0 straight --lines lines.geojson --skip-undrained coast.grid --out a.grid
    [[ $output == *"x 205 y 405"* ]]
    holds "$(measure max a.grid 'y > 200 && !isnan(course)') == 0"
    graben course --lines lines.geojson --snap-m 300 coast.grid >a.grid
    holds "$(measure max a.grid 'y > 400 ? course : 0') > 400"
    lines '[[955, 105], [955, 305]]'
    refuses 'touches no land at x 955 y 105' graben course --lines lines.geojson coast.grid
}

@test "open lakes are crossed or ended in, and closed ones are shores" {
    coast 'lake = abs(x - 500) < 50 ? (y > 300 ? 1 : 2) : 0'
    lines '[[105, 505], [950, 505]], [[105, 405], [505, 405]], [[105, 105], [505, 105]]'
    graben course --lines lines.geojson coast.grid >wound.grid
    [ "$(trees wound.grid 100)" = 3 ]
    straight --lines lines.geojson coast.grid >a.grid
    [ "$(trees a.grid 100)" = 3 ]
    for row in 505:795 405:405 105:345; do
        holds "$(measure max a.grid "y == ${row%:*} ? course : 0") == ${row#*:}"
    done
}

@test "a line from shore to shore is parted, with a warning" {
    coast
    lines '[[950, 505], [305, 505], [305, 105], [950, 105]]'
    run -0 graben course --lines lines.geojson coast.grid --out a.grid
    [[ $output == *"two ways to the water at x 305 y 305"* ]]
    [ "$(trees a.grid 100)" = 2 ]
}

@test "thick strokes in masks of any size and ground are thinned to their centres" {
    coast
    for size in 50 100 700; do
        for colours in '"black", "white"' '(0, 0, 0, 0), "navy"'; do
            /usr/bin/python3 -c "
from PIL import Image, ImageDraw
ground, ink = $colours
mask = Image.new('RGBA', (1000, 600), ground)
ImageDraw.Draw(mask).line([100, 500, 990, 55], ink, 50)
mask.resize(($size, $size * 3 // 5), Image.BOX).save('mask.png')"
            graben course --mask mask.png coast.grid >wound.grid
            [ "$(trees wound.grid 100)" = 1 ]
            # The stroke reaches 28 m north and south of its centre, and a cell is 10 m.
            holds "$(measure max wound.grid 'course > 0 && x > 160 ? abs(y - 50 - x / 2) : 0') < 28 + 15"
            straight --mask mask.png coast.grid >a.grid
            [ "$(trees a.grid 100)" = 1 ]
            holds "$(measure max a.grid 'course > 0 && x > 160 ? abs(y - 50 - x / 2) : 0') < 16"
            holds "abs($(measure max a.grid course) - 950) < 70"
        done
    done
}

@test "a river crosses the seam as it crosses any other column" {
    grid 100 60 10 --wrap 'land = abs(x - 300) > 100' >coast.grid
    lines '[[705, 305], [1250, 305]]'
    graben course --lines lines.geojson coast.grid >wound.grid
    [ "$(trees wound.grid 100)" = 1 ]
    lines '[[-295, 305], [250, 305]]'
    graben course --lines lines.geojson coast.grid | graben diff wound.grid -
    straight --lines lines.geojson coast.grid >a.grid
    [ "$(trees a.grid 100)" = 1 ]
    holds "$(measure max a.grid course) == 495"
    painting 100 60 'abs(y - 30.5) < 2 && (x > 70 || x < 25) ? 16777215 : 0' >mask.png
    straight --mask mask.png coast.grid >b.grid
    [ "$(trees b.grid 100)" = 1 ]
    holds "abs($(measure max b.grid course) - 495) <= 20"
    graben course --mask mask.png coast.grid >b.grid
    for threads in 1 7; do
        GRABEN_SIMD=scalar graben course --mask mask.png --threads $threads coast.grid | cmp b.grid
    done
}

@test "a river winds between its drawn points, passes through each, and the seed chooses how" {
    grid 400 200 10 'land = x < 3900' >coast.grid
    lines '[[105, 1005], [1305, 1005], [2505, 1005], [3950, 1005]]'
    for seed in 1 2 3 4 5; do
        graben course --seed $seed --lines lines.geojson coast.grid >$seed.grid
        [ "$(trees $seed.grid 400)" = 1 ]
        holds "$(measure min $seed.grid 'y == 1005 && x % 1200 == 105 && x < 3000 ? course > 0 : nan') == 1"
        holds "abs($(measure max $seed.grid course) / 3795 - 1.35) < 0.2"
        holds "abs($(measure max $seed.grid 'course > 0 ? abs(y - 1005) : 0') - 250) < 200"
    done
    run -1 graben diff 1.grid 2.grid
}

@test "no bend touches the sea, a lake or the line beside it" {
    grid 300 60 10 'land = x < 2900 && y > 200' 'lake = y > 380' >coast.grid
    lines '[[105, 255], [2950, 255]], [[105, 315], [2950, 315]]'
    for seed in 1 2 3 4 5; do
        graben course --seed $seed --meander 2 --lines lines.geojson coast.grid >a.grid
        [ "$(trees a.grid 300)" = 2 ]
        holds "$(measure max a.grid 'course > 0 && (y < 210 || y > 370)') == 0"
        holds "$(measure min a.grid 'x == 105 ? course : nan') > 2900"
    done
}

@test "a line that joins where another is parted leaves every cell one way down" {
    coast
    lines '[[950, 505], [305, 505], [305, 105], [950, 105]], [[55, 305], [305, 305]]'
    run -0 straight --lines lines.geojson coast.grid --out a.grid
    [[ $output == *"two ways to the water at x 305 "* ]]
    [ "$(trees a.grid 100)" = 2 ]
    holds "$(measure max a.grid 'x == 305 && abs(y - 305) < 25 ? isnan(course) : 0') == 1"
}

@test "bad drawings are refused" {
    coast
    refuses 'give the rivers' graben course coast.grid
    local text
    for text in '{"type":not valid JSON' '[]:not GeoJSON' ':is empty' \
        '{"type":"Point","coordinates":[1,2]}:holds no lines' \
        '{"type":"LineString","coordinates":[[1,2],[3]]}:features\[0\]: positions must' \
        '{"type":"LineString","coordinates":[[1,2],[3,"x"]]}:not a number' \
        '{"type":"LineString","coordinates":[[1,2],[3,4e9]]}:far off the map'; do
        echo "${text%%:[a-z]*}" >bad.geojson
        refuses "${text#"${text%%:[a-z]*}":}" graben course --lines bad.geojson coast.grid
    done
    painting 20 12 16777215 >white.png
    refuses 'over half of it is bright' graben course --mask white.png coast.grid
}

@test "several files add up, and features of another kind are passed over" {
    coast
    lines '[[105, 105], [950, 105]]'
    jq '.features[0] |= (.properties.kind = "road" | .geometry.coordinates[][1] = 305)' lines.geojson >road.geojson
    jq '.features[0] |= (.properties.kind = "river" | .geometry.coordinates[][1] = 505)' lines.geojson >river.geojson
    graben course --lines lines.geojson --lines road.geojson --lines river.geojson coast.grid >a.grid
    [ "$(trees a.grid 100)" = 2 ]
    holds "$(measure max a.grid 'y == 305 && !isnan(course)') == 0"
}
