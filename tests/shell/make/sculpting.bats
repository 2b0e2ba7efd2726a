# Sculpts in the bake, where there are no tiles.
load ../helpers
load ../worlds

# height GROUND EAST,NORTH
height() { graben sample "$1" --at "$2" --json | jq '.[0].height_m'; }

@test "the bake, its pictures and its exports have the sculpting, and tiles have it once" {
    small_world w
    edit w/planet.json '.pipeline.jolt = {size: 32, window_m: [8500, 1000, 700, 700]}'
    graben make -C w --quiet world tiles
    cp -a w/out before
    # A hill under the tiles, an island beyond them and one in the lake, and a ridge along the seam's east side.
    painting 120 60 'hypot(column - 45, row - 35) < 3 || hypot(column - 88, row - 46) < 4 || hypot(column - 52, row - 36) < 2 ||
        column == 0 ? 0xffffff : 0' >w/work.png
    edit w/planet.json '.sculpt = [{file: "work.png", window_m: [0, 0, 12000, 6000], range_m: [0, 500]}]'
    graben make -C w world tiles jolt gis heightmap 2>said
    run ! grep -i 'sculpt.*outside' said
    for ground in "" /world.grid; do
        for at in 4550,2450 8850,1350; do
            holds "abs($(height "w/out$ground" $at) - $(height "before$ground" $at) - 500) < 0.01"
        done
    done
    [ "$(graben sample w/out --at 8850,1350 --layer land --json | jq '.[0].land')" = 1 ]
    [ "$(graben sample w/out/world.grid --at 5250,2350 --layer water_cover --json | jq '.[0].water_cover')" = 0 ]
    [ "$(graben sample before/world.grid --at 5250,2350 --layer water_cover --json | jq '.[0].water_cover')" = 255 ]
    holds "abs($(gdallocationinfo -valonly w/out/gis/height.tif 88 46) - $(height w/out/world.grid 8850,1350)) < 0.01"
    holds "$(jq '.heights_m[1]' w/out/jolt/Region.json) >= $(height w/out 8850,1350) - 1"
    run ! cmp -s before/preview.png w/out/preview.png
    graben check w/out

    # A pass that remakes the heights is not overruled by the sculpted ones.
    [ "$(graben calc --in w/out/world.grid 'height = 7' | height - 8850,1350)" = 7 ]
    graben tile --window-m -100,5000,200,100 --cell-m 25 --margin 0 w/out/world.grid | graben calc 'height = 0' |
        graben sculpt --sculpt 'west=0,south=0,width=12000,height=6000,low=0,high=500 w/work.png' >seam.grid
    holds "abs($(height seam.grid 11987.5,5050) - 187.5) < 0.01"
}

@test "on a globe, a sculpt keeps its true size, on the chart and off it" {
    tiny_world w
    painting 4 4 0xffffff >w/hill.png
    edit w/planet.json '.width_km = 96 | .cell_m = 800 | .projection = "sphere" | .pipeline.erode.rounds = 1
        | .tiles = {cell_m: 50, centre_deg: [0, 45], span_m: [400, 400]}
        | .sculpt = [{file: "hill.png", window_m: [45000, 37000, 6000, 6000], range_m: [0, 900]}]'
    graben make -C w --quiet world tiles
    graben pick --in w/out/world.grid height >bare.grid
    # At 60 degrees north, 6 km span 12 km of the map.
    for ground in w/out w/out/world.grid; do
        holds "abs($(height $ground 51400,40000) - $(height bare.grid 51400,40000) - 900) < 20"
        holds "abs($(height $ground 57000,40000) - $(height bare.grid 57000,40000)) < 20"
    done
}
