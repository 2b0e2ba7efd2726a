"""Usage: walker.py OVERLAY.json WALK_FOLDER TILE.grid...

Walks from the first town of each landmass, a step north, south, east or west at a time, knowing
only the exported bits and heights. It prints how many towns lie on the tiles, the names of those
that it cannot reach, and the steepest metre of road.
"""
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from marked import Tile, dense, load, of_kind

# The most that one step may rise or fall, for each metre of it: 38 degrees.
STRIDE_RISE = 0.78


class Walker:
    """Numbers each run of cells that can be walked along a row, and joins the runs that touch."""

    def __init__(self, cell_m: float, round_cells: int) -> None:
        self.cell_m, self.round_cells = cell_m, round_cells
        self.parent = [0]
        self.rims: dict[tuple[int, int], tuple[int, float]] = {}

    def root(self, run: int) -> int:
        while self.parent[run] != run:
            self.parent[run] = self.parent[self.parent[run]]
            run = self.parent[run]
        return run

    def join(self, a: int, b: int) -> None:
        self.parent[self.root(a)] = self.root(b)

    def explore(self, bits: Any, z: Any, column: int, north: int) -> Any:
        """Return the run of each cell, or 0."""
        rise_m = STRIDE_RISE * self.cell_m
        starts = bits.copy()
        starts[:, 1:] &= ~(bits[:, :-1] & (np.abs(np.diff(z, axis=1)) <= rise_m))
        runs = (np.cumsum(starts).reshape(bits.shape) + len(self.parent) - 1) * bits
        self.parent += range(len(self.parent), len(self.parent) + int(starts.sum()))
        down = bits[:-1] & bits[1:] & (np.abs(np.diff(z, axis=0)) <= rise_m)
        down[:, 1:] &= ~down[:, :-1] | starts[:-1, 1:] | starts[1:, 1:]
        for a, b in zip(runs[:-1][down].tolist(), runs[1:][down].tolist()):
            self.join(a, b)
        rim = bits.copy()
        rim[1:-1, 1:-1] = False
        for y, x in np.argwhere(rim).tolist():
            self.rims[(column + x) % self.round_cells, north - y] = int(runs[y, x]), float(z[y, x])
        return runs

    def cross_borders(self) -> None:
        for (x, y), (run, z) in self.rims.items():
            for beside in (((x + 1) % self.round_cells, y), (x, y + 1)):
                other, other_z = self.rims.get(beside, (0, np.inf))
                if abs(other_z - z) <= STRIDE_RISE * self.cell_m:
                    self.join(run, other)


def heights_at_bits(tile: Tile, window: Any, cell_m: float) -> Any:
    z = tile.z.astype(np.float32)
    for axis, count in enumerate((window["height"], window["width"])):
        at = np.clip((np.arange(count) + 0.5) * cell_m / tile.cell_m - 0.5, 0, z.shape[axis] - 1.001)
        share = np.expand_dims((at % 1).astype(np.float32), 1 - axis)
        z = z.take(at.astype(int), axis) * (1 - share) + z.take(at.astype(int) + 1, axis) * share
    return z


def main() -> None:
    overlay, folder = load(sys.argv[1]), Path(sys.argv[2])
    walk = load(str(folder / "walk.json"))
    cell_m = walk["cell_m"]
    walker = Walker(cell_m, walk["world_cells"][0] if walk["wrap"] else 1 << 40)
    windows = {(w["west_m"], w["south_m"] + w["height"] * cell_m): w for w in walk["tiles"]}
    towns, roads = of_kind(overlay, "settlement"), [dense(r, 1) for r in of_kind(overlay, "road")]
    for road in roads:
        road[:, 0] %= overlay["width_m"]
    steepest = 0.0
    for path in sys.argv[3:]:
        tile = Tile(path)
        window = min(windows.items(), key=lambda w: np.hypot(w[0][0] - tile.west_m, w[0][1] - tile.north_m))[1]
        column, north = round(window["west_m"] / cell_m), round(window["south_m"] / cell_m) + window["height"] - 1
        bits = ~np.array(Image.open(folder / window["bits"]))  # a PBM's set bits are black
        runs = walker.explore(bits, heights_at_bits(tile, window, cell_m), column, north)
        for town in towns:
            x, y = int(town["centre_m"][0] / cell_m) - column, north - int(town["centre_m"][1] / cell_m)
            if 0 <= x < window["width"] and 0 <= y < window["height"]:
                town["run"] = int(runs[y, x])
        for road in roads:
            steepest = np.nanmax(np.abs(np.diff(tile.sample(road))), initial=steepest)
    walker.cross_borders()
    towns = [town for town in towns if "run" in town]
    first = {town["landmass"]: town for town in reversed(towns)}
    lost = [t["name"] for t in towns if not t["run"] or walker.root(t["run"]) != walker.root(first[t["landmass"]]["run"])]
    print(json.dumps({"towns": len(towns), "lost": lost, "steepest_deg": np.degrees(np.arctan(steepest))}))


main()
