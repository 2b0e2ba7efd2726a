# Small spheres, for the passes that shape the ground.

# globe COLUMNS ROUND_KM LATITUDE [STATEMENT...]: prints a sphere made from expressions. They have
# `lat` in degrees, `breadth` of the row, and `r`, the metres from that latitude on the seam.
globe() {
    local columns=$1 km=$2 latitude=$3
    shift 3
    painting "$columns" $((columns / 2)) 0 |
        graben classify --quiet --width-km "$km" --projection sphere --class 'land #000000 all' |
        graben calc --made-only "lat = 90 - (row + 0.5) * 360 / $columns" 'breadth = cos(lat * pi / 180)' \
            "_half = sin((lat - $latitude) * pi / 360) ^ 2 + breadth * cos($latitude * pi / 180) * sin((column + 0.5) * pi / $columns) ^ 2" \
            "r = atan(sqrt(_half / max(1 - _half, 1e-12))) * $km * 1000 / pi" "$@"
}

# over FILE WHERE EXPRESSION: prints the mean by area of an expression where a condition holds.
over() {
    jq -n "$(measure mean "$1" "if($2, ($3) * breadth, 0)") / $(measure mean "$1" "if($2, breadth, 0)")"
}

# near A B SHARE: A is within that share of B.
near() {
    holds "abs(($1) / ($2) - 1) < $3"
}
