load ../helpers
load ../worlds

# A rough coast that faces west, with a sea floor.
coast() { grid 80 60 30 'height = round(8 * (column - 20) + 30 * noise(600, 1) + 6 * noise(120, 2))'; }

# blob COLUMN: prints an 8-bit PNG of an island with a hill there.
blob() {
    grid 64 48 1 "height = max(0, 60 - 2.8 * hypot(column - 32, row - 24)) + 180 * exp(-(hypot(column - $1, row - 24) / 6) ^ 2)" |
        graben export --format png8 --range 0,255
}

# with_before WORLD GRID: prints the world's land and heights, with the grid's as "before".
with_before() {
    graben calc --made-only 'before = height' "$2" | graben join --take land,height="$1/out/world.grid" --in -
}

@test "a DEM keeps its land, its sea floor and its place, down to the tiles and the GeoJSON" {
    coast | graben export --format tif >plain.tif
    gdal_translate -q -a_srs EPSG:32611 -a_ullr 380000 3801800 382400 3800000 plain.tif dem.tif
    graben init w --heightmap dem.tif
    [ "$(jq -c '[.erosion, .cell_m, (.latitude_deg[] * 10 | round)]' w/planet.json)" = '[0,30,343,344]' ]
    holds "$(wc -c <w/heightmap.heights) < 0.6 * $(coast | wc -c)"
    edit w/planet.json '.tiles = {cell_m: 15, window_m: [900, 600, 600, 600]} | .pipeline.erode.rounds = 1
        | .pipeline.rivers.channel_area_m2 = 50000'
    graben make -C w world check tiles
    graben import dem.tif >dem.grid
    with_before w dem.grid >both.grid
    holds "$(measure max both.grid 'land || before < 0 ? abs(height - before) : height < -0.06') == 0"
    holds "$(measure min both.grid height) < -100"
    graben info w/out/tiles/x*/tile.grid | grep 'EPSG:32611'
    jq -e '.features[0].geometry.coordinates[0] | .[0] > 380000 and .[1] > 3800000' w/out/rivers.geojson
    edit w/planet.json '.cell_m = 60'
    graben make -C w world.grid
    head -c 2000 w/out/world.grid | grep -a '380000 60 0 3801800 0 -60'
}

@test "a PNG is a blockout that can be edited in place, and its classes cover it" {
    blob 26 >blob.png
    graben init w --heightmap blob.png --width-km 4 --cell-m 50 --range 0,500 2>said
    grep -q 'blockout.*erosion to 1' said
    painting 32 24 'row < 12 ? 0xe0e0a0 : 0x7fb069' >w/painting.png
    edit w/legend.json '.classes += [{name: "waste", color: "#e0e0a0", uplift_mm_yr: 1, surface: {biome: "desert"}}]'
    graben make -C w world check draft
    problems | grep 'uplift_mm_yr" cannot act'
    holds "$(measure min w/out/world.grid height) < -5"
    holds "$(measure max w/out/world.grid 'if(land && row < 28, class != 2, 0)') == 0"
    holds "$(measure mean w/out/world.grid 'if(column < 40, max(height, 0), -max(height, 0))') > 2"
    blob 38 >w/heightmap.png
    graben make -C w world.grid
    holds "$(measure mean w/out/world.grid 'if(column < 40, max(height, 0), -max(height, 0))') < -2"
}

@test "holes off a low shore are sea, and others are filled" {
    grid 60 40 30 'height = column < 20 || (column == 40 && row == 20) ? sqrt(-1) : 3 * (column - 19)' |
        graben heights >out.grid 2>said
    grep -q 'no data in 1 samples' said
    holds "$(measure max out.grid 'abs(height - max(3 * (column - 19), 0))') < 0.5"
    holds "$(measure max out.grid 'land != (column >= 20)') == 0"
    [ "$(layers out.grid)" = land,height,class ]
}

@test "init names its doubts, and writes nothing when it cannot go on" {
    grid 40 40 1 'height = column / 40' | graben export --format f32 >shares.r32
    graben init w --heightmap shares.r32 2>said
    grep -q '10 km wide; --width-km' said
    grep -q '800 m at white; --range' said
    refuses 'not a|cannot|no raster|GDAL' graben init bad --heightmap said
    refuses 'needs --heightmap' graben init bad --erosion 1
    refuses 'nothing above 0 m|is level' graben init bad --quiet --heightmap shares.r32 --cell-m 5 --range -9,-1 --sea all
    [ ! -e bad ]
    spoil w/heightmap.heights $(($(wc -c <w/heightmap.heights) - 9))
    run -2 graben make -C w
    [[ $output == *'heightmap.heights: its samples cannot be unpacked'* ]]
}

@test "keys that cannot act are refused" {
    mkdir w
    coast >w/dem.grid
    for keys in 'peaks: [{position_m: [1, 1], height_m: 9}]' 'pipeline: {fluvial: {k: 1e-5}}' 'rivers: {mask: "a.png"}'; do
        jq -n "{heightmap: \"dem.grid\", width_km: 2.4, cell_m: 30, $keys}" >w/planet.json
        refuses "\\.${keys%%:*}.*(cannot act|needs a)" graben make -C w
    done
    echo '{"width_km": 2.4, "cell_m": 30, "erosion": 1}' >w/planet.json
    refuses 'needs a "heightmap"' graben make -C w
}
