"""graben unreal, beside gdal_translate."""

from __future__ import annotations

import shutil
from pathlib import Path

import numpy as np

from harness import THREADS, Bench, Timing, case
from rasters import noise_dem

TILES = 6
CELL_M = 2.0
FASTEST_LEVEL = 1
DEFAULT_LEVEL = 6


def make_ground(bench: Bench, quads: int) -> None:
    """Write height.grid and painted.grid: one tile's ground six times, in a world that wraps.

    The six columns of the export then go six times round it, which spares the disk.
    """
    bench.save("dem", "height", (noise_dem(quads) - 200) * quads / 2550, CELL_M)
    bench.ours("area.grid", "mfd", "dem.grid", repeat=1)
    frame = ("--width", quads, "--height", TILES * quads, "--cell-m", CELL_M, "--wrap")
    for name, layer in (("height", "height"), ("flow", "area")):
        tall = np.tile(bench.layer("area.grid", layer).astype("<f4"), (TILES, 1))
        tall.tofile(bench.folder / "tall.f32")
        flags = ("--format", "f32", "--layer", name, *frame)
        bench.ours(f"{name}.grid", "import", *flags, "tall.f32", repeat=1)
    maps = ("wear = min(sqrt(flow) / 200, 9)", "deposit = max(0, 3 - abs(height) / 50)")
    bench.ours("maps.grid", "calc", "height.grid", "flow.grid", *maps, repeat=1)
    bench.ours("painted.grid", "splat", "maps.grid", repeat=1)
    for scratch in ("tall.f32", "flow.grid", "maps.grid"):
        (bench.folder / scratch).unlink()


def export(bench: Bench, ground: str, quads: int, tiles: int) -> Timing:
    shutil.rmtree(bench.folder / "ours", ignore_errors=True)
    window = f"0,0,{quads * CELL_M},{TILES * quads * CELL_M}"
    flags = ("--size", quads + 1, "--tiles", f"{tiles},{tiles}", "--window-m", window)
    return bench.ours("log", "unreal", ground, *flags, "--out", "ours", repeat=1)


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.glob("*.png")) / 1e6


def translate(bench: Bench, level: int, copies: int) -> tuple[float, float]:
    """Return GDAL's seconds for that many copies of raw/, on two cores, and the MB of one."""
    shutil.rmtree(bench.folder / "theirs", ignore_errors=True)
    lines = []
    for copy in range(copies):
        (bench.folder / f"theirs/{copy}").mkdir(parents=True)
        for raw in sorted((bench.folder / "raw").glob("*.raw")):
            lines.append(f"raw/{raw.name} theirs/{copy}/{raw.stem}.png\n")
    (bench.folder / "jobs").write_text("".join(lines))
    gdal = ("gdal_translate", "-q", "--config", "GDAL_PAM_ENABLED", "NO", "-co", f"ZLEVEL={level}")
    timing = bench.time("log", "xargs", "-a", "jobs", "-P", THREADS, "-n", 2, *gdal, repeat=1)
    return timing.seconds, megabytes(bench.folder / "theirs/0")


def compare(bench: Bench, ground: str, quads: int, pictures: str) -> None:
    few = export(bench, ground, quads, 2)
    ours = export(bench, ground, quads, TILES)
    shutil.rmtree(bench.folder / "raw", ignore_errors=True)
    (bench.folder / "raw").mkdir()
    tile = bench.folder / "ours/x1_y1"
    for png in tile.glob(pictures):
        bench.run("gdal_translate", "-q", "-of", "ENVI", png, f"raw/{png.stem}.raw")
    # Every tile is the same ground, so GDAL writes two and is charged for all.
    seconds, fast_mb = translate(bench, FASTEST_LEVEL, THREADS)
    theirs_s = seconds * TILES**2 / THREADS
    default_mb = translate(bench, DEFAULT_LEVEL, 1)[1]
    bench.note(f"{ground}: ours {ours.seconds:.2f} s, {ours.peak_bytes / 1e6:.0f} MB at the peak")
    bench.note(f"gdal_translate at its fastest level, from raw files: {theirs_s:.1f} s")
    bench.note(f"a tile: {megabytes(tile):.2f} MB; GDAL {fast_mb:.2f}, by default {default_mb:.2f}")
    bench.target("times as fast as gdal_translate", theirs_s / ours.seconds, "at least", 2)
    bench.target("file size over GDAL's", megabytes(tile) / fast_mb, "at most", 1.1)
    bench.target("memory for 36 tiles over that for 4", ours.peak_bytes / few.peak_bytes, "under", 1.2)


@case
def unreal(bench: Bench) -> None:
    """6 x 6 Unreal tiles of 2551 x 2551: heights alone, and then with 16 weights and 3 maps"""
    quads = 255 * max(10 // bench.shrink, 1)
    make_ground(bench, quads)
    compare(bench, "height.grid", quads, "height.png")
    compare(bench, "painted.grid", quads, "*.png")
