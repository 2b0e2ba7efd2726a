"""graben tile | graben erode, beside droplet erosion as it is usually written."""

from __future__ import annotations

import os
import re
import subprocess
import time

from harness import HERE, THREADS, Bench, Trouble, case
from rasters import noise_dem

SPACING_M = 2
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def resident_bytes(process: subprocess.Popen[bytes]) -> int:
    with open(f"/proc/{process.pid}/statm", encoding="ascii") as statm:
        return int(statm.read().split()[1]) * PAGE_BYTES


def run_pipe(bench: Bench, world: str, side: int) -> tuple[float, int, int]:
    """Return the seconds, the most that both programs held at once, and the droplets' steps."""
    window = f"600,600,{side * SPACING_M},{side * SPACING_M}"
    threads = ("--threads", str(THREADS))
    (bench.folder / "eroded.grid").unlink(missing_ok=True)
    with open(bench.folder / "eroded.grid", "wb") as output:
        start = time.perf_counter()
        tile = subprocess.Popen(
            (bench.graben, "tile", *threads, "--window-m", window, bench.folder / world),
            stdout=subprocess.PIPE,
        )
        erode = subprocess.Popen(
            (bench.graben, "erode", *threads),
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
    steps = re.search(r"(\d+) droplet steps", said)
    if tile.wait() or erode.returncode or not steps:
        raise Trouble(said.strip())
    return seconds, peak, int(steps[1])


def make_world(bench: Bench, name: str, side: int) -> None:
    """Mountains at 8 m, with the layers that a tile carries."""
    bench.save("dem", "height", 1.5 * noise_dem(1024), 8)
    bench.ours("raw.grid", "tile", "dem.grid", "--window-m", f"0,0,{8 * side},{8 * side}",
               "--cell-m", 8, "--margin", 0, repeat=1)  # fmt: skip
    bench.ours("raw.f32", "export", "--format", "f32", "raw.grid", repeat=1)
    frame = ("--width", side, "--height", side, "--cell-m", 8)
    bench.ours("raw.grid", "import", "--format", "f32", *frame, "raw.f32", repeat=1)
    kinds = ("class = height > 700", "rock = height > 900", "biome = height > 1100", "land = 1")
    bench.ours(name, "calc", "--in", "raw.grid", "--type", "u8", *kinds, repeat=1)


@case
def tile_erode(bench: Bench) -> None:
    """tile | erode on 2500 x 2500, beside one droplet at a time for as many steps"""
    side = 2500 // bench.shrink
    make_world(bench, "small.grid", 1024)
    make_world(bench, "large.grid", 4096 // bench.shrink)
    runs = [run_pipe(bench, world, side) for world in ("small.grid", "small.grid", "large.grid")]
    seconds, steps = min(run[0] for run in runs), runs[0][2]

    bench.ours("plain.grid", "tile", "small.grid", "--margin", 0, "--window-m",
               f"600,600,{side * SPACING_M},{side * SPACING_M}", repeat=1)  # fmt: skip
    bench.ours("plain.f32", "export", "--format", "f32", "plain.grid", repeat=1)
    compiler = os.environ.get("CC", "cc").split()
    bench.run(*compiler, "-O3", "-fno-math-errno", HERE / "droplets.c", "-o", "droplets", "-lm")
    plain_s = float(bench.run("./droplets", "plain.f32", side, SPACING_M, steps).split()[0])

    bench.note(f"{steps / 1e6:.0f} M steps: ours {seconds:.2f} s; one at a time {plain_s:.2f} s")
    bench.target("times as fast as one droplet at a time", plain_s / seconds, "at least", 4)
    bench.target("peak bytes a sample, world of 1024 x 1024", runs[0][1] / side**2, "under", 64)
    bench.target("peak bytes a sample, world of 4096 x 4096", runs[2][1] / side**2, "under", 64)
