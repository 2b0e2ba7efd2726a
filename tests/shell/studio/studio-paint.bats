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

@test "a field commits whole or not at all, and the Paint tab says what a legend can" {
    slow
    tiny_world w
    edit w/planet.json '.cell_m = 150'
    edit w/legend.json '.classes[0].depth_m = 699.989062671'
    node "$ROOT/tests/web/studio-paint.js"
}
