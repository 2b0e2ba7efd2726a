# classify, uplift and faults together.
load ../helpers
load ../painted

RICH='"uplift_mm_yr": 0.4, "lithology_mix": 0.8, "massif": {"floor_mm_yr": 0.03, "fraction": 0.3},
    "faults": {"per_1000km2": 30, "throw_m": 300, "length_km": 6}'

# geology PAINTING SEED
geology() {
    local flags=(--quiet --legend legend.json --seed "$2")
    graben classify "${flags[@]}" --width-km 80 --cell-m 110 --wrap --coast-jitter-px 2 "$1" |
        graben uplift "${flags[@]}" | graben faults "${flags[@]}"
}

# planet ISLAND: a continent across the seam, and that expression in the ocean between its shores.
planet() {
    painting 320 160 "abs(x - 160) < 80 ? ($1) : abs(y - 80) > 60 + 9 * noise(40, 1) || hypot(x - 30, y - 80) < 1.5 ? $SEA :
        noise(50, 2) > 0.6 ? $HIGH : $LOW"
}

@test "repainting one island changes no byte of any layer on another landmass" {
    legend "$RICH" '"summit_m": 900, "age_myr": 2' >legend.json
    planet "hypot(x - 160, y - 60) < 25 ? $LOW : $SEA" >a.png
    planet "hypot(x - 155, y - 90) > 40 || hypot(x - 150, y - 90) < 2 ? $SEA : y < 70 ? $HIGH : $LOW" >b.png
    geology a.png 1 >a.grid
    geology b.png 1 >b.grid
    IFS=, read -ra names < <(layers a.grid)
    py "${names[@]}" <<'PY'
continent = np.abs(np.arange(727) - 363) > 170
assert {"faulting", "rock", "lake", "summit"} < set(sys.argv)
for name in sys.argv[1:]:
    a, b = layer("a.grid", name), layer("b.grid", name)
    assert a[:, continent].any() and a[:, continent].tobytes() == b[:, continent].tobytes(), name
    assert name == "rock" or (a != b).any(), name
PY
}

@test "two seeds differ in massifs, rock and faults, and share their painted composition" {
    legend "$RICH" '"uplift_mm_yr": 2' >legend.json
    planet "$SEA" >a.png
    geology a.png 1 >1.grid
    geology a.png 9007199254740991 >2.grid
    py <<'PY'
both = lambda name: [layer(seed + ".grid", name) for seed in "12"]
classes, faulting = both("class"), both("faulting")
rates = [rate - added for rate, added in zip(both("uplift"), faulting)]
low = (classes[0] == 1) & (classes[1] == 1)
assert (classes[0] == classes[1]).mean() > 0.98, (classes[0] == classes[1]).mean()
assert np.corrcoef(rates[0].ravel(), rates[1].ravel())[0, 1] > 0.9
slow = low & (np.maximum(*rates) < 0.46)
for a, b in rates, faulting, both("rock"):
    assert abs(np.corrcoef(a[slow], b[slow])[0, 1]) < 0.3
PY
}
