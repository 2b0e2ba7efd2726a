"""graben rivers, on a planet of 78 M cells."""

from __future__ import annotations

from cases.coast import make_planet
from harness import Bench, case


@case
def rivers(bench: Bench) -> None:
    """rivers on the demo, as a planet of 12500 x 6250 cells"""
    make_planet(bench)
    bench.ours("coast.grid", "coast", "--made-only", "planet.grid", "masks.grid", repeat=1)
    (bench.folder / "planet.grid").unlink()
    levels = ("--made-only", "--in", "masks.grid", "--out", "levels.grid", "lake_level = nan")
    bench.run(bench.graben, "calc", *levels)
    rows, columns = bench.shape("coast.grid")
    takes = ("lake=masks.grid", "lake_level=levels.grid", "land,distributary,height=coast.grid")
    files = ("--rivers", "rivers.geojson", "--lakes", "lakes.geojson", "--table", "rivers.table")
    inputs = [f"--take={take}" for take in takes]
    timing = bench.ours("rivers.grid", "rivers", "--made-only", *files, *inputs, repeat=2)
    bench.budget("rivers", timing.seconds, rows * columns, 0.2)
    bench.target("peak bytes a cell", timing.peak_bytes / (rows * columns), "under", 20)
    bench.note(bench.run(bench.graben, "check", *files[:4], "coast.grid").splitlines()[0])
    climate = ("rain = 0.1 + max(height, 0) / 1000", "evaporation = 1.5")
    bench.run(bench.graben, "calc", "--made-only", "--in", "coast.grid", "--out", "dry.grid", *climate)
    inputs.append("--take=rain,evaporation=dry.grid")
    dry = bench.ours("dry-rivers.grid", "rivers", "--made-only", *files, *inputs, repeat=1)
    bench.target("with lakes that dry up, times as long", dry.seconds / timing.seconds, "under", 4)
