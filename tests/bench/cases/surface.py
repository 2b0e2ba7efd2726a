"""What covers a tile, and the pictures of it."""

from __future__ import annotations

from harness import Bench, case
from rasters import noise_dem


@case
def surface(bench: Bench) -> None:
    """splat, light, scatter, walk and view on a tile of 2500 x 2500 samples at 2 m"""
    dem = noise_dem(2500 // bench.shrink)
    dem = (dem - dem.min()) / (dem.max() - dem.min()) * 900 / bench.shrink - 100 / bench.shrink
    bench.save("dem", "height", dem, cell_m=2)
    jobs = {
        "tile.grid": "splat dem.grid",
        "lit.grid": "hillshade --shadows --sky --reach 32 --made-only tile.grid",
        "scatter.txt": "scatter tile.grid",
        "walk.log": "walk --out walk tile.grid",
    }
    for output, line in jobs.items():
        tool, *flags = line.split()
        timing = bench.ours(output, tool, *flags, repeat=2)
        bench.budget(tool, timing.seconds, dem.size, 0.5)
        bench.note(f"{tool}: peaks at {timing.peak_bytes / dem.size:.0f} bytes a sample")
    size = f"{1600 // bench.shrink},{900 // bench.shrink}"
    timing = bench.ours("view.png", "view", "--size-px", size, "tile.grid", repeat=1)
    bench.note(f"view of {size} pixels: {timing.seconds:.2f} s, {timing.peak_bytes / 1e6:.0f} MB")
