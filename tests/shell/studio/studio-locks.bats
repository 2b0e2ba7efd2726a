load ../helpers
load ../worlds

@test "the page locks a window across the seam, warns of an old bake, and removes only when told to" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 80 | .tiles = {size_m: 1000, cell_m: 25}'
    node "$ROOT/tests/web/studio-locks.js"
}
