load ../helpers
load ../worlds

numbers() { node "$ROOT/tests/web/studio-numbers.js" "$@"; }

@test "what the page prints can be typed back, in English, German, French and Hindi" {
    LC_ALL=en_US numbers printed .
    LC_ALL=de_DE numbers printed ,
    LC_ALL=fr_FR numbers printed ,
    LC_ALL=hi_IN numbers printed .
}

@test "a number gives what was meant, or names the doubt" { numbers read; }

@test "the build takes every class that the page's controls can lead to" {
    tiny_world w
    node "$ROOT/tests/web/studio-classes.js" "$GRABEN_BUILD/share/graben/studio/schemas.json" w/legend.json >legend.json
    mv legend.json w/
    edit w/planet.json '.cell_m = 300'
    graben make --quiet -C w plan.json
}

@test "a field commits whole or not at all, and the Paint tab says what a legend can" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 150 | .latitude_deg = [44, 46]' # with no ice or desert of its own
    edit w/legend.json '.classes[0].depth_m = 699.989062671 | .classes[1].massif = {floor_mm_yr: 0.01, fraction: 0.3}'
    node "$ROOT/tests/web/studio-paint.js"
}
