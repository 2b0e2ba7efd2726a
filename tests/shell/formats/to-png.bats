load ../helpers
load ../painted

setup_pictures() {
    py <<'PY'
y, x = np.mgrid[:48, :80]
rgb = np.array([[58, 110, 180], [130, 180, 100], [140, 105, 75]], np.uint8)[(x > 15) * 1 + (x > 47) * (y < 16)]
upright = Image.fromarray(rgb)
upright.save("upright.png")
tags = Image.Exif()
tags[0x112] = 6
for kind in "jpg", "webp", "tif":
    upright.rotate(90, expand=True).save("turned." + kind, exif=tags.tobytes(), lossless=True)
for kind in "jpg", "tif":
    upright.convert("CMYK").save("cmyk." + kind)
for kind in "bmp", "gif", "tif":
    upright.quantize().save("palette." + kind)
upright.save("progressive.jpg", progressive=True)
upright.save("pages.tif", save_all=True, append_images=[upright.rotate(180)], compression="tiff_lzw")
for kind in "gif", "webp", "tif":
    Image.fromarray(np.dstack([rgb, 255 * (x > 15)]).astype(np.uint8)).save("clear." + kind, lossless=True)
Image.fromarray((x + 80 * y + 30000).astype(np.uint16)).save("deep.tif")
Image.fromarray((x - 40).astype(np.float32)).save("metres.tif")
PY
}

@test "pictures come out as a viewer shows them, with their transparency and all 16 bits" {
    setup_pictures
    for file in turned.* cmyk.* palette.* progressive.jpg pages.tif clear.* deep.tif; do
        graben to-png "$file" --out "$file.png"
    done
    py ./*.*.png <<'PY'
upright = np.array(Image.open("upright.png"), int)
assert np.array_equal(np.array(Image.open("deep.tif.png")).ravel(), 30000 + np.arange(80 * 48))
for name in set(sys.argv[1:]) - {"./deep.tif.png"}:
    rgba = np.array(Image.open(name).convert("RGBA"), int)
    assert (rgba[..., 3] == 0).sum() == ("clear" in name) * 16 * 48, name
    near(np.abs(rgba[..., :3] - upright)[rgba[..., 3] > 0].mean(), 0, 3 if "jpg" in name else 1)
PY
}

@test "init takes a picture by its contents, from a pipe too, and writes the world's PNG" {
    setup_pictures
    cp palette.gif misnamed.png
    graben init w --painting misnamed.png
    graben init v --painting - <palette.bmp
    cmp w/painting.png v/painting.png
    py <<<'assert (decode_png("w/painting.png") == decode_png("upright.png")).all()'
}

@test "pictures that are cut short, too large or no pictures are refused, and leave nothing" {
    setup_pictures
    for file in progressive.jpg turned.webp palette.bmp palette.gif palette.tif; do
        head -c $(($(wc -c <$file) * 9 / 10)) $file >short
        refuses 'short: a .* that is damaged' graben init w --painting short
    done
    py <<<'b = open("palette.bmp", "rb").read(); open("huge.bmp", "wb").write(b[:18] + np.array([60000] * 2, "<i4").tobytes() + b[26:])'
    refuses 'past the limit' graben init w --painting huge.bmp
    refuses 'graben import' graben init w --painting metres.tif
    refuses 'not a JPEG, WebP' graben to-png --out w <<<'%!PS-Adobe-3.0'
    [ ! -e w ]
}

@test "without to-png, init reads a PNG and says what a JPEG needs" {
    setup_pictures
    mkdir bin
    cp "$(command -v graben-init)" bin/
    bin/graben-init w --painting upright.png
    refuses 'needs graben-to-png' bin/graben-init v --painting cmyk.jpg
}
