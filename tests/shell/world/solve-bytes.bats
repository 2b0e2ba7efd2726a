load ../helpers
load ../solver-runs

# The planet is wide enough for seven threads to share its ring of land, and has islands too.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    grid 307 260 30 --wrap 'land = abs(row - 110) < 100 + 4 * noise(900, 1) || noise(400, 1) > 0.8' \
        'uplift = exp(0.5 * noise(2000, 1))' 'erodibility = exp(0.3 * noise(700, 1))' \
        'rain = 1 + row / 100' >solve.in
    grid 307 260 30 --wrap 'height = noise(200, 1) > 2 ? sqrt(-1) : round(9 * noise(2500, 1) + noise(150, 1))' >mfd.in
    for i in "${!RUNS[@]}"; do
        run_number "$i" --threads 1 >"$i.grid"
    done
}

run_number() {
    local words
    read -ra words <<<"${RUNS[$1]}"
    graben "${words[@]}" --quiet "${@:2}" "$BATS_FILE_TMPDIR/${words[0]}.in"
}

all_are_the_same() {
    for i in "${!RUNS[@]}"; do
        echo "${RUNS[i]} $*"
        run_number "$i" "$@" | cmp - "$BATS_FILE_TMPDIR/$i.grid"
    done
}

@test "solve and mfd give the same bytes on 1, 2 and 7 threads" {
    all_are_the_same --threads 2
    all_are_the_same --threads 7
}

@test "solve and mfd give the same bytes at each GRABEN_SIMD level" {
    for level in scalar avx2 avx512; do
        GRABEN_SIMD=$level all_are_the_same
    done
}
