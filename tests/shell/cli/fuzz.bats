load ../helpers

# The inputs that make fuzz starts from, and those that it found. A name says the right verdict.
@test "each parser accepts its sound inputs, refuses the others, and keeps its promises" {
    for folder in "$ROOT"/tests/fuzz/inputs/*; do
        GRABEN_FUZZ=${folder##*/} "$(dirname "$(command -v graben)")/../tests/replay" "$folder"/* | tee verdicts
        grep -q '^sound-.*: accepted$' verdicts
        [ "$(grep -c ': accepted$' verdicts)" = "$(grep -c '^sound-' verdicts)" ]
        run ! grep '^refused-.*: accepted$' verdicts
    done
}
