load ../helpers
load ../passes

# A plain that falls gently east, with `r` the distance from its middle, in radii of a 2 km crater.
plain() {
    grid 240 240 25 'r = hypot(x - 3000, y - 3000) / 1000' 'height = 1000 - x / 200' 'before = height'
}

rise() {
    measure "$1" c.grid "if($2, height - before, sqrt(-1))"
}

@test "a fresh simple crater has a bowl, a rim and ejecta in proportion, and ends at its reach" {
    plain | graben craters --complex-m 4000 --crater 3000,3000,2000 >c.grid
    holds "abs($(rise mean 'abs(r - 1) < 0.03') - 90) < 15"
    holds "abs($(rise mean 'r < 0.05') + 300) < 5"
    holds "abs($(rise mean 'abs(r - 0.5) < 0.03') + 200) < 15"
    holds "abs($(rise mean 'abs(r - 1.5) < 0.03') - 100 / 1.5 ^ 3) < 3"
    holds "$(rise max 'r > 2.61') == 0 && $(rise min 'r > 2.61') == 0"
}

@test "a complex crater is shallower, with a flat floor and a peak" {
    plain | graben craters --complex-m 500 --crater 3000,3000,2000 >c.grid
    local floor='r > 0.42 && r < 0.52'
    holds "abs($(rise mean "$floor") + 0.6 * 100 * 4 ^ 0.3) < 8"
    holds "$(rise max "$floor") - $(rise min "$floor") < 20"
    holds "$(rise max 'r < 0.1') > $(rise mean "$floor") + 70"
}

@test "with age the rim falls, the floor rises, and in the end the bowl drains" {
    plain >plain.grid
    local rim=1000 floor=-1000
    for age in 0 3 8 60; do
        graben craters --complex-m 2000 --half-life-myr 10 --crater "3000,3000,2000,$age" plain.grid |
            graben mfd --filled >c.grid
        holds "$(rise mean 'abs(r - 1) < 0.1') < $rim && $(rise mean 'abs(r - 0.3) < 0.1') > $floor"
        rim=$(rise mean 'abs(r - 1) < 0.1') floor=$(rise mean 'abs(r - 0.3) < 0.1')
        holds "($(measure max c.grid 'filled - height') > 0) == ($age < 15)"
    done
    holds "$rim > 10"
}

@test "an old rim is cut into hills, not blurred" {
    plain | graben craters --complex-m 4000 --crater 3000,3000,2000,25 >c.grid
    holds "$(rise max 'abs(r - 1) < 0.02') > 2 * $(rise min 'abs(r - 1) < 0.02') + 20"
}

@test "the sea and no-data never change, and land stays above the sea unless that is allowed" {
    plain | graben calc 'land = x < 3600' 'height = row == 100 ? sqrt(-1) : land * (3700 - x) / 100' 'before = height' >shore.grid
    for age in 0 30; do
        graben craters --crater "3000,3000,2000,$age" shore.grid >c.grid 2>said
        holds "$(measure max c.grid 'isnan(before) ? !isnan(height) : land ? !(height > 0) : height != 0') == 0"
        holds "$(rise max 'column == 143') < 0.15 * $(rise max 1)"
        grep -q 'held 1 floors above the sea' said
    done
    graben craters --crater 3000,3000,2000 --lowest-m -20 shore.grid >c.grid
    holds "$(measure min c.grid height) >= -20 && $(measure min c.grid height) < -15"
}

@test "discharge is routed again, with its rain, and a stale area is reported" {
    grid 120 100 30 'uplift = row > 0 ? 0.3 : 0' 'rain = 2' | graben solve | graben mfd |
        graben calc 'old = discharge' | graben craters --crater 1800,1500,1200,50 >c.grid 2>said
    grep -q '"area" is that of the ground before' said
    holds "$(measure mean c.grid 'land && abs(log(discharge / old)) > 1') > 0.05"
    holds "abs($(measure min c.grid 'if(land, discharge, 1e9)') - 2 * 900) < 1"
    [[ $(layers c.grid) == *,height ]]
}

@test "a crater on the seam is the one that it would be elsewhere" {
    grid 200 90 30 --wrap 'height = 500 + row' >in.grid
    graben craters --crater 60,1400,900,9 in.grid >seam.grid
    graben craters --crater 3060,1400,900,9 in.grid >middle.grid
    turned seam.grid height 100 | graben diff --layer height - middle.grid
    run -1 graben diff in.grid middle.grid
}

@test "seeded craters have the density and the power law that are asked for" {
    grid 50 50 200 'height = 100' >in.grid
    # With an exponent of 2, a quarter of those over 400 m are over the least, of 800 m.
    graben craters --per-1000km2 8000 --diameter-m 400,9000 --size-exponent 2 --oldest-myr 0 in.grid 2>said >/dev/null
    local kept dropped
    kept=$(sed -En 's/.* of ([0-9]+) craters.*/\1/p' said) dropped=$(sed -En 's/.*dropped ([0-9]+).*/\1/p' said)
    holds "$kept + $dropped == 800 && abs($kept - 200) < 35"
}

@test "craters gives the same bytes everywhere, and the seed changes them" {
    grid 300 170 40 --wrap 'height = max(100 + 80 * noise(3000, 1), 0)' 'land = height > 0' 'discharge = 1' >in.grid
    is_repeatable craters in.grid
    graben craters --seed 2 in.grid >other.grid
    run -1 graben diff other.grid repeated.grid
}

@test "craters refuses what it cannot place" {
    grid 60 40 50 --wrap 'height = 5' >in.grid
    for bad in 1,2 1,2,x 1,2,-3 1,2,300,-1 1,2,300,4,5 1,2,nan ''; do
        refuses 'takes east, north and diameter' graben craters --crater "$bad" in.grid
    done
    refuses 'outside the world' graben craters --crater 100,2001,300 in.grid
    refuses 'the widest is 1000 m' graben craters --crater 100,100,1001 in.grid
    refuses 'least diameter first' graben craters --diameter-m 500,400 in.grid
    refuses 'the most is 1000000' graben craters --per-1000km2 1e12 in.grid
}

@test "a young crater holds a lake up to its sill, and an old or a dry one holds none" {
    plain >plain.grid
    graben craters --complex-m 4000 --crater 3000,3000,2000 plain.grid | graben mfd --filled >c.grid
    holds "$(measure min c.grid 'r > 0.7 || lake == 1') == 1 && $(measure max c.grid 'lake && filled <= height') == 0"
    holds "$(measure max c.grid 'r < 1 && filled > height && !lake') == 0"
    holds "$(measure max c.grid 'lake && lake_level != filled') == 0"
    graben craters --dry --crater 3000,3000,2000 plain.grid >c.grid
    holds "$(measure max c.grid lake) == 0"
    graben calc --in plain.grid 'lake = 2 * (r < 0.2)' | graben craters --complex-m 4000 --crater 3000,3000,2000 >c.grid
    holds "$(measure max c.grid 'r < 0.8 && lake != 2 * (r < 0.2)') == 0"
    graben calc --in plain.grid 'lake = r < 0.2 || x < 200 ? 1 : x > 5800 ? 2 : 0' |
        graben craters --complex-m 2000 --crater 3000,3000,2000,200 >c.grid
    holds "$(measure max c.grid 'lake != (x < 200) + 2 * (x > 5800)') == 0"
}
