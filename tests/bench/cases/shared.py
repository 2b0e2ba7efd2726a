"""Default threading against one thread, on a machine that has other work."""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

from harness import ROOT, Bench, case

BUSY_PROCESSES = 4
ROUNDS = 5
MOST_RATIO = 1.2


def compare(bench: Bench, what: str, work: Callable[..., object]) -> None:
    """Time `work` by turns with no flag and with --threads 1, and judge the medians."""
    seconds: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for times, flags in zip(seconds, ((), ("--threads", 1))):
            shutil.rmtree(bench.folder / "demo" / "out", ignore_errors=True)
            start = time.perf_counter()
            work(*flags)
            times.append(time.perf_counter() - start)
    default, alone = (statistics.median(times) for times in seconds)
    bench.note(f"{what}: {default:.2f} s by default, and {alone:.2f} s on one thread")
    bench.target(f"{what}, over one thread", default / alone, "at most", MOST_RATIO)


@case
def shared(bench: Bench) -> None:
    """the demo and a transient solve of 256 x 256, beside four busy processes"""
    shutil.copytree(ROOT / "fixtures" / "demo", bench.folder / "demo")
    bench.save("rates", "uplift", np.ones((256, 256)))
    solve = ("solve", "--method", "transient", "--in", "rates.grid", "--out", "solved.grid")
    spin = [sys.executable, "-c", "while True: pass"]
    busy = [subprocess.Popen(spin) for _ in range(BUSY_PROCESSES)]
    try:
        compare(bench, "the demo", lambda *flags: bench.run(bench.graben, "make", "-C", "demo", *flags))
        compare(bench, "the solve", lambda *flags: bench.run(bench.graben, *solve, *flags))
    finally:
        for process in busy:
            process.kill()
            process.wait()
