"""graben import, beside GDAL's own tools."""

from __future__ import annotations

from harness import THREADS, Bench, case, ratio
from rasters import noise_dem


@case
def imports(bench: Bench) -> None:
    """import of a 4096 x 4096 GeoTIFF of deflated floats"""
    bench.save("dem", "height", noise_dem(4096 // bench.shrink))
    bench.ours("dem.tif", "export", "--format", "tif", "dem.grid", repeat=1)
    ours = bench.ours("in.grid", "import", "dem.tif")
    threads = ("--config", "GDAL_NUM_THREADS", THREADS)
    peer = bench.time("said", "gdal_translate", "-q", *threads, "-of", "ENVI", "dem.tif", "dem.bil")
    bench.note(f"ours: {ours.seconds:.2f} s and {ours.peak_bytes / 1e6:.0f} MB; gdal_translate: {peer.seconds:.2f} s")
    bench.target("time over gdal_translate's", ratio(ours.seconds, peer.seconds), "under", 1.2)
    bench.ours("dem.png", "export", "--format", "png8", "dem.grid", repeat=1)
    smoothed = bench.ours("in.grid", "import", "--cell-m", 30, "--smooth-terraces", "dem.png", repeat=1)
    bench.note(f"8 bits with --smooth-terraces: {smoothed.seconds:.2f} s and {smoothed.peak_bytes / 1e6:.0f} MB")
