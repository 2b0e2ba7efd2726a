load ../helpers
load ../worlds

parts() { node "$ROOT/tests/web/studio-parts.js" "$@"; }
server() { node "$ROOT/tests/web/studio-server.js" "$1"; }
page() { node "$ROOT/tests/web/studio-page.js" "$@"; }

@test "a stroke covers what lies within its radius, round the seam too" { parts lines; }
@test "undo and redo restore every pixel, at widths that are no multiple of a tile" { parts undo; }
@test "a stroke copies and uploads no more on a large painting" { parts cost; }
@test "a fill crosses the seam only where the world wraps" { parts fill; }
@test "a first stroke outlasts a fetch of its picture that was under way" { parts overtaken; }
@test "each view picks the place that it shows" { parts camera; }
@test "a class takes a word or leaves it with no key lost, and the menu has the legend's words" {
    echo '{"classes": [{"name": "a", "color": "#123", "landscape": "none"}]}' >legend.json
    run -2 graben classify --legend legend.json --width-km 1 "$ROOT/fixtures/demo/painting.png"
    parts words "$output"
}

@test "changes need the token, the host and the origin" { tiny_world w && server guards; }
@test "another account gets nothing, and the owner's scripts need no step" {
    [ "$(id -u)" = 0 ] || skip "only root can act as a second account"
    tiny_world w
    server accounts
}
@test "dots and links in a path get nothing" { tiny_world w && server paths; }
@test "large and malformed requests change nothing" { tiny_world w && server refusals; }
@test "unsaved work survives a crash" { tiny_world w && server crash; }
@test "a file changed on disk is a conflict, and is not overwritten" { tiny_world w && server conflict; }

@test "a draft solves the landmass touched, apart from the author's files; a bake can be cancelled" {
    tiny_world w
    # Islands this large are pieces of their own.
    edit w/planet.json '.width_km = 40'
    server draft
}

@test "saving keeps the depth of a 16-bit painting, and skips one that is as it was" {
    mkdir w
    grid 160 80 1 'rate = column * 400 + row' | graben export --format png16 --range 0,65535 >w/painting.png
    echo '{ "width_km": 12, "cell_m": 50, "uplift_range_mm_yr": [0, 1] }' >w/planet.json
    server untouched
    graben import --format png --range 0,65535 --cell-m 1 --layer rate <w/painting.png >saved.grid
    holds "$(measure max saved.grid 'abs(rate - (column + row == 0 ? 65535 : column * 400 + row))') < 0.1"
}

@test "the studio refuses to start on bad arguments" {
    tiny_world w
    refuses 'name one world folder' graben studio
    refuses 'takes an origin' graben studio --allow-origin '*' w
    refuses 'takes an origin' graben studio --allow-origin http://localhost:5173/ w
    mkdir w/.graben-studio
    refuses 'another studio has w open' flock w/.graben-studio/lock graben studio --port 0 w
    mv w/painting.png .
    edit w/planet.json '.painting = "../painting.png"'
    refuses 'not in the world folder' graben studio --port 0 w
}

@test "the legend's angles are the plan's" {
    grid 64 64 25 'uplift = hypot(column - 32, row - 32) < 28 ? 0.8 : 0' 'erodibility = 0.35' >even.grid
    graben plan --json --k 3e-5 even.grid >whole.json
    graben plan --json --k 3e-5 --ground 0.8,0.35,25 --ground 0.01,1,25 >ground.json
    holds "abs($(jq '.classes[0].divide_deg' whole.json) - $(jq '.[0].divide_deg' ground.json)) < 1e-4"
    [ "$(jq -r '.[1].word' ground.json)" = plain ]
    refuses 'ground takes' graben plan --ground 0.8,0.35
}

@test "in a German browser: paint across the seam, undo, edit, generate, save, reload and bake" {
    slow
    tiny_world w
    sed -i -e 's/0\.4 }/0.40 }/' -e 's/"range"/"<img src=x onerror=alert(1)>"/' -e 's/$/\r/' \
        -e '1s/{/\xef\xbb\xbf{ "_why": "0,4 is not \\"uplift_mm_yr\\": 1",/' w/legend.json
    echo '{"wrap":true,   "pipeline": {"marks": {"seed" : 777}}, "_note": [1.0],
        "marks": "marks.json", "overlay": "overlay.png", "width_km": 12.0, "cell_m": 5e1 }' >w/planet.json
    echo '{ "marks": [{ "name": "town", "kind": "settlement", "color": "#d0342c", "generate": { "count": 3 } }] }' >w/marks.json
    /usr/bin/python3 -c 'from PIL import Image; Image.new("RGBA", (160, 80)).save("w/overlay.png")'
    page session
    mkdir saved && cp w/*.* saved
    graben make --quiet -C saved
    same_world w/out saved/out
    cmp w/out/overlay.json saved/out/overlay.json
}

@test "from an empty folder to an export, through a crash of the server" {
    slow
    page newcomer
    graben check w/out/unreal --source w/out
    # The window is open sea, but for the sculpt.
    holds "$(graben sample w/out --at 800,1000 --json | jq '.[0].height_m') > 0"
}

@test "a page of another origin cannot paint, save or bake, and reads only if allowed" {
    slow
    tiny_world w
    page strangers
}

@test "a JPEG starts a world and the page shows what was made of it, or why a map has no land" {
    /usr/bin/python3 - <<'PY'
from PIL import Image, ImageDraw
for name, paper, fill, end in ("map.jpg", "#3a6eb4", "#82b464", 360), ("open.gif", "white", None, 270):
    picture = Image.new("RGB", (160, 80), paper)
    draw = ImageDraw.Draw(picture)
    draw.ellipse((40, 10, 120, 70), fill) if fill else draw.arc((40, 10, 120, 70), 0, end, "black")
    picture.save(name)
PY
    page upload
    pngcheck w/painting.png
    jq -e '.classes | length == 2' w/legend.json
}
