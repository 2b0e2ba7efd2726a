"""graben tile | graben erode, beside the release's."""

from __future__ import annotations

import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import THREADS, Bench, Timing, Trouble, case, ratio
from rasters import noise_dem

SPACING_M = 2
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def resident_bytes(process: subprocess.Popen[bytes]) -> int:
    with open(f"/proc/{process.pid}/statm", encoding="ascii") as statm:
        return int(statm.read().split()[1]) * PAGE_BYTES


def run_pipe(bench: Bench, graben: Path, world: str, side: int) -> Timing:
    """Return the time, and the most that both programs held at once."""
    window = f"600,600,{side * SPACING_M},{side * SPACING_M}"
    threads = ("--threads", str(THREADS))
    (bench.folder / "eroded.grid").unlink(missing_ok=True)
    with open(bench.folder / "eroded.grid", "wb") as output:
        start = time.perf_counter()
        tile = subprocess.Popen(
            (graben, "tile", *threads, "--window-m", window, bench.folder / world),
            stdout=subprocess.PIPE,
        )
        erode = subprocess.Popen(
            (graben, "erode", *threads),
            stdin=tile.stdout,
            stdout=output,
            stderr=subprocess.PIPE,
        )
        peak = 0
        while erode.poll() is None:
            peak = max(peak, resident_bytes(tile) + resident_bytes(erode))
            time.sleep(0.005)
        seconds = time.perf_counter() - start
    said = erode.communicate()[1].decode()
    if tile.wait() or erode.returncode:
        raise Trouble(said.strip())
    return Timing(seconds, peak)


def make_world(bench: Bench, name: str, side: int) -> None:
    """Mountains at 8 m, with the layers that a tile carries."""
    bench.save("dem", "height", 1.5 * noise_dem(1024), 8)
    smooth = ("--cell-m", 8, "--margin", 0, "--gullies", 0, "--roughness", 0)
    bench.ours("raw.grid", "tile", "dem.grid", "--window-m", f"0,0,{8 * side},{8 * side}", *smooth, repeat=1)
    bench.ours("raw.f32", "export", "--format", "f32", "raw.grid", repeat=1)
    frame = ("--width", side, "--height", side, "--cell-m", 8)
    bench.ours("flat.grid", "import", "--format", "f32", *frame, "raw.f32", repeat=1)
    bench.ours("raw.grid", "mfd", "flat.grid", repeat=1)
    kinds = ("class = height > 700", "rock = height > 900", "biome = height > 1100", "land = 1")
    bench.ours(name, "calc", "--in", "raw.grid", "--type", "u8", *kinds, repeat=1)


@case
def tile_erode(bench: Bench) -> None:
    """tile | erode on 2500 x 2500, by turns with the release's"""
    side = 2500 // bench.shrink
    make_world(bench, "small.grid", 1024)
    make_world(bench, "large.grid", 4096 // bench.shrink)
    programs = [bench.graben, *([bench.release] if bench.shrink == 1 and bench.release else [])]
    turns = [[run_pipe(bench, graben, "small.grid", side) for graben in programs] for _ in range(3)]
    seconds = [statistics.median(run.seconds for run in runs) for runs in zip(*turns)]
    peaks = [max(run.peak_bytes for run in runs) for runs in zip(*turns)]
    for name, took_s, peak in zip(("ours", "the release"), seconds, peaks):
        bench.note(f"{name}: {took_s:.2f} s and {peak / side**2:.1f} bytes a sample")
    for what, figures, limit in (("time", seconds, 1.3), ("peak memory", peaks, 1)):
        theirs = figures[1] if len(figures) > 1 else None
        bench.target(f"{what}, over the release's", ratio(figures[0], theirs), "at most", limit)
    large = run_pipe(bench, bench.graben, "large.grid", side)
    bench.target("peak bytes a sample, world of 4096 x 4096", large.peak_bytes / side**2, "under", 64)
