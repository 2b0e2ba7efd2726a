#!/usr/bin/env bats
# The studio's towns and peaks.
load ../helpers
load ../worlds

@test "the towns that are shown are listed, and the list gives way when it should" {
    node "$ROOT/tests/web/studio-towns.js" lists
}

@test "the bake has the towns of a coarser draft, as they were dragged, named, erased and added" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 80 | .marks = "marks.json"'
    towns w/marks.json
    edit w/marks.json '.marks[0].generate = {count: 7, not_classes: ["range"]}'
    node "$ROOT/tests/web/studio-towns.js" towns
}
