#!/bin/sh
# Writes the section OPTIONS of each tool's page from the tool's own option table.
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
        function list() {
            print ".Sh OPTIONS"
            if (ENVIRON["options"] != "")
                print ".Bl -tag -width Ds\n" ENVIRON["options"] "\n.El\n.Pp"
            print ".Xr graben 1\ngives the flags that all tools share."
            listed = 1
        }
        /^\.Sh / { skipping = $2 == "OPTIONS" }
        !listed && (skipping || /^\.Sh (EXIT|EXAMPLES|SEE)/ && ENVIRON["options"] != "") { list() }
        !skipping { print }' "$page")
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
