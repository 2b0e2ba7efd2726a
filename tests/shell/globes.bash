# Spheres for the tests of the sea and of the exports.

# globe COLUMNS CELL_M [STATEMENT...]: prints a sphere.
globe() {
    head -c $((2 * $1 * $1)) /dev/zero |
        graben import --quiet --format f32 --width "$1" --height $(($1 / 2)) --cell-m "$2" --projection sphere --layer zero |
        graben calc --made-only "${@:3}"
}

# seas CHECK ARGUMENT...: runs one of seas.py.
seas() {
    /usr/bin/python3 -B "$ROOT/tests/shell/seas.py" "$@"
}
