#!/usr/bin/env bats
# GeoTIFF in and out, and the GIS folder, with GDAL as the oracle.
load ../engines

export GDAL_PAM_ENABLED=NO

# make_tiffs NAME OPTIONS...: the ground through gdal_translate as NAME.tif, and as GDAL reads that.
make_tiffs() {
    graben info --vrt --layer height "$GROUND" | grep -v UnitType >ground.vrt
    /usr/bin/python3 -c 'import sys
from osgeo import gdal
gdal.UseExceptions()
for name, options in zip(sys.argv[1::2], sys.argv[2::2]):
    gdal.Translate(f"{name}.tif", "ground.vrt", options=options)
    band = (keep := gdal.Open(f"{name}.tif")).GetRasterBand(1)
    values = band.ReadAsArray().astype(float) * float(band.GetScale() or 1) + (band.GetOffset() or 0)
    values[band.GetMaskBand().ReadAsArray() == 0] = float("nan")
    values.astype("<f4").tofile(f"{name}.f32")' "$@"
}

place() {
    gdalinfo -json "$1" | jq -c '[.size, .geoTransform, .wgs84Extent]'
}

@test "every usual compression, layout and type imports with GDAL's values and no-data" {
    cases=(
        lzw '-co COMPRESS=LZW -co PREDICTOR=3'
        deflate '-co COMPRESS=DEFLATE -co PREDICTOR=2 -ot Int16 -a_nodata 7 -co TILED=YES -co BLOCKXSIZE=48 -co BLOCKYSIZE=32'
        zstd '-co COMPRESS=ZSTD -ot Float64 -co BIGTIFF=YES'
        packbits '-co COMPRESS=PACKBITS -ot Int32 -co ENDIANNESS=BIG'
        cog '-of COG -co BLOCKSIZE=64 -co COMPRESS=LERC'
        scaled '-ot UInt16 -a_scale 0.25 -a_offset -100 -a_nodata 0'
        half '-co NBITS=16'
        planes '-b 1 -b 1 -co INTERLEAVE=BAND'
        sparse '-ot Byte -a_nodata 0 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16'
        alpha '-ot Byte -a_nodata none -b 1 -b 1 -co ALPHA=YES'
    )
    make_tiffs "${cases[@]}"
    for ((i = 0; i < ${#cases[@]}; i += 2)); do
        graben import <"${cases[i]}.tif" | graben export --format f32 | cmp - "${cases[i]}.f32"
    done
    graben import lzw.tif | graben diff - <(graben pick height "$GROUND")
}

@test "GDAL reads each compression and type as graben sample does, and it all comes back" {
    graben calc 'height = if(x < 9, nan, height)' <"$GROUND" >holed.grid
    for compress in deflate lzw zstd none; do
        graben export --format tif --layer height --compress "$compress" --nodata -9999 holed.grid >"$compress.tif"
        graben import --format tif "$compress.tif" | graben diff - <(graben pick height holed.grid)
    done
    holds "abs($(gdallocationinfo -valonly -geoloc deflate.tif 517 33) - $(graben sample holed.grid --at 517,33 --json | jq '.[0].height_m')) < 1e-4"
    [ "$(gdalinfo -json lzw.tif | jq -c '[.geoTransform, .bands[0].noDataValue, .metadata[""].AREA_OR_POINT]')" = '[[0,2,0,280,0,-2],-9999,"Area"]' ]
    grid 300 3 0.5 --wrap --type u16 'count = column * 200 + row' >wide.grid
    graben export --format tif wide.grid >wide.tif
    [ "$(gdallocationinfo -valonly wide.tif 299 2)" = 59802 ]
    [ "$(graben import wide.tif | graben info --json | jq -c '[.wrap, .cell_m]')" = '[true,0.5]' ]
    grid 3 2 1 --type rgb8 'color = 0x102030 + column' | graben export --format tif >color.tif
    [ "$(gdallocationinfo -valonly color.tif 2 1 | xargs)" = '16 32 50' ]
    refuses 'picture in colour' graben import color.tif
    [ "$(graben import --band 3 color.tif | samples)" = '48 49 50 48 49 50' ]
}

@test "a place survives the round trip: by code, with no code, in feet, and as points" {
    corners='-a_ullr 500000 4000280 500520 4000000'
    make_tiffs utm "$corners -a_srs EPSG:32611+5703" point "$corners -a_srs EPSG:32611 -mo AREA_OR_POINT=Point" \
        own "$corners -a_srs \"+proj=laea +lat_0=52 +lon_0=10 +ellps=intl +towgs84=1,2,3\"" \
        feet "$corners -a_srs EPSG:2229+6360" upside '-a_ullr 0 0 520 280'
    for name in utm point own feet; do
        graben import "$name.tif" >"$name.grid"
        graben export --format tif "$name.grid" >back.tif
        [ "$(place back.tif)" = "$(place "$name.tif")" ]
    done
    [ "$(graben info --json utm.grid | jq -r .crs)" = EPSG:32611+5703 ]
    holds "abs($(graben info --json feet.grid | jq .cell_m) - 2 * 1200 / 3937) < 1e-9"
    holds "abs($(measure max feet.grid height) / $(measure max "$GROUND" height) - 1200 / 3937) < 1e-6"
    holds "abs($(graben import upside.tif | graben sample --at 5,279 --json | jq '.[0].height_m') - \
        $(gdallocationinfo -valonly -geoloc upside.tif 5 279)) < 1e-4"
}

@test "a coordinate system that the first release stored with its GeoTIFF keys still exports" {
    exported() {
        printf 1234 | graben import --format f32 --cell-m 1 --crs "+proj=laea +lat_0=52 +lon_0=10 +a=6378388 +rf=297 +units=m $1" |
            graben export --format tif >old.tif
        gdalsrsinfo -o wkt1 --single-line old.tif
    }
    [[ $(exported '+geokeys=1024:s:1,1026:a:a%20b,2048:s:4230,3072:s:32767,') == *European_Datum_1950*Lambert_Azimuthal* ]]
    [[ $(exported '+geokeys=1024:s:1,2048:s:32767,2062:d:1:2:3,3072:s:32767,') == *'TOWGS84[1,2,3,0,0,0,0]'*Lambert_Azimuthal* ]]
}

@test "degrees are converted to true metres, or refused with the reason" {
    # It rises 1 m for each 0.001 degrees east, which at 60 degrees north is 55.80 m, and 3 m for
    # each north, which is 111.41 m.
    grid 40 30 1 'height = x + 3 * y' | graben export --format tif >plane.tif
    gdal_translate -q -a_srs EPSG:4326 -a_ullr 10 60.015 10.04 59.985 plane.tif degrees.tif
    graben import degrees.tif >metres.grid 2>said
    grep -q 'in degrees.*resampled' said
    read -r east north < <(graben sample metres.grid --at 900,1700 --json | jq -r '.[0].normal | "\(-.[0] / .[2]) \(-.[1] / .[2])"')
    holds "abs($east * 55.80 - 1) < 0.001 && abs($north * 111.41 / 3 - 1) < 0.001"
    gdal_translate -q -a_srs EPSG:4326 -a_ullr 0 70 160 -50 plane.tif old-world.tif
    refuses 'in degrees.*gdalwarp' graben import old-world.tif
    gdal_create -q -outsize 40 30 -a_ullr 10 60.015 10.04 59.985 unnamed.tif
    refuses 'looks like degrees' graben import unnamed.tif
}

@test "bad TIFFs and bad flags are refused" {
    make_tiffs good '-co COMPRESS=DEFLATE' bare '-co PROFILE=BASELINE'
    refuses 'damaged or cut' graben import <(head -c 9000 good.tif)
    refuses 'damaged or cut' graben import <(head -c 20 good.tif)
    cp good.tif spoilt.tif && spoil spoilt.tif 5000
    refuses 'damaged or cut' graben import spoilt.tif
    refuses 'cell-m or --width-km is needed' graben import bare.tif
    refuses 'no band 2' graben import --band 2 good.tif
    refuses 'empty' graben import --format tif </dev/null
    refuses 'replace an input' graben import good.tif --out good.tif
    refuses 'would not read back' graben export --format tif --nodata 1 < <(grid 2 2 1 'height = 1')
    refuses 'No space' graben export --format tif --layer height "$GROUND" --out /dev/full
}

@test "the GIS folder has every layer, and check holds it to the ground" {
    graben gis "$GROUND" --out gis
    graben check gis --source "$GROUND"
    [ "$(find gis -name '*.tif' | wc -l)" = "$(graben info --json "$GROUND" | jq '.layers | length')" ]
    [ "$(gdalinfo -json gis/material0.tif | jq -r '.bands[0].colorInterpretation')" = Palette ]
    graben calc 'wear = wear + (column == 7 && row == 9)' <"$GROUND" >other.grid
    fails 'wear.tif: column 7, row 9' graben check gis --source other.grid
    graben gis other.grid --layer height --layer wear --out gis 2>said
    grep -q '4 files.*1 written' said
    refuses 'no layer "nope"' graben gis "$GROUND" --layer nope --out gis
}

@test "the real DEMs import with GDAL's values, and the projected one keeps its place" {
    need_data
    for dem in bigtujunga:30 oetztal_srtm:80; do
        gdal_translate -q -ot Float32 -of ENVI "$DATA/dems/${dem%:*}.tif" theirs.f32
        graben import --cell-m "${dem#*:}" "$DATA/dems/${dem%:*}.tif" | graben export --format f32 | cmp - theirs.f32
    done
    graben import "$DATA/dems/bigtujunga.tif" | graben export --format tif >back.tif
    [ "$(place back.tif)" = "$(place "$DATA/dems/bigtujunga.tif")" ]
    graben import "$DATA/dems/oetztal_srtm.tif" | graben export --format tif >alps.tif
    summit=(10.8673 46.8854)
    holds "abs($(gdallocationinfo -valonly -geoloc alps.tif "${summit[@]}") - \
        $(gdallocationinfo -valonly -geoloc "$DATA/dems/oetztal_srtm.tif" "${summit[@]}")) < 30"
}
