#!/usr/bin/env bats
# Passes: in graben fit, in the DAG, and on the roads.
load ../helpers
load ../worlds

# ridge [--wrap] [STATEMENT...]: 6 x 4.8 km between two seas, with a range along y = 2400.
ridge() {
    grid 120 96 50 "$@" 'land = abs(y - 2400) < 2200' 'uplift = abs(y - 2400) < 900 ? 4 : 0.1'
}

# crossing GRID EAST: prints the height of the lowest way over the range within 600 m of EAST.
crossing() {
    graben export --format f32 --layer height "$1" | /usr/bin/python3 -c '
import heapq, struct, sys
z = struct.unpack("11520f", sys.stdin.buffer.read())
x = int(sys.argv[1]) // 50
unseen = {(column, row) for column in range(x - 12, x + 13) for row in range(96)}
queue = [(0.0, x, 0)]
while queue[0][2] < 95:
    top, column, row = heapq.heappop(queue)
    for cell in {(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1)} & unseen:
        unseen.remove(cell)
        heapq.heappush(queue, (max(top, z[cell[1] * 120 + cell[0] % 120]), *cell))
print(queue[0][0])' "$2"
}

# overlay TOWN_X PASS: a town on each side of the range, and a pass where the condition holds.
overlay() {
    /usr/bin/python3 -c "
from PIL import Image
image = Image.new('RGBA', (120, 96))
image.putdata([(96, 192, 240, 255) if $2 else (208, 52, 44, 255) if x == $1 and y in (12, 84) else (0,) * 4
               for y in range(96) for x in range(120)])
image.save('w/overlay.png')"
}

# landscape [CONDITION]: the world's painting, which has a hill where that holds.
landscape() {
    painting 120 96 "abs(y - 48) > 44 ? 0x1b3a6b : abs(y - 48) < 18 || ${1:-0} ? 0x8a6a48 : 0x7fb069" >w/painting.png
}

pass_world() {
    tiny_world w
    landscape
    edit w/legend.json '.classes[2] |= {name, color, uplift_mm_yr: 3}'
    echo '{"width_km": 6, "cell_m": 50, "wrap": true, "marks": "marks.json", "overlay": "overlay.png"}' >w/planet.json
    echo '{"marks": [{"name": "town", "kind": "settlement", "color": "#d0342c"},
        {"name": "road", "kind": "road", "color": "#e8c170", "generate": {}},
        {"name": "gate", "kind": "pass", "color": "#60c0f0", "height_m": 180}]}' >w/marks.json
    overlay 10 'abs(x - 30) < 2 and abs(y - 48) < 2'
}

pass_height() { jq '.blobs[] | select(.kind == "pass").centre_m[2]' w/out/overlay.json; }

@test "a dab on the seam and a stroke each give a saddle at their heights" {
    ridge --wrap >ridge.grid
    graben solve ridge.grid >without.grid
    holds "$(crossing without.grid 0) > 280 && $(crossing without.grid 3000) > 280"
    printf '%s\n' 10,2400,230 2800,1700,3200,3100,140 >passes.txt
    graben solve --passes passes.txt ridge.grid >with.grid
    holds "abs($(crossing with.grid 0) / 230 - 1) < 0.1 && abs($(crossing with.grid 3000) / 140 - 1) < 0.1"
    holds "$(measure max with.grid 'abs(x - 1500) < 1000 ? height : 0') > 350"
    holds "$(measure max with.grid 'abs(x - 4500) < 1000 ? height : 0') > 350"
    graben fit --threads 1 --passes passes.txt ridge.grid | graben solve | graben pick height >fitted.grid
    graben diff fitted.grid <(graben pick height <with.grid)
}

@test "a pass that cannot be had is refused with its place and the cause" {
    ridge 'lake = hypot(x - 1000, y - 900) < 200' >ridge.grid
    fit() { graben fit --passes <(echo "$1") "${2:-ridge.grid}"; }
    refuses 'at 3000,50 is in the sea' fit 3000,50,100
    refuses 'at 1000,900 is in a lake' fit 1000,900,100
    refuses 'at 9000,2400 is off the map' fit 9000,2400,100
    refuses 'at 3000,2400 cannot be as high as 2000 m: .* at most [0-9]{3} m' fit 3000,2400,2000
    graben calc 'uplift = 0.02' <ridge.grid >plain.grid
    refuses 'at 3000,2400 is on a plain' fit 3000,2400,100 plain.grid
    refuses 'line 1 is not EAST,NORTH' fit 3000,2400
    refuses 'line 1 is not EAST,NORTH' fit 3000,2400,nan
}

@test "roads cross a painted pass, a town wakes no geology, and kept valleys keep the pass" {
    slow
    pass_world
    ran world
    holds "abs($(pass_height) / 180 - 1) < 0.1 && abs($(crossing w/out/world.grid 1500) - $(pass_height)) < 1"
    jq -e '(.blobs[] | select(.kind == "pass")) as $pass
        | [.paths[] | select(.from == $pass.node or .to == $pass.node)]
        | all(.steepest_deg <= 12) and (map(.points_m | .[0][1] + .[-1][1] > 2 * $pass.centre_m[1]) | sort) == [false, true]' w/out/overlay.json
    jq -e --argjson z "$(pass_height)" 'any(.features[]; .properties.kind == "pass" and .geometry.coordinates[2] == $z)' w/out/overlay.geojson

    overlay 14 'abs(x - 30) < 2 and abs(y - 48) < 2'
    [[ " $(ran overlay.json) " == ' mark steer ' ]]

    graben crop --window-m 1000,1900,1000,1000 w/out/world.grid | graben pick height >before.grid
    graben lock -C w --valleys
    landscape 'hypot(x - 90, y - 16) < 4'
    ran world
    graben diff before.grid <(graben crop --window-m 1000,1900,1000,1000 w/out/world.grid | graben pick height)
    edit w/planet.json '.seed = 7'
    ran overlay.json
    holds "abs($(pass_height) / 180 - 1) < 0.1"
}

@test "graben mark says by how much a pass misses, or that it has no saddle" {
    pass_world
    mark() { graben mark --marks w/marks.json --overlay w/overlay.png --out overlay.json "$@" 2>&1; }
    grid 120 96 50 'land = 1' 'height = 240 + abs(x - 1625) / 5 - abs(y - 2375) / 12' >saddle.grid
    mark saddle.grid | grep '"gate" at 1625, 2375 m is 240 m high, which is 60 m above its 180 m'
    grid 120 96 50 'land = 1' 'height = y / 10' | mark --heightmap | grep 'has no saddle within .* a heightmap'
}

@test "a painted road that a pass is painted over is bent to cross at the saddle" {
    pass_world
    /usr/bin/python3 -c "
from PIL import Image, ImageDraw
image = Image.open('w/overlay.png')
ImageDraw.Draw(image).line((30, 20, 30, 76), (232, 193, 112, 255))
image.alpha_composite(Image.open('w/overlay.png'))
image.save('w/overlay.png')"
    edit w/marks.json 'del(.marks[1].generate)'
    grid 120 96 50 'land = 1' 'height = 180 + abs(x - 1725) / 9 - abs(y - 2525) / 20' |
        graben mark --marks w/marks.json --overlay w/overlay.png >overlay.json
    jq -e '(.blobs[] | select(.kind == "pass")) as $pass | $pass.centre_m[:2] == [1725, 2525]
        and (.paths | length == 2 and all(.from == $pass.node or .to == $pass.node))' overlay.json
}

@test "a pass needs its height, and only a pass may have one" {
    layout() {
        jq "$1" "$ROOT/fixtures/vale/zones.json" | graben layout --what marks --legend "$ROOT/fixtures/vale/legend.json"
    }
    layout '.zones[8] += {kind: "pass", height_m: 200}' | jq -e '[.marks[] | select(.height_m) | [.name, .kind]] == [["Greyhorn", "pass"]]'
    refuses 'zones.8.*needs its "height_m"' layout '.zones[8].kind = "pass"'
    refuses 'height_m.*for the kind "pass"' layout '.zones[8].height_m = 200'
    pass_world
    edit w/marks.json 'del(.marks[2].height_m)'
    refuses 'marks.2.*needs its "height_m"' graben steer --what passes --width-km 6 --marks w/marks.json --overlay w/overlay.png
}
