load ../helpers

BOWL='height = hypot(column - 20, row - 20)'

@test "area is in square metres, each cell counting itself, and the heights are left alone" {
    grid 5 4 10 --wrap 'height = 9 - row' >ramp.grid
    graben mfd ramp.grid >area.grid
    graben diff --layer height ramp.grid area.grid
    [ "$(layers area.grid)" = height,area ]
    holds "abs($(measure max area.grid 'abs(area - 100 * max(row, 1))')) < 0.01"
}

@test "rain does not weight the area" {
    grid 40 30 10 'height = 50 * noise(80, 1)' >dry.grid
    graben calc --in dry.grid 'rain = column' | graben mfd >wet.grid
    graben mfd dry.grid | graben diff --layer area - wet.grid
}

@test "depressions are filled level, reported, and written on request" {
    grid 41 41 1 "$BOWL" | graben mfd --filled >bowl.grid 2>said
    grep -q 'depressions, up to 20 m deep' said
    holds "$(measure max bowl.grid 'abs(filled - max(height, 20))') == 0"
}

@test "with a sea, all the land's area reaches it, even along the edges" {
    grid 60 40 10 'land = row < 39' 'height = land * (40 - row + 0.2 * column)' >coast.grid
    graben mfd coast.grid >area.grid
    holds "abs($(measure mean area.grid 'land ? 0 : area') / (100 * 39 / 40) - 1) < 1e-5"
    graben mfd --open-edges coast.grid >open.grid
    holds "$(measure mean open.grid 'land ? 0 : area') < 0.9 * 100 * 39 / 40"
}

@test "a closed lake is an outlet, and an open one spills" {
    grid 41 41 1 "$BOWL" 'lake = 2 * (height == 0)' | graben mfd >closed.grid
    holds "abs($(measure max closed.grid 'lake ? area : 0') - (39 * 39 - 1)) < 0.01"
    grid 41 41 1 "$BOWL" 'lake = height == 0' 'land = 1' | graben mfd >open.grid
    grid 41 41 1 "$BOWL" | graben mfd | graben diff --layer area - open.grid
}

@test "all sea, all no-data and a single cell are routed" {
    [ "$(grid 2 2 10 'height = 0' 'land = 0' | graben mfd | samples)" = "0 0 0 0" ]
    [ "$(grid 2 1 10 'height = sqrt(-1)' | graben mfd | samples)" = "nan nan" ]
    [ "$(grid 1 1 10 'height = 3' | graben mfd | samples)" = 100 ]
}

@test "a missing height, an undeclared no-data mark and a wild exponent are refused" {
    grid 4 4 10 'uplift = 1' >rates.grid
    grid 4 4 10 'height = column == 2 && row == 1 ? -3e38 : 1' >marked.grid
    refuses 'no layer "height"' graben mfd rates.grid
    refuses 'column 2, row 1 .*--nodata' graben mfd marked.grid
    refuses 'exponent' graben mfd --exponent -1 marked.grid
}

# real_dem FILE [gdalwarp's arguments...]
real_dem() {
    gdalwarp -q -overwrite "${@:2}" -r cubic -ot Float32 -dstnodata -9999 "$DATA/dems/$1" utm.tif
    gdal_translate -q -of AAIGrid utm.tif dem.asc
    graben import dem.asc | graben mfd | graben hillshade >dem.grid
    holds "$(measure max dem.grid 'isnan(area) != isnan(height)') == 0"
    holds "$(measure max dem.grid area) > 2e7"
    gdaldem hillshade -q utm.tif shade.tif
    gdal_translate -q -of AAIGrid shade.tif shade.asc
    graben import --layer gdal shade.asc | graben join dem.grid - >both.grid
    holds "$(measure max both.grid 'abs(shade - (gdal - 1) * 255 / 254)') < 1.01"
}

@test "every real DEM goes through mfd and hillshade, and is shaded as GDAL shades it" {
    need_data
    real_dem bigtujunga.tif -tr 30 30
    real_dem oetztal_srtm.tif -t_srs EPSG:32632 -tr 75 75
    real_dem front_range_srtm.asc -s_srs EPSG:4326 -t_srs EPSG:32613 -tr 75 75
}
