load ../shell/helpers
load ../shell/solver-runs

# Each build makes the same small world, with marks, caves and a tile, the gallery, a globe, and then the runs.
# make_all BIN: the products go in the current folder.
make_all() {
    local words i
    "$1/graben" make -C "$BATS_FILE_TMPDIR/w" OUT="$PWD/out" --quiet world tiles scatter walk godot views
    "$1/graben" make -C "$BATS_FILE_TMPDIR/gallery" OUT="$PWD/gallery" --quiet world tiles
    "$1/graben" make -C "$BATS_FILE_TMPDIR/globe" OUT="$PWD/globe" --quiet world tiles
    rm -r out/state gallery/state globe/state
    for i in "${!RUNS[@]}"; do
        read -ra words <<<"${RUNS[i]}"
        "$1/graben" "${words[@]}" --quiet "$BATS_FILE_TMPDIR/${words[0]}.in" --out "$i.grid"
    done
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp -r "$GRABEN_BUILD/share/graben/demo" w
    # Later versions of jq keep a number as it is typed, so these are typed oddly.
    cat >w/planet.json <<'EOF'
{"seed": 1.0, "marks": "marks.json", "splat": "splat.json", "width_km": 2.4e1, "wrap": true, "cell_m": 75.00,
 "latitude_deg": [36.0, 52], "coast_jitter_px": 3, "pipeline": {"fluvial": {"k": 0.000020}},
 "views": [{"name": "near", "size_px": [64.0, 48]}], "rivers": {"lines": "river.geojson", "skip_undrained": true},
 "volumes": {"dungeons": {"rooms": 3.0, "entrances": [{"position_m": [6500.50, 9.6E3]}]}},
 "tiles": {"size_m": 768, "cell_m": 2.0, "window_m": [6400, 9472, 256, 256]}}
EOF
    echo '{"type": "LineString", "coordinates": [[8000.0, 7.0e3], [7000.10, 10500]]}' >w/river.geojson
    sed -i -E 's/(_mm_yr": [0-9]+[.][0-9]+)/\100/g' w/legend.json
    sed -i 's/"kind": "settlement",/& "data": {"z": 1.50, "a": 1e2},/' w/marks.json
    sed -E 's/("(min|max)": [0-9]+)([,}])/\1.0\3/g' "$ROOT/pipelines/splat.json" >w/splat.json
    mkdir gallery && cp "$ROOT"/fixtures/gallery/{legend.json,painting.png} gallery
    jq '.cell_m = 100 | .pipeline.fluvial = {n: 1.5, deposition: 0.5} | .tiles = {size_m: 16000, cell_m: 25}' \
        "$ROOT/fixtures/gallery/planet.json" >gallery/planet.json
    graben init globe --quiet --random --seed 2 --width-km 40000 --cell-m 125000
    jq '.tiles = {centre_deg: [-15, 25], size_m: 4000, cell_m: 50}' globe/planet.json >planet && mv planet globe/planet.json
    grid 157 130 60 --wrap 'land = abs(row - 55) < 50 + 2 * noise(900, 1) || noise(400, 1) > 0.8' \
        'uplift = exp(0.5 * noise(2000, 1))' 'erodibility = exp(0.3 * noise(700, 1))' \
        'rain = 1 + row / 100' >solve.in
    grid 157 130 60 --wrap 'height = noise(200, 1) > 2 ? sqrt(-1) : round(9 * noise(2500, 1) + noise(150, 1))' >mfd.in
    mkdir gcc && cd gcc && make_all "$GRABEN_BUILD/bin"
}

gives_the_same() {
    mkdir made && cd made && make_all "$1"
    compgen -G 'out/tiles/x*/tile.grid'
    diff -rq "$BATS_FILE_TMPDIR/gcc" .
    echo "# $(find . -type f | wc -l) files are the same" >&3
}

@test "clang, with POSIX alone, gives the same bytes as gcc" {
    grep -qa 'clang version' "$GRABEN_BUILD/clang/bin/graben-solve"
    run ! grep -qa 'clang version' "$GRABEN_BUILD/bin/graben-solve"
    gives_the_same "$GRABEN_BUILD/clang/bin"
}

# graben, make, check and job start other tools, which qemu-user cannot follow, and write no product. Each
# other tool is a script that starts the aarch64 one.
@test "aarch64 gives the same bytes as this machine" {
    mkdir bin
    ln -s "$GRABEN_BUILD/aarch64/share" share
    for program in "$GRABEN_BUILD"/aarch64/bin/graben-*; do
        printf '#!/bin/bash\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu %q "$@"\n' "$program" >"bin/${program##*/}"
    done
    chmod +x bin/*
    cp "$GRABEN_BUILD"/bin/graben{,-make,-check,-job} bin
    gives_the_same "$PWD/bin"
}

# under PROGRAM VERSION: puts that version first on the PATH.
under() {
    PATH=$GRABEN_BUILD/versions/$1-$2/bin:$PATH
    [[ $("$1" --version) == *[\ -]$2* ]]
}

@test "jq 1.6 and Make 4.3 give the same bytes" {
    under jq 1.6
    under make 4.3
    gives_the_same "$GRABEN_BUILD/bin"
}

@test "jq 1.7 gives the same bytes" {
    under jq 1.7
    gives_the_same "$GRABEN_BUILD/bin"
}

@test "jq 1.8 and Make 4.4 give the same bytes" {
    under jq 1.8
    under make 4.4
    gives_the_same "$GRABEN_BUILD/bin"
}

@test "either Make shares its job slots with the other" {
    # shellcheck disable=SC2016 # Make expands them
    echo 'all: ; +@graben make -C $$WORLD OUT=$$OUT --quiet world tiles' >outer.mk
    for versions in 4.4/4.3 4.3/4.4; do
        under make "${versions#*/}"
        WORLD=$BATS_FILE_TMPDIR/w OUT=$versions "$GRABEN_BUILD/versions/make-${versions%/*}/bin/make" -j3 -f outer.mk 2>said
        run -1 grep -i jobserver said
        cmp "$versions/world.grid" "$BATS_FILE_TMPDIR/gcc/out/world.grid"
    done
}
