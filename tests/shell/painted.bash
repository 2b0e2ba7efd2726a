# For the tests of classify, uplift and faults. Each of those files uses some of these.
# shellcheck disable=SC2034
SEA=$((0x1b3a6b)) LOW=$((0x7fb069)) HIGH=$((0x8a6a48))
CLASSES=(--class 'sea #1b3a6b sea' --class 'land #7fb069 low' --class 'land #8a6a48 high')
DEMO=$ROOT/fixtures/demo/painting.png

# legend LOW_KEYS [HIGH_KEYS] [SEA_KEYS]: prints a legend of those three classes.
legend() {
    echo '{"classes": [{"name": "sea", "color": "#1b3a6b", "sea": true'"${3:+, $3}"'},
        {"name": "low", "color": "#7fb069", '"$1"'},
        {"name": "high", "color": "#8a6a48", '"${2:-\"uplift_mm_yr\": 1}"'}]}'
}

# classified WIDTH HEIGHT EXPRESSION [classify's flags...]: prints a painting of those, classified.
classified() {
    painting "$1" "$2" "$3" | graben classify --quiet "${CLASSES[@]}" "${@:4}"
}

# py [ARGUMENT...]: runs the Python on standard input, with what painted.py defines.
py() {
    PYTHONPATH=$ROOT/tests/shell /usr/bin/python3 -B -c "from painted import *
$(cat)" "$@"
}

# same_bytes_everywhere COMMAND...: at 1, 2 and 7 threads, and on each instruction set.
same_bytes_everywhere() {
    "$@" --quiet --threads 1 >.reference
    [ -s .reference ]
    GRABEN_SIMD=scalar "$@" --quiet --threads 2 | cmp - .reference
    GRABEN_SIMD=avx2 "$@" --quiet --threads 7 | cmp - .reference
    GRABEN_SIMD=avx512 "$@" --quiet --threads 7 | cmp - .reference
}
