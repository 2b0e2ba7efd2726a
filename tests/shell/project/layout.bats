# The lint of the layout, and the tables that other files are made from.
load ../helpers

# lint_with FILE TEXT: lints a copy of the sources, to one of which the text is added.
lint_with() {
    rm -rf copy
    mkdir copy
    cp -r "$ROOT"/{lib,tools,man,pipelines} copy
    mkdir -p "copy/${1%/*}"
    echo "$2" >>"copy/$1"
    (cd copy && python3 -B "$ROOT/tests/layout.py")
}

@test "the lint refuses an include that points up, a type in two headers, and an unlisted folder" {
    lint_with lib/flow/area.c '#include "field/blur.h"'
    run -1 lint_with lib/flow/area.c '#include "world/solver/law.h"'
    [[ $output == "lib/flow/area.c includes world/solver/law.h,"* ]]
    run -1 lint_with lib/flow/area.h 'typedef int Frame;'
    [ "$output" = "lib/flow/area.h and lib/grid/frame.h define the type Frame" ]
    run -1 lint_with lib/ice/flow.c ''
    [[ $output == "lib has 13 folders"*"has no line for lib/ice" ]]
}

@test "the lint refuses a name that two of a program's modules define" {
    lint_with pipelines/ice.jq $'include "marks";\ninclude "schema";\ndef flag($x): $x;'
    run -1 lint_with pipelines/ice.jq $'include "marks";\ndef flag: 1;'
    [ "$output" = "pipelines/ice.jq and its modules define flag twice" ]
}

@test "a jq that crashes is said to have crashed" {
    mkdir bin
    printf '#!/bin/sh\nkill -KILL $$\n' >bin/jq
    chmod +x bin/jq
    PATH=$PWD/bin:$PATH refuses 'legend.json: jq was ended by a signal: Killed' \
        graben classify --width-km 9 --legend "$ROOT/fixtures/demo/legend.json"
}

@test "a key of planet.json has the range of its flag" {
    graben init --quiet w
    refuses 'it takes 0 to 1000$' graben coast --river-yield-m 1001
    jq '.pipeline.coast.river_yield_m = 1001' "$ROOT/fixtures/demo/planet.json" >w/planet.json
    refuses 'river_yield_m: must be a number from 0 to 1000, not 1001' graben make -C w
}

@test "the rules declare every file that Make knows them to make" {
    graben init --quiet w
    jq '.volumes = {sections: [{name: "a", window_m: [0, 0, 9, 9]}]} | .pipeline.climate.erodes = true
        | .pipeline.smooth = true | .pipeline.craters = true' "$ROOT/fixtures/demo/planet.json" >w/planet.json
    graben make -C w --quiet state/walk.args
    cd w/out
    # The oracle is Make's own data base: each target that has a recipe.
    for rules in '-f state/world.mk' '-f state/tile.mk tiles=TILE'; do
        # shellcheck disable=SC2086 # they are separate words
        LC_ALL=C make -np LISTING=yes $rules always
    done >said
    sed -n 's/^name //p' said | sort -u >declared
    awk '/^[^#\t.][^ =]*:/ && !/=/ { name = $1; sub(/:.*/, "", name) } /^$|^#  Phony/ { name = "" }
        /^#  recipe to execute/ && name && name !~ /%|\.mk$/ { print name }' said | sort -u >made
    grep -qx world.grid made
    grep -qx tiles/TILE/tile.grid made
    grep -qx state/walk.places made
    comm -13 declared made | diff /dev/null -
}
