# The grid format, and the tools that describe, compare and cut grids.
load ../helpers

SAMPLE=$ROOT/fixtures/format-1/sample.grid

read_grid() { /usr/bin/python3 "$ROOT/tests/shell/read_grid.py" "$1"; }

@test "the frozen sample of format 1 opens whole, with its known values" {
    graben verify "$SAMPLE"
    [ "$(samples --layer class "$SAMPLE")" = "0 1 2 2 1 0" ]
    [ "$(samples --layer count "$SAMPLE")" = "0 1 255 256 40000 65535" ]
    [ "$(samples --layer height "$SAMPLE")" = "-12.25 0 0.5 nan 1000 8848.5" ]
    [ "$(samples --layer relief "$SAMPLE")" = "16711680 65280 255 0 16777215 66051" ]
    graben info --json "$SAMPLE" | jq -e '
        [.width, .height, .cell_m, .origin, .world, .wrap, .crs] == [3, 2, 12.5, [7, 1], [8, 4], true, "EPSG:32611"]
        and .geotransform == [500087.5, 12.5, 0, 4099987.5, 0, -12.5]
        and [.layers[].type] == ["u8", "u16", "f32", "rgb8"]
        and .layers[0].classes[1] == {color: "#7fb069", name: "Höhe <&> \"1\""}
        and (.layers[2] | [.unit, .min, .max, .mean, .nodata]) == ["m", -12.25, 8848.5, 1967.35, 1]
        and .history[1] == "crop --window 7,1,3,2"'
}

@test "a reader written from the manual reads the sample, and a grid of several blocks" {
    read_grid "$SAMPLE" | jq -e '.size == "3 2" and .layers[0].classes[0] == ["0", "#1b3a6b", "open sea"]
        and .layers[2].samples == "-12.25 0 0.5 nan 1000 8848.5"
        and .layers[3].samples == "255,0,0 0,255,0 0,0,255 0,0,0 255,255,255 1,2,3"'
    grid 601 451 1 'a = column + 1000 * row' >big.grid
    read_grid big.grid | jq -e '.layers[0].samples | startswith("0 1 2 ") and endswith(" 450599 450600")'
    spoil big.grid 1060000
    run ! read_grid big.grid
}

@test "info shows the frame, the layers and the history" {
    run -0 graben info "$SAMPLE"
    [ "${lines[0]}" = "3 x 2 cells of 12.5 m (0.0375 x 0.025 km), in a world that wraps" ]
    [[ $output == *"layer height: f32 in m, -12.25 to 8848.5, mean 1967.35, 1 with no data"* ]]
    [ "${lines[-1]}" = "made by crop --window 7,1,3,2" ]
}

@test "provenance has each pass's effective options, and no path or thread count" {
    grid 4 4 10 'height = x' >in.grid
    graben hillshade --threads 7 --quiet --altitude 30 --in in.grid --out a.grid
    graben hillshade --altitude=30.0 <in.grid | cmp - a.grid
    graben info a.grid | grep -x 'made by hillshade --azimuth 315 --altitude 30 --exaggeration 1'
}

@test "GDAL opens a grid in place through info --vrt, from any folder" {
    cp "$SAMPLE" "a & <b>.grid"
    mkdir elsewhere
    graben info --vrt "a & <b>.grid" >elsewhere/all.vrt
    cd elsewhere
    [ "$(gdallocationinfo -valonly all.vrt 2 1 | xargs)" = "0 65535 8848.5 1 2 3" ]
    [ "$(gdallocationinfo -valonly -b 3 -geoloc all.vrt 500090 4099980)" = -12.25 ]
    gdalinfo -json all.vrt | jq -e '(.coordinateSystem.wkt | contains("UTM zone 11N"))
        and .bands[0].categories[1] == "Höhe <&> \"1\"" and .bands[2].noDataValue == "NaN"'
    graben info --vrt --layer height <"$SAMPLE" >height.vrt
    [ "$(gdallocationinfo -valonly height.vrt 1 1)" = 1000 ]
    refuses 'a pipe will not do' graben info --vrt <(cat "$SAMPLE")
}

@test "diff takes pipes, and neither provenance nor the order of layers counts" {
    run -0 graben diff <(grid 4 3 10 'a = 2 * x' 'b = nan') <(grid 4 3 10 'b = 0 / 0' 'a = x + x')
    [ -z "$output" ]
}

@test "diff gives the count, maximum, RMS and box of a difference, and takes a tolerance" {
    grid 100 50 1 'h = 0' >a.grid
    grid 100 50 1 'h = column == 70 && row == 5 ? 30 : column == 2 && row == 44 ? -40 : 0' >b.grid
    run -1 graben diff a.grid b.grid
    [ "$output" = "h: 2 of 5000 cells differ; max 40 at 2,44; rms 0.707107; columns 2 to 70, rows 5 to 44" ]
    run -1 graben diff --tolerance 30 a.grid b.grid
    [[ $output == "h: 1 of 5000 "*"columns 2 to 2, rows 44 to 44" ]]
    run -0 graben diff --tolerance 40 a.grid b.grid
    [[ $output == *"within the tolerance"* ]]
}

@test "no tolerance forgives a hole, and with none even the sign of zero counts" {
    run -1 graben diff --tolerance 1e30 <(grid 2 1 1 'h = 1') <(grid 2 1 1 'h = column ? nan : 1')
    [[ $output == *"1 with no data on one side" ]]
    run -1 graben diff <(grid 1 1 1 'h = 0') <(grid 1 1 1 'h = -0')
}

@test "diff lists the differences of the headers, and --layer narrows it" {
    grid 2 2 10 'a = 1' 'b = 1' >a.grid
    run -1 graben diff a.grid <(grid 2 2 20 --wrap --type u8 --unit m 'a = 1' 'c = 1')
    for line in 'cell_m 10 vs 20' 'wrap 0 vs 1' 'a: type f32 vs u8' 'a: unit 1 vs m' 'b: only in a.grid' 'c: only in'; do
        [[ $output == *"$line"* ]]
    done
    run -1 graben diff a.grid <(grid 3 2 10 'a = 1' 'b = 1')
    [ "${lines[0]}" = "size 2 2 vs 3 2" ]
    graben diff --layer a a.grid <(grid 2 2 10 'a = 1' 'b = 2')
    refuses 'no layer "z"' graben diff --layer z a.grid a.grid
    refuses 'name two grids' graben diff a.grid
}

@test "diff writes the difference as a grid or a picture" {
    grid 3 1 1 'h = 5' >a.grid
    grid 3 1 1 'h = 3 + 2 * column' >b.grid
    run -1 graben diff a.grid b.grid --grid change.grid --picture change.png
    [ "$(samples change.grid)" = "-2 0 2" ]
    [ "$(printf '%s 0\n' 0 1 2 | gdallocationinfo -valonly change.png | xargs)" = "29 79 156 255 255 255 168 28 37" ]
    refuses 'replace an input' graben diff a.grid b.grid --grid a.grid
}

@test "crop cuts every type of layer, and the window keeps its place in the world" {
    graben crop --window 1,1,2,1 "$SAMPLE" >cut.grid
    [ "$(samples --layer count cut.grid)" = "40000 65535" ]
    [ "$(samples --layer relief cut.grid)" = "16777215 66051" ]
    graben info --json cut.grid | jq -e '.origin == [0, 2] and (.layers[0].classes | length) == 3'
    grid 8 4 10 'east = x' 'north = y' >world.grid
    graben crop --window-m 25,10,10,5 world.grid >cut.grid
    [ "$(samples --layer east cut.grid) / $(samples --layer north cut.grid)" = "25 35 / 15 15" ]
    refuses 'not inside' graben crop --window 6,0,4,1 world.grid
    refuses 'whole numbers' graben crop --window 0,0,1.5,1 world.grid
}

@test "crop crosses the seam, and a piece made alone equals that piece of the whole" {
    terms=('a = x + 1000 * y' 'b = noise(70, 4)' 'c = column')
    grid 300 9 10 --wrap "${terms[@]}" >world.grid
    graben crop --window 298,2,4,1 world.grid >seam.grid
    [ "$(samples seam.grid)" = "298 299 0 1" ]
    graben crop --window -2,2,4,1 world.grid | graben diff - seam.grid
    graben crop --window-m -20,60,40,10 world.grid | graben diff - seam.grid
    graben crop --window 200,1,250,5 world.grid >wide.grid
    graben crop --window 98,1,4,1 wide.grid | graben diff - seam.grid
    graben calc "${terms[@]}" wide.grid | graben diff - wide.grid
    refuses 'not inside' graben crop --window 0,0,301,1 world.grid
}

@test "crop verifies the blocks under its window, and only those" {
    grid 512 1024 1 'a = row' >tall.grid
    spoil tall.grid 2000000
    graben crop --window 0,0,8,512 tall.grid | graben verify
    refuses 'checksum in rows 512 to 1023' graben crop --window 0,0,8,513 tall.grid
}

@test "resample keeps the ground's extent, a plane's heights, and holes" {
    grid 40 20 10 'height = x + 2 * y' >plane.grid
    graben resample --cell-m 20 plane.grid | graben diff - <(grid 20 10 20 'height = x + 2 * y')
    graben resample --cell-m 3 plane.grid >fine.grid
    graben info --json fine.grid | jq -e '.width == 133 and (.width * .cell_m - 400 | fabs) < 1e-9'
    graben resample --cell-m 2.5 plane.grid | graben crop --window 8,8,144,64 >inner.grid
    holds "$(measure max inner.grid 'abs(height - x - 2 * y)') < 0.001"
    [ "$(grid 2 1 2 'h = column ? nan : 1' | graben resample --cell-m 1 | samples)" = "1 1 nan nan 1 1 nan nan" ]
    refuses 'window of a larger world' graben resample --cell-m 5 inner.grid
}

@test "resample blends pictures and never classes" {
    grid 4 2 1 --type u8 'class = column % 2 * 200' 'shade = class' |
        graben calc --type rgb8 'relief = 65536 * class + 200 - class' | graben resample --cell-m 2 >coarse.grid
    [ "$(samples --layer shade coarse.grid)" = "100 100" ]
    [ "$(samples --layer relief coarse.grid)" = "6553700 6553700" ]
    holds "$(measure min coarse.grid 'class == 0 || class == 200') == 1"
}

@test "info, diff, calc and pictures give the same bytes on any threads and instruction set" {
    everything() {
        grid 523 401 10 'area = exp(9 * noise(300, 2)) + sin(x) ^ 2 / round(y)' | tee "$1.grid" | graben info --json
        graben export --quiet --format png "$1.grid"
        graben calc 'area = area + log(x)' "$1.grid" | graben diff - "$1.grid" || [ $? = 1 ]
        cat "$1.grid"
    }
    OMP_NUM_THREADS=1 GRABEN_SIMD=scalar everything a >first
    OMP_NUM_THREADS=2 GRABEN_SIMD=avx2 everything b | cmp - first
    OMP_NUM_THREADS=7 GRABEN_SIMD=avx512 everything c | cmp - first
}

@test "a large grid has the same bytes in a pipe, a file, a scratch file and a redirection" {
    slow
    local large=(--made-only 'height = row % 900 < 400 || column < 1500 ? 0 : column + row' 'twice = 2 * height')
    grid 3100 3000 1 'one = 1' >in.grid
    graben calc "${large[@]}" <in.grid | cat >piped.grid
    graben calc "${large[@]}" <in.grid >redirected.grid
    graben calc "${large[@]}" --out synced.grid <in.grid
    GRABEN_SCRATCH=scr graben calc "${large[@]}" --out scratch.grid <in.grid
    for file in redirected synced scratch; do cmp piped.grid $file.grid; done
    holds "$(measure max synced.grid twice) == 2 * (3099 + 2699)"
}

@test "a grid so large that it goes past the page cache has the same bytes, and keeps its holes" {
    slow
    grid 4100 4200 1 'a = row < 2000 ? 0 : column' 'b = a' 'c = 2 * a' 'd = row' >large.grid
    graben join --in large.grid | cat >piped.grid
    graben join --in large.grid --out synced.grid
    cmp piped.grid synced.grid
    (($(stat -c %b synced.grid) < $(stat -c %b piped.grid) * 3 / 4))
}
