#!/usr/bin/env bats
# graben mark: the places that a legend lists, and the towns that it has generated.
# shellcheck disable=SC2016
load ../helpers
load ../marked
load ../worlds

# LIST is a jq program that lists the towns of the overlay.json in $built, as the studio does.
LIST='.marks[0] |= (.generated = {recipe: .generate, width_km: 12,
    places: [$built[0].blobs[] | select(.mark == "town") | {name, position_m: .centre_m[:2]}]})'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    edit w/planet.json '.marks = "marks.json" | .cell_m = 80 | .tiles = {size_m: 2000, cell_m: 25}'
    marks '.marks[0].generate = {count: 10, spacing_m: 800} | .marks[1].generate = {}' >w/marks.json
    graben make -C w -s --quiet world.grid overlay.json
    jq --slurpfile built w/out/overlay.json "$LIST" w/marks.json >listed.json
}

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR"/{w,listed.json} .
}

# mark JQ [flags...]: writes o.json, o.works and said, for the listed towns as that program changes them.
mark() {
    jq "$1" listed.json >m.json
    graben mark --marks m.json --painting w/painting.png --rivers w/out/grids/rivers.table --works o.works \
        --out o.json "${@:2}" "${GROUND:-w/out/world.grid}" 2>said
}

towns_of() { jq -c '[.blobs[] | select(.mark == "town") | [.name, .centre_m]] | sort' "$1"; }

@test "listed towns stand where they were generated, and count replaces none that is taken off" {
    mark .
    diff <(towns_of o.json) <(towns_of w/out/overlay.json)
    mark 'del(.marks[0].generated.places[0])' --planet-seed 9
    diff <(towns_of o.json) <(towns_of <(jq 'del(.blobs[0])' w/out/overlay.json))
    run ! grep -E 'room|left out' said
}

@test "a list gives way to another seed, recipe or width, and the author's places count and stay" {
    own='.marks[0] |= (.places = [.generated.places[3] | .name = "town of \"Å\" <b>"])'
    mark "$own | .marks[0].generated.seed = 2" --seed 2
    is o.json '[.blobs[] | select(.moved_m)] | length == 11 and (map(select(.moved_m > 0).generated) == [true])'
    for change in '.seed = 3' '.recipe.count = 11' '.width_km = 13'; do
        mark "$own | .marks[0].generated |= (.seed = 2 | $change)" --seed 2 --geojson o.geojson
        is o.json '[.blobs[] | select(.mark == "town") | [.generated, .moved_m]] == [[false, 0]] + [range(9) | [true, null]]'
    done
    is o.geojson '.features[0].properties.name == "town of \"Å\" <b>"'
}

@test "places step aside for water and cliffs, over the seam too, and what cannot be built is reported" {
    marks '.marks[0] += {generate: {}, generated: {recipe: {}, width_km: 12, places: [{name: "Atlantis", position_m: [6000, 5500]}]},
        places: [{name: "Flat", position_m: [3000, 1000]}, {name: "Cliff", position_m: [6020, 1000]},
                 {name: "Shore", position_m: [9000, 4300]}, {name: "Seam", position_m: [12040, 1000]},
                 {name: "Sunk", position_m: [2000, 5500]}, {name: "Edge", position_m: [3000, 0]},
                 {name: "Off", position_m: [100, 7000]}]}' >m.json
    graben calc --in w/out/world.grid 'land = y < 4000' 'lake = x < 500' 'water = 0' 'lake_level = 10' \
        'height = 10 + max(0, min(2 * (x - 5900), 500))' 'height = x > 9500 ? 10 : height' >g.grid
    graben mark --marks m.json g.grid >o.json 2>said
    jq '.blobs | map({key: .name, value: .}) | from_entries' o.json >by-name.json
    is by-name.json 'keys == ["Cliff", "Edge", "Flat", "Seam", "Shore", "Sunk"] and .Flat.moved_m == 0 and .Sunk.moved_m == 0'
    is by-name.json '.Cliff | .moved_m <= 320 and (.centre_m[0] | . < 5930 or . > 6120)'
    is by-name.json '(.Shore.centre_m[1] | . < 4000 and . > 3850) and (.Seam.centre_m[0] | . > 11850 and . < 12000)'
    grep -q 'moved "Seam" by 1[0-9][0-9] m[^;]*$' said
    grep -q 'moved "Shore" by [34][0-9][0-9] m.*; put it on dry' said
    grep -q 'no legal road reaches "Sunk" at 2000, 5500 m: it lies in the sea.*; move it onto land' said
    grep -q 'left out the generated town "Atlantis" at 6000, 5500 m' said
    grep -q 'left out "Off" at 100, 7000 m, which is off the map' said
}

@test "a listed town that was generated stays among dunes, but not on ice" {
    marks '.marks[0] += {generate: {}, generated: {recipe: {}, width_km: 12,
        places: [{name: "Oasis", position_m: [3000, 3000]}, {name: "Frost", position_m: [9000, 3000]}]}}' >m.json
    graben calc --in w/out/world.grid 'land = 1' 'lake = 0' 'water = 0' 'height = 10' 'dune = 5 * (x < 6000)' 'ice = 5 * (x > 6000)' |
        graben mark --marks m.json >o.json 2>said
    is o.json '[.blobs[] | [.name, .moved_m]] == [["Oasis", 0]]'
    grep -q 'left out the generated town "Frost"' said
}

@test "a painted road leads to a listed place, which it does not push aside" {
    draw o.png 160 80 <<<'d.line((20, 60, 60, 60), track)'
    graben calc --in w/out/world.grid 'land = 1' 'lake = 0' 'water = 0' 'height = 10' >g.grid
    marks '.marks[0].places = [{name: "End", position_m: [4600, 1500]}, {name: "On", position_m: [3000, 1462]}]' >m.json
    graben mark --quiet --marks m.json --overlay o.png g.grid >o.json
    is o.json '[.blobs[].moved_m] == [0, 0] and ([.blobs[].node] - [.paths[] | .from, .to]) == []'
}

@test "names are checked" {
    for case in 'town 2|painted place' 'road|painted place' 'A|also the name of .marks\[0\].places\[0\]'; do
        run -2 mark ".marks[0].places = ([\"A\", \"${case%|*}\"] | map({name: ., position_m: [1, 1]}))"
        grep -q "places\[1\].name: .*${case#*|}" said
    done
}

@test "locks keep listed towns once, under long names, and the valleys keep their roads to a rounded list" {
    cp -a "$BATS_FILE_TMPDIR/w" v
    NAME='town of the Three Long Bridges'
    jq --arg name "$NAME" '.marks[0] |= (.places = [.generated.places[0] | .name = $name] | del(.generated.places[0]))' listed.json >v/marks.json
    read -r x y < <(jq -r '.marks[0].places[0].position_m | map(floor - 300) | join(" ")' v/marks.json)
    graben make -C v -s --quiet world.grid overlay.json
    graben lock -C v --quiet --no-tiles --name village --window-m "$x,$y,600,600"
    graben lock -C v --quiet --valleys
    ln -sf v/marks.json listed.json
    mark '.marks[0].places[0].position_m[1] += 900' --lock v/locks/village.lock
    diff <(towns_of o.json) <(towns_of v/out/overlay.json)
    grep -q "keeps \"$NAME\" at .*; remove the lock to move it" said
    mark '.marks[0].generated.places[].position_m[0] += 30 | .marks[0].places[0].position_m[0] += 0.4' --lock v/locks/valleys.lock
    cmp o.works v/out/grids/marks.works
}

@test "on a sphere, a place steps aside by true metres, and has its longitude and latitude" {
    painting 128 64 0x7fb069 >p.png
    graben classify --quiet --legend w/legend.json --width-km 12.8 --cell-m 25 --projection sphere p.png |
        graben calc 'land = x > 3300' 'height = 10' >g.grid
    marks '.marks[0].places = [{name: "North", position_m: [3200, 5333]}, {name: "Pole", position_m: [9600, 6390]}]' >m.json
    graben mark --quiet --marks m.json --geojson o.geojson g.grid >o.json
    is o.json '.blobs[0] | (.centre_m[0] - 3200 - 2 * .moved_m | fabs) < 30 and .moved_m >= 100 and .moved_m < 130'
    is o.geojson '.features[0].geometry.coordinates[1] - 60 | fabs < 1.5'
    is o.json '.blobs[1].name == "Pole" and .blobs[1].no_road == null'
}
