# import and export: round trips, and agreement with GDAL and Pillow.
load ../helpers

hills() {
    grid 37 23 12.5 'height = column == 5 && row < 3 ? nan : 400 * noise(90, 1) + row / 7'
}

# plain [STATEMENT]: by default the six heights 0 to 500.
plain() { grid 3 2 10 "${1:-height = 100 * (column + 3 * row)}"; }

# pixels FILE: prints a picture's mode and its pixels as Pillow reads them.
pixels() {
    /usr/bin/python3 -c 'import sys, PIL.Image as i; p = i.open(sys.argv[1]); print(p.mode, *p.getdata())' "$1"
}

asc() { printf 'ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n%b' "$1"; }

@test "f32 is little-endian rows, north first, of the last layer made" {
    printf '\0\0\200\77\0\0\0\100\0\0\100\100\0\0\200\100' >raw
    graben import --format f32 --width 2 --height 2 --cell-m 5 --layer rate --wrap <raw >in.grid
    [ "$(graben info --json in.grid | jq -c '[.width, .height, .cell_m, .wrap, .layers[].name]')" = '[2,2,5,true,"rate"]' ]
    [ "$(graben calc 'north = y > 5 ? rate : 0' <in.grid | samples)" = "1 2 0 0" ]
    graben calc 'other = 0' <in.grid | graben export --format f32 --layer rate | cmp - raw
}

@test "f32 and asc round trips are exact, holes included" {
    hills >in.grid
    for nodata in "" --nodata=-32768; do
        graben export --format f32 ${nodata:+"$nodata"} in.grid |
            graben import --format f32 --width 37 --height 23 --cell-m 12.5 ${nodata:+"$nodata"} |
            graben diff - in.grid
        graben export --format asc ${nodata:+"$nodata"} in.grid | graben import | graben diff - in.grid
    done
}

@test "png16 and png8 round trips keep the range and the holes, to half a code" {
    hills >in.grid
    graben export --format png16 --range -1000,1000 in.grid >16.png
    graben export --format png8 --range -1000,1000 in.grid >8.png
    pngcheck -q 16.png 8.png
    graben import --cell-m 12.5 16.png | graben diff --tolerance 0.0154 - in.grid
    graben import --cell-m 12.5 8.png | graben diff --tolerance 3.93 - in.grid
    run -1 graben diff --tolerance 3 <(graben import --cell-m 12.5 8.png) in.grid
    graben export --format png16 --range -1000,1000 --nodata 0 in.grid |
        graben import --cell-m 12.5 | graben diff --tolerance 0.0154 - in.grid
}

@test "a PNG's range is found after its pixels, where editors put it" {
    plain | graben export --format png16 --range 0,500 >out.png
    text_bytes=30 # the chunk that follows the 33 bytes of signature and header
    { head -c 33 out.png && tail -c +$((34 + text_bytes)) out.png | head -c -12 &&
        head -c $((33 + text_bytes)) out.png | tail -c $text_bytes && tail -c 12 out.png; } >edited.png
    graben import --cell-m 10 edited.png | graben diff - <(plain)
}

@test "an r16 round trip needs a code for holes, and says what range it chose" {
    hills >in.grid
    refuses '3 samples have no data.*--nodata' graben export --format r16 in.grid
    graben export --format r16 --nodata 0 in.grid >out.r16 2>said
    grep -q 'moved 1 samples by one code' said
    graben import --format r16 --width 37 --height 23 --cell-m 12.5 --nodata 0 \
        --range "$(sed -n 's/.*--range //p' said)" out.r16 | graben diff --tolerance 0.021 - in.grid
}

@test "other programs read the codes and values that are exported" {
    plain >in.grid
    [ "$(graben export --format r16 --range 0,500 in.grid | od -An -t u2 | xargs)" = "0 13107 26214 39321 52428 65535" ]
    graben export --format png16 --range 0,500 in.grid >16.png
    [[ $(pixels 16.png) == I*" 0 13107 26214 39321 52428 65535" ]]
    graben export --format png8 --range 0,500 in.grid >8.png
    [ "$(pixels 8.png)" = "L 0 51 102 153 204 255" ]
    graben export --format asc in.grid >out.asc
    [ "$(gdallocationinfo -valonly -geoloc out.asc 25 15)" = 200 ]
}

@test "a PNG of many bands holds the same samples on any number of threads" {
    grid 900 700 1 'code = floor(32000 + 10000 * noise(50, 3))' >in.grid
    for threads in 1 2 7; do
        graben export --format png16 --range 0,65535 --threads $threads in.grid >$threads.png
    done
    cmp 1.png 2.png
    cmp 1.png 7.png
    graben import --cell-m 1 --layer code 7.png | graben diff - in.grid
}

@test "an export that would clip says how much, and fails unless allowed" {
    plain >in.grid
    for format in r16 png8 png16 png; do
        refuses 'clip 3 of 6 samples \(50 %\).*0 to 500.*--allow-clip' \
            graben export --format $format --range 50,300 in.grid --out out
        [ ! -e out ]
    done
    run -0 graben export --quiet --format png8 --range 50,300 --allow-clip in.grid --out out.png
    [[ $output == *"clipped 3 of 6"* ]]
    [ "$(pixels out.png)" = "L 0 51 153 255 255 255" ]
}

@test "a value that would not read back is refused" {
    refuses 'column 1, row 0 is -9999.*another --nodata' graben export --format asc <(plain 'h = -9999 * column')
    refuses 'is inf.*--format f32' graben export --format asc <(plain 'h = 1 / column' 2>/dev/null)
    refuses 'code from 0 to 255' graben export --format png8 --nodata 256 <(plain)
    refuses 'must rise' graben export --format r16 --range 5,5 <(plain)
}

@test "area is pictured on a log scale, and holes are clear" {
    grid 4 1 1 'area = column < 3 ? 100 ^ column : nan' >in.grid
    run -0 graben export --format png --ramp grey in.grid --out out.png
    [[ $output == *"from 1 to 10000 m2 on a log scale"* ]]
    [ "$(pixels out.png)" = "LA (0, 255) (128, 255) (255, 255) (0, 0)" ]
    graben export --format png --ramp grey --scale linear in.grid >out.png
    [[ $(pixels out.png) == "LA (0, 255) (3, 255) "* ]]
}

@test "every type of layer makes a picture, and exports its numbers" {
    sample=$ROOT/fixtures/format-1/sample.grid
    for layer in class count height relief; do
        graben export --format png --layer $layer "$sample" >$layer.png
        pngcheck -q $layer.png
    done
    [[ $(pixels class.png) == "RGB (27, 58, 107) (127, 176, 105) "* ]]
    [[ $(pixels relief.png) == "RGB (255, 0, 0) (0, 255, 0) "* ]]
    [ "$(samples --layer relief "$sample")" = "16711680 65280 255 0 16777215 66051" ]
    grid 2 1 1 'level = 7' | graben export --format png | pngcheck -q
    grid 2 1 1 'level = nan' | graben export --format png | pngcheck -q
}

@test "a greyscale map goes in with a stated range" {
    grid 3 1 1 --type u8 'shade = 51 * column ^ 2' | graben export --format png >grey.png
    graben import --layer uplift --range 0,2.5 --width-km 3 <grey.png >in.grid
    [ "$(samples in.grid)" = "0 0.5 2" ]
    [ "$(graben info --json in.grid | jq -c '[.cell_m, .layers[0].unit]')" = '[1000,"mm/yr"]' ]
    refuses '--cell-m or --width-km is needed' graben import --range 0,1 grey.png
    refuses 'not a greyscale.*#ff0000.*classify' graben import --quiet --cell-m 1 <(painting 2 2 16711680)
}

@test "ESRI ASCII is read as Windows, spreadsheets and other programs write it" {
    asc 'NODATA_value -9999\n1.5 -9999\n3 4e1\n' >plain.asc
    graben import plain.asc >plain.grid
    [ "$(samples plain.grid)" = "1.5 nan 3 40" ]
    same() { graben import | graben diff - plain.grid; }
    sed 's/$/\r/' plain.asc | same
    tr 'a-z .' 'A-Z\t,' <plain.asc | same
    { printf '\357\273\277' && cat plain.asc && printf '\n\n\032'; } | same
    iconv -t UTF-16 plain.asc | same
    sed 's/xllcorner 500000/xllcenter 500015/; s/yllcorner 4000000/yllcenter 4000015/' plain.asc | same
    asc '+1.50 NaN 3.\n40' | same
    asc 'nodata_value -3.4028234663852886e+38\n1.5 -3.4028235e38 3 40' | same
    gdal_translate -q -of AAIGrid plain.asc gdal.asc
    same <gdal.asc
}

@test "a broken ESRI ASCII grid is refused with its line" {
    refuses 'cut short: it has 3 of its 4' graben import <(asc '1.0 2.0\n3.0\n')
    refuses 'line 8: there are more than the 4' graben import <(asc '1 2\n3 4\n5\n')
    refuses 'line 7: "x" is not a number' graben import <(asc '1 2\nx 4\n')
    refuses 'line 6: "1;2" .*only spaces' graben import <(asc '1;2\n3;4\n')
    refuses 'line 6: .*both points and commas' graben import <(asc '1,234 2.5\n3 4\n')
    refuses 'too large for a float' graben import <(asc '1 2\n3 1e39\n')
    refuses 'cellsize is given twice' graben import <(asc 'cellsize 5\n1 2 3 4')
    refuses 'line 7: "x" is not a number' graben import <(asc 'dy 20\n1 2 x 4')
}

@test "a cell size in degrees is refused with the way out" {
    printf 'ncols 2\nnrows 1\nxllcorner -105\nyllcorner 40\ncellsize 0.25\n1 2\n' >degrees.asc
    refuses '0.25 looks like degrees.*gdalwarp.*--cell-m.*--small-cells' graben import degrees.asc
    [ "$(graben import --cell-m 80 degrees.asc | graben info --json | jq .cell_m)" = 80 ]
    [ "$(graben import --small-cells degrees.asc | graben info --json | jq .cell_m)" = 0.25 ]
    refuses 'looks like degrees' graben import --format f32 --width 1 --height 1 --cell-m 0.00083 <(printf 1234)
}

@test "real DEMs: one in degrees is refused, and one in metres goes in and out unmoved" {
    need_data
    refuses 'looks like degrees' graben import "$DATA/dems/front_range_srtm.asc"
    graben import --cell-m 80 "$DATA/dems/front_range_srtm.asc" >range.grid
    holds "$(measure min range.grid height) == 1943 && $(measure max range.grid height) == 3286"
    gdal_translate -q -of AAIGrid "$DATA/dems/bigtujunga.tif" in.asc
    graben import in.asc | graben export --format asc >out.asc
    facts() { gdalinfo -json -checksum "$1" | jq -c '[.cornerCoordinates, .bands[0].checksum]'; }
    [ "$(facts out.asc)" = "$(facts "$DATA/dems/bigtujunga.tif")" ]
}

@test "PngSuite: each grey picture gives the samples that GDAL reads, and colours are refused" {
    need_data
    for file in "$DATA"/pngsuite/*.png; do
        name=$(basename "$file" .png)
        if graben import --cell-m 1 --range 0,1 "$file" >in.grid 2>said; then
            graben export --format f32 in.grid >"$name.f32"
        else
            grep -q 'not a greyscale picture' said
            [[ $name != ????[04]* ]]
        fi
    done
    /usr/bin/python3 "$ROOT/tests/shell/check_pngsuite.py" "$DATA/pngsuite" ./*.f32
}
