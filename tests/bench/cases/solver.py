"""graben solve, on a round island."""

from __future__ import annotations

import numpy as np

from harness import CELL_M, Bench, Figures, Timing, case, ratio
from oracles import direction_bias, slope_and_area
from rasters import Field, Mask, island

# graben solve's defaults.
K, M, CRITICAL_SLOPE = 2e-5, 0.5, 1.2
UPLIFT_M_YR = 1e-3
CHANNEL_M2 = 1e5
PEER_TOLERANCE = 1e-3
STEPS, STEP_YR = 50, 2e4


def save_island(bench: Bench, full_side: int) -> Mask:
    uplift = island(full_side // bench.shrink)
    bench.save("island", "uplift", uplift)
    return uplift > 0


def save_start(bench: Bench, land: Mask) -> None:
    bench.save("start", "height", np.random.default_rng(1).random(land.shape) * land)


def solve(bench: Bench, *flags: object, repeat: int = 3) -> tuple[Timing, Field]:
    timing = bench.ours("z.grid", "solve", "--made-only", "island.grid", *flags, repeat=repeat)
    return timing, bench.layer("z.grid", "height")


def fastscape(bench: Bench, land: Mask, *flags: object) -> Figures:
    """Return the peer's figures, or none if it is absent."""
    law = ("--cell-m", CELL_M, "--k", K, "--m", M, "--start", "start.f32")
    peer = bench.peer("fastscape", "island.f32", *land.shape, *law, *flags)
    if peer:
        bench.note(
            f"FastScape: {peer['seconds']:.2f} s for {peer['steps']} steps, "
            f"{1e9 * peer['seconds'] / peer['steps'] / land.size:.0f} ns a cell a step, "
            f"{peer['bytes_per_cell']:.0f} bytes a cell, mean height {peer['mean_height_m']:.1f} m"
        )
    return peer or {}


def check_mean_height(bench: Bench, heights: Field, peer: Figures) -> None:
    share = ratio(float(heights.mean()), peer.get("mean_height_m"))
    off = None if share is None else abs(share - 1)
    bench.check("mean height, off FastScape's by", off, "under", 0.1)


@case
def plain(bench: Bench) -> None:
    """solve --plain on the 1024 x 1024 island, beside Fortran FastScape"""
    land = save_island(bench, 1024)
    save_start(bench, land)
    timing, height = solve(bench, "--plain")
    bench.note(f"ours: {timing.seconds:.3f} s, mean height {height[land].mean():.1f} m")
    peer = fastscape(bench, land, "--dt", 1e7, "--tol", PEER_TOLERANCE)
    speed = ratio(peer.get("seconds"), timing.seconds)
    bench.target("times as fast as FastScape", speed, "at least", 60)
    bench.check("FastScape's last change", peer.get("last_change"), "under", PEER_TOLERANCE)
    slope, area = slope_and_area(height, CELL_M)
    error = np.abs(K * area[land] ** M * slope[land] / UPLIFT_M_YR - 1)
    bench.check("|K A^m S / U - 1|, median", float(np.median(error)), "under", 0.001)
    bench.check("|K A^m S / U - 1|, 95th percentile", float(np.quantile(error, 0.95)), "under", 0.05)
    check_mean_height(bench, height[land], peer)


def check_ground(bench: Bench, height: Field, land: Mask) -> None:
    slope, area = slope_and_area(height, CELL_M)
    bench.check("cells with no lower neighbour", int((slope[land] == 0).sum()), "at most", 0)
    bench.check("steepest slope over the critical", slope.max() / CRITICAL_SLOPE, "under", 1.05)
    channel = land & (area >= CHANNEL_M2) & (slope > 0)
    exponent = np.polyfit(np.log(area[channel]), np.log(slope[channel]), 1)[0]
    bench.check(f"slope-area exponent {exponent:.3f}, off -m by", abs(exponent + M), "under", 0.05)
    for folds in (4, 8):
        bias = direction_bias(height, land, CELL_M, folds)
        bench.check(f"|mean exp({folds} i theta)|", bias, "under", 0.02)


@case
def steady(bench: Bench) -> None:
    """solve with its defaults on the 4096 x 4096 island"""
    land = save_island(bench, 1024)
    small_s = solve(bench)[0].seconds / int(land.sum())
    bench.note(f"at 1024 x 1024: {1e9 * small_s:.1f} ns a land cell")
    land = save_island(bench, 4096)
    timing, height = solve(bench, repeat=2)
    cells = int(land.sum())
    bench.budget("solve, per land cell", timing.seconds, cells, 2.5)
    growth = timing.seconds / cells / small_s
    bench.target("cost per cell over that at 1024 x 1024", growth, "at most", 1.3)
    bench.target("peak memory, in bytes a cell", timing.peak_bytes / land.size, "under", 40)
    check_ground(bench, height, land)


@case
def young(bench: Bench) -> None:
    """solve on the 2048 x 2048 island, steady and as a plateau that is about half cut"""
    land = save_island(bench, 2048)
    steady_timing, steady_m = solve(bench)
    age_myr = float(np.median(steady_m[land])) / UPLIFT_M_YR / 1e6
    bench.save("age", "age", age_myr * land)
    timing, height = solve(bench, "age.grid")
    bench.target("cost over that of steady ground", timing.seconds / steady_timing.seconds, "at most", 3)
    bench.check("top over that of steady ground", float(height.max() / steady_m.max()), "under", 0.7)


@case
def step(bench: Bench) -> None:
    """solve --method transient --plain on the 1024 x 1024 island, from the peer's own noise"""
    land = save_island(bench, 1024)
    save_start(bench, land)
    run = ("--time-step-yr", STEP_YR, "--duration-yr", STEPS * STEP_YR)
    timing, height = solve(bench, "start.grid", "--method", "transient", "--plain", *run)
    bench.note(
        f"ours: {timing.seconds:.2f} s for {STEPS} steps, "
        f"{1e9 * timing.seconds / STEPS / land.size:.1f} ns a cell a step, "
        f"mean height {height[land].mean():.1f} m"
    )
    peer = fastscape(bench, land, "--dt", STEP_YR, "--max-steps", STEPS)
    speed = ratio(peer.get("seconds"), timing.seconds)
    bench.target("times as fast as FastScape", speed, "at least", 4)
    check_mean_height(bench, height[land], peer)
