# Nothing combines the products of one ground with those of another.
load ../helpers
load ../worlds

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    small_world w
    towns w/marks.json
    edit w/planet.json '.marks = "marks.json" | .pipeline.jolt = {size: 32}'
    graben make -C w --quiet world tiles scatter surface.grid jolt
    cp -a w raised
    edit raised/legend.json '.classes[2].uplift_mm_yr = 2'
    graben make -C raised --quiet
}

built() { cp -a "$BATS_FILE_TMPDIR/${1:-w}" w; }
height() { graben sample "$@" --at 4500,2500 --json | jq '.[0].height_m'; }
view() { graben view w/out --size-px 32,24 --position-m 4500,2300 --look-at-m 4500,2800 --out v.png "$@"; }

@test "every reader refuses the tiles of an earlier world, and names the target that cures it" {
    built raised
    while read -ra words; do
        refuses 'tiles.txt is stale.* world.grid; run graben make tiles$' graben "${words[@]}"
    done <<'EOF'
sample w/out --at 4500,2500
sample w/out/tiles/tiles.txt --at 4500,2500
view w/out --out v.png
walk w/out --out e
section w/out --at 4100,2100 --at 4900,2900 --out s.png
unreal w/out --out e
gltf w/out --out e
web w/out --out e
gis w/out --out e
atlas w/out --out e
check w/out/jolt --source w/out
EOF
    [ ! -e e ]
    (cd w/out && refuses 'run graben make tiles$' graben publish world.grid tiles/tiles.txt)
    (cd w/out && refuses 'run graben make jolt$' graben publish world.grid jolt)
    graben make -C w --quiet tiles
    holds "abs($(height w/out) / $(height w/out/world.grid) - 1) < 0.15"
    holds "$(height w/out) > 1.2 * $(height "$BATS_FILE_TMPDIR/w/out")"
}

@test "a tile knows its ground wherever it is copied to, and so does one that was cut by hand" {
    cp "$BATS_FILE_TMPDIR/w/out/tiles/x4_y2/tile.grid" copied.grid
    graben tile --window-m 11800,1600,400,400 --cell-m 25 --margin 0 "$BATS_FILE_TMPDIR/w/out/world.grid" >seam.grid
    height copied.grid --fallback "$BATS_FILE_TMPDIR/w/out/world.grid"
    refuses 'copied.grid is stale' height copied.grid --fallback "$BATS_FILE_TMPDIR/raised/out/world.grid"
    for east in 150 6000 11850; do
        graben calc --in "$BATS_FILE_TMPDIR/w/out/world.grid" "height = height + (hypot(x - $east, y - 1850) < 60)" >poked.grid
        run graben sample seam.grid --fallback poked.grid --at 0,1800
        ((status == (east == 6000 ? 0 : 2)))
    done
}

@test "tiles of the first release, which have no receipts, are not combined with a newer world" {
    tar -xJf "$ROOT/fixtures/format-1/world.tar.xz"
    cp -r w/out copy
    edit w/legend.json '.classes[2].uplift_mm_yr = 2'
    graben make -C w --quiet
    refuses 'run graben make tiles' height w/out
    height copy
    cp w/out/world.grid copy
    refuses 'run graben make tiles' height copy
}

@test "stale colours are left out aloud, and stale trees are refused" {
    built raised
    graben make -C w --quiet tiles
    run -2 view
    [[ ${lines[-1]} == *"scatter.txt is stale"*"run graben make scatter" ]]
    view --bare 2>said
    grep -q 'left out: .*surface.grid is stale.*run graben make surface.grid$' said
    refuses 'surface.grid is stale' height w/out/world.grid --fallback w/out/surface.grid
    graben make -C w --quiet scatter surface.grid
    view --quiet 2>said
    [ ! -s said ]
}

@test "new roads are not laid over old tiles, nor old roads over a new world" {
    built
    edit w/planet.json '.pipeline.marks.seed = 9'
    graben make -C w --quiet
    refuses 'overlay.geojson; run graben make tiles' graben jolt w/out --out e
    rm -r w/out/tiles
    edit w/legend.json '.classes[2].uplift_mm_yr = 2'
    graben make -C w --quiet world.grid
    run -2 graben jolt w/out --out e
    [[ ${lines[-1]} == *"overlay.geojson is stale"*"run graben make overlay.geojson" ]]
    graben make -C w --quiet overlay.geojson
    graben jolt w/out --out e
}

@test "tiles that a failed build left part old and part new are refused" {
    built
    edit w/planet.json '.pipeline.erode.strength = 2'
    # shellcheck disable=SC2016 # the script expands it
    printf '#!/bin/sh\n[ "$SLURM_JOB_NAME" != tiles/x5_y2/tile.grid ] && exec "$@"\n' >flaky
    chmod +x flaky
    run -2 graben make -C w --quiet -k RUN="$PWD/flaky" tiles
    refuses 'has not finished; run graben make tiles' height w/out
    graben make -C w --quiet tiles
    height w/out
}

@test "a new name for a class reaches the history, and one for a mark moves no town" {
    built
    edit w/legend.json '.classes[3].name = "downs"'
    edit w/marks.json '.marks[0].name = "Town" | .marks[0].color = "#112233"'
    [[ $(ran) != *solve* ]]
    graben info w/out/world.grid >said
    grep -q 'made by uplift.*downs' said
    grep -q 'made by solve' said
    run -1 grep hills said
    [ "$(jq -c '[.blobs[].centre_m]' w/out/overlay.json)" = "$(jq -c '[.blobs[].centre_m]' "$BATS_FILE_TMPDIR/w/out/overlay.json")" ]
    [ "$(jq '.blobs | length' w/out/overlay.json)" = 3 ]
}
