load ../helpers
load ../worlds

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    tiny_world w
    graben make -C w --quiet
}

built() {
    cp -a "$BATS_FILE_TMPDIR/w" w
}

@test "a second run does nothing, and -q and -n say so" {
    built
    [ "$(ran)" = "" ]
    graben make -C w -q
    [[ $(graben make -C w -n) != *making* ]]
}

@test "changing one number reruns only what depends on it" {
    built
    edit w/planet.json '.palette.land_top_m = 400'
    run -1 graben make -C w -q
    [[ $(graben make -C w -n) == *hillshade* ]]
    [ "$(ran)" = "export hillshade report" ]
    edit w/planet.json '.pipeline.coast.break_m = 60'
    tools=$(ran)
    [[ $tools == *coast* && $tools != *solve* && $tools != *uplift* ]]
}

@test "touching or re-saving the inputs stops at the first identical output" {
    built
    touch w/*.json w/painting.png
    [ "$(ran)" = "" ]
    edit w/legend.json '._note = "a comment" | .classes[0].color = "1B3A6B"'
    [ "$(ran)" = "" ]
    edit w/legend.json '.classes[3].uplift_mm_yr = 0.5'
    # No cell has that class, so only the history changes.
    [ "$(ran)" = "join report stats uplift" ]
}

@test "an input restored from a backup is noticed although it is old" {
    built
    paint 0xc9b26b >w/painting.png
    touch -d 2001-01-01 w/painting.png
    [[ $(ran) == *solve* ]]
}

@test "repainting one island solves that island alone, and equals a clean build" {
    built
    paint 0xc9b26b >w/painting.png
    ran
    [ "$(grep -c 'solve: making' said)" = 1 ]
    graben make -C w --quiet OUT=clean
    same_world w/out clean
    run -1 graben diff clean/world.grid "$BATS_FILE_TMPDIR/w/out/world.grid"
}

@test "the pipe typed by hand gives the DAG's layers" {
    built
    graben classify --legend w/legend.json --width-km 12 --cell-m 50 --wrap <w/painting.png |
        graben uplift --legend w/legend.json | graben faults --legend w/legend.json |
        graben solve | graben coast | graben climate | graben rivers | graben mfd |
        graben pick class land lake lake_level discharge area height |
        graben diff - <(graben pick w/out/world.grid class land lake lake_level discharge area height)
}

@test "folders whose names hold spaces, accents and shell syntax are only names" {
    # shellcheck disable=SC2016 # it must stay unexpanded
    name='my wörld $(touch pwned); #1'
    tiny_world "$name"
    graben make -C "$name" --quiet OUT="$name out"
    same_world "$name out" "$BATS_FILE_TMPDIR/w/out"
    [ -z "$(find . -name pwned)" ]
}

@test "a greyscale uplift map can be a world's source" {
    mkdir w
    grid 64 64 1 'v = max(0, 1 - hypot(column - 32, row - 32) / 28)' | graben export --format png16 --range 0,1 >w/painting.png
    echo '{ "width_km": 4, "cell_m": 40, "uplift_range_mm_yr": [0, 2] }' >w/planet.json
    graben make -C w
    holds "abs($(measure mean w/out/world.grid land) - 0.6) < 0.03 && $(measure max w/out/world.grid height) > 100"
}

@test "a broken planet.json is refused by path, and leaves the last world alone" {
    built
    edit w/planet.json '.pipeline.fluvial.difusion = 1'
    refuses 'planet.json: .pipeline.fluvial.difusion: unknown key; the nearest is "diffusion"' graben make -C w
    same_world w/out "$BATS_FILE_TMPDIR/w/out"
}

@test "plan and draft solve nothing at full size" {
    tiny_world w
    graben make -C w plan draft >plan.txt
    grep -q range plan.txt
    pngcheck -q w/out/draft.png
    [ ! -e w/out/grids/solve.grid ]
}

@test "plan says a warning once on standard error, and once in its table" {
    tiny_world w
    edit w/legend.json '.classes[1].uplift_mm_yr = -0.1'
    graben make -C w plan >table 2>said
    [ "$(grep -c 'negative uplift' said)" = 1 ]
    [ "$(grep -c 'negative uplift' table)" = 1 ]
}

@test "a run with nothing to do starts no program but Make" {
    built
    mkdir bin
    for program in jq bash; do
        printf '#!/bin/sh\necho %s >>%q/started; exit 1\n' $program "$PWD" >bin/$program
    done
    chmod +x bin/*
    PATH=$PWD/bin:$PATH graben make -C w
    [ ! -e started ]
}

@test "an input that any rule would replace is refused, and one beside the products is not" {
    tiny_world w
    mkdir -p w/out/{tiles,state}
    for path in out/satellite.png out/marks-draft.png out/tiles/map.png out/state/map.png; do
        cp w/painting.png "w/$path"
        edit w/planet.json ".painting = \"$path\""
        refuses "$path: the build's .* would replace this input" graben make -C w
        cmp w/painting.png "w/$path"
    done
    tiny_world world
    echo "not a grid" >mine.grid
    touch -d 2100-01-01 mine.grid
    graben make -C world --quiet OUT=. plan.json
    [ -s mine.grid ]
}

@test "under a Make that keeps its job slots to itself, landmasses still run side by side" {
    tiny_world w
    # RUN precedes each job, and notes the flags of the Make that started it.
    cat >note <<'EOF'
#!/bin/sh
echo "$MAKEFLAGS" >>"${0%/*}/flags"
exec "$@"
EOF
    chmod +x note
    cat >outer.mk <<'EOF'
kept: ; @$(BUILD)
shared: ; +@$(BUILD)
EOF
    for case in kept=3 shared=5; do
        rm -rf w/out flags
        make -j5 -f outer.mk "${case%=*}" \
            BUILD="graben make -C w --quiet --threads 3 RUN=$PWD/note grids/solve.grid" 2>said
        [ ! -s said ]
        grep -q -- " -j${case#*=} " flags
    done
}

@test "the checkout's Makefile passes a world's targets on" {
    built
    run -0 make -C "$ROOT" BUILD="${GRABEN_BUILD:-build}" -o core why WORLD="$PWD/w"
    [[ $output == *"Nothing is stale."* ]]
    run -2 make -C "$ROOT" BUILD="${GRABEN_BUILD:-build}" -o core seeds WORLD="$PWD/w" SEEDS="1 x"
    [[ $output == *'SEEDS has "x"'* ]]
}
