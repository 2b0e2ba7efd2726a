#!/bin/sh
# Fails if two objects define the same external symbol. From an archive, a linker would silently
# take the first.
# Usage: check-symbols.sh OBJECT...
set -eu

symbols=$(${NM:-nm} -A -P -g "$@")
printf '%s\n' "$symbols" | awk '
    $3 ~ /^[BDGRST]$/ && $2 ~ /^_?[A-Za-z]/ {
        source = $1
        sub(/.*\/obj\//, "", source)
        sub(/o:$/, "c", source)
        if ($2 in first) {
            printf "%s and %s both define %s; rename one, or make it static\n", first[$2], source, $2
            status = 1
        }
        first[$2] = source
    }
    END { exit status }' >&2
