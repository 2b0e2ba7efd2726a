#!/usr/bin/env bats
# Vectors and rasters lie over one another in GDAL, and the target gis suits a world of any size.
load ../helpers
load ../scenes
load ../worlds

# cuts VECTORS RASTER: prints the mean of the cells that GDAL finds inside the polygons.
cuts() {
    gdalwarp -q -overwrite -cutline "$1" -ot Float32 -dstnodata nan "$2" cut.tif
    GDAL_PAM_ENABLED=NO gdalinfo -json -stats cut.tif | jq '.bands[0].mean'
}

# one_crs FILE...: GDAL finds the same coordinate system in each.
one_crs() {
    /usr/bin/python3 - "$@" <<'END'
import sys
from osgeo import gdal
files = [gdal.OpenEx(path) for path in sys.argv[1:]]
systems = [(f.GetLayer() if f.GetLayerCount() else f).GetSpatialRef() for f in files]
assert all(s and s.IsSame(systems[0], ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES"]) for s in systems), [str(s) for s in systems]
END
}

@test "an ordinary world's GeoJSON, VRTs and GeoTIFFs overlay" {
    slow
    small_world w
    edit w/planet.json '.tiles.window_m = [5000, 2000, 1000, 1000] | .pipeline.gis.layers = ["height", "lake", "water"]'
    graben make -C w --quiet gis
    graben info --vrt w/out/world.grid >world.vrt
    one_crs w/out/gis/{height.tif,detail/height.vrt,{rivers,lakes,faults,overlay}.geojson} world.vrt
    holds "$(cuts w/out/gis/{lakes.geojson,lake.tif}) > 0.9"
    holds "$(cuts w/out/gis/{lakes.geojson,detail/water.vrt}) > 1"
    # Tiles that are stale are no obstacle to an export that leaves them out.
    edit w/planet.json '.pipeline.gis.detail = false | .seed = 2'
    graben make -C w --quiet gis
    [ ! -e w/out/gis/detail ]
}

# places FILE: prints its positions, a line each.
places() { jq -r '.features[].geometry.coordinates | .. | arrays | select(.[0] | numbers) | "\(.[0]) \(.[1])"' "$1"; }

@test "a georeferenced grid's lakes and marks are in its CRS" {
    towns towns.json
    grid 100 80 50 'height = 20 + x / 100 - 30 * (hypot(x - 2000, y - 2000) < 500)' | graben export --format asc >plain.asc
    sed -E 's/^(xllcorner) .*/\1 400000/I; s/^(yllcorner) .*/\1 3800000/I' plain.asc >utm.asc
    for name in plain utm; do
        crs=()
        [ $name = plain ] || crs=(--crs EPSG:32611)
        graben import "${crs[@]}" $name.asc | graben rivers --lakes $name-lakes.json >$name.grid
        graben mark --marks towns.json --geojson $name-marks.json $name.grid >/dev/null
    done
    graben gis utm.grid --layer water --out gis
    one_crs gis/water.tif utm-{lakes,marks}.json
    holds "$(cuts utm-lakes.json gis/water.tif) > 20"
    for kind in lakes marks; do
        holds "$(worst <(places plain-$kind.json | awk '{ printf "%.3f %.3f\n", $1 + 400000, $2 + 3800000 }') <(places utm-$kind.json)) < 0.02"
    done
}

@test "gis and web on a planet the size of the Earth need no tiles, and say that sculpting does" {
    slow
    tiny_world w
    painting 4 4 0xffffff >w/hill.png
    edit w/legend.json 'del(.classes[].faults)'
    edit w/planet.json '.width_km = 40000 | .cell_m = 250000 | .elevation_m = [-30000, 30000]
        | .sculpt = [{file: "hill.png", window_m: [0, 0, 900, 900], range_m: [0, 9]}]'
    graben make -C w gis web 2>said
    grep -q 'no detail tiles; tiles.window_m' said
    grep -q 'only detail tiles show sculpting in full' said
    [ ! -e w/out/tiles ]
    [ "$(gdalinfo -json w/out/gis/height.tif | jq -c '[.size, .cornerCoordinates.upperRight | .[] | floor]')" = '[160,80,40000000,20000000]' ]
    [ "$(jq -c '[.window_m, .origin_m] | flatten | map(. / 1e6)' w/out/web/manifest.json)" = '[0,0,40,20,20,10]' ]
}
