# graben replaces and removes only what it made.
load ../helpers
load ../worlds

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    small_world w
    graben make -C w --quiet publish jolt
}

built() { cp -a "$BATS_FILE_TMPDIR/w" w; }

# listing FOLDER: prints all that can change about everything in it.
listing() { find "$1" -printf '%p %y %m %s %T@ %i %l\n' | sort; }

# unchanged FOLDER COMMAND...
unchanged() {
    local before
    before=$(listing "$1")
    "${@:2}"
    diff <(echo "$before") <(listing "$1")
}

@test "files, folders and links strewn over the output folder outlast any targets and edits" {
    wander strew 2 8
}

@test "after any edits and builds, every byte is that of a clean build, and nothing is left over" {
    wander edit 4 7
}

@test "a folder of the user's own is refused by the name of what is in the way, and does not change" {
    small_world w
    mkdir mine
    for name in world.grid report.html rivers.geojson grids state state/lock state/solve.args grids/solve.grid; do
        mkdir -p "mine/$(dirname $name)"
        echo mine >"mine/$name"
        unchanged mine refuses "^graben make: $name is in the way" graben make -C w OUT=mine
        unchanged mine refuses "^graben make: $name is in the way" graben make -C w OUT=mine -n
        rm -r "${name/#/mine/}"
        find mine -mindepth 1 -delete
    done
    mkdir -p mine/{state,tiles/x4_y2,tiles/x9_y2}
    echo mine | tee mine/{dungeons.json,heightmap.png,state/notes.mk,tiles/x4_y2/mark.png,tiles/x9_y2/tile.grid} >mine/tiles/x4_y2/flow.png
    unchanged mine refuses 'tiles/x4_y2/flow.png is in the way' graben make -C w OUT=mine tiles
    rm mine/tiles/x4_y2/flow.png
    graben make -C w OUT=mine --quiet world tiles
    [ "$(grep -rlx mine mine | wc -l)" = 5 ]
}

@test "-n, -q and why change nothing, and make no folder" {
    built
    edit w/legend.json '.classes[2].uplift_mm_yr = 2 | del(.classes[2].faults)'
    truncate -s 5000 w/out/grids/coast.grid
    touch -d 2100-01-01 w/out/preview.png
    mkdir tmp
    for out in w/out w/new; do
        TMPDIR=$PWD/tmp unchanged w graben make -C w OUT=$out -n publish
        TMPDIR=$PWD/tmp unchanged w graben make -C w OUT=$out why
        TMPDIR=$PWD/tmp unchanged w run -1 graben make -C w OUT=$out -q tiles
    done
    [ -z "$(ls -A tmp)" ]
}

@test "a link is not written through, unless it leads to products that were moved" {
    built
    echo photo >photo.png
    ln -sf ../../photo.png w/out/preview.png
    refuses 'preview.png is in the way: graben did not make this link' graben make -C w -B
    [ "$(<photo.png)" = photo ]
    rm w/out/preview.png
    mkdir album && ln -s ../../album w/out/views
    refuses 'views is in the way' graben make -C w views
    mv w/out/tiles disk && ln -s ../../disk w/out/tiles
    edit w/planet.json '.pipeline.erode.strength = 2'
    graben make -C w --quiet world tiles
    [ -L w/out/tiles ]
    run -1 graben diff {disk,w/out/current/tiles}/x4_y2/tile.grid
}

@test "a product that the user has changed is neither replaced nor removed" {
    built
    painting 4 4 0xff0000 | tee mine.png >w/out/preview.png
    echo '{"type": "FeatureCollection", "features": []}' >w/out/faults.geojson
    graben make -C w --quiet
    edit w/legend.json 'del(.classes[2].faults)'
    unchanged w/out refuses 'preview.png is in the way: it has been changed' graben make -C w
    cmp mine.png w/out/preview.png
    rm w/out/preview.png
    graben make -C w --quiet
    [ -s w/out/faults.geojson ]
    [ ! -e w/out/grids/faults.grid ]
}

@test "a file that appears during a build is refused when its turn comes" {
    small_world w
    printf '#!/bin/sh\n[ -e world.grid ] || echo mine >world.grid; exec "$@"\n' >meddle
    chmod +x meddle
    run -2 graben make -C w --quiet RUN="$PWD/meddle"
    [[ $output == *"world.grid is in the way"* ]]
    [ "$(<w/out/world.grid)" = mine ]
}

@test "publish removes only the files of its own releases, and takes in no others" {
    built
    edit w/planet.json '.publish.keep = 1'
    mkdir -p w/out/published/{2021/maps,0002}
    cp -a w/out/published/{0001,0007}
    echo mine | tee w/out/published/0001/tiles/notes.txt >w/out/tiles/x4_y2/sketch.png
    for top in 100 200; do
        edit w/planet.json ".palette.land_top_m = $top"
        graben make -C w --quiet publish
    done
    [ "$(cd w/out/published && echo *)" = "0001 0002 0004 0007 2021" ]
    [ "$(find w/out/published/0001 -type f)" = w/out/published/0001/tiles/notes.txt ]
    (cd w/out/published/0007 && sha256sum --quiet --check SHA256SUMS)
    [ ! -e w/out/current/tiles/x4_y2/sketch.png ]
    ln -sfn published/2021 w/out/current
    unchanged w/out refuses 'current is in the way' graben make -C w publish
}

@test "an export keeps empty folders, modes and links, and refuses a file in its way" {
    export_tiles() { graben jolt "$BATS_FILE_TMPDIR/w/out/world.grid" --quiet --size 8 --tiles "$1" --out e; }
    export_tiles 2,1
    mkdir -p e/.git/{refs/tags,objects/ab}
    echo object >e/.git/objects/ab/cd
    ln -s nowhere e/.git/link
    chmod 500 e/.git/objects/ab
    chmod 700 e/.git
    chmod 600 e/Region.json
    echo mine >e/height_2_0.f32
    kept() { find e/.git e/Region.json -printf '%p %y %m %l\n' | sort; }
    before=$(kept)
    unchanged e refuses 'e/height_2_0.f32: it is in the way' export_tiles 3,1
    echo changed >>e/height_1_0.f32
    export_tiles 1,2
    [ "$(kept)" = "$before" ]
    [ "$(cd e && echo height*)" = "height_0_0.f32 height_0_1.f32 height_1_0.f32 height_2_0.f32" ]
    [ -z "$(find . -name '.graben*')" ]
    chmod 700 e/.git/objects/ab
}

@test "split and tiles, run by hand, remove and replace only their own files" {
    mkdir -p land t/x9_y9
    echo mine | tee land/land-1-2.{in.,}grid >t/x9_y9/ground.witness
    grid 64 64 10 'land = hypot(column - 30, row - 30) < 25' 'uplift = land' | graben split --quiet --dir land >list
    piece=land/$(cut -d ' ' -f 3 list)
    graben solve --quiet --made-only "$piece.in.grid" --out "$piece.grid"
    grid 64 64 10 'land = hypot(column - 33, row - 33) < 25' | tee next.grid | graben split --quiet --dir land >list
    [ "$(echo land/*)" = "land/land-1-2.grid land/land-1-2.in.grid land/$(cut -d ' ' -f 3 list).in.grid" ]
    echo mine >"land/$(cut -d ' ' -f 3 list).in.grid"
    refuses 'is in the way' graben split --dir land next.grid
    for west in 4000 5000; do
        graben tiles --quiet --dir t --size-m 1000 --cell-m 50 --window-m $west,2000,1000,1000 "$BATS_FILE_TMPDIR/w/out/world.grid"
    done
    [ "$(echo t/*)" = "t/x5_y2 t/x9_y9" ]
}

@test "an output folder of the first release opens, builds to the clean bytes, and keeps its user's files" {
    tar -xJf "$ROOT/fixtures/format-1/world.tar.xz"
    [ "$(graben sample w/out --at 4500,2500 --json | jq '.[0].height_m')" = 61.0941467 ]
    graben check --quiet w/out/jolt --source w/out
    mine=(w/out/{section-valley.png,satellite.png,dungeons.json,state/notes.mk,grids/fit.grid,views/far.png,tiles/x4_y2/caves.blend})
    echo mine | tee "${mine[@]}" >/dev/null
    unchanged w graben make -C w -n publish
    refuses 'satellite.png is in the way' graben make -C w satellite
    edit w/planet.json 'del(.volumes) | .publish.keep = 1'
    for out in w/out clean; do
        graben make -C w --quiet OUT=$out world tiles scatter views jolt heightmap draft publish
    done
    [ "$(cat "${mine[@]}" | uniq -c | xargs)" = "7 mine" ]
    rm "${mine[@]}"
    diff -r -x state -x published -x current w/out clean
    [ "$(hashes w/out)" = "$(hashes clean)" ]
    [ "$(ls w/out/published)" = 0002 ]
}

@test "the frozen receipts of format 1 are honoured" {
    tar -xJf "$ROOT/fixtures/receipts-1/world.tar.xz"
    problems | grep 'found room for only'
    refuses 'tiles.txt is stale.*run graben make tiles' graben sample w/out --at 4500,2500
    echo mine >>w/out/preview.png
    refuses 'preview.png is in the way: it has been changed' graben make -C w
    rm w/out/preview.png
    graben make -C w --quiet world tiles
    graben sample w/out --at 4500,2500
}
