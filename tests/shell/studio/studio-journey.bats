load ../helpers

@test "by keyboard alone: paint a glacier and a desert, lock a town, bake, read that it is sound, and export" {
    slow
    mkdir w
    node "$ROOT/tests/web/studio-journey.js" 16 64 250
    holds "$(measure max w/out/world.grid ice) > 10 && $(measure max w/out/world.grid dune) > 3"
    graben lock -C w --json | jq -e --slurpfile marks w/out/overlay.json 'length == 1 and (.[0].name | IN($marks[0].blobs[].name))'
    graben check w/out/unreal --source w/out
}
