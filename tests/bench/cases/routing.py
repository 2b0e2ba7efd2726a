"""graben mfd, beside RichDEM."""

from __future__ import annotations

import numpy as np

from harness import CELL_M, DATA, MFD_EXPONENT, Bench, Timing, case, ratio
from oracles import outside_flats
from rasters import Field, border, noise_dem, radius

CONE_APEX = 100


def route(bench: Bench, name: str, repeat: int = 1) -> tuple[Timing, Field]:
    """Return the area of NAME.grid, in cells."""
    flags = ("--made-only", "--exponent", MFD_EXPONENT, f"{name}.grid")
    timing = bench.ours("area.grid", "mfd", *flags, repeat=repeat)
    return timing, bench.layer("area.grid", "area") / CELL_M**2


def check_agreement(bench: Bench, name: str, dem: Field) -> None:
    """The two cross lakes differently, so both route the surface that the peer has filled."""
    bench.save(name, "height", dem)
    error = None
    if bench.richdem(name, dem.shape):
        filled = bench.raw("filled.f32", dem.shape)
        bench.save("drained", "height", filled)
        off = np.abs(route(bench, "drained")[1] / bench.raw("area.f32", dem.shape) - 1)
        error = float(off[outside_flats(dem, filled)].max())
    bench.check(f"{name}: area off RichDEM's, at worst", error, "under", 0.001)


@case
def mfd(bench: Bench) -> None:
    """mfd on the 2048 x 2048 noise DEM, fill included"""
    dem = noise_dem(2048 // bench.shrink)
    bench.save("noise", "height", dem)
    timing, area = route(bench, "noise", repeat=5)
    bench.note(f"ours: {timing.seconds:.3f} s, {1e9 * timing.seconds / dem.size:.1f} ns a cell")
    speed = ratio(bench.routing_s, timing.seconds / dem.size)
    bench.target("times as fast as RichDEM", speed, "at least", 4)
    lost = abs(area[border(dem.shape)].sum() / dem.size - 1)
    bench.check("share of the area that misses the outlets", lost, "under", 1e-6)
    check_agreement(bench, "noise", dem)


@case
def cone(bench: Bench) -> None:
    """mfd on a cone, where area per unit of contour is r / 2"""
    r = radius(2 * CONE_APEX + 1)
    flank = (r > 20) & (r < CONE_APEX - 1)
    bench.save("cone", "height", len(r) - r)
    ours = np.abs(route(bench, "cone")[1][flank] / (r[flank] / 2) - 1)
    theirs = None
    if bench.richdem("cone", r.shape):
        theirs = np.abs(bench.raw("area.f32", r.shape)[flank] / (r[flank] / 2) - 1)
    for what, share in (("median", 0.5), ("worst", 1.0)):
        error = float(np.quantile(ours, share))
        peer = None if theirs is None else float(np.quantile(theirs, share))
        bench.note(f"{what} error: ours {error:.5f}" + (f", RichDEM's {peer:.5f}" if peer else ""))
        bench.check(f"{what} error over RichDEM's", ratio(error, peer), "at most", 1.01)


@case
def dems(bench: Bench) -> None:
    """mfd on each real DEM in GRABEN_DATA/dems, with its cells taken as squares"""
    folder = DATA / "dems"
    paths = sorted([*folder.glob("*.tif"), *folder.glob("*.asc")])
    if not paths:
        bench.row("unjudged", f"{folder} has no DEM", "", "agrees with RichDEM")
    for path in paths:
        bench.run("gdal_translate", "-q", "-of", "AAIGrid", path.resolve(), "dem.asc")
        lines = (bench.folder / "dem.asc").read_text().splitlines()
        check_agreement(bench, path.stem, np.loadtxt([x for x in lines if not x[0].isalpha()]))
