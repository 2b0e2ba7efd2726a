load ../helpers
load ../ground

# rules RULE...: writes rules.json, with the materials m0 to m5.
rules() {
    jq -s '{materials: [range(6) | {name: "m\(.)", color: "#808080"}], rules: .}' <<<"$*" >rules.json
}

# weight N FILE: prints the weights of material N, north row first.
weight() {
    graben calc --in "$2" "w = $(for i in 0 1 2 3; do printf '(material%s == %s) * weight%s + ' $i "$1" $i; done) 0" | samples
}

@test "the usual rules give sorted weights that sum to 255, at any thread count and instruction set" {
    coast >coast.grid
    graben splat coast.grid >a.grid
    GRABEN_SIMD=scalar graben splat --threads 1 coast.grid | graben diff - a.grid
    holds "$(measure min a.grid 'weight0 + weight1 + weight2 + weight3 == 255 && weight0 >= weight1 && weight1 >= weight2 && weight2 >= weight3') == 1"
    holds "$(measure max a.grid weight3) > 0"
    holds "$(measure min a.grid 'water > 5 ? color % 256 - floor(color / 65536) : nan') > 30"
}

# shellcheck disable=SC2094 # finish only reads its argument
@test "a tile over the seam equals that part of the whole, and too small an apron does not" {
    coast >coast.grid
    finish() { graben splat --made-only | graben join - "$1" | graben hillshade --made-only --shadows --sky --reach 32 --altitude 12; }
    finish coast.grid <coast.grid | graben crop --window 330,100,70,90 >wanted.grid
    graben crop --window 266,36,198,218 coast.grid >wide.grid
    finish wide.grid <wide.grid | graben crop --window 64,64,70,90 | graben diff - wanted.grid
    graben crop --window 326,96,78,98 coast.grid >narrow.grid
    finish narrow.grid <narrow.grid | graben crop --window 4,4,70,90 >narrow-done.grid
    run -1 graben diff narrow-done.grid wanted.grid
}

@test "a range is full inside, and fades over its falloff" {
    rules '{"material": "m1", "where": {"height": {"min": 4, "max": 5, "falloff": 4, "plus": {"extra": 2}}}}'
    grid 11 1 1 'height = column + 2' 'extra = -1' | graben splat --rules rules.json >ramp.grid
    [ "$(weight 1 ramp.grid)" = '0 40 127 215 255 255 215 127 40 0 0' ]
}

@test "later rules paint over earlier ones, and the four heaviest are kept" {
    rules '{"material": "m'{1..5}'", "strength": 0.5}'
    grid 1 1 1 'height = 1' | graben splat --rules rules.json >mixed.grid
    [ "$(for i in 5 4 3 2 1 0; do weight $i mixed.grid; done | xargs)" = '136 68 34 17 0 0' ]
}

# takes LAYER VALUE TOLERANCE CALC...: the derived layer has that value at the middle of the ground.
takes() {
    rules "{\"material\": \"m1\", \"where\": {\"$1\": $(jq -nc "{min: ($2 - $3), max: ($2 + $3)}")}}"
    grid 41 41 2 "${@:4}" | graben splat --rules rules.json | graben crop --window 20,20,1,1 >cell.grid
    [ "$(weight 1 cell.grid)" = 255 ]
}

@test "derived layers have their analytic values" {
    takes slope 30 0.002 'height = 99 + x * sin(pi / 6) / cos(pi / 6)'
    takes slope 70 0.002 'height = 99 + (x + y) * sin(pi * 7 / 18) / cos(pi * 7 / 18) / sqrt(2)'
    takes sunward 0.6 1e-4 'height = 1 + 0.75 * y'
    takes curvature 0.04 1e-4 'height = 99 - ((x - 41) ^ 2 + (y - 41) ^ 2) / 100'
    takes ridge 0 1e-4 'height = 1 + x + y'
    takes water_distance 10 1e-4 'height = 5' 'water = column == 17 && row == 24'
    takes log_flow 3 1e-4 'height = 5' 'area = 1000'
}

@test "a falloff that admits flat ground is warned of" {
    grid 3 3 1 'height = 1' >flat.grid
    rules '{"material": "m1", "where": {"slope": {"min": 10, "falloff": 20}}}'
    graben splat --rules rules.json flat.grid 2>said >out.grid
    grep -F '.rules[0].where.slope: the falloff of 20 is wider than the min of 10' said
    holds "$(measure max out.grid weight1) == 127"
    rules '{"material": "m1", "where": {"slope": {"min": 10, "falloff": 10}}}'
    graben splat --rules rules.json flat.grid 2>said >out.grid
    [ ! -s said ]
}

@test "faults in rules are named, unless the rule is optional" {
    grid 3 3 1 'height = 1' | graben calc --type u8 --class-names sea,hills 'class = 1' >flat.grid
    bad() { rules "$2" && refuses "$1" graben splat --rules rules.json flat.grid; }
    bad 'rules\[0\]: unknown layer "slop"; the nearest is "slope"' '{"material": "m1", "where": {"slop": {"min": 1}}}'
    bad 'has no "hill"; the nearest is "hills"' '{"material": "m1", "where": {"class": ["hill"]}}'
    bad 'material: there is no "m9"' '{"material": "m9"}'
    bad 'where.slope.mn: unknown key' '{"material": "m1", "where": {"slope": {"mn": 1}}}'
    bad '"min" is above "max"' '{"material": "m1", "where": {"slope": {"min": 2, "max": 1}}}'
    rules '{"material": "m1", "where": {"class": {"not": ["sea"]}}}' '{"material": "m2", "optional": true, "where": {"lava": {"max": 1}}}'
    graben splat --rules rules.json flat.grid >out.grid
    holds "$(measure min out.grid 'material0 == 1 && weight0 == 255') == 1"
}

@test "a mark's own materials are laid on its ground alone, and an unknown one is named" {
    echo '{"marks": [{"name": "a \"b\"", "kind": "zone", "color": "#123456", "data": {"materials": ["m3", "lava", "m5"]}}]}' >marks.json
    printf '%s\n' 'graben works 1' 'map 4 1 0 4 1' 'mark zone #123456 a "b"' 'area 1 0 1 2' end >works
    rules '{"of_mark": 1}' '{"of_mark": 2, "where": {"height": {"min": 2}}}' '{"of_mark": 3}'
    grid 4 1 1 'height = column' | graben carve --works works >zone.grid
    graben splat --rules rules.json --marks marks.json zone.grid >laid.grid 2>said
    [ "$(graben pick material0 <laid.grid | samples)" = '0 3 5 0' ]
    grep -q 'lists "lava"' said
    holds "$(graben splat --rules rules.json zone.grid | measure max - material0) == 0"
    graben splat --print-rules | jq -e --slurpfile vale "$ROOT/fixtures/vale/zones.json" \
        '[$vale[0].zones[].materials[]] - [.materials[].name] == [] and any(.rules[]; .of_mark)'
    rules '{"of_mark": 1, "material": "m1"}'
    refuses 'either "material" or "of_mark"' graben splat --rules rules.json zone.grid
}

@test "an optional material is left out unless a rule can paint it" {
    rules '{"material": "m2", "optional": true, "where": {"lava": {"min": 1}}}' '{"material": "m4", "where": {"height": {"min": 2}}}'
    jq '.materials[2, 3].optional = true' rules.json >some.json
    names() { graben info --json "$1" | jq -r '[.layers[] | select(.name == "material0") | .classes[].name] | join(",")'; }
    grid 4 1 10 'height = column' | graben splat --rules some.json >bare.grid
    [ "$(names bare.grid)" = m0,m1,m4,m5 ]
    holds "$(measure mean bare.grid 'material0 == 2') == 0.5"
    grid 4 1 10 'height = column' 'lava = 2' | graben splat --rules some.json >lava.grid
    [ "$(names lava.grid)" = m0,m1,m2,m4,m5 ]
}

@test "warmth goes by the summer where there is one, and a pan is salt" {
    rules '{"material": "m1", "where": {"warmth": {"min": 0}}}'
    grid 3 1 10 'height = 1' 'temperature = column ? 5 : -10' 'temperature_summer = column == 1 ? 9 : 16' |
        graben splat --rules rules.json >a.grid
    [ "$(weight 1 a.grid)" = '255 0 255' ]
    grid 40 40 10 'height = 20' 'rain = 0.1' 'salt = column < 20' | graben splat >a.grid
    holds "$(measure min a.grid 'column < 20 ? color % 256 : nan') > 190 && $(measure max a.grid 'column < 20 ? nan : color % 256') < 170"
}
