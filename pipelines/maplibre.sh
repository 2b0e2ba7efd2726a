#!/bin/sh
# Prints the folder of the pinned MapLibre package, having fetched it into the cache if it is not
# whole there. On failure it prints one line of cause instead. graben web runs it.
set -u

version=6.22.0
sums="ee5fc05a0677eaf69601d2c7db0d9ecd6cc27c3abc1d0733bc9ed34707cf8ef2  LICENSE.txt
6ab12996c35314b14b2d5fdb0a151bc40c20a94a3b8ef02128c8e82202ce6cf2  dist/maplibre-gl.css
14531afed0d916ee11ae33d6be255a0ed815e705f4215cf7bf742c871290f850  dist/maplibre-gl-worker.mjs
69aabd76b8f12c0ea23ad7baa1aa2450bf03779260c27cec184c17db25468dbc  dist/maplibre-gl.mjs"

fail() {
    echo "$1"
    exit 1
}

is_whole() {
    (cd "$1" && echo "$sums" | sha256sum -c) >/dev/null 2>&1
}

fetch() {
    command -v npm >/dev/null || fail "npm is not installed"
    work=$(mkdir -p "$cache" 2>/dev/null && mktemp -d "$cache/fetch-XXXXXX" 2>/dev/null) ||
        fail "the cache $cache cannot be written; GRABEN_CACHE names another"
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM
    # With a package.json of its own, it takes no settings from a project that lies above it.
    echo '{}' >"$work/package.json"
    (cd "$work" && npm pack "maplibre-gl@$version" --ignore-scripts --prefer-offline --fetch-retries=0 \
        --fetch-timeout=30000 --no-update-notifier --no-color --loglevel=error) </dev/null >"$work/said" 2>&1 ||
        fail "npm could not fetch maplibre-gl@$version ($(sed -n 's/^npm [A-Za-z!]* code //p' "$work/said" | grep -m 1 . || echo 'it failed'))"
    names=$(echo "$sums" | cut -d ' ' -f 3)
    for name in $names; do
        mkdir -p "$work/package/dist" &&
            tar -xzOf "$work/maplibre-gl-$version.tgz" "package/$name" >"$work/package/$name" 2>/dev/null
    done
    is_whole "$work/package" || fail "what npm fetched does not have the checksums of maplibre-gl@$version"
    for name in $names; do
        { mkdir -p "$folder/dist" && mv -f "$work/package/$name" "$folder/$name"; } 2>/dev/null ||
            fail "the cache $cache cannot be written; GRABEN_CACHE names another"
    done
}

[ -n "${GRABEN_CACHE:-}${XDG_CACHE_HOME:-}${HOME:-}" ] || fail "there is no home folder for a cache; GRABEN_CACHE names one"
cache=${GRABEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/graben}
folder=$cache/maplibre-gl-$version
is_whole "$folder" || fetch
echo "$folder"
