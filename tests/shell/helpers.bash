# What every shell test starts from: the tools on the PATH, in an empty folder of its own.
bats_require_minimum_version 1.5.0

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/../..")
DATA=${GRABEN_DATA:-$ROOT/../shared/data}
PATH=${GRABEN_BUILD:-$ROOT/build}/bin:$PATH

# graben web finds the MapLibre that npm installed for the tests, and fetches none.
export GRABEN_CACHE=${BATS_RUN_TMPDIR:-}/cache
if [ -d "${BATS_RUN_TMPDIR:-}" ] && mkdir "$GRABEN_CACHE" 2>/dev/null; then
    ln -s "$ROOT/tests/web/node_modules/maplibre-gl" \
        "$GRABEN_CACHE/maplibre-gl-$(jq -r '.devDependencies["maplibre-gl"]' "$ROOT/tests/web/package.json")"
fi

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

# slow: leaves a test out of the sanitizer run. It is for long tests, and those that limit memory.
slow() {
    [ -z "${GRABEN_SANITIZE:-}" ] || skip "not under the sanitizers"
}

need_data() {
    slow
    [ -d "$DATA" ] || skip "the real maps and DEMs are absent; GRABEN_DATA names their folder"
}

# grid WIDTH HEIGHT CELL_M [--wrap] [calc's arguments...]: prints a grid made from expressions.
grid() {
    local frame=(--width "$1" --height "$2" --cell-m "$3") bytes=$(($1 * $2 * 4))
    shift 3
    if [ "$1" = --wrap ]; then
        frame+=(--wrap)
        shift
    fi
    head -c "$bytes" /dev/zero | graben import --format f32 "${frame[@]}" --layer zero |
        graben calc --made-only "$@"
}

# painting WIDTH HEIGHT [STATEMENT...] EXPRESSION: prints a PNG of the expression's 0xRRGGBB.
painting() {
    grid "$1" "$2" 1 --type rgb8 "${@:3}" | graben export --format png
}

# measure min|max|mean FILE EXPRESSION: prints that figure over the cells where it is not NaN.
measure() {
    graben calc --in "$2" --made-only "measured = $3" | graben info --json | jq ".layers[0].$1"
}

# holds CONDITION: fails unless the comparison is true. It may hold only numbers, awk's operators
# and abs, sqrt, exp, log, sin, cos, atan2 and int, so a figure that is null, nan or missing fails.
holds() {
    if ! awk -v text="$1" -f "$ROOT/tests/shell/well-formed.awk" ||
        ! awk "function abs(x) { return x < 0 ? -x : x } BEGIN { exit !(${1//$'\n'/ }) }"; then
        echo "does not hold: $1" >&2
        return 1
    fi
}

# refuses PATTERN COMMAND...: it must exit 2 with no output, and one line of cause that matches.
refuses() {
    local pattern=$1 status=0 said=$BATS_TEST_TMPDIR/.stderr wrote=$BATS_TEST_TMPDIR/.stdout
    shift
    "$@" >"$wrote" 2>"$said" || status=$?
    if ((status != 2)) || [ -s "$wrote" ] || (($(wc -l <"$said") != 1)) || ! grep -Eq -- "$pattern" "$said"; then
        echo "$*: wanted exit 2 and /$pattern/; got exit $status, $(wc -c <"$wrote") bytes and: $(<"$said")" >&2
        return 1
    fi
}

# layers [FILE]: prints the names of a grid's layers, with commas between.
layers() {
    graben info --json "$@" | jq -r '[.layers[].name] | join(",")'
}

# samples [export's arguments...]: prints a layer's values on one line, north row first.
samples() {
    graben export --format f32 "$@" | od -An -v -f -w4 |
        awk '{ printf(/e\+0/ ? "%s%.0f" : "%s%s", (NR > 1 ? " " : ""), $1) } END { print "" }'
}

# spoil FILE OFFSET: changes one byte in place.
spoil() {
    local byte
    byte=$(od -An -j "$2" -N 1 -t u1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
