load ../helpers
load ../manual

examples() {
    /usr/bin/python3 "$ROOT/tests/shell/examples.py" "$@"
}

# page DIRECTIVE LINE...: prints a page with one block.
page() {
    [ -z "$1" ] || printf '.\\" example: %s\n' "$1"
    printf '%s\n' '.Bd -literal -offset indent' "${@:2}" .Ed
}

@test "every example in the manual runs as typed, or fits its schema, or says why it cannot" {
    slow
    stage
    run -0 examples . "$ROOT"/man/*.[157]
    echo "# examples: ${lines[-1]}" >&3
    counted=$(grep -oE '[0-9]+ [a-z]' <<<"${lines[-1]}" | awk '{ sum += $1 } END { print sum }')
    holds "$counted == $(cat "$ROOT"/man/*.[157] | grep -c '^\.Bd') && ${lines[-1]%% *} > 80"
}

@test "the tutorial warns of nothing" {
    slow
    stage
    sed '/^graben make/ { s/$/ --quiet 2>\&1 >\/dev\/null | diff - \/dev\/null/; /plan/! a\
jq -e ".problems == []" out/stats.json
}' "$ROOT/man/graben-tutorial.7" >quiet.7
    (($(grep -c '^jq -e' quiet.7) >= 5))
    examples . quiet.7
}

@test "a wrong example fails, whichever way it is wrong" {
    slow
    mkdir -p world checkout/build/share
    ln -s "${GRABEN_BUILD:-$ROOT/build}/share/graben" checkout/build/share/graben
    {
        page '' 'false | true'
        page '' 'false && true' true
        page '' 'true > nothing.png'
        page 'exit 1' true
        page '' "echo one \\" '    two'
        page '' 'echo ssh'
        page '' '"pipeline": { "coast": { "brake_m": 130 } }'
        page 'json legend.jq' '{ "classes": [] }'
        page skip true
        page maybe true
        page 'file unused.txt' words
    } >bad.1
    {
        page 'file words.txt' 'a\eb'
        page '' 'mkdir inner && cd inner'
        page 'exit 1' 'grep -F ab ../words.txt'
        page '' "grep -F 'a\\eb' ../words.txt"
        page 'skip it needs a person' false
    } >good.1
    run -1 examples . bad.1
    [[ ${lines[-1]} == "0 ran, 0 fit"*" 11 failed;"* ]]
    run -0 examples . good.1
    [[ ${lines[-1]} == "3 ran, 0 fit their schemas, 1 were"*" 1 cannot run here, 0 failed;"* ]]
}

@test "every tool's page has an example" {
    run grep -L '^\.Sh EXAMPLES' "$ROOT"/man/*.1
    [ -z "$output" ]
}
