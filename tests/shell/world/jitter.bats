load ../helpers
load ../painted

DISC="hypot(x - 50, y - 50) > 40 ? $SEA : hypot(x - 50, y - 50) > 20 ? $LOW : $HIGH"

@test "jitter moves the shore both ways, no further than it says, and nothing inland" {
    classified 100 100 "$DISC" --width-km 0.4 --cell-m 1 >plain.grid
    classified 100 100 "$DISC" --width-km 0.4 --cell-m 1 --coast-jitter-px 3 >1.grid
    classified 100 100 "$DISC" --width-km 0.4 --cell-m 1 --coast-jitter-px 3 --seed 2 >2.grid
    [ "$(layers 1.grid)" = land,class ]
    py <<'PY'
plain, one, two = (layer(name + ".grid", "class") for name in ("plain", "1", "2"))
y, x = np.mgrid[:400, :400] - 199.5
out_px = np.hypot(x, y)[plain != one] / 4 - 40
assert 1.5 < out_px.max() < 3.3 and -3.3 < out_px.min() < -1.5, (out_px.min(), out_px.max())
assert ((plain == 2) == (one == 2)).all() and (one != two).sum() > 2000
assert ((one > 0) == layer("1.grid", "land")).all()
PY
}

@test "a mask of any size pins the shore where it is black, and scales it where it is grey" {
    painting 3 3 "column == 0 ? 0 : column == 1 ? $((0x404040)) : $((0xffffff))" >mask.png
    classified 100 100 "$DISC" --width-km 0.4 --cell-m 1 >plain.grid
    classified 100 100 "$DISC" --width-km 0.4 --cell-m 1 --coast-jitter-px 4 --coast-jitter-mask mask.png >a.grid
    painting 1200 1200 "column == 601 ? 0 : $((0xffffff))" >line.png
    classified 100 100 "$DISC" --width-km 0.4 --cell-m 1 --coast-jitter-mask line.png >line.grid
    py <<'PY'
moved, jitter = layer("plain.grid", "class") != layer("a.grid", "class"), layer("a.grid", "jitter")
assert (jitter == [0] * 134 + [64] * 133 + [255] * 133).all()
y, x = np.mgrid[:400, :400] - 199.5
far_px = np.abs(np.hypot(x, y) / 4 - 40) * moved
assert not moved[jitter == 0].any() and 0.3 < far_px[jitter == 64].max() < 1.3 < far_px.max()
assert np.flatnonzero(layer("line.grid", "jitter").min(0) < 255).tolist() == [200]
PY
}

@test "an isthmus and a strait keep a good part of their width under a far larger jitter" {
    for seed in 1 2 3; do
        for pair in "$LOW : $SEA" "$SEA : $LOW"; do
            classified 100 60 "abs(x - 50) > 30 || abs(y - 30) < 2 ? $pair" --width-km 0.6 --cell-m 1 \
                --coast-jitter-px 12 --seed $seed >"$seed${pair:0:1}.grid"
        done
    done
    py ./*.grid <<'PY'
assert len(sys.argv) == 7
for path in sys.argv[1:]:
    land = layer(path, "land")
    widths = (land == land[180, 300])[120:240, 200:400].sum(0)
    assert widths.min() >= 10 and widths.std() > 1, (path, widths.min(), widths.std())
PY
}

@test "the roughened shore has no step at the seam" {
    for seed in 1 2 3 4; do
        classified 101 40 "y < 20 ? $LOW : $SEA" --wrap --width-km 0.503 --cell-m 1 --coast-jitter-px 6 --seed $seed >$seed.grid
    done
    py ./*.grid <<'PY'
shores = np.array([layer(path, "land").sum(0) for path in sys.argv[1:]])
assert shores.std() > 6 and np.abs(shores[:, 0] - shores[:, -1]).mean() <= 2, shores[:, [0, -1]]
PY
}

@test "classify gives the same bytes on any threads and instruction set" {
    painting 40 20 'round(clamp(128 + 99 * noise(9, 1), 0, 255)) * 65793' >mask.png
    painting 150 75 "noise(30, 1) + noise(5, 2) / 3 < 0 ? $SEA : noise(20, 3) > 0 ? $LOW + column : $HIGH" >a.png
    same_bytes_everywhere graben classify "${CLASSES[@]}" --wrap --width-km 0.521 --cell-m 1 \
        --coast-jitter-px 3 --coast-jitter-mask mask.png --far 442 a.png
}

@test "the real maps keep their landmasses and bodies of water" {
    need_data
    py "$DATA/maps" <<'PY'
for name, wrap, cells, sea in (
        ("earth_relief_classes", True, 1800, "000000,242424,484848,6d6d6d"), ("earth_koppen", True, 1500, "000000"),
        ("earth_game_terrain", True, 2000, "00ffff"), ("fantasy_planet_rocks", True, 1600, "191919"),
        ("italy_painted", False, 1500, "3876d9,022696")):
    flags = ["--quiet", "--far=442", f"--width-km={cells}", "--cell-m=1000", f"--class=sea {sea} sea", *["--wrap"] * wrap,
             "--class=land 919191,666666,e0e080,d71414,ff8142,59c755,9dc0d0,007d7d land", f"{sys.argv[1]}/{name}.png"]
    lands = []
    for px in 0, 20 if name == "earth_koppen" else 4:
        graben("classify", f"--coast-jitter-px={px}", "--out=a.grid", *flags)
        lands.append(layer("a.grid", "land") > 0)
    counts = [[pieces(side, corners, wrap) for side, corners in ((land, True), (~land, False))] for land in lands]
    assert counts[0] == counts[1] and min(counts[0]) > 1, (name, counts)
    assert (lands[0] != lands[1]).mean() > 0.001, name
    near(lands[1].mean(), lands[0].mean(), 0.005)
PY
}
