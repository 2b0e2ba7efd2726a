#!/bin/sh
# Rewrites the list under OPTIONS in each tool's page from the tool's own option table.
# Usage: refresh-man.sh [--check] BIN PAGE...
set -eu

check=false
if [ "$1" = --check ]; then
    check=true
    shift
fi
bin=$1
shift
status=0
for page; do
    options=$("$bin/$(basename "$page" .1)" --help=mdoc)
    fresh=$(options=$options awk '
        /^\.Sh / { section = $2 }
        skipping && /^\.El/ { skipping = 0; section = "" }
        !skipping { print }
        section == "OPTIONS" && /^\.Bl/ { print ENVIRON["options"]; skipping = 1 }' "$page")
    if [ "$fresh" = "$(cat "$page")" ]; then
        continue
    elif $check; then
        echo "$page: its OPTIONS are out of date; run make man" >&2
        status=1
    else
        printf '%s\n' "$fresh" >"$page"
    fi
done
exit $status
