load ../helpers
load ../worlds

work() { small_world w && node "$ROOT/tests/web/studio-work.js" "$1"; }

@test "the page changes its JSON as the server does, and a change lands whole, once or not at all" { work changes; }
@test "work that is all undone is saved work" { work undone; }
@test "no pixel changes its class through a recolour, whatever is in flight or discarded" { work colors; }
@test "two tabs keep each other's strokes, colours and edits" { work tabs; }
@test "no work goes to another world that is served in this one's place" { work stranger; }
@test "a build ends with a killed server, and is taken up by the next" { work killed; }

@test "the page bakes, locks and exports through restarts and reloads, and keeps work that it could not send" {
    slow
    small_world w
    towns w/marks.json
    edit w/planet.json '.marks = "marks.json" | .pipeline.jolt = {size: 32}'
    node "$ROOT/tests/web/studio-status.js"
}
