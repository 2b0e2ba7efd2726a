load ../helpers
load ../worlds

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    small_world w
    graben make -C w --quiet publish
}

built() { cp -a "$BATS_FILE_TMPDIR/w" w; }
recolour() { edit w/planet.json ".palette.land_top_m = $1"; }

@test "a release holds the world and its targets, with hashes that sha256sum accepts" {
    built
    [ "$(readlink w/out/current)" = published/0001 ]
    same_world w/out w/out/current
    cd w/out/current
    sha256sum --quiet --check SHA256SUMS
    [ "$(cut -c 67- SHA256SUMS | sort)" = "$(find . -type f ! -name SHA256SUMS | cut -c 3- | sort)" ]
    [[ -f tiles/x5_y2/satellite.png && ! -e tiles/x5_y2/eroded.grid && ! -e state ]]
    [ "$(graben sample . --at 4500,2500)" = "$(graben sample "$OLDPWD/w/out" --at 4500,2500)" ]
}

@test "publish is silent when nothing changed, and makes no release of the same world" {
    built
    run -0 graben make -C w publish
    [ "$output" = "" ]
    edit w/planet.json '._note = "only a comment"'
    run -0 graben make -C w publish
    [ "$output" = "" ]
    rm w/out/world.grid
    [ "$(graben make -C w publish)" = "" ]
    [ "$(ls w/out/published)" = 0001 ]
}

@test "the summary names the inputs, layers and files that changed, and has a picture" {
    built
    edit w/legend.json '.classes[2].uplift_mm_yr = 2'
    edit w/planet.json '.publish.targets = ["heightmap"]'
    graben make -C w publish >summary
    cmp summary w/out/current/changes.txt
    grep -q '^published/0002 replaces published/0001' summary
    grep -q '^  - uplift.*uplift_mm_yr=1,.* range' summary
    grep -q '^  + uplift.*uplift_mm_yr=2,.* range' summary
    grep -q '^  height: .* cells differ' summary
    [ "$(grep -A 1 '^New files' summary | tail -n 1)" = "  heightmap.png" ]
    grep -A 99 '^Files that are gone' summary | grep -q tiles/x4_y2/tile.grid
    pngcheck w/out/published/0001/changes.png | grep -q '(824x444'
    pngcheck w/out/current/changes.png | grep -q '(1636x876'
    edit w/planet.json '.cell_m = 120'
    graben make -C w publish | grep -A 1 '^Ground' | grep -q 120
}

@test "the last few releases are kept, and share the files that are the same" {
    built
    edit w/planet.json '.publish.keep = 2'
    for top in 100 200 300; do
        recolour $top
        graben make -C w --quiet publish
    done
    [ "$(cd w/out/published && echo *)" = "0003 0004" ]
    [ w/out/published/0003/world.grid -ef w/out/current/world.grid ]
    [ ! w/out/world.grid -ef w/out/current/world.grid ]
    run -1 cmp w/out/{published/0003,current}/preview.png
}

@test "a world that fails its check is not published" {
    built
    edit w/out/rivers.geojson '.features[0].geometry.coordinates[-1][2] += 500'
    run -2 graben make -C w publish
    [[ $output == *"reach 1 climbs"*"fails its check"* ]]
    [ "$(find w/out/published -mindepth 1 -maxdepth 1 -type d)" = w/out/published/0001 ]
    hashes w/out
}

@test "a release that was tampered with is replaced" {
    built
    right=$(hashes w/out)
    rm w/out/current/{stats.json,preview.png}
    echo spoiled >w/out/current/preview.png
    graben make -C w --quiet publish
    [ "$(hashes w/out)" = "$right" ]
}

@test "an export is published as its ledger lists it" {
    built
    edit w/planet.json '.publish.targets = ["jolt"]'
    graben make -C w --quiet jolt
    echo "an engine's own" >w/out/jolt/import.meta
    graben make -C w --quiet publish
    graben check --quiet w/out/current/jolt --source w/out
    [ ! -e w/out/current/jolt/import.meta ]
    run -0 graben make -C w publish
    [ "$output" = "" ]
}

@test "it works in cron's bare environment, and in folders with spaces and accents" {
    small_world "my wörld"
    env -i ${ASAN_OPTIONS:+"ASAN_OPTIONS=$ASAN_OPTIONS"} "$(command -v graben)" make -C "my wörld" \
        OUT="über all" publish <&- >&- 2>&-
    [ "$(hashes "über all")" = "$(hashes "$BATS_FILE_TMPDIR/w/out")" ]
}

@test "what cannot be published is refused" {
    built
    # shellcheck disable=SC2016 # it must stay unexpanded
    edit w/planet.json '.publish.targets = ["$(shell touch pwned)"]'
    refuses '.publish.targets\[0\]: must name a target' graben make -C w publish
    cd w/out
    refuses 'cannot be published' graben publish ../planet.json
    refuses 'neither a file nor an export' graben publish grids
    rm current && mkdir current
    refuses 'current is in the way' graben publish world.grid
}

@test "why names the input behind each stale file, and builds nothing" {
    built
    [ "$(graben make -C w why)" = "Nothing is stale." ]
    recolour 400
    graben make -C w why >said
    diff - <(head -n 3 said) <<'EOF'
planet.json changed the flags of hillshade:
  + --land-top-m='400'
  stale: grids/hillshade.grid
EOF
    grep -q '^  may follow: preview.png report.html$' said
    graben make -C w why | cmp - said
    edit w/legend.json '.classes[2].uplift_mm_yr = 2'
    paint 0xc9b26b >w/painting.png
    rm w/out/stats.json
    graben make -C w why >said
    grep -A 3 '^legend.json changed the flags of uplift' said | grep -q 'stale: grids/uplift.grid$'
    grep -A 1 '^painting.png changed' said | grep -q 'stale: grids/classify.grid$'
    grep -A 1 '^Not built yet' said | grep -q 'stale: stats.json$'
    cmp w/out/world.grid w/out/current/world.grid
}

@test "why sees into the tiles, and an edit that is undone after it costs nothing" {
    built
    cp w/planet.json saved
    edit w/planet.json '.pipeline.erode.strength = 2'
    graben make -C w why tiles | grep -A 2 'flags of erode' | grep -q 'stale: tiles/x4_y2/eroded.grid tiles/x5_y2/eroded.grid'
    cp saved w/planet.json
    [ "$(graben make -C w why)" = "Nothing is stale." ]
    graben make -C w -q world tiles
}

@test "each seed is the world with that seed, and all are on one sheet" {
    small_world w
    graben make -C w --quiet -j2 seeds SEEDS="5, 07 5"
    edit w/planet.json '.seed = 7'
    graben make -C w --quiet
    same_world w/out w/out/seeds/7
    run -1 graben diff w/out/seeds/{5,7}/world.grid
    pngcheck w/out/seeds.png | grep -q '(824x876'
    [ "$(ran seeds SEEDS="5 7")" = "" ]
    refuses 'not a whole number' graben make -C w seeds SEEDS='1;touch pwned'
    refuses 'name the seeds' graben make -C w seeds
}

@test "a contact sheet has the mean of each box of pixels, under its caption" {
    painting 64 32 'column % 2 ? 0xc80000 : 0x000064' >stripes.png
    graben contact --side 32 '=stripes.png' 'I=stripes.png' --columns 2 >sheet.png
    /usr/bin/python3 -c '
from PIL import Image
sheet = Image.open("sheet.png").convert("RGB")
assert sheet.size == (100, 60)
assert sheet.crop((12, 32, 44, 48)).getcolors() == [(32 * 16, (100, 0, 50))]
assert len(sheet.crop((12, 12, 44, 32)).getcolors()) == 1
assert (11 * 4, (235, 235, 235)) in sheet.crop((56, 12, 88, 32)).getcolors()'
    refuses 'would replace an input' graben contact stripes.png --out stripes.png
}
