# Volumes as a format: what volume makes, and what every reader does with it.
load ../helpers

FROZEN=$ROOT/fixtures/format-1/volume.grid

hills() {
    grid 150 100 2 'height = 300 + 40 * noise(120, 1) + 0.3 * noise(6, 2)' 'deposit = max(noise(30, 3), 0)' "$@"
}

# tunnel FILE COORDINATES
tunnel() {
    echo "{\"type\": \"LineString\", \"coordinates\": $2}" >"$1"
}

@test "the top of an uncarved volume is the height to half a step, in a few bytes a column" {
    hills | graben volume >v.grid
    graben info --json --layer volume v.grid >info.json
    [ "$(jq -c '.layers[0] | [.type, .step_m, .cavities]' info.json)" = '["columns",0.015625,0]' ]
    holds "$(measure max v.grid 'abs(volume - height)') <= 0.015625 / 2"
    holds "$(jq '.layers[0].bytes' info.json) / 15000 < 5"
    grid 3 1 2 'height = column == 0 ? nan : column == 1 ? -5000.26 : 12000' | graben volume >v.grid
    [ "$(samples --layer volume v.grid)" = "nan -5000.2656 12000" ]
}

@test "a column is its rock's beds, under sediment and sand" {
    grid 2 1 2 'height = 100' 'deposit = 3' 'sand = column ? 0 : 255' | graben volume --base-m -200 >v.grid
    graben sample v.grid --json --column --at 1,1 --at 3,1 >both.json
    [ "$(jq -c '.[0].column[-2:]' both.json)" = '[[95,98,"sediment"],[98,100,"sand"]]' ]
    [ "$(jq -c '.[1].column | [.[0][0], .[-1], (.[:-1] | map(.[2]) | unique)]' both.json)" = \
        '[-200,[97,100,"sediment"],["hard rock","rock"]]' ]
    # 297 m hold 13.5 cycles of two beds. Uneven cycles and cut ends move that by up to three beds.
    holds "abs($(jq '.[1].column[:-1] | length' both.json) - 2 * 297 / 22) <= 3"
}

@test "the frozen sample reads as it always has, here and by a reader written from the manual" {
    [ "$(cksum <"$FROZEN")" = "1691233070 16417" ]
    graben verify "$FROZEN"
    graben info "$FROZEN" | grep -q "14 cavities in 8 columns hold 212 m3"
    python3 "$ROOT/tests/shell/read_grid.py" "$FROZEN" | jq -c '.layers[2].columns' >theirs.json
    [ "$(jq -c '.[1][2:], .[5], .[131][-1]' theirs.json | xargs)" = \
        "[[-63.734375,4,0],[8,10,0],[14,17.546875,0],[17.546875,19.046875,2]] [] [-61.421875,17.5,0]" ]
    for north in 3 1; do seq -f "%g,$north" 1 2 131; done | graben sample "$FROZEN" --points - --json --column |
        jq -c 'map(.column | map(.[2] |= {rock: 0, "hard rock": 1, sediment: 2, sand: 3}[.]))' | cmp - theirs.json
}

@test "each kind of malformed column is refused with its position" {
    write() { python3 "$ROOT/tests/shell/write_volume.py" "$1" >bad.grid; }
    write "03 02 02 00 00 00 02 14"
    graben info bad.grid | grep -q "1 cavities in 1 columns"
    while IFS='|' read -r code cause; do
        write "$code"
        refuses "column 2, row 1 \(25 m east, 1 m north\) $cause" graben verify bad.grid
    done <<'EOF'
00 4f|has an empty or inverted interval
00 63|has an empty or inverted interval
03 02 02 00 00 00 01 14|has intervals that overlap or are out of order
03 02 02 00 00 00 63 04|has intervals that overlap or are out of order
01 02 02 02 00 14|has touching intervals of the same material
01 01 03 00|has a material that the header does not name
01 01 01 00|names the second material of a bedded pair
01 41|has more than 64 slabs
00 80 80 80 80 08|has a height out of range
00|is cut short
00 00 00|is followed by stray bytes
00 80 00|is not in its shortest form
01 01 02 00|is not in its shortest form
02 00 00|is not in its shortest form
EOF
    write "01 02 02 02 00 14"
    python3 "$ROOT/tests/shell/write_volume.py" "00 00" >good.grid
    for reader in info "diff good.grid" join "export --format f32" "crop --window 0,1,1,1"; do
        # shellcheck disable=SC2086
        refuses "column 2, row 1 .* touching" graben $reader bad.grid
    done
    spoil good.grid 4130
    refuses 'layer "volume" fails its checksum' graben verify good.grid
}

@test "diff gives where and by how much two volumes differ" {
    grid 40 20 2 'height = 50' | graben volume >solid.grid
    tunnel t.json '[[20, 21, 10], [30, 21, 10]]'
    graben caves --tunnels t.json solid.grid >hollow.grid
    graben caves solid.grid | graben diff --layer volume solid.grid -
    run -1 graben diff --layer volume solid.grid hollow.grid
    [[ $output == "volume: 21 of 800 cells differ; max 4 at 10,9;"*"columns 9 to 15, rows 8 to 10" ]]
    graben diff --layer volume --tolerance 4 solid.grid hollow.grid
    graben volume --seed 2 solid.grid >other.grid
    run -1 graben diff solid.grid other.grid
}

@test "a window's volume is that window of the whole, over the seam too" {
    grid 200 30 2 --wrap 'height = 300 + 20 * noise(100, 1)' >h.grid
    graben volume h.grid >whole.grid
    for window in 64,0,128,30 7,3,70,9 170,5,100,20; do
        graben crop --window $window whole.grid >part.grid
        graben crop --window $window h.grid | graben volume | graben diff part.grid -
    done
}

@test "tools that cannot carry a volume say so, and others forward it" {
    hills | graben volume >v.grid
    graben hillshade v.grid | graben diff --layer volume v.grid -
    graben export --format png v.grid --out top.png
    refuses "rock columns.*--take" graben resample --cell-m 4 v.grid
    refuses "GDAL cannot read" graben info --vrt v.grid
    refuses "holds rock columns" graben sample v.grid --at 5,5 --layer volume
    hills >h.grid
    refuses "run graben volume first" graben caves h.grid
    refuses "need ground with a volume" graben sample h.grid --at 5,5 --path
    refuses "has no volume" graben section h.grid --out s.png
    hills 'height = column == 7 && row == 2 ? 1e30 : height' >h.grid
    refuses "column 7, row 2 has a height past" graben volume h.grid
}
