load ../helpers
load ../painted

classify() {
    graben classify "${CLASSES[@]}" --width-km 1 "$@"
}

@test "every picture of PngSuite gives the colours that it stores, whatever its gamma" {
    need_data
    py "$DATA"/pngsuite/*.png <<'PY'
assert len(sys.argv) > 160
for path in sys.argv[1:]:
    pixels = decode_png(path)
    colours = np.unique(pixels[pixels >= 0])
    flags = ["--class=land %s c%d" % (",".join("%06x" % c for c in colours[i::199]), i)
             for i in range(min(199, len(colours)))]
    graben("classify", "--quiet", "--width-km=1", "--out=a.grid", "--class=sea none clear", *flags, path)
    expected = np.where(pixels < 0, 0, 1 + np.searchsorted(colours, pixels) % 199)
    assert graben("export", "--format=f32", "a.grid") == expected.astype("<f4").tobytes(), path
PY
}

@test "gamma and chromaticity chunks move no colour" {
    painting 8 8 "column < 4 ? $LOW : $HIGH" >plain.png
    py <<'PY'
from PIL.PngImagePlugin import PngInfo
chunks = PngInfo()
chunks.add(b"gAMA", (250000).to_bytes(4, "big"))
chunks.add(b"cHRM", np.array([31270, 32900, 70000, 29000, 20000, 70000, 14000, 5000], ">u4").tobytes())
Image.open("plain.png").save("gamma.png", pnginfo=chunks)
assert b"gAMA" in open("gamma.png", "rb").read()
PY
    classify gamma.png 2>said | graben diff - <(classify plain.png)
    run ! grep "match no class" said
}

@test "a fringe between sea and lowland is no rim of the class that it resembles" {
    py <<'PY'
y, x = np.mgrid[:64, :64]
for name, softness in ("sharp", 1), ("soft", 5):
    cover = np.clip((20 - np.hypot(x - 32, y - 32)) / softness + 0.5, 0, 1)[..., None]
    rgb = np.rint(cover * [0x7F, 0xB0, 0x69] + (1 - cover) * [0x1B, 0x3A, 0x6B])
    rgb[32, 32] = rgb[2, 2] = 0x4E, 0x75, 0x6B
    Image.fromarray(rgb.astype(np.uint8)).save(name + ".png")
PY
    for name in sharp soft; do
        classify --class 'land #4e756b marsh' $name.png >$name.grid 2>said
        grep -E "outvoted the nearest colour for [1-9]" said
        py $name.grid <<'PY'
classes = layer(sys.argv[1], "class")
assert np.argwhere(classes == 3).tolist() == [[2, 2], [32, 32]], "only the exact pixels"
near((classes == 1).sum(), np.pi * 400, 20)
PY
    done
}

@test "a soft brush's blend is one of its two classes, however wide, and is no stray" {
    py <<'PY'
y, x = np.mgrid[:200, :200]
for name, width, gamma in ("narrow", 12, 1), ("wide", 70, 1), ("light", 30, 2):
    cover = np.clip((55 - np.hypot(x - 100, y - 100)) / width + 0.5, 0, 1)[..., None]
    rgb = (cover * np.power([0x7F, 0xB0, 0x69], gamma) + (1 - cover) * np.power([0x1B, 0x3A, 0x6B], gamma)) ** (1 / gamma)
    rgb[:12, :12] = 0x5A, 0x70, 0x60
    Image.fromarray(np.rint(rgb).astype(np.uint8)).save(name + ".png")
PY
    for name in narrow wide light; do
        classify --quiet --class 'land #5a7060 marsh' $name.png >$name.grid 2>said
        [ ! -s said ]
        py $name.grid <<'PY'
classes = layer(sys.argv[1], "class")
assert (classes >= 2).sum() == 144
near((classes == 1).sum() / (np.pi * 55 ** 2), 1, 0.03)
PY
    done
    same_bytes_everywhere classify wide.png
}

@test "exact pixels are never changed, in any confusion of others" {
    py <<'PY'
random = np.random.default_rng(1)
colours = np.array([[0x1B, 0x3A, 0x6B], [0x7F, 0xB0, 0x69], [0x8A, 0x6A, 0x48]])
choice = random.integers(0, 6, (60, 60))
rgb = np.where(choice[..., None] < 3, colours[choice % 3], random.integers(0, 256, (60, 60, 3)))
Image.fromarray(rgb.astype(np.uint8)).save("a.png")
np.save("choice", choice)
PY
    classify a.png >a.grid
    py <<<'c = np.load("choice.npy"); assert (layer("a.grid", "class") == c)[c < 3].all()'
}

@test "transparent pixels ignore their colour, take their class, and are counted" {
    py <<<'Image.fromarray(np.array([[[127, 176, 105, a] for a in (0, 127, 128, 255)]], np.uint8)).save("a.png")'
    [ "$(classify a.png 2>said | samples)" = "0 0 1 1" ]
    grep "2 transparent pixels (50.00 %) became sea" said
    legend '"uplift_mm_yr": 1' '"uplift_mm_yr": 1, "transparent": true' >legend.json
    [ "$(graben classify --legend legend.json --width-km 1 a.png | samples)" = "2 2 1 1" ]
    refuses "2 pixels are transparent, as at 0,0" graben classify --class 'land #7fb069 low' --width-km 1 a.png
}

@test "strokes dissolve evenly into their neighbours, over the seam too" {
    painting 10 1 "column < 2 || column == 4 || column == 5 ? 0 : column < 4 ? $SEA : $LOW" >a.png
    [ "$(classify --class 'stroke #000 ink' a.png 2>said | samples)" = "0 0 0 0 0 1 1 1 1 1" ]
    grep "4 pixels of strokes dissolved" said
    [ "$(classify --class 'stroke #000 ink' --wrap a.png | samples)" = "1 0 0 0 0 1 1 1 1 1" ]
    painting 3 3 0 >ink.png
    refuses "every pixel is a stroke" classify --class 'stroke #000 ink' ink.png
}

@test "a small painting on a large grid has no stairs, at the shore or between classes" {
    classified 100 100 "hypot(x - 50, y - 50) > 42 ? $SEA : hypot(x - 50, y - 50) > 30 ? $LOW : $HIGH" \
        --width-km 0.8 --cell-m 1 >a.grid
    py <<'PY'
classes = layer("a.grid", "class")
y, x = np.mgrid[:800, :800] - 399.5
for least, radius in (1, 42 * 8), (2, 30 * 8):
    wrong = (classes >= least) != (np.hypot(x, y) < radius)
    # Stairs put the outline a mean of 0.25 pixels off. The shore is 0.08 off, and the inner edge 0.125.
    near(wrong.sum() / (2 * np.pi * radius) / 8, 0, 0.1 if least == 1 else 0.135)
PY
}

@test "one-pixel islands, ponds, isthmuses and straits survive on finer cells" {
    painting 40 20 'u = column < 20 ? column : column - 20' \
        'mark = u == 3 && row == 15 || row > 1 && row < 12 && u == row + 2' \
        "(column < 20) == mark ? $LOW : $SEA" >a.png
    classify --cell-m 3 a.png >a.grid
    py <<'PY'
land = layer("a.grid", "land") > 0
assert pieces(land, False) == 3 and pieces(~land, False) == 3
assert 0.5 < land[120:140, 20:40].sum() / (25 / 3) ** 2 < 1, "between a diamond and a square"
PY
}

@test "shares, stray colours and an adjusted cell size are reported" {
    painting 20 10 "column >= 12 && column < 15 && row == 7 ? $((0xff00ff)) : column < 5 ? $SEA : $LOW" >a.png
    classify a.png 2>said >/dev/null
    grep "25.00 %  sea" said
    grep " 0.00 %  high" said
    grep "#ff00ff, 3 pixels, as at 12,7" said
    classify --cell-m 30 a.png 2>said >/dev/null
    grep "33 x 17 cells of 30.303 m (adjusted" said
}

@test "moving a planet's painting round moves its classes, seam and all" {
    for shift in 0 37; do
        classified 64 32 "sin((x + $shift) * pi / 32) * 9 + sin((x + $shift) * pi / 4) * 2 > y - 16 ? $LOW : $SEA" \
            --wrap --width-km 0.256 --cell-m 1 >$shift.grid
    done
    py <<<'assert (np.roll(layer("0.grid", "class"), -37 * 4, 1) == layer("37.grid", "class")).all()'
}

@test "what is not a whole PNG is refused" {
    py <<<'Image.new("RGB", (8, 8)).save("photo.png", "JPEG")'
    refuses "photo.png: a JPEG, not a PNG" classify --out a.grid photo.png
    head -c 3000 "$DEMO" >cut.png
    refuses "cut.png: a damaged PNG" classify --out a.grid cut.png
    refuses "empty" classify --out a.grid /dev/null
    refuses "past the limit" classify --cell-m 0.001 --out a.grid "$DEMO"
    refuses "photo.png: a JPEG" classify --coast-jitter-mask photo.png --out a.grid "$DEMO"
    [ ! -e a.grid ]
}

@test "the real maps have the shares of land that their sources state" {
    need_data
    graben classify --quiet --width-km 100 --cell-m 100 --wrap "$DATA/maps/earth_relief_classes.png" \
        --class 'sea 000,222,555,777 sea' --class 'land 999,bbb,ddd,fff land' >earth.grid
    holds "abs($(measure mean earth.grid land) - 0.339) < 0.003"
    graben classify --quiet --width-km 100 "$DATA/maps/italy_painted.png" --class 'sea 3876D9,022696 sea' \
        --class 'land FF8142,F8FF99,59C755,9DC0D0,787878,FF7F00 land' >italy.grid
    holds "abs($(measure mean italy.grid land) - 0.625) < 0.003"
}
