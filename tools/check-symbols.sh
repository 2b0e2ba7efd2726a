#!/bin/sh
# Fails if two objects define the same external symbol. From an archive, a linker would silently
# take the first. Fails too if the library calls a transcendental of libm, whose bits differ between
# machines.
# Usage: check-symbols.sh OBJECT...
set -eu

symbols=$(${NM:-nm} -A -P -g "$@")
printf '%s\n' "$symbols" | awk '
    {
        source = $1
        sub(/.*\/obj\//, "", source)
        sub(/o:$/, "c", source)
    }
    $3 == "U" && source ~ /^lib\// && $2 ~ /^_?(exp[2m]?1?|log(2|10|1p)?|pow|a?(sin|cos|tan)h?|sincos|atan2|hypot|cbrt|erf)f?$/ {
        printf "%s calls %s; take it from base/numeric.h\n", source, $2
        status = 1
    }
    $3 ~ /^[BDGRST]$/ && $2 ~ /^_?[A-Za-z]/ {
        if ($2 in first) {
            printf "%s and %s both define %s; rename one, or make it static\n", first[$2], source, $2
            status = 1
        }
        first[$2] = source
    }
    END { exit status }' >&2
