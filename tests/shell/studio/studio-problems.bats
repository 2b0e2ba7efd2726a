load ../helpers
load ../worlds
load ../marked

@test "rivers that stop inland and a town at sea are pins with remedies, on a draft that goes on" {
    slow
    tiny_world w
    marks >w/marks.json
    draw w/overlay.png 160 80 <<'PY'
d.line((45, 25, 52, 28), river)
d.line((44, 48, 52, 52), river)
d.ellipse((100, 60, 104, 64), town)
PY
    edit w/planet.json '.marks = "marks.json" | .overlay = "overlay.png" | .cell_m = 100'
    node "$ROOT/tests/web/studio-problems.js"
}
