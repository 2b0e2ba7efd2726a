# pick, join and --take: moving whole layers about.
load ../helpers

three() { grid 2 1 10 'a = column' 'b = 10 + column' 'c = 20 + column'; }

@test "pick keeps layers in the order named, renames and drops" {
    three >abc.grid
    [ "$(graben pick c a <abc.grid | layers)" = c,a ]
    [ "$(graben pick c,b --in abc.grid | layers)" = c,b ]
    [ "$(graben pick --drop b <abc.grid | layers)" = a,c ]
    [ "$(graben pick a=b b=a <abc.grid | samples --layer a)" = "10 11" ]
}

@test "pick refuses a missing layer, a name used twice, a bad name and an empty result" {
    three >abc.grid
    refuses 'no layer "d" \(it has: a, b, c\)' graben pick d <abc.grid
    refuses 'named twice' graben pick a a=b <abc.grid
    refuses 'not a layer name' graben pick 'two words=a' <abc.grid
    refuses 'no layers' graben pick --drop a b c <abc.grid
    refuses 'name the layers' graben pick <abc.grid
}

@test "join undoes pick, from files and pipes" {
    three >abc.grid
    graben pick a <abc.grid >a.grid
    graben pick c <abc.grid | graben join a.grid <(graben pick b <abc.grid) - >joined.grid
    [ "$(layers joined.grid)" = a,b,c ]
    graben diff abc.grid joined.grid
}

@test "join says when a later layer replaces a different one, and refuses other ground" {
    three >abc.grid
    grid 2 1 10 'b = 7' >b.grid
    run -0 graben join abc.grid abc.grid --out same.grid
    [ -z "$output" ]
    run -0 graben join abc.grid b.grid --out joined.grid
    [[ $output == *'layer "b" of b.grid replaces'* ]]
    [ "$(samples --layer b joined.grid)" = "7 7" ]
    refuses 'different ground: cell_m 10 vs 20' graben join abc.grid <(grid 2 1 20 'd = 0')
}

@test "--take reads the named layers in order, skips absent ones and leaves stdin alone" {
    three >'x=y.grid'
    grid 2 1 10 'd = 1' >d.grid
    [ "$(echo junk | graben join --take 'c,none,a=x=y.grid' --take d=d.grid | layers)" = c,a,d ]
    [ "$(graben join --take 'a=x=y.grid' --take none=d.grid | layers)" = a ]
    refuses 'none of the layers' graben join --take none=d.grid
    refuses 'LAYER,...=FILE' graben join --take d.grid
    refuses 'no layer "height"' graben hillshade --take d,height=d.grid
}

@test "--take verifies the layers that it takes, and only those" {
    three >abc.grid
    spoil abc.grid 4096
    graben join --take b,c=abc.grid | graben verify
    refuses 'layer "a" fails its checksum' graben join --take a=abc.grid
}

@test "a witness changes with its layer and the frame, and with nothing else" {
    witness() { graben info --witness --layer a; }
    [ "$(three | witness)" = "$(grid 2 1 10 'a = 0 + column' 'b = 5' | witness)" ]
    [ "$(three | witness)" != "$(grid 2 1 10 'a = 2 * column' | witness)" ]
    [ "$(three | witness)" != "$(grid 2 1 20 'a = column' | witness)" ]
    [ "$(grid 2 1 10 'b = 5' | witness)" = "a absent" ]
}
