load ../helpers

# in_pieces GRID [solve's flags...]: prints the composite of its landmasses, each solved alone.
in_pieces() {
    graben split --dir land --in "$1" >list
    for piece in land/*.in.grid; do
        graben solve --quiet --made-only "${@:2}" --in "$piece" --out "${piece%.in.grid}.out.grid"
    done
    graben composite --made-only --in "$1" land/*.out.grid
}

archipelago() {
    grid 240 120 60 --wrap 'uplift = exp(noise(3000, 2))' 'age = row < 30 ? 0.2 : 0' |
        graben calc --type u8 'land = noise(4000, 1) + 0.3 * noise(500, 1) > 0.2' 'lake = land && noise(900, 3) > 1.5'
}

@test "the composite of the pieces equals the one-piece solve, over the seam too" {
    archipelago >all.grid
    in_pieces all.grid | graben diff - <(graben solve --made-only all.grid)
    (($(wc -l <list) > 1))
}

@test "a piece is rewritten only when its own cells change" {
    archipelago | graben calc 'uplift = uplift' >all.grid
    graben split --dir land --in all.grid >list
    graben calc --in all.grid 'uplift = land ? uplift : 7' | graben split --dir land >list 2>said
    grep -q 'changed: 0$' said
}

@test "5000 islets make a few pieces" {
    grid 400 200 30 --type u8 'land = column % 4 == 1 && row % 4 == 1' | graben calc 'uplift = 1' >islets.grid
    in_pieces islets.grid 2>said | graben diff - <(graben solve --made-only islets.grid)
    grep -q 'landmasses: 5000,' said
    # Islets are batched by square blocks, six across the map, so this one has 6 x 3.
    (($(wc -l <list) == 18))
}

@test "a missing piece gives a PARTIAL map, and a stranger is refused" {
    archipelago >all.grid
    in_pieces all.grid >/dev/null
    pieces=(land/*.out.grid)
    graben composite --in all.grid "${pieces[@]:1}" 2>said >partial.grid
    grep -q PARTIAL said
    grid 9 9 5 'uplift = 1' | graben solve >stranger.grid
    refuses 'not a piece of this map' graben composite --in all.grid stranger.grid
}
