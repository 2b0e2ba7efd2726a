load ../helpers

# gives EXPRESSION=>VALUE...
gives() {
    local statements=() wanted=() got
    for pair; do
        statements+=("v${#wanted[@]} = ${pair%=>*}")
        wanted+=("${pair##*=>}")
    done
    got=$(grid 1 1 10 "${statements[@]}" | graben info --json | jq -r '[.layers[] | .max // "nan"] | join(" ")')
    [ "$got" = "${wanted[*]}" ] || { echo "wanted ${wanted[*]}, got $got" && false; }
}

@test "operators bind as in mathematics and C" {
    gives '1 + 2 * 3=>7' '(1 + 2) * 3=>9' '8 - 3 - 2=>3' '8 / 4 / 2=>1' '-2 ^ 2=>-4' '2 ^ 3 ^ 2=>512' \
        '2 ** -1=>0.5' '-7 % 3=>2' '1 < 2 == 1=>1' '1 || 0 && 0=>1' '!0 + 1=>2' '0 ? 1 : 0 ? 2 : 3=>3' \
        '2 >= 2=>1' '2 <= 1=>0' '2 != 2=>0' '.5e1=>5'
}

@test "functions" {
    gives 'abs(-3)=>3' 'sqrt(16)=>4' 'exp(1)=>2.7182817' 'log(exp(2))=>2' 'floor(log10(1000))=>3' \
        'sin(pi / 6)=>0.5' 'cos(pi)=>-1' '4 * atan(1)=>3.1415927' 'floor(-1.5)=>-2' 'ceil(-1.5)=>-1' \
        'round(2.5)=>3' 'pow(9, 0.5)=>3' 'pow(-2, 3)=>-8' 'min(1, 2)=>1' 'max(1, 2)=>2' 'hypot(3, 4)=>5' \
        'if(1, 2, 3)=>2' 'clamp(9, 0, 5)=>5' 'cell_m=>10'
}

@test "no data in gives no data out, unless the answer does not depend on it" {
    gives 'nan + 1=>nan' 'nan > 1=>nan' 'min(nan, 1)=>nan' 'max(1, nan)=>nan' 'nan ? 1 : 2=>nan' \
        'nan ^ 0=>nan' 'sqrt(-1)=>nan' 'isnan(nan)=>1' '1 ? 2 : nan=>2' '0 && nan=>0' 'nan || 1=>1'
}

@test "x and y are the metres of cell centres from the south-west; rows count from the north" {
    grid 2 2 10 'a = x' 'b = y' 'c = column + 10 * row' >out.grid
    [ "$(samples --layer a out.grid) / $(samples --layer b out.grid)" = "5 15 5 15 / 15 15 5 5" ]
    [ "$(samples out.grid)" = "0 1 10 11" ]
}

@test "statements see earlier ones, scratch is not written, and other layers pass through" {
    grid 2 1 1 --unit ft 'depth = 1 + column' 'keep = 9' >in.grid
    graben calc '_twice = 2 * depth' 'depth = _twice + 1' 'depth * 10' in.grid >out.grid
    [ "$(layers out.grid)" = keep,depth,result ]
    [ "$(samples out.grid)" = "30 50" ]
    [ "$(graben info --json --layer depth out.grid | jq -r '.layers[0].unit')" = ft ]
    [ "$(graben calc --made-only --layer less -- -keep <in.grid | layers)" = less ]
}

@test "whole-number types refuse what they cannot hold, and infinities are reported" {
    grid 2 1 1 'a = 255 + column' >in.grid
    [ "$(graben calc --type u16 'b = a * 255' in.grid | samples)" = "65025 65280" ]
    refuses 'b is 256 at column 1, row 0, which u8 cannot hold' graben calc --type u8 'b = a' in.grid
    refuses 'b is 0.5' graben calc --type u8 'b = 0.5' in.grid
    refuses 'b is nan' graben calc --type u16 'b = nan' in.grid
    run -0 graben calc 'b = 1 / column' in.grid --out out.grid
    [[ $output == *"b is infinite in 1 cells" ]]
}

@test "a faulty expression is refused with its place" {
    grid 1 1 1 'height = 1' >in.grid
    refuses '"hieght"; the nearest is "height"' graben calc 'a = hieght' in.grid
    refuses 'expected a value at the end' graben calc 'a = 1 +' in.grid
    refuses 'expected an operator at character 3' graben calc 'a = 1 2' in.grid
    refuses 'expected "\)"' graben calc 'a = (1' in.grid
    refuses 'min takes 2 arguments' graben calc 'a = min(1)' in.grid
    refuses 'two plain numbers' graben calc 'a = noise(x, 1)' in.grid
    refuses 'nested more than 64' graben calc "a = $(printf '(%.0s' {1..5000})" in.grid
    refuses 'limit of 4096 terms' graben calc "a = 1$(printf '+1%.0s' {1..3000})" in.grid
}
