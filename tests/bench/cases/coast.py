"""graben coast, on a planet of 78 M cells."""

from __future__ import annotations

import json
import shutil

from harness import ROOT, Bench, case

WIDTH_KM = 100
CELL_M = 8
# The demo is solved on cells this many times as wide, since a full solve would take minutes.
COARSER = 4


def make_planet(bench: Bench) -> None:
    """Write planet.grid and masks.grid, with every layer that the DAG gives coast."""
    cell_m = CELL_M * bench.shrink
    world = bench.folder / "world"
    shutil.copytree(ROOT / "fixtures" / "demo", world)
    planet = json.loads((world / "planet.json").read_text())
    planet.update(width_km=WIDTH_KM, cell_m=COARSER * cell_m)
    (world / "planet.json").write_text(json.dumps(planet))
    bench.run(bench.graben, "make", "-C", "world", "grids/solve.grid")
    sources = {"uplift": ("erodibility", "depth"), "solve": ("discharge", "land", "height")}
    takes = [
        f"--take={layer}=world/out/grids/{grid}.grid"
        for grid, layers in sources.items()
        for layer in layers
    ]
    bench.run(bench.graben, "resample", "--cell-m", cell_m, *takes, "--out", "fine.grid")
    trimmed = "height = land ? max(height, 0.01) : 0"
    bench.run(bench.graben, "calc", "--in", "fine.grid", trimmed, "--out", "planet.grid")
    (bench.folder / "fine.grid").unlink()
    masks = ("--made-only", "--type", "u8", "lake = 0", "jitter = 255")
    bench.run(bench.graben, "calc", "--in", "planet.grid", *masks, "--out", "masks.grid")


@case
def coast(bench: Bench) -> None:
    """coast on the demo, as a planet of 12500 x 6250 cells"""
    make_planet(bench)
    rows, columns = bench.shape("planet.grid")
    timing = bench.ours("coast.grid", "coast", "--made-only", "planet.grid", "masks.grid", repeat=2)
    bench.budget("coast", timing.seconds, rows * columns, 0.15)
    bench.target("peak bytes a cell", timing.peak_bytes / (rows * columns), "under", 24)
