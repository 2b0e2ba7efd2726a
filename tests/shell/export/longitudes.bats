#!/usr/bin/env bats
# A small sphere's exports are in longitude and latitude, by GDAL's reading and by MapLibre's.
load ../helpers
load ../globes
load ../scenes

# A continent lies over the seam, with a lake on it.
setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    export F=$BATS_FILE_TMPDIR
    mkdir out
    globe 200 1000 'land = hypot((longitude + 380) % 360 - 180, latitude - 10) < 60' \
        'lake = hypot(180 - abs(longitude), latitude - 20) < 9' 'uplift = 0.2 * land' |
        graben solve --quiet | graben coast --quiet |
        graben rivers --quiet --channel-area-m2 1e7 --rivers out/rivers.geojson --lakes out/lakes.geojson >out/world.grid
}

# at RASTER LONGITUDE LATITUDE: the value that GDAL finds there.
at() { gdallocationinfo -valonly -wgs84 "$@"; }

@test "locate goes between metres, cells and degrees" {
    wanted='{"position_m":[150500,24500],"cell":[150,75],"degrees":[90.9,-45.9]}'
    for given in '--position-m=350500,24500' '--cell=150,75' '--degrees=-269.1,-45.9'; do
        graben locate "$given" "$F/out/world.grid" | jq -e ". == $wanted"
    done
    graben crop --window 190,10,20,20 "$F/out/world.grid" | graben locate --degrees -179.1,60.3 | jq -e '.cell == [10, 6]'
    refuses 'longitude first' graben locate --degrees 10,100 "$F/out/world.grid"
    refuses 'is off' graben locate --cell 3,100 "$F/out/world.grid"
    grid 4 4 10 'height = 1' >flat.grid
    graben locate --cell 0,0 flat.grid | jq -e '. == {position_m: [5, 35], cell: [0, 0]}'
    refuses 'no coordinate system' graben locate --degrees 0,0 flat.grid
}

@test "a GeoTIFF of the sphere, and one of its chart, lie in place, warp to the Earth's projections and read back" {
    globe 200 1000 'height = 10 * latitude + longitude / 10' >globe.grid
    graben export --format tif globe.grid >globe.tif
    graben import --quiet globe.tif | graben pick height | graben diff - globe.grid
    gdalwarp -q -t_srs EPSG:3857 -te -2e7 -2e7 2e7 2e7 -ts 400 400 -r bilinear globe.tif mercator.tif
    holds "abs($(at mercator.tif 50 62) - 625) < 3"
    graben chart --quiet --window-m 126778,83444,2000,2000 globe.grid >chart.grid
    graben export --format tif --layer height chart.grid >chart.tif
    holds "abs($(at chart.tif 70 48) - 487) < 10"
    [ "$(graben import --quiet chart.tif | graben info --json | jq .cell_m)" = "$(graben info --json chart.grid | jq .cell_m)" ]
    cell=$(graben locate --degrees 70,48 chart.grid | jq -r '.cell | "(\(.[0])P,\(.[1])L)"')
    gdallocationinfo -wgs84 chart.tif 70 48 | grep -F "$cell"
}

@test "gis cuts features at 180 degrees, loses none of them, and lays them over the rasters" {
    graben gis --quiet "$F/out" --layer lake --layer height --out gis
    graben check --quiet gis --source "$F/out"
    /usr/bin/python3 - "$F/out" gis <<'END'
import json, sys
from osgeo import ogr
for name, size in (("rivers", ogr.Geometry.Length), ("lakes", ogr.Geometry.Area)):
    whole, cut = (json.load(open(f"{folder}/{name}.geojson")) for folder in sys.argv[1:])
    assert "crs" not in cut and round(cut["radius_m"]) == 31831 and whole != cut, name
    for before, after in zip(whole["features"], cut["features"], strict=True):
        a, b = (ogr.CreateGeometryFromJson(json.dumps(f["geometry"])) for f in (before, after))
        assert before["properties"] == after["properties"] and abs(size(b) / size(a) - 1) < 1e-6, (a.ExportToWkt(), b.ExportToWkt())
        assert b.IsValid() and max(map(abs, b.GetEnvelope())) <= 180, b.ExportToWkt()
END
    gdalwarp -q -cutline gis/lakes.geojson -ot Float32 -dstnodata nan gis/lake.tif cut.tif
    holds "$(at cut.tif 177 20) == 1 && $(at cut.tif -177 20) == 1"
    [ "$(at cut.tif 160 20)" = nan ]
    gdalsrsinfo -o proj4 gis/planet.prj | grep -F '+R=31830.98'
}

@test "web tiles are Web Mercator of the globe, and check knows them from another planet's" {
    globe 200 1000 'height = 1000 + 10 * latitude + longitude' >globe.grid
    graben web --quiet globe.grid --max-zoom 2 --out web
    graben check --quiet web --source globe.grid
    # The centre of column 100, row 200 of tile 2/3/0 is at 125.332 E, 73.176 N.
    read -r red green blue < <(gdallocationinfo -valonly web/terrarium/2/3/0.png 100 200 | xargs)
    holds "abs($red * 256 + $green + $blue / 256 - 32768 - 1857.09) < 0.1"
    fails_check 'and the source at' graben check web --source "$F/out/world.grid"
    # A window over the seam.
    graben web --quiet globe.grid --max-zoom 0 --window-m 190000,40000,20000,20000 --out part
    [ "$(for x in 5 128 250; do gdallocationinfo -valonly -b 4 part/color/0/0/0.png $x 128; done | xargs)" = '255 0 255' ]
    refuses 'beyond 85 degrees' graben web globe.grid --window-m 0,98000,5000,2000 --out polar
    grid 4 4 10 'height = 1' >flat.grid
    refuses 'needs a sphere' graben web flat.grid --features "$F/out/rivers.geojson" --out flat
}

@test "the page shows the globe, with dry beds, pans and rivers each drawn as such" {
    slow
    jq -n '{type: "FeatureCollection", features: [
        [{kind: "pan"}, "Polygon", [[[-30, 0], [-10, 0], [-10, 30], [-30, 30], [-30, 0]]]],
        [{kind: "river", dry: true, width_m: 900}, "LineString", [[0, 0], [0, 30]]],
        [{kind: "river", dry: false, width_m: 900}, "LineString", [[20, 0], [20, 30]]]
        | {type: "Feature", properties: .[0], geometry: {type: .[1], coordinates: .[2]}}]}' >some.geojson
    graben web --quiet "$F/out/world.grid" --features some.geojson --out web
    in_node maplibre-globe web -20,15 0,15 20,15 40,15 |
        jq -e '. == {projection: "globe", errors: [], drawn: ["pans", "dry", "rivers", null]}'
}
