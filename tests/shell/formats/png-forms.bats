load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for what in painting overlay grey; do
        /usr/bin/python3 "$ROOT/tests/shell/png_forms.py" $what $what
    done
    painting 80 40 0 >black.png
    painting 80 40 0xffffff >white.png
    echo '{ "marks": [ { "name": "town", "kind": "settlement", "color": "#d0342c" },
        { "name": "beck", "kind": "river", "color": "#2060e0" } ] }' >marks.json
    classify painting/plain.png >land.grid
    graben calc --in land.grid 'height = land * (400 - hypot(x - 2000, y - 1000) / 3)' >ground.grid
}

classify() {
    graben classify --quiet --class 'sea #1b3a6b ocean' --class 'land #7fb069 plain' \
        --class 'land #8a6a48 range' --width-km 4 "$@"
}

# alike FOLDER FUNCTION: every form of that picture gives the same output, and a blank one does not.
alike() {
    cd "$BATS_FILE_TMPDIR" || return
    "$2" "$1/plain.png" >"$2.plain"
    local forms=("$1"/*.png)
    ((${#forms[@]} >= 8))
    for form in "${forms[@]}"; do
        echo "$form"
        "$2" "$form" | cmp - "$2.plain"
    done
    for blank in black.png white.png; do
        run -1 cmp -s "$2.plain" <("$2" $blank 2>/dev/null)
    done
}

witness() {
    graben info --witness
}

@test "a painting gives the same classes however it is saved" {
    classes() { classify "$1" | witness; }
    alike painting classes
}

@test "a painting gives the same first legend however it is saved" {
    legend() { rm -rf new && graben init --quiet new --painting "$1" && cat new/*.json; }
    alike painting legend
}

@test "an overlay gives the same marks and rivers however it is saved" {
    marks() {
        graben mark --quiet --marks marks.json --overlay "$1" ground.grid &&
            graben steer --quiet --what rivers --width-km 4 --marks marks.json --overlay "$1"
    }
    alike overlay marks
}

@test "a map of uplift gives the same rates however it is saved" {
    rates() { graben import --quiet --layer uplift --range 0,2 --width-km 4 "$1" | witness; }
    alike grey rates
}

@test "a jitter mask pins the same shores however it is saved" {
    shores() { classify --coast-jitter-px 3 --coast-jitter-mask "$1" painting/plain.png | witness; }
    alike grey shores
}

@test "a river mask gives the same course however it is saved, bright or opaque" {
    course() { graben course --quiet --skip-undrained --mask "$1" land.grid | witness; }
    alike grey course
    alike overlay course
}

@test "a sculpt moves the same ground however it is saved" {
    sculpted() {
        graben sculpt --quiet --sculpt "west=0,south=0,width=4000,height=2000,$range $1" \
            ground.grid | witness
    }
    range=low=-20,high=20
    alike grey sculpted
    alike overlay sculpted
    # The grey 0x88 is the nearest to 0 m here, and so changes nothing.
    range=low=-136.3,high=118.7
    alike grey sculpted
}

@test "a protect mask spares the same ground however it is saved" {
    eroded() {
        graben erode --quiet --rounds 4 --protect "west=0,south=0,width=4000,height=2000 $1" ground.grid | witness
    }
    alike grey eroded
}
