load ../helpers
load ../worlds

@test "the keyboard alone starts a world, paints, fills, picks, pans, zooms and marks out a window" {
    slow
    node "$ROOT/tests/web/studio-keyboard.js"
}
