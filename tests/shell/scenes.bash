# Ground for the tests of gltf, web and atlas.

# lopsided [calc's arguments...]: prints 512 by 384 m that no flip or turn leaves alike. It climbs
# from a sea in the south-west corner, and has a peak in the north-west.
lopsided() {
    grid 256 192 2 "height = 0.11 * x + 0.05 * y - 12 + 2 * noise(14, 1) + 60 * exp(-((x - 120)^2 + (y - 300)^2) / 3000)" "$@"
}

# colored: adds a colour that is red to the east and green to the north.
colored() {
    graben calc --type rgb8 'color = 65536 * floor(x / 2.1) + 256 * floor(y / 1.6) + 90'
}

# in_node SCRIPT [ARGUMENT...]: runs one of tests/web.
in_node() {
    node "$ROOT/tests/web/$1.js" "${@:2}"
}

# sampled SOURCE FIELD...: prints those fields of graben sample at each "east north" on stdin.
sampled() {
    tr ' ' , | graben sample "$1" --points - | tail -n +2 | cut -d , -f "$2" | tr , ' '
}

# worst FILE FILE: the largest difference between the numbers of two tables of one shape.
worst() {
    /usr/bin/python3 -c '
import sys
a, b = ([float(word) for word in open(path).read().split()] for path in sys.argv[1:])
assert a and len(a) == len(b), (a, b)
print("%.6f" % max(abs(x - y) for x, y in zip(a, b)))' "$1" "$2"
}

# fails_check PATTERN COMMAND...: it must exit 1, and say why.
fails_check() {
    local status=0 said
    said=$("${@:2}" 2>&1) || status=$?
    if ((status != 1)) || ! grep -Eq -- "$1" <<<"$said"; then
        echo "${*:2}: wanted exit 1 and /$1/; got exit $status and: $said" >&2
        return 1
    fi
}
