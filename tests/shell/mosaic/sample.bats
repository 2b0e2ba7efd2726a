load ../helpers
load ../ground

# at FILTER FLAG...: prints a jq filter of the first point.
at() { graben sample --json "${@:2}" | jq -c ".[0] | $1"; }

@test "a bilinear surface is given back exactly, with its normal" {
    grid 20 10 4 'height = 3 + x / 2 - y / 4 + x * y / 64' >saddle.grid
    holds "abs($(at .height_m saddle.grid --at 13.3,27.9) - (3 + 13.3 / 2 - 27.9 / 4 + 13.3 * 27.9 / 64)) < 1e-5"
    grid 20 10 4 'height = 0.75 * x' >east.grid
    grid 20 10 4 'height = 0.75 * y' >north.grid
    for point in 30,20 0,0 80,40; do
        [ "$(at '.normal | map(. * 1e5 | round)' east.grid --at $point)" = '[-60000,0,80000]' ]
        [ "$(at '.normal | map(. * 1e5 | round)' north.grid --at $point)" = '[0,-60000,80000]' ]
    done
}

@test "edges hold, the seam wraps, and no data is not spread" {
    grid 4 2 10 'height = column' >flat.grid
    grid 4 2 10 --wrap 'height = column' >round.grid
    grid 4 2 10 'height = column == 2 ? nan : column' >holed.grid
    [ "$(at .height_m flat.grid --at 40,20)" = 3 ]
    for east in 0 40 -80; do [ "$(at .height_m round.grid --at=$east,5)" = 1.5 ]; done
    [ "$(at .height_m holed.grid --at 19,5) $(at .height_m holed.grid --at 21,5)" = '1 null' ]
    refuses 'point 1, 41,5, is off the ground, which runs from 0 to 40 m east' graben sample flat.grid --at 41,5
}

@test "labels take the nearest sample, and weights blend to 255" {
    echo '{"materials": [{"name": "a \"b\", c", "color": "000"}, {"name": "d", "color": "fff"}],
           "rules": [{"material": "d", "where": {"class": ["east"]}}]}' >rules.json
    grid 2 1 10 'height = 5' | graben calc --type u8 --class-names west,east 'class = column' |
        graben splat --rules rules.json >two.grid
    [ "$(at '[.class, .materials]' two.grid --at 7.5,5 --layer class)" = '["west",{"a \"b\", c":191,"d":64}]' ]
    [[ $(graben sample two.grid --at 12.5,5 --layer class) == *'12.5,5,5,0,0,1,d,191,"a ""b"", c",64,,0,,0,east' ]]
    refuses 'no layer "hieght"' graben sample two.grid --at 1,1 --layer hieght
}

@test "more tiles than can be open, one over the seam, read as the whole does" {
    coast | graben splat >whole.grid
    cut_tiles whole.grid tiles {330,30,90,150,210,270},{0,150},60,150
    awk 'BEGIN { srand(1); for (i = 0; i < 1500; i++) print int(rand() * 72) * 10 + rand() * 2 - 1, int(rand() * 60) * 10 + rand() }' >points
    graben sample whole.grid --points points --layer color --layer class >whole.csv
    graben sample tiles/tiles.txt --points points --layer color --layer class | cmp - whole.csv
    holds "$(wc -l <whole.csv) == 1501"
    awk -F, 'NR > 1 && $8 + $10 + $12 + $14 != 255 { exit 1 }' whole.csv
}

@test "a coarse grid fills in for absent tiles and layers, with no step at the edge" {
    mkdir out
    grid 10 10 8 'height = 100' 'rain = y' >out/world.grid
    grid 40 40 2 'height = 0' >fine.grid
    cut_tiles fine.grid out/tiles 0,0,20,40
    [ "$(graben sample out --json --at 39,9 --at 40,9 --at 41,9 --layer rain | jq -c 'map(.height_m, .rain)')" = '[0,9,50,9,100,9]' ]
    [ "$(at .height_m out/tiles/tiles.txt --at 60,9)" = null ]
    [ "$(at .height_m out/tiles/tiles.txt --fallback out/world.grid --at 60,9)" = 100 ]
    grid 10 10 80 'height = 1' >other.grid
    refuses 'are of different worlds' graben sample out/tiles/tiles.txt --fallback other.grid --at 1,1
    cut_tiles fine.grid twice 0,0,20,40 19,0,5,5
    refuses 'overlap' graben sample twice/tiles.txt --at 1,1
}

@test "only the blocks that are read are verified" {
    grid 512 1024 1 'height = 7' >big.grid
    spoil big.grid 5000
    [ "$(at .height_m big.grid --at 100,10)" = 7 ]
    refuses 'big.grid: the grid is damaged' graben sample big.grid --at 100,1000
}

@test "a table reads the same however it was saved" {
    grid 20 10 4 'height = x + 100 * y' >plane.grid
    graben sample plane.grid --at 10.5,20 --at 30,7.25 >wanted
    for table in '10.5 20\n30  7.25' '\xef\xbb\xbfname;Y;X\r\n"a;b";20;10,5\r\n;;\r\nc;7,25;30\r\n' \
        'east_m,north_m\r"10.5","20"\r30, 7.25\r' '# towns\n10.5\t20\n\n30\t7.25\n'; do
        printf '%b' "$table" | graben sample plane.grid --points - | cmp - wanted
    done
    printf 'id,Easting (m)\n1,2\n' >half.csv
    refuses 'no column headed north or y' graben sample plane.grid --points half.csv
    refuses 'holds no points' graben sample plane.grid --points /dev/null
    printf '1,2\n3,four\n' >bad.csv
    refuses 'bad.csv: line 2 does not give east and north' graben sample plane.grid --points bad.csv
}

@test "a table's axes are found by their words, and what could be read two ways is refused" {
    grid 20 10 400 'height = x + 100 * y' >plane.grid
    graben sample plane.grid --at 2500,3000 >wanted
    for table in 'id,pos_x,pos_y\n1,2500,3000' 'n,Location.Y,Location.X\n1,3000,2500' 'FID;PosX;PosY\n1;2500,000;3000' \
        '# id x y\n1 2500 3000' 'name,x,y\n"#1",2500,3000\n# 2,9,9' 'a,b\n2500,3000\n#1,2'; do
        printf '%b\n' "$table" | graben sample plane.grid --points - | cmp - wanted
    done
    doubts() { refuses "$1" graben sample plane.grid --points <(printf '%b\n' "$2"); }
    doubts 'line 2 starts with "#1", which may be a name' 'id,east,north\n#1,2500,3000\n3,1,1'
    doubts 'line 2 starts with "#N/A"' 'east,north\n#N/A,3000\n1,1'
    doubts '2,500 may be a decimal mark' 'east\tnorth\n2,500\t3,000'
    doubts '2.500 may be a decimal mark' 'east;north\n2.500;3.000'
    doubts 'has 4 columns, and the header has 2' 'east,north\n2,500,3,000'
    doubts 'both "from_x" and "to_x"' 'from_x,to_x,y\n1,2,3'
    doubts 'no column headed east or x' 'id,a,b\n1,2,3'
    doubts 'no column headed east or x' 'lat,lon\n1,2'
}
