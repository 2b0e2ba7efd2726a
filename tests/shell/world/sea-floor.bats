#!/usr/bin/env bats
# The floor of large seas, and shores and plates on a sphere.
load ../helpers
load ../globes
load ../passes

@test "each painted sea comes out at its depth, with slopes between and no terrace in a narrow band" {
    grid 400 200 4000 'land = column < 20' 'height = land * 100' \
        'depth = land ? 0 : column < 80 ? 200 : column < 98 ? 2000 : hypot(column - 300, row - 100) < 45 ? 900 : 3500' >in.grid
    graben coast --quiet in.grid >out.grid
    seas kept in.grid out.grid
    seas slopes out.grid 81 104
}

@test "the Earth's and Italy's painted seas keep their depths" {
    need_data
    bake() {
        graben classify --quiet --legend legend.json "$@" | graben uplift --quiet --legend legend.json |
            graben calc 'height = land * 300' >in.grid
        graben coast --quiet in.grid >out.grid
        seas kept in.grid out.grid
    }
    legend() {
        jq -n '{classes: [$ARGS.positional[] | split("=") | {name: .[0], color: "#\(.[0])"}
            + if .[1] then {sea: true, depth_m: (.[1] | tonumber)} else {uplift_mm_yr: 0.1} end]}' --args "$@" >legend.json
    }
    legend 000000=150 242424=2500 484848=4500 6d6d6d=4500 ffffff dadada b6b6b6 919191
    bake --width-km 40075 --cell-m 36000 --projection sphere "$DATA/maps/earth_relief_classes.png"
    legend 3876d9=200 022696=3000 ff8142 f8ff99 59c755 9dc0d0 787878 ff7f00
    bake --width-km 1500 --cell-m 3000 "$DATA/maps/italy_painted.png"
}

@test "a planet with no painted depth has a shelf and an abyss of real size, whatever its cells" {
    for cell_m in 20000 10000; do
        grid $((40000000 / cell_m)) 40 $cell_m 'land = x < 2e7' 'height = land * 100' | graben coast --quiet >out.grid
        shelf_km=$(measure mean out.grid '40000 * (!land && height > -200)')
        holds "$shelf_km > 80 && $shelf_km < 250"
        holds "abs($(measure mean out.grid 'x > 2.1e7 ? height : nan') / -4300 - 1) < 0.05"
    done
}

@test "a round island has the same coast on the equator, at 65 degrees, beside a pole and on it" {
    for latitude in 0 65 76 90; do
        globe 600 100 "_c = cos($latitude * pi / 180) * breadth * cos(longitude * pi / 180) + sin($latitude * pi / 180) * sin(latitude * pi / 180)" \
            '_in = 0.25 - sqrt(max(2 - 2 * _c, 0))' 'land = _in > 0' 'height = max(1500 * _in, 0)' \
            "discharge = abs(longitude - 0.3) < 0.1 && latitude < $latitude ? 4e7 : 0" |
            graben coast --quiet --noise 0 --margin-m 1500 --retreat-m 400 --beach-m 400 >$latitude.grid
    done
    seas alike 0.grid 0 65.grid 65 76.grid 76 90.grid 90
}

@test "plates give ridges and trenches about the painted depth, which stay above --deepest-m" {
    grid 512 256 78000 --wrap 'uplift = 1' 'land = 0' 'height = 0' 'depth = 4000' | graben plates >plates.grid
    graben coast --quiet plates.grid >out.grid
    seas seabed plates.grid out.grid
    run -0 graben coast --deepest-m 5500 plates.grid --out held.grid
    [[ $output == *"to stay above --deepest-m"* ]]
    holds "$(measure min held.grid height) > -5500 && $(measure min out.grid height) < -6500"
}

@test "on a sphere, plates and the floor have no pinch, seam or stretch, and a window equals the whole" {
    globe 512 78000 'uplift = 1' 'land = 0' 'height = 0' 'depth = latitude > 57 + 45 * sin(longitude * pi / 180) * breadth ? 3000 : 4000' >in.grid
    is_repeatable plates in.grid
    mv repeated.grid plates.grid
    is_repeatable coast plates.grid
    seas poles plates.grid uplift
    seas poles plates.grid seabed
    seas poles repeated.grid height
    graben crop --window 480,0,90,60 in.grid | graben plates >part.grid
    graben crop --window 480,0,90,60 plates.grid | graben diff - part.grid
}

@test "a wide world's sea stays inside its elevation_m, unless it is painted deeper" {
    mkdir wide
    painting 120 80 'if(hypot(column - 60, row - 40) < 20, 65280, 255)' >wide/painting.png
    echo '{"classes": [{"name": "sea", "color": "#0000ff", "sea": true}, {"name": "land", "color": "#00ff00", "uplift_mm_yr": 0.01}]}' >wide/legend.json
    echo '{"width_km": 2400, "cell_m": 20000, "elevation_m": [-1024, 8192]}' >wide/planet.json
    graben make -s --quiet -C wide
    holds "$(jq .clipped_below_cells wide/out/stats.json) == 0 && $(measure min wide/out/world.grid height) < -600"
}
