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


@case
def coast_globe(bench: Bench) -> None:
    """coast on a planet with three depths of sea, as a sphere and as a cylinder"""
    columns = 2560 // bench.shrink // 2 * 2
    (bench.folder / "zero.f32").write_bytes(bytes(2 * columns * columns))
    shape = ("--format", "f32", "--width", columns, "--height", columns // 2, "--width-km", 40000)
    ground = (
        "_n = noise(6e6, 1) + 0.4 * noise(1.5e6, 2) + 0.15 * noise(3e5, 3)",
        "land = _n > 0.5",
        "height = 400 * land",
        "depth = land ? 0 : _n > 0.3 ? 150 : _n > -0.1 ? 2200 : 4300",
    )
    seconds = {}
    for name, flag in (("sphere", "--projection=sphere"), ("cylinder", "--wrap")):
        bench.run(bench.graben, "import", *shape, flag, "zero.f32", "--out", "zero.grid")
        bench.run(bench.graben, "calc", "--in", "zero.grid", *ground, "--out", f"{name}.grid")
        seconds[name] = bench.ours("coast.grid", "coast", "--made-only", f"{name}.grid").seconds
    # The whole bake is held to 1.5. This pass is nearly all noise and blurs, which cost most.
    bench.target("sphere over cylinder", seconds["sphere"] / seconds["cylinder"], "under", 2)
