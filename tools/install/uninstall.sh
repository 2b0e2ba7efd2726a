#!/bin/sh
# Removes what install.sh put under GRABEN_DESTDIR and GRABEN_PREFIX, and nothing else.
set -eu
# shellcheck source=tools/install/folders.sh
. tools/install/folders.sh

[ -f "$root/$record" ] || fail "graben is not installed in $root; give the PREFIX that make install had"
[ -w "$root/bin" ] || fail "cannot write to $root/bin; use sudo"
names=$(cat "$root/$record")
printf '%s\n' "$names" | remove_files
