#!/usr/bin/env bash
# Exports the demo, imports it into Blender, and holds what Blender has to the ground and the
# scatter. The renders stay in BUILD/blender.
# Usage: tests/blender/run.sh BUILD
set -euo pipefail
here=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
PATH=$build/bin:$PATH
unset MAKEFLAGS MFLAGS MAKELEVEL
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$build/blender"

graben make -C "$here/../../fixtures/demo" OUT="$scratch/out" --quiet gltf
graben gltf --quiet "$scratch/out" --window-m 16896,23552,512,512 --plain --no-scene --out "$scratch/plain"
# Blender takes its Python from the PATH, and Debian's needs Debian's.
PATH=$build/bin:/usr/bin:$PATH blender --background --factory-startup -noaudio --python-exit-code 1 \
    --python "$here/checks.py" -- "$scratch/out" "$scratch/plain" "$build/blender" >"$scratch/log" 2>&1 ||
    { tail -n 40 "$scratch/log" && exit 1; }
grep '^ok' "$scratch/log"
