load ../helpers

# world NAME: prints a solved island whose western class has that name.
world() {
    painting 200 120 'if(hypot(column - 100, row - 60) > 55, 0, if(column < 100, 255, 65280))' |
        graben classify --quiet --width-km 12 --class 'sea #000000 sea' --class "land #0000ff $1" \
            --class 'land #00ff00 east' |
        graben calc 'uplift = land * if(column < 100, 1, 0.2)' | graben solve --quiet
}

# page FILE STATEMENT...: runs Python on a page, which must be well-formed.
page() {
    /usr/bin/python3 - "$1" <<PY
import base64, io, sys, xml.etree.ElementTree as tree
from PIL import Image
root = tree.parse(sys.argv[1]).getroot()
words = "".join(root.itertext())
maps = {image.get("alt"): Image.open(io.BytesIO(base64.b64decode(image.get("src").split(",")[1],
        validate=True))).convert("RGBA") for image in root.iter("img")}
$(printf '%s\n' "${@:2}")
PY
}

@test "the page holds a map of each layer, five plots and the figures, and needs nothing else" {
    world west >world.grid
    graben report world.grid --out report.html
    page report.html "assert set(maps) == {'shaded relief', *'$(layers world.grid)'.split(',')}" \
        'assert len(list(root.iter("svg"))) == 5 and len(list(root.iter("circle"))) > 15' \
        'assert [maps["class"].getpixel((x, 60))[:3] for x in (5, 80, 120)] == [(0,0,0), (0,0,255), (0,255,0)]' \
        'assert [maps["height"].getpixel((x, 60))[3] for x in (5, 80)] == [0, 255]' \
        "assert f'{$(graben stats --json world.grid | jq .land_cells):,}' in words"
    run ! grep -Ei '<script|<link|href=.[^#]|url\(|https?:|@import' <(sed "s|<link rel='icon' href='data:,'/>||" report.html)
}

@test "names and the title stay text" {
    world '<script>a</script> & "b'"'" | graben report --title '</title><b>x' >report.html
    page report.html 'assert not list(root.iter("script"))' \
        'assert words.count("<script>a</script> & \"b") >= 4' \
        'assert root.find("head/title").text == "</title><b>x"'
}

@test "a large map is reduced to means, and keeps its thin rivers" {
    grid 2048 64 10 'height = row' 'stripes = if(column < 1024, column % 2, 2 * (row >= 32))' \
        'area = if(column == 1025, 1e6, 100)' | graben report >report.html
    page report.html 'assert maps["area"].size == (512, 16)' \
        'assert maps["area"].getpixel((256, 8)) != maps["area"].getpixel((255, 8))' \
        'assert len({maps["stripes"].getpixel(p) for p in [(9, 3), (10, 3), (11, 12)]}) == 1' \
        'assert len({maps["stripes"].getpixel(p) for p in [(9, 3), (400, 3), (400, 12)]}) == 3'
}

@test "a partial bake, clipping and a sea floor show" {
    world west | graben calc 'height = if(!land, -50 - row, if(column > 140, 0 / 0, height))' |
        graben report --elevation-m -100,50 >report.html
    page report.html 'assert "PARTIAL: " in words and "16-bit heights clip" in words and "(sea floor)" in words'
}

@test "the same bytes at any thread count and instruction set" {
    grid 1400 100 30 --wrap 'height = 300 * noise(3000, 1) + 20 * noise(200, 2)' 'land = height > 0' >g.grid
    graben report g.grid >first
    for threads in 1 7; do
        graben report --threads "$threads" g.grid | cmp - first
    done
    for simd in scalar avx2; do
        GRABEN_SIMD=$simd graben report g.grid | cmp - first
    done
}

@test "odd grids get a page with no NaN in it, and bad ones an error" {
    for arguments in '1 1 1 height=5' '3000 1 1 height=x' '9 9 1 height=0 land=0' '9 9 1 height=0/0'; do
        # shellcheck disable=SC2086 # the arguments are separate words
        grid $arguments | graben report >report.html
        page report.html 'assert "height" in maps' \
            'assert not any(b"nan" in tree.tostring(svg) for svg in root.iter("svg"))'
    done
    grid 9 9 1 'uplift = 1' >rates.grid
    refuses 'no layer "height"' graben report rates.grid
    refuses 'one line' graben report rates.grid --title $'a\nb'
}
