load ../helpers
load ../ground

# rules [JQ]: writes rules.json, with one kind that grows anywhere, changed by the filter.
rules() { jq -n '{kinds: [{name: "tree", spacing_m: 6}], rules: [{kind: "tree"}]} | '"${1:-.}" >rules.json; }

table() { graben scatter --csv --rules rules.json "$@"; }

@test "spots keep their spacing over the seam, fill the ground, and are far more even than chance" {
    rules
    grid 120 120 2 --wrap 'height = 5' | table >spots.csv
    read -r least density spread < <(oracle spacing spots.csv 240)
    # The lattice of darts is stretched to 59 cells round this world, which makes the spacing 6.102 m.
    holds "$least >= 6.1 && $least < 6.11 && $density * 36 > 0.45 && $spread < 0.3"
}

@test "tiles with an apron hold just what the whole does there" {
    coast | graben splat >whole.grid
    graben scatter --print-rules | jq '.budget_per_chunk = 700 | .rules += [{kind: "boulder", strength: 0.5}, {kind: "bush"}]
        | .landmarks = [{kind: "conifer", position_m: [1, 330], clear_m: 30}]' >rules.json
    table whole.grid 2>said >whole.csv
    grep 'dropped to keep within budget_per_chunk' said
    GRABEN_SIMD=scalar table --threads 1 whole.grid | cmp - whole.csv
    for column in 283 353 63; do with_apron whole.grid $column 101 70 97 | table | tail -n +2; done | sort >tiles.csv
    awk -F, 'NR > 1 && ($4 >= 566 || $4 < 266) && $5 > 204 && $5 <= 398' whole.csv | sort | cmp - tiles.csv
    holds "$(wc -l <tiles.csv) > 300"
    holds "$(cut -d, -f1,2 whole.csv | uniq -c | sort -n | awk 'END { print $1 }') <= 701"
    holds "$(cut -d, -f1,2 whole.csv | uniq | sort | uniq -d | wc -l) == 0"
}

@test "nothing stands in water or floats" {
    coast >coast.grid
    rules '.kinds[0].blocks_m = 1'
    table coast.grid >all.csv
    awk -F, 'NR > 1 { print $4, $5; print $4 + 1, $5 - 1; print $4 - 0.7, $5 + 0.7 }' all.csv | awk '{ print $1, ($2 < 0 ? 0 : $2 > 600 ? 600 : $2) }' |
        graben sample coast.grid --points - --layer water | tail -n +2 | cut -d, -f3,7 | paste -d, - - - |
        paste -d, <(tail -n +2 all.csv) - >both.csv
    holds "$(wc -l <both.csv) > 2000"
    awk -F, '$10 != 0 || $12 != 0 || $14 != 0 || $6 > $9 + 0.001 || $6 > $11 + 0.01 || $6 < $9 - 4 { print; exit 1 }' both.csv
}

@test "strength is the share of spots, and kinds of one spacing share them" {
    rules '.kinds += [{name: "fir", spacing_m: 6}] | .rules = [{kind: "tree", strength: 0.25}, {kind: "fir", strength: 0.75}]'
    grid 150 150 2 'height = 5' >flat.grid
    table flat.grid >two.csv
    holds "abs($(grep -c tree two.csv) / $(wc -l <two.csv) - 0.25) < 0.04"
    rules
    table flat.grid | cut -d, -f4,5 | cmp - <(cut -d, -f4,5 two.csv)
}

@test "a landmark keeps its place, name and clearing under any seed" {
    # shellcheck disable=SC2016 # the name must stay text
    name='$(rm x) "<script>"'
    rules ".kinds += [{name: $(jq -R <<<"$name" .)}] | .landmarks = [{kind: .kinds[1].name, position_m: [100, 50], yaw_deg: 90, clear_m: 25}]"
    grid 100 100 2 'height = x / 10' >slope.grid
    for seed in 1 2; do
        table --seed $seed slope.grid >$seed.csv
        grep -Fx "0,0,\"${name//\"/\"\"}\",100.000,50.000,10.000,90.000,1.000" $seed.csv
        awk -F, '$3 == "\"tree\"" && ($4 - 100) ^ 2 + ($5 - 50) ^ 2 < 625 { exit 1 }' $seed.csv
    done
    run -1 cmp 1.csv 2.csv
    rules '.landmarks = [{kind: "tree", position_m: [100, 500]}]'
    refuses 'landmarks\[0\] is outside the world' table slope.grid
}

@test "a rule that admits nothing says so, and one that cannot work is refused" {
    grid 20 20 2 'height = 5' >flat.grid
    rules '.rules += [{kind: "tree", where: {slope: {min: 50}}}]'
    table flat.grid 2>said >/dev/null
    [ "$(<said)" = 'graben scatter: rules.json: no spot here is admitted by .rules[1] (tree)' ]
    rules '.rules[0].where = {moisture: {min: 1}}'
    refuses 'unknown layer "moisture"' table flat.grid
    refuses 'run graben splat first' graben scatter flat.grid
    rules '.kinds[0].spacing_m = 0.1'
    grid 20 20 1000 'height = 5' >vast.grid
    refuses 'too fine for so much ground' table vast.grid
}

@test "the usual materials and trees follow the soil" {
    grid 200 200 2 'height = 100 + 0.5 * x' 'soil = y < 200 ? 0 : 1' 'rain = 2' 'temperature = 12' | graben splat >soiled.grid
    rock=$(graben splat --print-rules | jq '[.materials[].name] | index("rock")')
    holds "$(measure mean soiled.grid "(y < 200) == (material0 == $rock)") > 0.95"
    graben scatter --csv soiled.grid | awk -F, '/broadleaf|conifer/ { n[$5 < 198]++ } END { exit n[1] > 0 || n[0] < 500 }'
}
