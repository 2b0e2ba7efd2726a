# The ground that the tests of exports share. No flip or transposition of it is like it.
load ../helpers

GROUND=$BATS_FILE_TMPDIR/ground.grid
SLOPES='height = 0.5 * x - 0.21 * y + 30 * noise(170, 1) + 3 * noise(21, 2) - 30'

setup_file() {
    grid 260 140 2 "$SLOPES" 'flow = 1 + x * y' 'wear = x / 100' 'deposit = y / 400' \
        'temperature = 26 - y / 9' 'rain = x / 250' | graben splat --quiet >"$GROUND"
}

reader() {
    GDAL_PAM_ENABLED=NO /usr/bin/python3 "$ROOT/tests/shell/engine_reader.py" "$@"
}

# fails PATTERN COMMAND...: a check must exit 1, with a FAIL line that matches.
fails() {
    local pattern=$1 status=0
    shift
    "$@" >"$BATS_TEST_TMPDIR/.found" || status=$?
    if ((status != 1)) || ! grep -Eq "^FAIL.*$pattern" "$BATS_TEST_TMPDIR/.found"; then
        echo "$*: wanted exit 1 and /$pattern/; got exit $status and: $(<"$BATS_TEST_TMPDIR/.found")" >&2
        return 1
    fi
}

# edit FOLDER JQ: changes an export's manifest.
edit() {
    jq "$2" "$1/Region.json" >edited.json && mv edited.json "$1/Region.json"
}
