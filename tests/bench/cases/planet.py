"""The whole DAG, from a painting to world.grid, on a planet of 78 M cells."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import ROOT, THREADS, Bench, Trouble, case

GB = 1e9
LAND_SHARE = 0.44
ROUNDS = 3
# GNU time stands in for Make's shell, and so logs each recipe.
TIMED_SHELL = "SHELL=/usr/bin/time -a -o recipes.log -f %e/%M/%C bash"
RECIPE = re.compile(r'([0-9.]+)/([0-9]+)/.*"\$GRABEN" ([a-z]+) .*--out (\S+)')


@dataclass
class Cost:
    seconds: float = 0
    kernel_seconds: float = 0
    peak_bytes: int = 0
    disk_bytes: int = 0


def group_bytes(group: int) -> int:
    """The resident memory of a process group, mapped files included. It reads no other
    process's files, since its own time comes out of a bake that is using every core."""
    pages = 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            if os.getpgid(int(pid)) == group:
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        except OSError:
            continue
    return pages * os.sysconf("SC_PAGE_SIZE")


def disk_bytes(path: Path) -> int:
    return sum(512 * item.stat().st_blocks for item in [path, *path.rglob("*")])


def bake(bench: Bench, world: str, threads: int) -> tuple[Cost, dict[str, Cost]]:
    """Build world.grid from nothing. Return the whole cost, and that of each tool."""
    out = bench.folder / world / "out"
    shutil.rmtree(out, ignore_errors=True)
    os.sync()  # or this bake would wait for the disk to finish with the last
    command = [str(bench.graben), "make", "-C", world, "--quiet", "--threads", str(threads)]
    whole, start, before = Cost(), time.perf_counter(), os.times()
    with open(bench.folder / "said", "w+", encoding="utf-8") as said:
        make = subprocess.Popen(
            [*command, TIMED_SHELL, "world.grid"], cwd=bench.folder, stderr=said, process_group=0
        )
        while make.returncode is None:
            whole.peak_bytes = max(whole.peak_bytes, group_bytes(make.pid))
            try:
                make.wait(0.25)
            except subprocess.TimeoutExpired:
                pass
        whole.seconds = time.perf_counter() - start
        whole.kernel_seconds = os.times().children_system - before.children_system
        if make.returncode:
            raise Trouble(" ".join((bench.folder / "said").read_text().splitlines()[-2:]))
    tools: dict[str, Cost] = defaultdict(Cost)
    for seconds, peak_kb, tool, made in RECIPE.findall((out / "recipes.log").read_text()):
        tools[tool].seconds += float(seconds)
        tools[tool].peak_bytes = max(tools[tool].peak_bytes, 1024 * int(peak_kb))
        tools[tool].disk_bytes += disk_bytes(out / made) if (out / made).exists() else 0
    whole.peak_bytes = max(whole.peak_bytes, *(cost.peak_bytes for cost in tools.values()))
    whole.disk_bytes = disk_bytes(out)
    return whole, tools


def middle(bakes: list[tuple[Cost, dict[str, Cost]]]) -> tuple[Cost, dict[str, Cost]]:
    return sorted(bakes, key=lambda baked: baked[0].seconds)[len(bakes) // 2]


def copy_rate(threads: int) -> float:
    """Bytes a second that so many cores copy in memory."""
    source, target = np.ones((2, threads, 1 << 28), np.uint8)
    with ThreadPoolExecutor(threads) as cores:
        start = time.perf_counter()
        for _ in range(8):
            list(cores.map(np.copyto, target, source))
        return float(8 * source.size / (time.perf_counter() - start))


def machine_gain() -> float:
    """What a second core adds to work that shares nothing and stays in cache. A virtual machine's
    cores may share the host's, and then no program gains twice."""
    text = np.random.default_rng(1).integers(16, size=1 << 16, dtype=np.uint8).tobytes()
    seconds = {1: 0.0, 2: 0.0}
    with ThreadPoolExecutor(2) as cores:
        for threads in 20 * [1, 2]:
            start = time.perf_counter()
            list(cores.map(lambda _: [zlib.compress(text) for _ in range(100)], range(threads)))
            seconds[threads] += time.perf_counter() - start
    return 2 * seconds[1] / seconds[2]


def describe(bench: Bench, name: str, cost: Cost) -> None:
    memory, disk = cost.peak_bytes / GB, cost.disk_bytes / GB
    bench.note(f"{name:12}{cost.seconds:8.2f} s{memory:8.2f} GB of memory{disk:8.2f} GB of disk")


def layer_mean(bench: Bench, grid: str, name: str) -> float:
    layers = json.loads(bench.run(bench.graben, "info", "--json", grid))["layers"]
    return next(float(layer["mean"]) for layer in layers if layer["name"] == name)


@case
def planet(bench: Bench) -> None:
    """a planet 100 km round at 8 m, with 44 % land, from its painting to world.grid"""
    size = ("--width-km", 100, "--cell-m", 8 * bench.shrink, "--wrap")
    bench.run(bench.graben, "init", "planet", "--random", "--land-share", LAND_SHARE, *size)
    bakes = {threads: [bake(bench, "planet", threads)] for threads in (THREADS, 1)}
    for _ in range(ROUNDS - 1):
        for threads, costs in bakes.items():
            costs.append(bake(bench, "planet", threads))
    for threads, costs in bakes.items():
        bench.note(f"threads {threads}: " + ", ".join(f"{cost.seconds:.1f} s" for cost, _ in costs))
    whole, tools = middle(bakes[THREADS])
    alone, alone_tools = middle(bakes[1])
    rows, columns = bench.shape("planet/out/grids/classify.grid")
    land = layer_mean(bench, "planet/out/grids/classify.grid", "land")
    bench.note(f"{columns} x {rows} cells, {100 * land:.1f} % land")
    bench.note(f"one core copies {copy_rate(1) / GB:.1f} GB of memory a second, two {copy_rate(2) / GB:.1f}")
    bench.note(f"the kernel took {whole.kernel_seconds:.1f} s of two threads, and {alone.kernel_seconds:.1f} s of one")
    for name, cost in tools.items():
        describe(bench, name, cost)
    describe(bench, "in all", whole)
    bench.budget("painting to world.grid", whole.seconds, rows * columns, 2)
    bench.target("peak memory, in GB", whole.peak_bytes / GB, "under", 2.5)
    others = max(cost.seconds for name, cost in tools.items() if name != "solve")
    bench.target("the solve over the next largest pass", tools["solve"].seconds / others, "at least", 1)
    idle = bench.ours("idle", "make", "-C", "planet", "world.grid")
    bench.target("a run with nothing to do, in seconds", idle.seconds, "under", 0.5)
    gains = (f"{name} {alone_tools[name].seconds / max(cost.seconds, 0.01):.2f}" for name, cost in tools.items())
    bench.note("two threads over one: " + ", ".join(gains))
    bench.note(f"two threads over one, compressing in cache: {machine_gain():.2f}")
    bench.target("two threads over one", alone.seconds / whole.seconds, "at least", 1.7)


@case
def growth(bench: Bench) -> None:
    """the demo, and the demo with ten times the cells"""
    shutil.copytree(ROOT / "fixtures" / "demo", bench.folder / "demo")
    settings = bench.folder / "demo" / "planet.json"
    demo = json.loads(settings.read_text())
    costs = []
    for cells in (1, 10):
        settings.write_text(json.dumps({**demo, "cell_m": demo["cell_m"] * bench.shrink / cells**0.5}))
        costs.append(bake(bench, "demo", THREADS)[0])
        describe(bench, f"{cells} times", costs[-1])
    bench.target("growth in time", costs[1].seconds / costs[0].seconds, "at most", 12)
    bench.target("growth in memory", costs[1].peak_bytes / costs[0].peak_bytes, "at most", 12)
