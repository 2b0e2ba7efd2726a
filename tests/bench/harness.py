"""What a case works with: our tools, the peers, and the table of results."""

from __future__ import annotations

import json
import operator
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from rasters import Field, noise_dem

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
DATA = Path(os.environ.get("GRABEN_DATA", ROOT.parent / "shared" / "data"))
RELEASE = "305cab1"
THREADS = 2
CELL_M = 30.0
# The exponent of Freeman's paper, which costs us a power for each neighbour where 1 would not.
MFD_EXPONENT = 1.1
PEER_MODULES = {"fastscape": "fastscapelib_fortran", "richdem": "richdem", "landlab": "landlab"}
RELATIONS = {"under": operator.lt, "at most": operator.le, "at least": operator.ge}

Figures = dict[str, float]


class Trouble(Exception):
    """A command failed."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int


class Bench:
    """File names are relative to `folder`, which is new for each case and deleted after it."""

    def __init__(self, build: Path, peers: Path, shrink: int) -> None:
        self.graben = build / "bin" / "graben"
        self.peer_python = peers / "bin" / "python"
        self.shrink = shrink
        self.folder = Path()
        self.verdicts = Counter({"met": 0, "missed": 0})

    def run(self, *command: object) -> str:
        """Return what a command prints. Its stderr is shown only if it fails."""
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            failures = [line for line in done.stdout.splitlines() if line.startswith("FAIL")]
            cause = done.stderr.strip().splitlines() or failures or [f"{words[0]}: status {done.returncode}"]
            raise Trouble(cause[-1])
        return done.stdout

    def time(self, output: str, *command: object, repeat: int = 3) -> Timing:
        """Return a command's best time and worst peak memory. It prints to the file `output`."""
        stopwatch = (sys.executable, "-IS", HERE / "stopwatch.py", output)
        runs = [self.run(*stopwatch, *command).split() for _ in range(repeat)]
        return Timing(min(float(run[0]) for run in runs), max(int(run[1]) for run in runs))

    def ours(self, output: str, tool: str, *flags: object, repeat: int = 3) -> Timing:
        return self.time(output, self.graben, tool, "--threads", THREADS, *flags, repeat=repeat)

    def save(self, name: str, layer: str, values: Field, cell_m: float = CELL_M) -> None:
        """Write NAME.f32 for the peers and NAME.grid for us."""
        values.astype("<f4").tofile(self.folder / f"{name}.f32")
        rows, columns = values.shape
        frame = ("--width", columns, "--height", rows, "--cell-m", cell_m)
        files = ("--in", f"{name}.f32", "--out", f"{name}.grid")
        self.run(self.graben, "import", "--format", "f32", "--layer", layer, *frame, *files)

    def shape(self, grid: str) -> tuple[int, int]:
        info = json.loads(self.run(self.graben, "info", "--json", grid))
        return info["height"], info["width"]

    def raw(self, name: str, shape: tuple[int, ...]) -> Field:
        return np.fromfile(self.folder / name, "<f4").reshape(shape).astype(np.float64)

    def layer(self, grid: str, layer: str) -> Field:
        self.ours("layer.f32", "export", "--format", "f32", "--layer", layer, grid, repeat=1)
        return self.raw("layer.f32", self.shape(grid))

    def peer(self, name: str, *flags: object) -> Figures | None:
        """Return the figures of peer_NAME.py, or say that the peer is absent and return None."""
        try:
            self.run(self.peer_python, "-c", f"import {PEER_MODULES[name]}")
        except (OSError, Trouble):
            self.note(f"{name} is not installed: run make bench-peers, or set PEERS=DIR")
            return None
        printed = self.run(self.peer_python, "-B", HERE / f"peer_{name}.py", *flags)
        figures: Figures = json.loads(printed.splitlines()[-1])
        return figures

    def richdem(self, name: str, shape: tuple[int, ...], *flags: object) -> Figures | None:
        """Fill NAME.f32 into filled.f32, and route that into area.f32, in cells."""
        return self.peer("richdem", f"{name}.f32", *shape, "--exponent", MFD_EXPONENT, *flags)

    @cached_property
    def routing_s(self) -> float | None:
        """The unit of speed: RichDEM's time per cell to fill and route the noise DEM."""
        dem = noise_dem(2048 // self.shrink)
        self.save("routing", "height", dem)
        figures = self.richdem("routing", dem.shape, "--repeat", 2)
        if figures is None:
            return None
        self.note(f"one routing is {1e9 * figures['seconds'] / dem.size:.0f} ns")
        return figures["seconds"] / dem.size

    @cached_property
    def release(self) -> Path | None:
        """The release's graben, built once from git history; None if that is not here."""
        folder = self.graben.parent.parent / f"release-{RELEASE}"
        folder.mkdir(exist_ok=True)
        try:
            if not (folder / "Makefile").exists():
                self.run("git", "-C", ROOT, "archive", "-o", self.folder / "release.tar", RELEASE)
                self.run("tar", "-xf", "release.tar", "-C", folder)
        except (OSError, Trouble):
            self.note(f"the release, commit {RELEASE}, is not in this copy's history")
            return None
        self.run("env", "-u", "MAKEFLAGS", "make", "-C", folder, f"-j{THREADS}", "core")
        return folder / "build" / "bin" / "graben"

    def note(self, text: str) -> None:
        print(f"  {'':10}{text}", flush=True)

    def row(self, verdict: str, what: str, measured: str, target: str) -> None:
        self.verdicts[verdict] += 1
        print(f"  {verdict:10}{what:52}{measured:>10}  target: {target}", flush=True)

    def check(self, what: str, value: float | None, relation: str, limit: float) -> None:
        """Judge a figure, which is None if it needs a peer that is absent."""
        if value is None:
            self.row("unjudged", what, "no peer", f"{relation} {limit:.4g}")
            return
        verdict = "met" if RELATIONS[relation](value, limit) else "missed"
        self.row(verdict, what, f"{value:.4g}", f"{relation} {limit:.4g}")

    def target(self, what: str, value: float | None, relation: str, limit: float) -> None:
        """Judge a figure of speed or memory, which means nothing on a shrunken grid."""
        if self.shrink > 1 and value is not None:
            self.row("unjudged", what, f"{value:.4g}", f"{relation} {limit:.4g}")
        else:
            self.check(what, value, relation, limit)

    def budget(self, what: str, seconds: float, cells: int, routings: float) -> None:
        """Judge a time in routings for each of `cells`."""
        unit = self.routing_s
        self.note(f"{what}: {seconds:.3f} s, {1e9 * seconds / cells:.1f} ns a cell")
        self.target(f"{what}, in routings", ratio(seconds / cells, unit), "under", routings)


def ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or bottom is None else top / bottom


Case = Callable[[Bench], None]
CASES: dict[str, Case] = {}


def case(function: Case) -> Case:
    """Add a case under the function's name. Its docstring is its heading."""
    CASES[function.__name__] = function
    return function
