"""The whole DAG, from a painting to world.grid, on a planet of 78 M cells."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from harness import ROOT, THREADS, Bench, Trouble, case

GB = 1e9
LAND_SHARE = 0.44
ROUNDS = 3
# GNU time stands in for Make's shell, and so logs each recipe.
TIMED_SHELL = "SHELL=/usr/bin/time -a -o recipes.log -f %e/%M/%C bash"
RECIPE = re.compile(r'([0-9.]+)/([0-9]+)/.*"\$GRABEN(?:" |-(?!job))([a-z]+)"? .*--out (\S+)')


@dataclass
class Cost:
    seconds: float = 0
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


def bake(bench: Bench, world: str, *, is_clean: bool = True) -> tuple[Cost, dict[str, Cost]]:
    """Build world.grid, by default from nothing. Return the whole cost, and that of each tool."""
    out = bench.folder / world / "out"
    if is_clean:
        shutil.rmtree(out, ignore_errors=True)
    (out / "recipes.log").unlink(missing_ok=True)
    os.sync()  # or this bake would wait for the disk to finish with the last
    command = [str(bench.graben), "make", "-C", world, "--quiet", "--threads", str(THREADS)]
    whole, start = Cost(), time.perf_counter()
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


def describe(bench: Bench, name: str, cost: Cost) -> None:
    memory, disk = cost.peak_bytes / GB, cost.disk_bytes / GB
    bench.note(f"{name:12}{cost.seconds:8.2f} s{memory:8.2f} GB of memory{disk:8.2f} GB of disk")


def layer_mean(bench: Bench, grid: str, name: str) -> float:
    layers = json.loads(bench.run(bench.graben, "info", "--json", grid))["layers"]
    return next(float(layer["mean"]) for layer in layers if layer["name"] == name)


def invent_planet(bench: Bench) -> None:
    """The release invents it, so that it stays the same world whatever init learns."""
    if not bench.release:
        bench.note("so this is today's planet, with all its landscapes, which costs over twice as much")
    size = ("--width-km", 100, "--cell-m", 8 * bench.shrink, "--wrap")
    bench.run(bench.release or bench.graben, "init", "planet", "--random", "--land-share", LAND_SHARE, *size)


@case
def planet(bench: Bench) -> None:
    """a planet 100 km round at 8 m, with 44 % land, from its painting to world.grid"""
    invent_planet(bench)
    bakes = [bake(bench, "planet") for _ in range(ROUNDS)]
    bench.note("the bakes took " + ", ".join(f"{cost.seconds:.1f} s" for cost, _ in bakes))
    whole, tools = sorted(bakes, key=lambda baked: baked[0].seconds)[ROUNDS // 2]
    rows, columns = bench.shape("planet/out/grids/classify.grid")
    land = layer_mean(bench, "planet/out/grids/classify.grid", "land")
    bench.note(f"{columns} x {rows} cells, {100 * land:.1f} % land")
    for name, cost in tools.items():
        describe(bench, name, cost)
    describe(bench, "in all", whole)
    bench.budget("painting to world.grid", whole.seconds, rows * columns, 2)
    bench.target("peak memory, in GB", whole.peak_bytes / GB, "under", 2.5)
    others = max(cost.seconds for name, cost in tools.items() if name != "solve")
    bench.target("the solve over the next largest pass", tools["solve"].seconds / others, "at least", 1)
    idle = bench.ours("idle", "make", "-C", "planet", "world.grid")
    bench.target("a run with nothing to do, in seconds", idle.seconds, "under", 0.5)


@case
def growth(bench: Bench) -> None:
    """the demo, and the demo with ten times the cells"""
    shutil.copytree(ROOT / "fixtures" / "demo", bench.folder / "demo")
    settings = bench.folder / "demo" / "planet.json"
    demo = json.loads(settings.read_text())
    costs = []
    for cells in (1, 10):
        settings.write_text(json.dumps({**demo, "cell_m": demo["cell_m"] * bench.shrink / cells**0.5}))
        costs.append(bake(bench, "demo")[0])
        describe(bench, f"{cells} times", costs[-1])
    bench.target("growth in time", costs[1].seconds / costs[0].seconds, "at most", 12)
    bench.target("growth in memory", costs[1].peak_bytes / costs[0].peak_bytes, "at most", 12)


def dab(path: Path, centre: tuple[int, int], radius_px: float, colour: str) -> None:
    painting = Image.open(path).convert("RGB")
    column, row = centre
    box = (column - radius_px, row - radius_px, column + radius_px, row + radius_px)
    ImageDraw.Draw(painting).ellipse(box, fill=colour)
    painting.save(path)


@case
def edit(bench: Bench) -> None:
    """a dab of 500 m on that planet, with its valleys kept, to world.grid"""
    invent_planet(bench)
    world = bench.folder / "planet"
    clean = sorted(bake(bench, "planet")[0].seconds for _ in range(ROUNDS))[ROUNDS // 2]
    bench.run(bench.graben, "make", "-C", "planet", "--quiet", "-s", "overlay.json")
    locking = bench.ours("said", "lock", "-C", "planet", "--valleys", repeat=1)
    megabytes = (world / "locks" / "valleys.lock").stat().st_size / 1e6
    bench.note(f"keeping the valleys took {locking.seconds:.1f} s, and {megabytes:.0f} MB")
    bake(bench, "planet", is_clean=False)
    colours = {item["name"]: item["color"] for item in json.loads((world / "legend.json").read_text())["classes"]}
    pixels = np.asarray(Image.open(world / "painting.png").convert("RGB"))
    plain = np.argwhere((pixels == ImageColor.getrgb(colours["plain"])).all(axis=2))
    edits = []
    for i in range(ROUNDS):
        row, column = plain[(i + 1) * len(plain) // (ROUNDS + 1)]
        dab(world / "painting.png", (column, row), 250 * pixels.shape[1] / 100e3, colours["mountains"])
        edits.append(bake(bench, "planet", is_clean=False))
    whole, tools = sorted(edits, key=lambda baked: baked[0].seconds)[ROUNDS // 2]
    for name, cost in tools.items():
        describe(bench, name, cost)
    describe(bench, "in all", whole)
    bench.note(f"a clean bake took {clean:.1f} s")
    bench.target("the edit over a clean bake", whole.seconds / clean, "under", 1 / 3)
