#!/bin/sh
# Prints pipelines/options.json: the type and range of every tool's flags, from its own option table,
# under the names that they have as keys. It is kept with the sources, so that a world is checked
# alike whichever tools are built.
# Usage: refresh-options.sh BIN
set -eu

tables=$(for main in tools/graben-*.c; do
    name=$(basename "$main" .c)
    echo "\"${name#graben-}\"" && "$1/$name" --help=json || exit
done)
printf '%s\n' "$tables" | jq -nr '
    def plain: if type == "number" then . + 0 elif type == "object" or type == "array" then .[] |= plain else . end;
    [inputs | [., input] | select(.[1] != {})] | sort_by(.[0])
    | map("\"\(.[0])\": \(.[1] | with_entries(.key |= gsub("-"; "_")) | plain | tojson)")
    | "{\n" + join(",\n") + "\n}"'
