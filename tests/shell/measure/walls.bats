# graben check finds walls and fins, whatever made them, and lets steep ground be.
load ../helpers

# Mountains in the north and a plain in the south, on 4.8 km that wrap.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    grid 160 160 30 --wrap 'uplift = y > 2400 ? 2 : 0.04' 'erodibility = 0.4' 'land = row < 155' >rates.grid
    graben solve --quiet rates.grid >solved.grid
}

# checked [STATEMENT...]: checks the grid on stdin, after those changes.
checked() {
    graben calc 'height = height' "$@" |
        graben rivers --quiet --channel-area-m2 5e4 --rivers rivers.geojson --lakes lakes.geojson >world.grid 2>/dev/null
    graben check .
}

# fails_near RULE EAST NORTH WITHIN: the output of run has that fault, at about that place.
fails_near() {
    [[ $(grep "^FAIL  $1" <<<"$output") =~ at\ x\ ([0-9]+)\ y\ ([0-9]+) ]]
    holds "sqrt((${BASH_REMATCH[1]} - $2) * (${BASH_REMATCH[1]} - $2) + (${BASH_REMATCH[2]} - $3) * (${BASH_REMATCH[2]} - $3)) < $4"
}

@test "steep ranges, scarps, mesas and craters are no walls" {
    local solved=$BATS_FILE_TMPDIR/solved.grid
    checked <"$solved"
    checked 'height = height + 200 * (y > 1500)' <"$solved"
    checked 'height = height + 200 * (abs(x - 2400) < 400 && abs(y - 1200) < 700)' <"$solved"
    graben craters --quiet --crater 2400,2400,1200,0 --crater 900,1200,300,0 "$solved" | checked
}

@test "a wall is found on a plain or in a range, at any bearing, and over the seam" {
    local wall
    for wall in '2415 1200 20 abs(east) < 20' '2400 3600 60 abs(east) < 40' '2400 3600 100 abs(east - north) < 40' \
        '2400 1200 60 abs(north - 0.4 * east) < 100' '2400 3600 300 exp(-east * east / 3600)'; do
        read -r east north high shape <<<"$wall"
        run -1 checked "east = x - $east" "north = y - $north" \
            "height = height + $high * ($shape) * (hypot(east, north) < 700)" <"$BATS_FILE_TMPDIR/solved.grid"
        fails_near 'the ground has no wall or fin' "$east" "$north" 750
    done
    run -1 checked 'height = height + 25 * (y == 1215 && abs(x - 2400) > 1950)' <"$BATS_FILE_TMPDIR/solved.grid"
    [[ $output == *"fin: for 900 m "*" y 1215 "* ]]
}

@test "a short blade is found, and a short low wall is not" {
    run -1 checked 'height = height + 200 * (x == 2415 && abs(y - 1200) < 150)' <"$BATS_FILE_TMPDIR/solved.grid"
    fails_near 'the ground has no wall or fin' 2415 1200 160
    checked 'height = height + 20 * (x == 2415 && abs(y - 1200) < 150)' <"$BATS_FILE_TMPDIR/solved.grid"
}

@test "a river on a broad embankment is found, and one on a fan is not" {
    bank() { grid 200 81 10 'side = abs(y - 405)' "height = 30 + (2000 - x) / 100 + (side < 70 ? side / 50 : max(1.4 - (side - 70) * $1, -25))"; }
    bank 0.05 | checked
    bank 0.6 >bank.grid
    run -1 checked <bank.grid
    fails_near 'no river is perched' 1000 405 1000
    [[ $output == *"ok    the ground has no wall or fin"* ]]
}

@test "a drawn river has to be the lowest way down its valley" {
    ditch() {
        grid 200 41 10 'side = abs(y - 205)' 'course = side ? nan : 2000 - x' \
            "height = 5 + (2000 - x) / 1000 + side / 20 - $1 * (side == 30)"
    }
    ditch 1 | checked
    ditch 2 >ditch.grid
    run -1 checked <ditch.grid
    fails_near 'no river is perched' 1000 205 1000
}

@test "a solve with no limit to its slopes is not held to one" {
    graben solve --quiet --plain "$BATS_FILE_TMPDIR/rates.grid" | checked >said
    grep '^skip  the ground has no wall or fin' said
}

@test "real ground has no wall or fin" {
    need_data
    for dem in dems/{bigtujunga,grand_canyon,meghalaya,oetztal_srtm} lidar/{carrizo,tyrol_alr,tyrol_gar,tyrol_mal}; do
        graben import-tiff --quiet "$DATA/$dem.tif" |
            graben rivers --quiet --rivers rivers.geojson --lakes lakes.geojson >world.grid
        graben check .
    done
}
