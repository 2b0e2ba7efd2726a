"""Chi and ksn from graben mfd, beside Landlab's."""

from __future__ import annotations

import numpy as np

from harness import DATA, Bench, case
from rasters import Field

CONCAVITY = 0.45
CHANNEL_AREA_M2 = 1e6
TUJUNGA_CELL_M = 30


def compare(bench: Bench, how: str, dem: Field, median: float) -> None:
    bench.save("dem", "height", dem, TUJUNGA_CELL_M)
    timing = bench.ours("ours.grid", "mfd", "--exponent", 0, "--chi", "--ksn", "--concavity", CONCAVITY, "dem.grid")
    flags = ("--cell-m", TUJUNGA_CELL_M, "--concavity", CONCAVITY, "--channel-area-m2", CHANNEL_AREA_M2)
    peer = bench.peer("landlab", "dem.f32", *dem.shape, *flags)
    if not peer:
        bench.check(f"{how}: chi off Landlab's, median", None, "under", median)
        return
    bench.note(f"ours: {timing.seconds:.3f} s; Landlab: {peer['seconds']:.1f} s")
    ours = {name: bench.layer("ours.grid", name) for name in ("area", "chi", "ksn")}
    theirs = {name: bench.raw(f"{name}.f32", dem.shape) for name in ours}
    rivers = [(side["area"] >= CHANNEL_AREA_M2) & (side["chi"] > 0) for side in (ours, theirs)]
    both = rivers[0] & rivers[1]
    bench.note(f"river cells: ours {rivers[0].sum()}, Landlab's {rivers[1].sum()}, in both {both.sum()}")
    # A level step has a ksn of 0, and so no relative error.
    for name, cells in (("chi", both), ("ksn", both & (theirs["ksn"] > 1))):
        off = np.abs(ours[name][cells] / theirs[name][cells] - 1)
        bench.check(f"{how}: {name} off Landlab's, median", float(np.median(off)), "under", median)
        bench.check(f"{how}: {name} off Landlab's, p95", float(np.quantile(off, 0.95)), "under", 0.1)
    means = [float(side["ksn"][river].mean()) for side, river in zip((ours, theirs), rivers)]
    bench.note(f"mean ksn: ours {means[0]:.1f}, Landlab's {means[1]:.1f}")
    bench.check(f"{how}: mean ksn off Landlab's", abs(means[0] / means[1] - 1), "under", 0.05)


@case
def chi(bench: Bench) -> None:
    """chi and ksn of the rivers of Big Tujunga"""
    path = DATA / "dems" / "bigtujunga.tif"
    if not path.exists():
        bench.row("unjudged", f"{path} is absent", "", "agrees with Landlab")
        return
    bench.ours("dem.grid", "import", path.resolve(), repeat=1)
    dem = bench.layer("dem.grid", "height")
    # Ours crosses a hollow by its drowned valley, and Landlab by a straighter, shorter way.
    compare(bench, "as surveyed", dem, 0.05)
    if bench.richdem("dem", dem.shape):
        compare(bench, "with no hollows", bench.raw("filled.f32", dem.shape), 0.01)
