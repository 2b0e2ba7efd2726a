#!/usr/bin/env bats
# How a web map comes by MapLibre. npm is a stand-in, which packs the copy that the tests have.
load ../helpers
load ../scenes
load ../worlds

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p bin package/dist
    cp "$ROOT"/tests/web/node_modules/maplibre-gl/dist/maplibre-gl{.mjs,-worker.mjs,.css} package/dist
    cp "$ROOT/tests/web/node_modules/maplibre-gl/LICENSE.txt" package
    cat >bin/npm <<'END'
#!/bin/sh
echo "$*" >>"$BATS_TEST_TMPDIR/asked"
[ ! -e "$BATS_TEST_TMPDIR/offline" ] || { echo 'npm error code ENOTFOUND' >&2 && exit 1; }
tar -czf "maplibre-gl-${2#*@}.tgz" -C "$BATS_TEST_TMPDIR" package
END
    chmod +x bin/npm
    PATH=$PWD/bin:$PATH
    GRABEN_CACHE="$PWD/a cache"
    grid 8 8 10 'height = x' >ground.grid
}

# split_dist DIR: a version that keeps a module apart, as 6.0 to 6.12 do.
split_dist() {
    mkdir -p "$1"
    echo 'import{a}from"./maplibre-gl-shared.mjs";let w="./maplibre-gl-worker-dev.mjs"' >"$1/maplibre-gl.mjs"
    echo 1 | tee "$1"/maplibre-gl{-worker.mjs,-shared.mjs,.css} >/dev/null
}

@test "the version that the tests use is fetched once, with no scripts, and again if the cache is spoilt" {
    graben web ground.grid --out one
    graben web ground.grid --out two
    diff -r one two
    cmp one/maplibre/maplibre-gl.mjs package/dist/maplibre-gl.mjs
    [ "$(wc -l <asked)" = 1 ]
    grep -q "^pack maplibre-gl@$(jq -r '.devDependencies["maplibre-gl"]' "$ROOT/tests/web/package.json") --ignore-scripts" asked
    spoil "$GRABEN_CACHE"/*/dist/maplibre-gl.mjs 100
    graben web ground.grid --out two
    diff -r one two
    [ "$(wc -l <asked)" = 2 ]
}

@test "a package with other bytes, or no cache to keep it in, leaves a flat page and says why" {
    spoil package/dist/maplibre-gl-worker.mjs 100
    graben web --quiet ground.grid --out web 2>said
    grep -q 'flat, not 3D.*does not have the checksums' said
    [ ! -e web/maplibre ]
    [ -z "$(ls -A "$GRABEN_CACHE")" ]
    graben check web 2>&1 | grep 'has no MapLibre'
    GRABEN_CACHE=$PWD/ground.grid/cache graben web --quiet ground.grid --out web 2>said
    grep -q 'cannot be written; GRABEN_CACHE' said
}

@test "every file that a version imports is copied, and check misses any" {
    split_dist dist
    graben web ground.grid --maplibre dist --out web
    diff -r dist web/maplibre
    # A copy that the user put in the folder is kept, and checked too.
    graben web ground.grid --maplibre-url /elsewhere/ --out own
    cp -r dist own/maplibre
    graben web ground.grid --out own
    diff -r dist own/maplibre
    graben check own
    [ ! -e asked ]
    for part in -shared.mjs -worker.mjs .mjs .css; do
        rm "own/maplibre/maplibre-gl$part"
        fails_check "needs maplibre/maplibre-gl$part" graben web --check own
        cp dist/* own/maplibre
    done
    rm own/map.js dist/maplibre-gl-shared.mjs
    fails_check 'map.js' graben web --check own
    refuses 'maplibre-gl-shared.mjs: No such file' graben web ground.grid --maplibre dist --out web
}

@test "the target's warning stands until a later build gets MapLibre, and the map shows the sculpting" {
    slow
    small_world w
    painting 4 4 0xffffff >w/hill.png
    edit w/planet.json '.tiles.window_m = [4000, 2000, 1000, 1000] | .elevation_m = [-1024, 8000]
        | .sculpt = [{file: "hill.png", window_m: [4300, 2300, 400, 400], range_m: [0, 3000]}]'
    touch offline
    ran world web
    problems | grep 'web: the page is flat.*ENOTFOUND'
    [ "$(ran world)" = '' ]
    grep -q 'the page is flat' said
    rm offline
    [ "$(ran web)" = web ]
    [ -s w/out/web/maplibre/maplibre-gl.mjs ]
    [ "$(problems | grep -c flat)" = 0 ]
    [ "$(ran web)" = '' ]
    # The red byte counts 256 m. 4500, 2500 is pixel 235, 125 of this tile.
    holds "$(gdallocationinfo -valonly -b 1 w/out/web/terrarium/13/4096/4095.png 235 125) * 256 - 32768 > 2700"
    split_dist w/mine
    edit w/planet.json '.pipeline.web.maplibre = "mine"'
    [ "$(ran web)" = web ]
    diff -r w/mine w/out/web/maplibre
}
