load ../helpers
load ../passes
load ../globe

# The globes here are 36 km round, with cells of 100 m.
north_m() {
    echo $((($1 + 90) * 100))
}

@test "a crater is the same round bowl on the equator, at 70 degrees and on a pole" {
    for latitude in 0 70 90; do
        globe 360 36 "$latitude" 'height = 1000 + noise(300, 1)' 'before = height' >plain.grid
        graben craters --quiet --complex-m 9000 --crater "0,$(north_m "$latitude"),3000" plain.grid >c.grid
        near "$(over c.grid 'r < 200' 'height - 1000')" -445 0.03
        near "$(over c.grid 'abs(r - 750) < 50' 'height - 1000')" -300 0.06
        holds "$(measure min c.grid 'abs(r - 1500) < 40 ? height : 1e9') > 1085"
        never c.grid 'r > 4200 && height != before'
    done
    is_repeatable craters --per-1000km2 30 plain.grid
}

@test "seeded craters go by true area, and so does the discharge that is renewed" {
    globe 360 36 90 'land = lat > -80' 'height = land * (100 + y / 10)' 'before = height' 'discharge = 0' >plain.grid
    graben craters --dry --per-1000km2 1000 --diameter-m 410,410 --oldest-myr 0 plain.grid >c.grid 2>said
    grep -q ' of 413 craters' said
    near "$(over c.grid 'lat > 50' 'height != before')" "$(over c.grid 'abs(lat) < 20' 'height != before')" 0.3
    # All the rain crosses the last row of land, some of it twice.
    graben craters --quiet --per-1000km2 0 plain.grid >c.grid
    near "$(measure mean c.grid 'abs(lat + 79.5) < 0.1 ? discharge : sqrt(-1)') * 360" '36000 ^ 2 / 3.14159 * 0.9924' 0.01
    graben calc --in plain.grid 'land = 1' | graben craters --quiet --per-1000km2 0 >sealess.grid
    holds "$(measure max sealess.grid discharge) > 1e6"
}

@test "a painted volcano is the same round cone at any latitude, with a lake in its crater" {
    for latitude in 0 70 -90; do
        globe 360 36 "$latitude" 'land = r < 3000' 'height = land * (31 - r / 100)' >isle.grid
        graben volcanoes --height-m 900 --crater-m 800 --lake 0.5 --cones 0 --flows 0 isle.grid >v.grid 2>said
        grep -q 'volcanoes: 1;' said
        near "$(measure max v.grid height)" 900 0.03
        : "${flank:=$(over v.grid 'abs(r - 1200) < 100' height)}"
        near "$(over v.grid 'abs(r - 1200) < 100' height)" "$flank" 0.1
        holds "$(over v.grid 'abs(r - 1200) < 100' "abs(height - $flank)") < 0.2 * $flank"
        somewhere v.grid 'lake == 2'
        never v.grid 'lake == 2 && (r > 600 || height > lake_level) || land != (r < 3000)'
    done
    is_repeatable volcanoes isle.grid
}

@test "smoothing takes as much from ripples on a pole as on the equator" {
    for latitude in 0 70 90; do
        globe 360 36 "$latitude" 'cone = 9000 - r' 'height = cone + 5 * noise(600, 1)' >rough.grid
        graben smooth --quiet --edge-slope 10 --radius-m 120 rough.grid >s.grid
        local ring='r > 1000 && r < 2800' left
        left=$(jq -n "$(over s.grid "$ring" '(height - cone + 7200 / r) ^ 2') / $(over rough.grid "$ring" '(height - cone) ^ 2')")
        holds "$left < 0.4"
        near "$left" "${first_left:=$left}" 0.3
    done
    is_repeatable smooth rough.grid
}

@test "glaciers wear a range on a pole as they do one on the equator, and keep its peak" {
    for latitude in 0 70 90; do
        globe 360 36 "$latitude" 'land = r < 4500' 'height = land * (4600 - r) * (0.4 + 0.03 * noise(2500, 1))' 'before = height' >range.grid
        graben glaciers --quiet --snowline-m 1100 --ice-age-m 700 --peak "0,$(north_m "$latitude"),1800" range.grid >g.grid
        local worn
        worn=$(over g.grid 'r < 4500' 'before - height + ice')
        near "$worn" "${first_worn:=$worn}" 0.35
        somewhere g.grid 'ice > 20'
        holds "$(measure max g.grid height) >= $(measure max g.grid before)"
        never g.grid 'r > 4500 && (height != 0 || land)'
        graben mfd --quiet --filled g.grid >f.grid
        never f.grid 'land && !lake && filled > height'
    done
    is_repeatable glaciers --snowline-m 1100 range.grid
}

# slopes LATITUDE: of the sand round it on the seam, the root mean square eastward and southward, and
# the skewness eastward.
slopes() {
    graben export --format f32 --layer dune d.grid | /usr/bin/python3 -c "
import sys, numpy as np
depth = np.frombuffer(sys.stdin.buffer.read(), 'f4').reshape(360, 720)[180 - 2 * $1 - 25 : 180 - 2 * $1 + 25]
across = round(1 / np.cos(np.radians($1)))
depth = np.roll(depth, 360, 1)[:, 360 - 25 * across : 360 + 25 * across : across]
east, south = np.diff(depth, axis=1), np.diff(depth, axis=0)
print(east.std(), south.std(), (east**3).mean() / east.std() ** 3)"
}

@test "dunes at 60 degrees are as close as on the equator, with their steep faces downwind" {
    for place in 0:270 60:270 60:90; do
        local latitude=${place%:*} wind=${place#*:} east south skew
        globe 720 72 "$latitude" 'land = r < 5500' 'height = land * (50 - r / 1000)' >plain.grid
        graben dunes --quiet --spacing-m 500 --wind-from-deg "$wind" --channel-area-m2 1e12 plain.grid >d.grid
        read -r east south skew < <(slopes "$latitude")
        near "$east / $south" "${equator:=$east / $south}" 0.25
        holds "$skew * ($wind - 180) / 90 < -0.5"
    done
    is_repeatable dunes plain.grid
}
