# Checks that every pass must meet.

# is_repeatable TOOL [ARGUMENT...]: the same bytes on 1, 2 and 7 threads and each instruction set.
is_repeatable() {
    GRABEN_SIMD=scalar graben "$@" --quiet --threads 1 >repeated.grid
    GRABEN_SIMD=avx2 graben "$@" --quiet --threads 2 | cmp - repeated.grid
    GRABEN_SIMD=avx512 graben "$@" --quiet --threads 7 | cmp - repeated.grid
}

# turned FILE LAYER COLUMNS: prints a wrapping grid of that layer, moved west by that many columns.
turned() {
    local width height cell_m
    read -r width height cell_m < <(graben info --json "$1" | jq -r '"\(.width) \(.height) \(.cell_m)"')
    graben export --format f32 --layer "$2" "$1" | /usr/bin/python3 -c "
import sys
cells, row, cut = sys.stdin.buffer.read(), 4 * $width, 4 * $3
for i in range(0, len(cells), row):
    sys.stdout.buffer.write(cells[i + cut : i + row] + cells[i : i + cut])" |
        graben import --format f32 --width "$width" --height "$height" --cell-m "$cell_m" --wrap --layer "$2"
}

# never FILE CONDITION, and somewhere FILE CONDITION: it holds in no cell, or in some.
never() { holds "$(measure max "$1" "($2) != 0") == 0"; }
somewhere() { holds "$(measure max "$1" "($2) != 0") == 1"; }
