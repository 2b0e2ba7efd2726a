# join --resume gives the bytes of a plain join, whatever was begun.
load ../helpers

# abc.grid has three layers of several blocks each, and plain.grid is their join.
sources() {
    grid 700 500 10 'a = row < 200 ? 0 : column' 'b = row' 'c = row > 300 ? 0 : 5' >abc.grid
    graben join --take a,b,c=abc.grid --out plain.grid
}

resumes() {
    graben join --take a,b,c=abc.grid --resume begun --out resumed.grid
    cmp plain.grid resumed.grid
    [ ! -e begun ]
}

@test "the result is that of a plain join, from any grid or none" {
    sources
    resumes
    for names in a a,b a,b,c a,c b,a c; do
        graben join --take $names=abc.grid --out begun
        resumes
    done
    graben calc 'b = 7' 'd = 1' abc.grid | graben pick a b c d >begun
    resumes
    grid 3 2 1 'a = 1' >begun
    resumes
}

@test "the shared layers are neither read nor written again" {
    sources
    graben join --take a,b=abc.grid --out begun
    local inode
    inode=$(stat -c %i begun)
    spoil abc.grid 1000000
    refuses 'layer "a" fails its checksum' graben join --take a,b,c=abc.grid
    resumes
    [ "$(stat -c %i resumed.grid)" = "$inode" ]
}

@test "damage is refused in every layer that is written" {
    sources
    graben join --take b,a=abc.grid --out begun
    graben join --take a=abc.grid --out linked
    cp linked first
    ln linked twin
    cp abc.grid late.grid
    spoil abc.grid 1000000
    spoil late.grid 3000000
    for file in begun linked; do
        refuses 'layer "a" fails its checksum' graben join --take a,b,c=abc.grid --resume $file --out out.grid
    done
    refuses 'late.grid: .* layer "c" fails' graben join --take a,b,c=late.grid --resume first --out out.grid
    [ ! -e out.grid ] && [ -e first ] && [ -z "$(find . -name '.graben-tmp-*')" ]
}

@test "a header may grow or shrink" {
    sources
    graben calc --made-only "long = $(printf '1 + %.0s' {1..60})$(printf '%9000s' 1)" abc.grid >long.grid
    [ "$(head -2 long.grid)" != "$(head -2 abc.grid)" ]
    graben join --take a,b=abc.grid --out begun
    graben join --take a,b=abc.grid --take long=long.grid --resume begun --out resumed.grid
    graben join --take a,b=abc.grid --take long=long.grid | cmp - resumed.grid
    mv resumed.grid begun
    resumes
}

@test "a file's other names keep it as it was, and a pipe gets the whole" {
    sources
    graben join --take a=abc.grid --out kept.grid
    cp kept.grid before.grid
    ln kept.grid begun
    resumes
    ln -s kept.grid begun
    resumes
    cmp before.grid kept.grid
    graben join --take a,b,c=abc.grid --resume kept.grid | cmp - plain.grid
}

@test "it will not use up an input, the output, or what is not a grid" {
    sources
    echo notes >notes.txt
    mkdir folder
    local join=(graben join --take 'a,b,c=abc.grid' --out plain.grid --resume)
    refuses 'would replace an input' "${join[@]}" abc.grid
    refuses 'would replace an input' "${join[@]}" plain.grid
    refuses 'notes.txt: .*not a' "${join[@]}" notes.txt
    refuses 'takes a regular file' "${join[@]}" folder
    [ "$(<notes.txt)" = notes ]
    graben diff abc.grid plain.grid
}

@test "a grid so large that it goes past the page cache has the same bytes, and keeps its holes" {
    slow
    grid 5001 4700 1 'a = row % 900 < 400 || column < 1500 ? 0 : column + row' 'b = row < 4000 ? row : 0' \
        'c = row < 4690 ? 0 : 1' 'd = 0' >large.grid
    graben join --take a,b,c,d=large.grid | cat >piped.grid
    graben join --take a,b,c=large.grid --out begun
    graben join --take a,b,c,d=large.grid --resume begun --out resumed.grid
    cmp piped.grid resumed.grid
    (($(stat -c %b resumed.grid) < $(stat -c %b piped.grid) * 2 / 3))
    (ulimit -f 100000 && refuses 'cannot write out.grid: File too large' graben join large.grid --out out.grid)
}
