load ../helpers
load ../worlds

levels() { node "$ROOT/tests/web/studio-levels.js" "$1"; }

# The world w, and two paintings of it with other classes on its island.
repainted_world() {
    tiny_world w
    paint 0x8a6a48 >first.png
    paint 0xc9b26b >second.png
}

@test "a sketch is laid in only where it changed, across the seam too" { levels lay; }

@test "a stroke on a sphere shows a sketch like the final ground, and spares the rest of the map" {
    repainted_world
    edit w/planet.json 'del(.wrap) | .projection = "sphere"'
    levels stroke
}

@test "a painted volcano is in the sketch, and dunes and locked ground in the final level" {
    repainted_world
    edit w/legend.json '.classes += [{name: "cone", color: "#ff0000", landscape: "volcano"}]
        | .classes[1] = {name: "sand", color: "#7fb069", landscape: "dunes"}'
    edit w/planet.json '.tiles = {size_m: 1000, cell_m: 25} | .pipeline.erode.rounds = 1'
    paint 0xc9b26b >w/painting.png
    paint 0xff0000 >first.png
    graben make -s --quiet -C w
    graben lock --quiet -C w --name kept --window-m 3500,2500,600,600
    edit w/planet.json '.seed = 2'
    levels stroke
    run -1 graben diff --layer height w/.graben-studio/draft/{world,grids/coast}.grid
}

@test "a heightmap is drafted in levels, and a bad request for one is refused" {
    grid 160 80 75 'height = 400 - 12 * hypot(column - 80, row - 40) + 30 * noise(20, 1)' >heights.grid
    graben init --quiet w --heightmap heights.grid
    edit w/planet.json 'del(.marks) | .cell_m = 75'
    levels opening
}

@test "a stroke cancels the stale final level, and one that a restart ended is made again" {
    repainted_world
    levels interrupted
}

@test "the screen shows a piece of a sketch as it would the whole" {
    slow
    tiny_world w
    edit w/planet.json '.wrap = false'
    levels screen
}
