load ../helpers
load ../painted

# plain CELLS WIDTH_KM RATE [classify's flags...]: makes in.grid, a square of lowland at one rate.
plain() {
    classified "$1" "$1" "$LOW" --width-km "$2" "${@:4}" | graben calc "uplift = $3" >in.grid
}

# faults PER_1000KM2 THROW_M LENGTH_KM [FLAG...]: of in.grid's lowland.
faults() {
    graben faults --class 'per_1000km2=0 sea' --class 'per_1000km2=0 high' \
        --class "per_1000km2=$1,throw_m=$2,length_km=$3 low" "${@:4}" in.grid
}

@test "a legend with no faults changes no rate" {
    classified 64 64 "x < 9 ? $SEA : x < 40 ? $LOW : $HIGH" --width-km 10 >in.grid
    legend '"uplift_mm_yr": 0.1' >legend.json
    graben uplift --legend legend.json in.grid >before.grid
    graben faults --legend legend.json --traces traces.json before.grid >after.grid
    graben diff --layer uplift before.grid after.grid
    [[ $(layers after.grid) == *,faulting,uplift ]]
    holds "$(measure max after.grid 'abs(faulting)') == 0 && $(jq '.features | length' traces.json) == 0"
}

@test "a lone fault is zero on its trace, smooth, a bell along it, and a whole throw across it" {
    for rate in 1 0.02; do
        plain 600 100 $rate
        faults 0.1 400 20 --duration-myr 2 --seed 4 --traces traces.json >$rate.grid
    done
    py <<'PY'
[[line]] = traces("traces.json")
def at(rates, points):
    x, y = points[..., 0] * 0.006 - 0.5, 599.5 - points[..., 1] * 0.006
    i, j, u, v = x.astype(int), y.astype(int), x % 1, y % 1
    return (rates[j, i] * (1 - u) + rates[j, i + 1] * u) * (1 - v) + (rates[j + 1, i] * (1 - u) + rates[j + 1, i + 1] * u) * v
along = (line[-1] - line[0]) / np.linalg.norm(line[-1] - line[0])
right, metres = np.array([along[1], -along[0]]), np.arange(-8000, 8001, 100)
for name, base in ("1", 1), ("0.02", 0.02):
    added = layer(name + ".grid", "faulting")
    assert (layer(name + ".grid", "uplift") == np.float32(base) + added).all() and added.min() > -base
    near(added.max() - added.min(), 0.2, 0.002)
    # Between cells, a profile that bends is misread by up to a quarter of its steepest step.
    assert np.abs(at(added, line)).max() < 0.06 / 4 and np.abs(np.diff(added)).max() < 0.06
    profile = lambda share: at(added, line[int(share * len(line))] + metres[:, None] * right)
    near(metres[profile(0.5) > 0].max(), 6000, 700)
    near(metres[profile(0.5) < 0].min(), -4000, 700)
    near(profile(0.25).max() / profile(0.5).max(), 0.56, 0.12)
assert 100 < np.abs((line - line[0]) @ right).max() < 3000, "curved"
PY
}

@test "a stack bends onto 1.6 times one fault, and faults keep to their number and grain" {
    plain 300 100 9
    faults 300 1000 12 --grain-deg 60 --traces traces.json >a.grid
    holds "$(measure max a.grid faulting) < 1.6 * 0.6 && $(measure max a.grid faulting) > 1.5 * 0.6"
    py <<'PY'
lines = [max(fault, key=len) for fault in traces("traces.json")]
assert len(lines) == 3000
ways = np.array([complex(*(line[-1] - line[0])[::-1]) for line in lines])
grain = ((ways / abs(ways)) ** 2).mean()
assert 0.6 < abs(grain) < 0.98
near(np.degrees(np.angle(grain)) / 2, 60, 15)
near(np.median(abs(ways)), 12000, 1000)
PY
}

@test "a slow plain sinks only in the hearts of grabens, which hold lakes" {
    plain 500 100 0.03
    faults 5 400 12 >a.grid
    holds "$(measure mean a.grid 'uplift < 0') > 0 && $(measure mean a.grid 'uplift < 0') < 0.005"
    holds "$(measure mean a.grid lake) > 0.8 * $(measure mean a.grid 'uplift < 0') && $(measure max a.grid 'lake && uplift >= 0') == 0"
    [[ $(layers a.grid) == *,uplift ]]
}

@test "faults cross the seam with no step, and their traces are cut there" {
    plain 301 30.1 1 --wrap
    faults 20 400 12 --grain-deg 70 --traces traces.json >a.grid
    py <<'PY'
added = layer("a.grid", "faulting")
steps = np.abs(added - np.roll(added, 1, 1)).mean(0)
assert np.abs(added[:, 0]).max() > 0.1 and steps[0] < 1.2 * max(steps[1], steps[-1])
faults = traces("traces.json")
assert all(0 <= line.min() and line.max() <= 30100 and np.abs(np.diff(line, axis=0)).max() < 1000
           for fault in faults for line in fault)
cuts = [(a[-1], b[0]) for fault in faults for a, b in zip(fault, fault[1:]) if a[-1][0] in (0, 30100)]
assert cuts and all(a[0] + b[0] == 30100 and abs(a[1] - b[1]) < 0.01 for a, b in cuts)
PY
    command -v ogrinfo || skip "GDAL is absent"
    ogrinfo -so -al traces.json | grep "Feature Count: 18"
}

@test "a dozen faults of 400 m on a lowland put under 0.5 % of it near the critical slope" {
    slow
    classified 96 96 "hypot(x - 48, y - 48) < 44 ? $LOW : $SEA" --width-km 24 --cell-m 30 >classes.grid
    legend '"uplift_mm_yr": 0.1, "k_mult": 0.35, "faults": {"per_1000km2": 34, "throw_m": 400, "length_km": 12}' >legend.json
    graben uplift --legend legend.json classes.grid | graben faults --legend legend.json --traces traces.json |
        graben solve --critical-slope 0.8 >a.grid
    py <<'PY'
assert len(traces("traces.json")) >= 12
height, land, added = (layer("a.grid", name) for name in ("height", "land", "faulting"))
slope = np.hypot(*np.gradient(height, 30))
near((slope[land > 0] > 0.9 * 0.8).mean(), 0, 0.005)
assert np.median(slope[added > 0.25]) > 2 * np.median(slope[(added <= 0) & (land > 0)]), "there are ranges"
PY
}

@test "faults longer than the planet are cut, and those shorter than its cells are left out" {
    plain 100 20 1 --wrap
    faults 9 400 5000 >a.grid 2>said
    grep "length_km is cut to 20" said
    holds "$(measure max a.grid faulting) > 0.1 && $(measure max a.grid 'abs(faulting)') < 0.4"
    faults 9 400 0.5 2>said | graben diff --layer uplift - in.grid
    grep "left out: on these cells they need a length_km of 0.8" said
}

@test "what cannot be drawn is refused, and leaves no file" {
    plain 100 200 1
    refuses "past the limit of 10000000" faults 1000000 400 12 --traces t.json
    refuses "lie [0-9]+ deep" faults 1000 400 100 --traces t.json
    refuses "would be a wall" faults 1 400 12 --footwall-m 100
    refuses "a file of its own" faults 1 400 12 --traces t.json --out t.json
    refuses "in.grid" faults 1 400 12 --traces in.grid
    refuses "nowhere" faults 1 400 12 --traces nowhere/t.json --out t.json
    [ ! -e t.json ]
    classified 8 8 "$LOW" --width-km 1 >in.grid
    refuses "run graben uplift first" faults 1 400 12
}

@test "faults gives the same bytes on any threads and instruction set" {
    plain 331 60 '0.05 * exp(noise(9000, 1))' --wrap
    same_bytes_everywhere faults 20 400 12
}
