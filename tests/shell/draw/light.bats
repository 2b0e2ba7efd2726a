load ../helpers

@test "a wall casts a shadow as long as its height over the tangent of the light" {
    grid 200 3 1 'height = (column == 100) * 30' >wall.grid
    dark() { graben hillshade --shadows "$@" wall.grid >shade.grid && measure "$side" shade.grid 'row == 1 && shade < 60 ? column : nan'; }
    side=max
    holds "abs($(dark --azimuth 270 --altitude 30) - 100 - 30 * sqrt(3)) <= 1.5"
    holds "$(dark --azimuth 270 --altitude 30 --reach 10) == 110"
    side=min
    holds "abs($(dark --azimuth 90 --altitude 45) - 70) <= 1"
}

@test "shadows cross the seam, run diagonally, and spare a plane that faces the light" {
    grid 100 3 1 --wrap 'height = (column == 95) * 20' | graben hillshade --shadows --azimuth 270 >seam.grid
    holds "$(measure max seam.grid 'column < 12 ? shade : nan') == 0 && $(measure min seam.grid 'column == 20 ? shade : nan') == 180"
    grid 60 60 1 'height = (hypot(x - 20, y - 40) < 4) * 30' | graben hillshade --shadows >post.grid
    holds "$(measure max post.grid 'hypot(x - 35, y - 25) < 2 ? shade : nan') == 0"
    holds "$(measure min post.grid 'y > 46 || x < 14 ? shade : nan') == 180"
    grid 50 50 1 'height = 0.3 * y - 0.2 * x' >plane.grid
    graben hillshade --shadows --azimuth 20 --altitude 20 plane.grid | graben diff - <(graben hillshade --azimuth 20 --altitude 20 plane.grid)
}

@test "the sky's share is that of a tilted plane, and of the bottom of a cone" {
    middle() { grid 81 81 1 "height = $1" | graben hillshade --sky | graben crop --window 40,40,1,1 | samples --layer sky; }
    holds "$(middle 3) == 255"
    holds "abs($(middle '0.6 * x + 0.8 * y') - 255 * (1 + sqrt(0.5)) / 2) <= 1"
    holds "abs($(middle 'hypot(x - 40.5, y - 40.5)') - 255 / 2) <= 8"
}

# stands AZIMUTH ALTITUDE TOLERANCE FLAG...
stands() {
    grid 2 2 1 'height = 0' | graben hillshade "${@:4}" 2>said >shade.grid
    read -r azimuth altitude < <(sed -E 's/.*azimuth ([0-9.]+) and altitude ([0-9.]+).*/\1 \2/' said)
    holds "abs($azimuth - ($1)) < $3 && abs($altitude - ($2)) < $3"
    holds "abs($(measure max shade.grid shade) - 255 * sin($altitude / 57.29578)) < 0.51"
}

@test "the sun and the moon stand where they are published to" {
    # The example of NREL's Solar Position Algorithm (Reda and Andreas), less 0.016 of refraction.
    stands 194.340 '90 - 50.112 - 0.016' 0.02 --date 2003-10-17 --hour 19.508333 --latitude-deg 39.742476 --longitude-deg -105.1786
    # Meeus, examples 25.a, 47.a and 48.a. A pole sees a body as high as its declination, less its
    # parallax; the azimuth follows from its right ascension and the sidereal time.
    stands '198.381 - 21.801' 7.785 0.02 --date 1992-10-13 --hour 0 --latitude-deg -90
    stands '180 + 200.442 - 134.688' '13.768 - 0.968' 0.1 --moon --date 1992-04-12 --hour 0 --latitude-deg 90
    grep -E ' 6(7\.[6-9]|8\.[01]) % lit' said
}

@test "a light that cannot be placed is refused" {
    grid 2 2 1 'height = 0' >flat.grid
    refuses '"2023-02-29" is not a date' graben hillshade --date 2023-02-29 flat.grid
    refuses 'below the horizon' graben hillshade --quiet --hour 0 flat.grid
    refuses 'leave out --azimuth' graben hillshade --hour 12 --azimuth 9 flat.grid
}

@test "open level ground keeps its colour, and shadow is darker and bluer" {
    grid 300 3 1 'height = (column == 10) * 30' | graben calc --type rgb8 'color = 8421504' |
        graben hillshade --shadows --sky --azimuth 270 --reach 64 >lit.grid
    holds "$(measure max lit.grid 'column > 99 ? abs(lit - color) : nan') == 0"
    holds "$(measure min lit.grid 'column == 30 ? lit % 256 < 80 && lit % 256 > lit / 65536 + 9 : nan') == 1"
}
