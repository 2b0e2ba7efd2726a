# Slope, receivers, chi, ksn and long profiles, against closed forms and a walk in NumPy.
load ../helpers
load ../passes

arrays() { for layer in "${@:2}"; do graben export --format npy --layer "$layer" "$1" >"$layer.npy"; done; }

@test "a plane's rivers have the chi and ksn of the formulas" {
    grid 50 9 10 'height = 5 + x / 20' | graben mfd --exponent 0 --receiver --slope --chi --ksn --concavity 0.5 >out.grid
    arrays out.grid receiver slope chi ksn
    /usr/bin/python3 - <<'END'
import numpy as np
row = {name: np.load(name + ".npy")[4] for name in ("receiver", "slope", "chi", "ksn")}
area = 100 * (49 - np.arange(1, 49))
assert row["receiver"].tolist() == [0] + [16] * 48 + [0]
assert np.allclose(row["slope"][1:-1], 0.05, rtol=1e-4) and np.allclose(row["ksn"][1:-1], 0.05 * area**0.5, rtol=1e-4)
assert np.allclose(row["chi"][1:-1], np.cumsum(10 / area**0.5), rtol=1e-5) and row["chi"][0] == 0
END
}

@test "over pits, flats, holes and the seam, the receivers give the area and chi" {
    grid 150 120 25 --wrap 'height = column == 7 && row == 60 ? nan : floor(300 + 40 * noise(500, 2) + 6 * noise(80, 3))' >in.grid
    is_repeatable mfd --receiver --slope --chi --ksn --reach-m 200 in.grid
    graben diff --layer area repeated.grid <(graben mfd in.grid)
    graben mfd --exponent 0 --receiver --chi in.grid >out.grid
    graben diff --layer chi out.grid repeated.grid
    arrays out.grid receiver area chi
    /usr/bin/python3 - <<'END'
import numpy as np
code, area, chi = (np.load(name + ".npy") for name in ("receiver", "area", "chi"))
y, x = np.nonzero(code)
assert len(y) == 150 * 118 - 9
k = np.log2(code[y, x]).round().astype(int)
to = y + np.array([0, 1, 1, 1, 0, -1, -1, -1])[k], (x + np.array([1, 1, 0, -1, -1, -1, 0, 1])[k]) % 150
gathered = np.full(area.shape, 625.0)
np.add.at(gathered, to, area[y, x])
assert np.allclose(gathered[y, x], area[y, x], rtol=1e-5)
assert np.allclose(chi[y, x] - chi[to], 25 * np.where(k % 2, 2**0.5, 1) * area[y, x] ** -0.45, atol=1e-4)
END
}

@test "steady stream-power rivers have a ksn of U over K, and straight profiles in chi" {
    grid 96 96 50 'uplift = hypot(x - 2400, y - 2400) < 2200' |
        graben solve --plain --mfd-exponent 0 --m 0.5 --k 2e-5 | graben pick height land >ground.grid
    graben mfd --exponent 0 --chi --ksn --reach-m 300 --concavity 0.5 ground.grid |
        graben rivers --channel-area-m2 5e4 --concavity 0.5 --profiles profiles.csv >out.grid
    holds "abs($(measure mean out.grid ksn) / 50 - 1) < 0.01"
    arrays out.grid chi area
    /usr/bin/python3 - <<'END'
import numpy as np
p = np.genfromtxt("profiles.csv", delimiter=",", names=True)
chi, area = np.load("chi.npy"), np.load("area.npy")
cell = (95 - p["y"] // 50).astype(int), (p["x"] // 50).astype(int)
assert len(p) == (np.isfinite(chi) & (area >= 5e4)).sum() > 300
assert np.allclose(p["chi_m"], chi[cell], rtol=1e-4) and np.allclose(p["area_m2"], area[cell])
assert np.median(abs(p["height_m"] / p["chi_m"] / 50 - 1)) < 0.01
assert p["area_m2"][0] == p["area_m2"].max() and p["into_stream"].any()
for number in np.unique(p["stream"]):
    s = p[p["stream"] == number]
    assert np.allclose(np.diff(s["distance_m"]), np.hypot(np.diff(s["x"]), np.diff(s["y"])), atol=0.02)
    assert (np.diff(s["height_m"]) >= 0).all()
    trunk = p[p["stream"] == s["into_stream"][0]]
    assert not len(trunk) or np.hypot(trunk["x"] - s["x"][0], trunk["y"] - s["y"][0]).min() < 71
END
}
