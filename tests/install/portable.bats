load ../shell/helpers
load ../shell/solver-runs

# Each build makes the same small world, with marks, caves and a tile, and then the runs.
# make_all BIN: the products go in the current folder.
make_all() {
    local words i
    "$1/graben" make -C "$BATS_FILE_TMPDIR/w" OUT="$PWD/out" --quiet world tiles scatter walk godot
    rm -r out/state
    for i in "${!RUNS[@]}"; do
        read -ra words <<<"${RUNS[i]}"
        "$1/graben" "${words[@]}" --quiet "$BATS_FILE_TMPDIR/${words[0]}.in" --out "$i.grid"
    done
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp -r "$GRABEN_BUILD/share/graben/demo" w
    jq '.width_km = 24 | .cell_m = 75 | del(.views) | .volumes = true
        | .tiles = {size_m: 768, cell_m: 3, window_m: [6144, 9216, 768, 768]}' \
        "$ROOT/fixtures/demo/planet.json" >w/planet.json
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

# graben, make and check start other tools, which qemu-user cannot follow, and write no product. Each
# other tool is a script that starts the aarch64 one.
@test "aarch64 gives the same bytes as this machine" {
    mkdir bin
    ln -s "$GRABEN_BUILD/aarch64/share" share
    for program in "$GRABEN_BUILD"/aarch64/bin/graben-*; do
        printf '#!/bin/bash\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu %q "$@"\n' "$program" >"bin/${program##*/}"
    done
    chmod +x bin/*
    cp "$GRABEN_BUILD"/bin/graben{,-make,-check} bin
    gives_the_same "$PWD/bin"
}
