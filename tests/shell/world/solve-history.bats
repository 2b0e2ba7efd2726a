# Uplift that varies or sinks, held edges, and the other tools with n and G.
load ../helpers

# With nothing to wear it, ground only rises.
unworn() {
    graben solve --quiet --method transient --plain --k 0 --duration-yr 1e6 --time-step-yr 7e4 "$@"
}

@test "ground rises by the integral of its history, wherever the steps fall" {
    grid 9 9 100 'uplift = 1' 'height = 50 - hypot(column - 4, row - 4)' >hill.grid
    top() { unworn --edge-west 0 --uplift-history "$1" hill.grid >risen.grid && measure max risen.grid height; }
    holds "abs($(top 0:0,1e6:1) - 550) < 0.01"
    holds "abs($(top 3e5:2,3e5:0) - 650) < 0.01"
    holds "abs($(top 5e5:0.25) - 300) < 0.01"
}

@test "a bad history is refused" {
    grid 9 9 100 'uplift = 1' >land.grid
    for history in '' 1e6 2:1,1:1 -1:1 0:nan 0:1,,1:1 0:1:2; do
        refuses 'YEARS:FACTOR' graben solve --method transient --uplift-history "$history" land.grid
    done
    refuses 'needs --method transient' graben solve --uplift-history 0:1 land.grid
}

@test "a basin that nothing feeds sinks at its rate under a lake, in one run or in two" {
    grid 21 21 100 'land = 1' 'uplift = hypot(column - 10, row - 10) < 5 ? -0.2 : 0' 'height = 30' >flat.grid
    unworn flat.grid >once.grid
    unworn --duration-yr 5e5 flat.grid | unworn --duration-yr 5e5 >twice.grid
    for result in once.grid twice.grid; do
        holds "$(measure max $result 'abs(height - 30 - 1000 * uplift)') < 0.01"
        holds "$(measure max $result 'lake != (uplift < 0) || (lake && abs(lake_level - 30) > 0.01)') == 0"
    done
}

@test "nothing creeps in from the sea to a coast that sinks" {
    grid 20 20 30 'land = row < 15' 'uplift = -0.1' 'height = 0' |
        graben solve --quiet --method transient --duration-yr 2e5 --edge-{north,east,west}=wall >sunk.grid
    holds "$(measure max sunk.grid 'land * abs(height + 20)') < 0.5"
}

@test "a held edge keeps its heights exactly, in both methods and beside a sea" {
    grid 40 30 30 'land = column < 36' 'uplift = 0.2' 'given = land * (900 + 50 * noise(300, 1))' 'height = given' >dem.grid
    for flags in '--method steady' '--method transient' '--method transient --deposition 1'; do
        # shellcheck disable=SC2086 # several words
        graben solve --quiet $flags --edge-north hold --edge-west hold dem.grid >worn.grid
        holds "$(measure max worn.grid '(row == 0 || column == 0) * abs(height - given)') == 0"
        holds "$(measure max worn.grid '(row == 29 && column > 20) * height') < 600"
    done
    graben pick land uplift <dem.grid >bare.grid
    refuses 'layer "height"' graben solve --edge-north hold bare.grid
}

@test "an island that sinks changes no other, and the pieces make the whole" {
    grid 80 40 100 'land = hypot(column % 40 - 20, row - 20) < 17' \
        'uplift = hypot(column - 20, row - 20) < 8 ? -2 : 1' >rates.grid
    run=(graben solve --quiet --made-only --method transient --duration-yr 4e5)
    "${run[@]}" rates.grid >whole.grid
    holds "$(measure max whole.grid 'lake && alluvium > 10') == 1"
    graben split --quiet --dir land rates.grid
    for piece in land/*.in.grid; do
        "${run[@]}" --in "$piece" --out "$piece.solved"
    done
    graben composite --made-only --in rates.grid land/*.solved >all.grid
    graben calc 'uplift = abs(uplift)' rates.grid | "${run[@]}" | graben crop --window 40,0,40,40 >alone.grid
    for layer in height lake lake_level alluvium; do
        graben diff --layer $layer whole.grid all.grid
    done
    graben crop --window 40,0,40,40 whole.grid | graben diff --layer height alone.grid -
}

@test "with n and G, a peak is met and a draft is as near to the solve as without them" {
    grid 160 160 50 'uplift = 0.3 * (hypot(column - 80, row - 80) < 72)' >island.grid
    graben solve --quiet --n 2 --deposition 1 --peak 4025,3975,400 island.grid >fitted.grid
    holds "abs($(measure max fitted.grid '(column == 80 && row == 80) * height') / 400 - 1) < 0.03"
    share() {
        graben solve --quiet "$@" island.grid >full.grid
        graben solve --quiet "$@" --draft 1 island.grid >draft.grid
        echo "$(measure mean draft.grid height) / $(measure mean full.grid height)"
    }
    holds "abs($(share --n 2 --deposition 1) - $(share)) < 0.05"
}
