load ../helpers

ROUND=4000000

# cone LONGITUDE LATITUDE: a globe whose height is the straight distance from that place, in km.
cone() {
    head -c $((360 * 180 * 4)) /dev/zero |
        graben import --quiet --format f32 --width 360 --height 180 --width-km 4000 --projection sphere |
        graben calc '_r = 3.14159265358979 / 180' '_lon = (column + 0.5 - 180) * _r' '_lat = (89.5 - row) * _r' \
            "_along = sin((_lat - $2 * _r) / 2)" "_across = sin((_lon - $1 * _r) / 2)" \
            "height = 4000 / 3.14159265358979 * sqrt(_along * _along + cos(_lat) * cos($2 * _r) * _across * _across)"
}

# window LONGITUDE LATITUDE WIDTH HEIGHT
window() {
    jq -rn "[($1 + 180) / 360 * $ROUND - $3 / 2, ($2 + 90) / 360 * $ROUND - $4 / 2, $3, $4] | map(tostring) | join(\",\")"
}

@test "a window is in true metres at 65 degrees, over the seam on the equator, on a pole and beside one" {
    for place in '-71.3 66.2' '180 0' '0 90' '133 -88.4'; do
        read -r lon lat <<<"$place"
        cone "$lon" "$lat" >globe.grid
        at=$(window "$lon" "$lat" 120000 80000)
        graben chart --quiet --window-m "$at" globe.grid 2>/dev/null |
            graben tile --window-m "$at" --cell-m 2000 --margin 0 --gullies 0 --roughness 0 >tile.grid
        [ "$(graben info --json tile.grid | jq -c '[.width, .height, .cell_m]')" = '[60,40,2000]' ]
        miss="_km = 2 * hypot(column - $(measure min tile.grid column) - 29.5, row - $(measure min tile.grid row) - 19.5)"
        graben calc --in tile.grid "$miss" 'miss = _km > 25 ? abs(height - _km) : 0' >miss.grid
        holds "$(measure max miss.grid miss) < 1.6"
    done
}

@test "a chart's CRS puts it where the globe has the same ground" {
    command -v gdaltransform >/dev/null || skip "GDAL's programs are absent"
    cone -71.3 66.2 | graben chart --window-m "$(window -71.3 66.2 5000 5000)" >chart.grid
    crs=$(graben info --json chart.grid | jq -r .crs)
    read -r x y _ < <(echo '-74 67' | gdaltransform -s_srs "+proj=longlat +R=${crs#*+R=}" -t_srs "$crs")
    half=$(graben info --json chart.grid | jq '.width * .cell_m / 2')
    height() {
        graben sample --json chart.grid "$@" | jq '.[0].height_m'
    }
    by_proj=$(height --local --at "$(jq -rn "\"\($x + $half),\($y + $half)\"")")
    holds "abs($by_proj - $(height --at "$(window -74 67 0 0 | cut -d, -f1,2)")) < 0.001 && $by_proj > 10"
}

@test "what needs flat ground refuses a globe, and chart refuses what cannot lie flat" {
    cone 0 0 >globe.grid
    refuses 'map of a globe.*run graben chart' graben tile --window-m 0,1000000,100,100 globe.grid
    refuses 'run graben chart' graben view --out view.png globe.grid
    refuses 'run graben chart' graben unreal --out unreal globe.grid
    refuses 'too much of a globe' graben chart --window-m 0,500000,1000000,1000000 globe.grid
    refuses 'past a pole' graben chart --window-m 0,2000000,1000,1000 globe.grid
    grid 8 4 1 --wrap 'height = 1' >flat.grid
    refuses 'not a whole globe' graben chart --window-m 0,0,1,1 flat.grid
    refuses 'not a chart' graben chart --rivers none globe.grid
}

@test "a globe's normals are those of the true slope" {
    cone 0 65 >globe.grid
    east=$(graben sample --json globe.grid --at "$(window 10 65 0 0 | cut -d, -f1,2)" | jq '.[0].normal[0]')
    holds "abs($east / -0.001 - 1) < 0.02"
}
