"""Ice sheets on a globe, beside the climate that they grow under."""

from __future__ import annotations

from harness import Bench, case, ratio
from rasters import noise_dem


@case
def icesheets(bench: Bench) -> None:
    """icesheets on 2048 x 2048 cells of 4 km from 50 to 90 S, and on the same ground in the tropics, beside climate"""
    dem = noise_dem(2048 // bench.shrink)
    bench.save("dem", "height", ((dem - dem.mean()) / dem.std() * 800 + 400).clip(0), cell_m=4000 * bench.shrink)
    for name, latitudes, most in (("polar", "-90,-50", 4), ("warm", "-20,20", 0.6)):
        climate = bench.ours(f"{name}.grid", "climate", f"--latitude-deg={latitudes}", "dem.grid")
        sheets = bench.ours(f"{name}-ice.grid", "icesheets", "--made-only", f"{name}.grid")
        bench.note(f"{name}: {sheets.seconds:.2f} s, and {sheets.peak_bytes / dem.size:.0f} bytes a cell")
        bench.target(f"{name} icesheets' time over climate's", ratio(sheets.seconds, climate.seconds), "under", most)
