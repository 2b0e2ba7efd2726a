"""graben volume | graben caves, beside the release's graben erode on the same tile."""

from __future__ import annotations

import json

from harness import THREADS, Bench, case, ratio
from rasters import noise_dem

PIPE = (
    '"$0" volume --threads "$1" --in eroded.grid |'
    ' "$0" caves --threads "$1" --world world.grid'
)


@case
def volumes(bench: Bench) -> None:
    """volume | caves on a tile of 2500 x 2500 that is all soluble rock"""
    side_m = 5000 // bench.shrink
    bench.save("world", "height", 1.5 * noise_dem(1024), 8)
    window = f"1500,1500,{side_m},{side_m}"
    bench.ours("tile.grid", "tile", "world.grid", "--window-m", window, repeat=1)
    bench.ours("eroded.grid", "erode", "tile.grid", repeat=1)
    erode_s = None
    if bench.shrink == 1 and bench.release:
        erode = (bench.release, "erode", "--threads", THREADS, "tile.grid")
        erode_s = bench.time("old.grid", *erode, repeat=2).seconds
    ours = bench.time("carved.grid", "bash", "-o", "pipefail", "-c", PIPE, bench.graben, THREADS)
    info = json.loads(bench.run(bench.graben, "info", "--json", "--layer=volume", "carved.grid"))
    volume, columns = info["layers"][0], info["width"] * info["height"]
    bench.note(f"volume | caves {ours.seconds:.2f} s")
    bench.check("share of the columns that are hollow", volume["hollow_columns"] / columns,
                "at least", 0.01)  # fmt: skip
    bench.check("bytes a column", volume["bytes"] / columns, "under", 6)
    bench.target("the time of the release's erode, as a share", ratio(ours.seconds, erode_s), "under", 1)
