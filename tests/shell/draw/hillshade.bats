load ../helpers

# shades PLANE BRIGHTNESS [FLAG...]: every cell, edges included, has that share of white.
shades() {
    grid 21 7 10 "height = $1" | graben hillshade "${@:3}" >shade.grid
    holds "$(measure max shade.grid "abs(shade - 255 * ($2))") <= 0.501"
}

hills() { grid 300 200 30 "$@" 'height = 900 + 500 * noise(2000, 1) + 60 * noise(300, 2)'; }

@test "level ground has the brightness of the light's altitude" {
    shades 5 'sqrt(3) / 2' --altitude 60
    shades 5 'sqrt(0.5)' --multidirectional
}

@test "a plane has the cosine of the angle between its normal and the light" {
    shades '(x - y) / sqrt(2)' 1
    shades '(y - x) / sqrt(2)' 0
    shades '(x + y) / sqrt(2)' 0.5
    shades '-x' 'cos(15 * pi / 180)' --azimuth 90 --altitude 60
    shades '-y / 4' 1 --azimuth 0 --exaggeration 4
    shades '3 * y' 0 --azimuth 0
}

@test "multidirectional light tells apart the sides of a ridge that runs along the light" {
    grid 40 1 10 'height = -abs(x - 200) / 2' >ridge.grid
    contrast() {
        graben hillshade --azimuth 0 "$@" ridge.grid | samples | awk '{ print $5 - $35 }'
    }
    holds "$(contrast) == 0 && $(contrast --multidirectional) > 50"
}

# like_gdaldem GDALDEM_FLAGS GRABEN_FLAG...: GDAL's scale runs from 1, and both round.
like_gdaldem() {
    read -ra flags <<<"$1"
    gdaldem hillshade -q "${flags[@]}" -of AAIGrid hills.vrt gdal.asc
    graben hillshade "${@:2}" hills.grid | graben join - <(graben import --layer gdal gdal.asc) >both.grid
    holds "$(measure max both.grid 'abs(shade - (gdal - 1) * 255 / 254)') < 1.1"
    holds "$(measure max both.grid gdal) - $(measure min both.grid gdal) > 100"
}

@test "it agrees with gdaldem, with one light and with four" {
    hills >hills.grid
    graben info --vrt hills.grid >hills.vrt
    like_gdaldem "-az 200 -alt 35" --azimuth 200 --altitude 35
    like_gdaldem -multidirectional --multidirectional
}

@test "a hole is black and darkens no neighbour; a grid of one cell works" {
    [ "$(grid 3 1 1 'height = column == 1 ? nan : 100' | graben hillshade | samples)" = "180 0 180" ]
    [ "$(grid 1 1 1 'height = 1' | graben hillshade --tint | samples --layer shade)" = 180 ]
}

@test "the seam is shaded as any other column" {
    hills --wrap >world.grid
    graben hillshade world.grid | graben crop --window 291,0,18,200 >whole.grid
    graben crop --window 290,0,20,200 world.grid | graben hillshade | graben crop --window 1,0,18,200 |
        graben diff - whole.grid
}

@test "the tint says which ceiling it used, and only a percentile puts snow on a plain" {
    grid 100 100 100 'height = 0.47 * (column + 1)' >plain.grid
    bluest() { measure max "$1" 'relief % 256'; }
    run -0 graben hillshade --tint plain.grid --out snowy.grid
    [[ $output =~ ceiling\ is\ 4[67].*percentile\ 99.8.*palette.land_top_m ]]
    run -0 graben hillshade --tint --land-top-m 1500 plain.grid --out green.grid
    [[ $output == *"ceiling is 1500 m, as given"* ]]
    holds "$(bluest snowy.grid) > 240 && $(bluest green.grid) < 120"
    refuses 'needs --tint' graben hillshade --land-top-m 5 plain.grid
}

@test "the tint is blue over the sea and green over low land, on a map that is all sea too" {
    grid 40 4 100 'land = column >= 20' 'height = 0' | graben hillshade --tint --land-top-m 900 >coast.grid
    holds "$(measure min coast.grid '(floor(relief / 256) % 256 > relief % 256) == land') == 1"
    grid 4 4 100 'height = 0' | graben hillshade --tint >sea.grid
    holds "$(measure min sea.grid 'relief % 256 > floor(relief / 65536)') == 1"
}

@test "the tint lights the sea floor, and shows sand" {
    grid 41 4 100 'land = 0' 'height = -300 - 50 * abs(column - 20)' | graben hillshade --tint >bank.grid
    blue() { measure max bank.grid "column == $1 ? relief % 256 : nan"; }
    holds "$(blue 15) > 1.2 * $(blue 25)"
    grid 4 4 100 'height = 1' 'sediment = column > 1' | graben hillshade --tint --land-top-m 900 >sand.grid
    holds "$(measure min sand.grid '(floor(relief / 65536) > 170) == sediment') == 1"
}

@test "the tint shows ice, dunes and lava that are over a metre deep" {
    grid 4 4 100 'height = 1' 'ice = column == 1 ? 5 : 0.5' 'dune = column == 2 ? 5 : 0.5' 'lava = column == 3 ? 5 : 0.5' |
        graben hillshade --tint --land-top-m 900 >covered.grid
    channel() { measure max covered.grid "column == $1 ? floor(relief / $2) % 256 : nan"; }
    holds "$(channel 0 256) > $(channel 0 65536) + 30 && $(channel 1 1) > 220"
    holds "$(channel 2 65536) > $(channel 2 256) && $(channel 3 256) < 90"
}

@test "the bytes are the same on any threads and instruction set" {
    hills --wrap | graben calc 'height = max(height - 900, 0)' >hills.grid
    for flag in --tint --multidirectional; do
        GRABEN_SIMD=scalar graben hillshade $flag --threads 1 hills.grid >one.grid
        GRABEN_SIMD=avx2 graben hillshade $flag --threads 2 hills.grid | cmp - one.grid
        GRABEN_SIMD=avx512 graben hillshade $flag --threads 7 hills.grid | cmp - one.grid
    done
}
