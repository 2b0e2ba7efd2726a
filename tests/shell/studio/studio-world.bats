load ../helpers
load ../worlds

sphere() { node "$ROOT/tests/web/studio-sphere.js" "$@"; }

@test "a stroke on a sphere is round on the ground, over a pole and across the seam" { sphere brush; }
@test "every change of shape gives a world that builds" { tiny_world w && sphere shapes; }
@test "the page offers a sphere for just the maps that can be one" {
    tiny_world w
    for height in 195 196 204 205; do painting 400 "$height" 0x1b3a6b >"$height.png"; done
    sphere bars 195 196 204 205
}

@test "the page works with no pointer, sets the world's keys, shows its climate, and starts from a heightmap" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 150'
    /usr/bin/python3 -c 'import numpy, PIL.Image
PIL.Image.fromarray(numpy.tile(numpy.arange(60) * 65535 // 60, (40, 1)).astype("u2")).save("heights.png")'
    node "$ROOT/tests/web/studio-world.js"
}
