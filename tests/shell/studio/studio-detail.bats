load ../helpers
load ../worlds

parts() { node "$ROOT/tests/web/studio-detail-parts.js" "$@"; }

@test "a click or a stroke of the sculpt brush moves the ground by its strength" { parts strength; }
@test "the sheet of detail tiles follows the view round the seam, and stays within its slots" { parts sheet; }
@test "an export's window, spacing and heights become the world's keys" { parts orders; }

@test "the heights on the screen are those of the bake and of an export, on a cylinder and a sphere" {
    slow
    small_world w
    edit w/legend.json 'del(.classes[].faults)'
    edit w/planet.json 'del(.tiles.window_m, .tiles.size_m)'
    cp -r w globe
    edit globe/planet.json '.width_km = 96 | .cell_m = 600 | .projection = "sphere" | .tiles.cell_m = 10'
    painting 4 4 0xffffff >w/mesa.png
    edit w/planet.json '.sculpt = [{file: "mesa.png", window_m: [4600, 2700, 300, 300], range_m: [0, 90]}]'
    graben make -C w --quiet
    node "$ROOT/tests/web/studio-detail.js"
}
