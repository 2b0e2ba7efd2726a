"""graben hillshade, beside gdaldem."""

from __future__ import annotations

import numpy as np

from harness import Bench, case
from rasters import noise_dem


@case
def hillshade(bench: Bench) -> None:
    """hillshade on the 2048 x 2048 noise DEM, beside gdaldem on its faster uncompressed format"""
    dem = noise_dem(2048 // bench.shrink)
    bench.save("dem", "height", dem)
    ours_s = bench.ours("shade.grid", "hillshade", "--made-only", "dem.grid", repeat=7).seconds
    bench.run(bench.graben, "info", "--vrt", "dem.grid", "--out", "dem.vrt")
    times = []
    for driver in ("GTiff", "ENVI"):
        files = (f"dem.{driver}", f"shade.{driver}")
        bench.run("gdal_translate", "-q", "-of", driver, "dem.vrt", files[0])
        command = ("gdaldem", "hillshade", "-q", "-of", driver, *files)
        times.append(bench.time("gdaldem.log", *command, repeat=7).seconds)
    bench.note(f"ours: {ours_s:.4f} s; gdaldem: {min(times):.4f} s")
    bench.target("times as fast as gdaldem", min(times) / ours_s, "at least", 3)
    # gdaldem keeps 0 for no data, and so spans 1 to 255. Each side rounds by half a level.
    theirs = (np.fromfile(bench.folder / "shade.ENVI", np.uint8).reshape(dem.shape) - 1.0) / 254
    off = np.abs(bench.layer("shade.grid", "shade") - 255 * theirs)[1:-1, 1:-1]
    bench.check("grey levels off gdaldem's, at worst", float(off.max()), "under", 1.01)
