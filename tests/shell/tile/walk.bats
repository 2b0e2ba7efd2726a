load ../helpers
load ../ground

# reach CALC... [-- FLAG...]: prints how the east end of a 60 m strip is reached from its west end.
reach() {
    local layers=()
    while (($#)) && [ "$1" != -- ]; do layers+=("$1") && shift; done
    grid 60 20 1 "${layers[@]}" >strip.grid
    graben walk --quiet strip.grid --out walk --place '5,10 West' --place '55,10 East' "${@:2}" 2>said
    jq -r '.places[1].reach' walk/walk.json
}

@test "slope stops a walker at 38 degrees, in any direction" {
    ramp() { reach "height = 99 + clamp(x * cos($2) + y * sin($2), 20, 40) * sin($1 * pi / 180) / cos($1 * pi / 180)" -- "${@:3}"; }
    [ "$(ramp 37.9 0) $(ramp 38.1 0) $(ramp 37.9 0.6) $(ramp 38.1 0.6)" = 'walking apart walking apart' ]
    grep '^graben walk: East cannot be reached from West; ' said
    [ "$(ramp 44 0 --slope-deg 45)" = walking ]
}

@test "a step is walked, a ledge is jumped, and a drop is one way" {
    ledge() { reach "height = 9 + (x > 30) * $1" -- --slope-deg 10 "${@:2}"; }
    [ "$(ledge 0.45) $(ledge 0.55) $(ledge 0.55 --step-m 0.6) $(ledge 2) $(ledge -3.5) $(ledge -2)" = 'walking jumps walking apart apart jumps' ]
    [ "$(tail -n +2 walk/jumps.csv)" = '1,2,28.500,19.500,9.000,31.500,19.500,7.000' ]
    [ "$(reach 'height = 9 + (column == 30) * 3')" = apart ]
    [ "$(reach 'height = 9 - (column == 30) * 8') $(reach 'height = 9 - (abs(x - 30) < 2) * 8')" = 'jumps apart' ]
}

@test "water is waded or bridged, and blockers are not jumped" {
    river='water = (abs(x - 30) < 5) *'
    [ "$(reach 'height = 9' "$river 0.7") $(reach 'height = 9' "$river 0.9")" = 'walking apart' ]
    [ "$(reach 'height = abs(x - 30) < 5 ? 2 : 9' "$river 3" 'deck = abs(x - 30) < 7 && abs(y - 10) < 3 ? 9 : nan')" = walking ]
    [ "$(reach 'height = 9' 'blocked = column == 30')" = apart ]
    printf 'graben scatter 1\nchunk_m 256\nkind rock #888888 1 1 6 stone\n0 30 10 9 0 2\nend 1\n' >scatter.txt
    [ "$(reach 'height = 9') $(reach 'height = 9' -- --bare)" = 'apart walking' ]
    sed -i '$d' scatter.txt
    refuses 'scatter.txt is cut short' graben walk strip.grid --out walk
}

# shellcheck disable=SC2016 # the name must stay unexpanded
@test "places that cannot be reached are named, landmass by landmass" {
    grid 90 30 1 'height = abs(x - 45) < 20 ? -9 : 1' >isles.grid
    # shellcheck disable=SC2016 # the name must stay text
    run -1 graben walk isles.grid --out walk --strict --place '5,5,1 A' --place '85,5,2 B' --place '80,9,2 C' \
        --place '45,9,1 "$(x)" <script>' --place '500,9,1 Far'
    [[ $output == *'"$(x)" <script> cannot be reached: no ground within 12 m'*'1 of 5 places lie outside'* ]]
    [ "$(jq -c '[.places[] | .reach, .from]' walk/walk.json)" = '["walking","A","walking","B","walking","B","shut_in",null,"off_tiles",null]' ]
    graben check walk
    spoil walk/e0_n0.pbm 20
    run -1 graben walk --check walk
}

@test "tiles, one over the seam, give the bits, regions and jumps of the whole" {
    coast >whole.grid
    cut_tiles whole.grid tiles {330,90,210},0,120,131 {300,120},131,180,169
    graben walk --quiet whole.grid --out one --cell-m 2 --jump-m 8 --climb-m 3
    graben walk --quiet tiles/tiles.txt --out many --cell-m 2 --jump-m 8 --climb-m 3 --threads 1
    cmp one/regions.csv many/regions.csv
    cmp one/jumps.csv many/jumps.csv
    holds "$(oracle same_walk one many) > 10 && $(wc -l <one/jumps.csv) > 20"
}

@test "in the zone example a walker reaches every town, and nothing stands on a road" {
    slow
    cp -r "$ROOT/fixtures/vale" vale
    jq '.cell_m = 16.388 | .tiles = {size_m: 4097, cell_m: 4.097} | .pipeline.walk = {cell_m: 4.097}
        | .views = [{name: "A \"b\"/$(c)", size_px: [32, 18], hour: 9}]' "$ROOT/fixtures/vale/planet.json" >vale/planet.json
    graben make --quiet -C vale OUT=out walk views
    [ "$(ls out/views)" = a-b-c.png ]
    tile=out/tiles/$(<out/tiles/tiles.txt)
    holds "$(oracle walker out/walk "$tile") == $(jq '.places | length' out/walk/walk.json)"
    [ "$(jq -c '[.places[].reach] | [length > 5, unique]' out/walk/walk.json)" = '[true,["walking"]]' ]
    awk '/^[0-9]/ { print $2, $3 }' "${tile%/*}/scatter.txt" | graben sample out --points - --layer mark_kind --layer water >under.csv
    holds "$(grep -c ',forest,0$' under.csv) > 1000 && $(grep -cE ',(road|bridge),0$|[^0]$' under.csv) == 1"
    graben make -C vale OUT=out walk views 2>said
    run -1 grep making said
}
