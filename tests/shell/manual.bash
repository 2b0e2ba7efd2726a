# The stage on which the manual's examples run: a checkout, and the folder that graben(1) describes.
#
# The checkout's demo and vale have coarser cells than the real ones, and nothing else differs.
# With GRABEN_FULL_EXAMPLES=1 they are the real ones.

coarsen() {
    [ -n "${GRABEN_FULL_EXAMPLES:-}" ] || { jq "$2" "$1" >"$1.new" && mv "$1.new" "$1"; }
}

stage_checkout() {
    local built=${GRABEN_BUILD:-$ROOT/build}
    mkdir -p checkout/build
    tar -C "$ROOT" -c --format=posix --exclude=node_modules --exclude=out \
        Makefile lib tools pipelines fixtures man tests | tar -C checkout -x
    cp -a "$built"/{bin,include,lib,obj,share,*.stamp} checkout/build
    coarsen checkout/fixtures/demo/planet.json '.cell_m = 200 | .tiles.cell_m = 16 | .pipeline.erode.rounds = 1'
    coarsen checkout/fixtures/vale/planet.json '.cell_m = 32 | .tiles.cell_m = 16 | .pipeline.erode.rounds = 1'
    cp checkout/fixtures/demo/planet.json checkout/build/share/graben/demo
    unset BUILD # which make test BUILD=x exports, and the checkout here builds in build/
    PATH=$PWD/checkout/build/bin:$PATH
}

# The files that a reader brings: a DEM of 10 km with a coast, as SRTM comes and projected, and two
# grey pictures.
stage_belongings() {
    grid 160 160 64 'uplift = 0.5 * (hypot(x - 5000, y - 5000) < 4700)' >rates.grid
    graben solve --quiet rates.grid | graben pick height >ground.grid
    graben export --quiet --format png8 rates.grid >uplift.png
    graben export --quiet --format png16 ground.grid >heightmap.png
    graben export --format tif ground.grid >plain.tif
    gdal_translate -q -of AAIGrid -a_srs EPSG:32611 -a_ullr 380000 3810240 390240 3800000 plain.tif dem.asc
    gdalwarp -q -t_srs EPSG:4326 -r cubic dem.asc dem.tif
    rm rates.grid ground.grid plain.tif
}

# In place of a person at a paint program, gimp raises the middle of a 16-bit picture.
stage_painter() {
    mkdir bin
    cat >bin/gimp <<'EOF'
#!/bin/bash
set -eo pipefail
graben import --cell-m 1 --range 0,65535 "$1" |
    graben calc 'height = height + 300 * (hypot(column - 60, row - 60) < 10)' |
    graben export --format png16 --range 0,65535 --out "$1.new"
mv "$1.new" "$1"
EOF
    chmod +x bin/gimp
    ln -s /usr/bin/python3 bin/python3 # the one that has NumPy
}

stage() {
    stage_checkout
    stage_painter
    graben init --quiet world
    graben make --quiet -C world world tiles surface.grid
    ln -s "$PWD/checkout/fixtures" world/fixtures
    (cd world && stage_belongings)
}
