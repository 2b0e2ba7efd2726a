# graben web, read back by GDAL, by MapLibre and by its own check.
load ../helpers
load ../scenes

setup_file() {
    set -o pipefail
    cd "$BATS_FILE_TMPDIR" || return
    export F=$BATS_FILE_TMPDIR
    lopsided | colored >ground.grid
    graben web --quiet ground.grid --title '<b>"A" & b</b>' --out web
}

# pixel SET EAST NORTH: prints the centre of the pixel of zoom 16 there, and then its channels.
pixel() {
    local place
    read -ra place < <(awk -v east="$2" -v north="$3" 'BEGIN {
        step = 2 * atan2(0, -1) * 6378137 / 2^24; x = int(east / step); y = int(north / step)
        printf "%.6f %.6f %d/%d %d %d\n", (x + 0.5) * step, (y + 0.5) * step,
            32768 + int(x / 256), 32767 - int(y / 256), x % 256, 255 - y % 256 }')
    echo "${place[*]:0:2} $(gdallocationinfo -valonly "$F/web/$1/16/${place[2]}.png" "${place[@]:3}" | xargs)"
}

@test "GDAL reads the heights of graben sample from the Terrarium tiles, to half a step" {
    [ "$(jq -c '[.min_zoom, .max_zoom]' "$F/web/manifest.json")" = "[16,16]" ]
    { pixel terrarium 10 10 && pixel terrarium 120 300 && pixel terrarium 500 90; } >found
    cut -d ' ' -f 1,2 found | sampled "$F/ground.grid" 3 >heights
    holds "$(worst heights <(awk '{ printf "%.6f\n", $3 * 256 + $4 + $5 / 256 - 32768 }' found)) <= 1 / 512 + 0.00001"
    [[ $(pixel color 505 380) == *" 255" && $(pixel color 520 380) == *" 0 0 0 0" ]]
}

@test "tiles meet without a seam: a lit plane is one colour" {
    grid 100 100 16 'height = 50 + x / 5 + y / 9' | graben calc --type rgb8 'color = 9474192' |
        graben web --max-zoom 16 --window-m 100,100,1400,1400 --out plane
    /usr/bin/python3 - plane/color/16/*/*.png <<'END'
import sys
from PIL import Image
assert len(sys.argv) == 1 + 9
colors = {color for path in sys.argv[1:] for _, color in Image.open(path).getcolors()}
assert len(colors) == 2 and (0, 0, 0, 0) in colors, colors
END
}

@test "MapLibre shows the tiles the right way round, with the heights of graben sample" {
    slow
    grid 256 192 20 'height = 0.05 * x + 0.02 * y + 20 + 100 * exp(-((x - 1200)^2 + (y - 3000)^2) / 600000)' |
        graben calc --type rgb8 'color = x < 2560 ? (y < 1920 ? 200 : 51200) : 13107200' >wide.grid
    graben web wide.grid --title '<b>"A"</b>' --out shown
    printf '%s\n' '700 600' '1200 3000' '4200 900' >points
    in_node maplibre shown <points >seen
    [ "$(jq -c '[.title, .errors]' seen)" = '["<b>\"A\"</b>",[]]' ]
    [ "$(jq -c '.colors | map(.[:3] | map(. / 200 | round))' seen)" = "[[0,0,1],[0,1,0],[1,0,0]]" ]
    # It takes its heights from a zoom coarser than the picture's, and to about half a pixel.
    holds "$(worst <(sampled wide.grid 3 <points) <(jq '.heights[]' seen)) < 2"
}

@test "without MapLibre the page shows flat tiles, and says why" {
    slow
    cp -r "$F/web" flat
    rm -r flat/maplibre
    echo 0 0 | in_node maplibre flat >seen
    jq -e '.images == 1 and (.status | contains("README.txt"))' seen
}

@test "check catches a changed sample, a missing tile and a tile of the wrong size" {
    graben web --check "$F/web" --source "$F/ground.grid"
    graben calc --in "$F/ground.grid" 'height = height + 0.05 * (column == 0 && row == 100)' >other.grid
    fails_check 'terrarium/16/32768/32767.png: column 0, row 17[89] .* the source' graben web --check "$F/web" --source other.grid
    cp -r "$F/web" spoilt
    painting 255 256 0 >spoilt/color/16/32768/32767.png
    fails_check '255 by 256 pixels' graben web --check spoilt
    rm spoilt/terrarium/16/32768/32767.png
    fails_check 'No such file' graben web --check spoilt
}

@test "the bytes do not depend on the threads, and what cannot be exported is refused" {
    graben web "$F/ground.grid" --title "$(jq -r .title "$F/web/manifest.json")" --threads 1 --out again
    refuses 'would fit' graben web "$F/ground.grid" --elevation-m 0,50 --out again
    refuses 'no biomes' graben web "$F/ground.grid" --style biome --out again
    grid 50 50 1000 'height = 1' >vast.grid
    refuses 'give --max-zoom 19' graben web vast.grid --max-zoom 22 --out again
    refuses 'maplibre-gl.mjs: No such file' graben web "$F/ground.grid" --maplibre . --out again
    grid 8 8 100 'height = 40000' >high.grid
    refuses 'Terrarium holds' graben web high.grid --out again
    diff -r "$F/web" again
}

@test "an inset has the tiles' own heights, and the page fills in the world round it" {
    slow
    grid 128 96 40 'height = 0.05 * x + 0.02 * y' >coarse.grid
    graben resample --cell-m 5 coarse.grid | graben crop --window 400,300,120,120 |
        graben calc 'height = height + 30 * (hypot(x - 2300, y - 2040) < 40)' >fine.grid
    graben web fine.grid --fallback coarse.grid --inset --out inset
    [ "$(jq -c '[.window_m, .max_zoom, .inset]' inset/manifest.json)" = \
        '[[0,0,5120,3840],12,{"max_zoom":15,"windows_m":[[2000,1740,600,600]]}]' ]
    (($(find inset/terrarium/15 -name '*.png' | wc -l) <= 4))
    printf '%s\n' '2300 2040' '2400 2040' '2300 2500' | in_node maplibre inset >seen
    [ "$(jq -c .errors seen)" = '[]' ]
    holds "$(worst <(printf '%s\n' 185.8 160.8 165) <(jq '.heights[]' seen)) < 0.5"
    holds "$(jq .pitch seen) > 30"
    rm "$(find inset/color/15 -name '*.png' | head -n 1)"
    fails_check 'color/15/.*No such file' graben web --check inset
}

@test "ground with no colour beside ground that has some is clay, not black" {
    grid 64 64 16 'height = 50' >bare.grid
    graben crop --window 0,0,16,16 bare.grid | graben calc --type rgb8 'color = 0x9e9484' >part.grid
    graben web part.grid --fallback bare.grid --inset --out part 2>said
    grep -q 'drawn as clay' said
    graben calc --type rgb8 'color = 0x9e9484' <bare.grid | graben web --out whole
    diff -r part/color whole/color
}
