"""Usage: ground.py CHECK ARGUMENT...

Checks of scatter and walk that share no code with them.
"""
import csv
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image


def layer(path: str, name: str) -> tuple[Any, float]:
    info = json.loads(subprocess.check_output(["graben", "info", "--json", path]))
    raw = subprocess.check_output(["graben", "export", "--format", "f32", "--layer", name, path])
    values = np.frombuffer(raw, "<f4").reshape(info["height"], info["width"])
    return values.astype(float), info["cell_m"]


def bilinear(values: Any, cell_m: float, east: Any, north: Any) -> Any:
    """On a whole world that does not wrap. Corners with no data are left out."""
    x = np.clip(east / cell_m - 0.5, 0, values.shape[1] - 1.000001)
    y = np.clip(values.shape[0] - 0.5 - north / cell_m, 0, values.shape[0] - 1.000001)
    total = weights = 0
    for row, row_share in ((y.astype(int), 1 - y % 1), (y.astype(int) + 1, y % 1)):
        for column, share in ((x.astype(int), 1 - x % 1), (x.astype(int) + 1, x % 1)):
            corner = values[row, column]
            total = total + np.nan_to_num(corner) * share * row_share
            weights = weights + np.isfinite(corner) * share * row_share
    nearest = values[(y + 0.5).astype(int), (x + 0.5).astype(int)]
    return np.where(np.isfinite(nearest), total / np.maximum(weights, 1e-30), np.nan)


def spacing(table: str, turn_m: str) -> None:
    """Print the least distance, the density, and the variance over the mean of counts in squares."""
    rows = list(csv.DictReader(open(table)))
    east, north = (np.array([float(row[key]) for row in rows]) for key in ("east_m", "north_m"))
    across = np.abs(east[:, None] - east)
    apart = np.hypot(np.minimum(across, float(turn_m) - across), north[:, None] - north)
    np.fill_diagonal(apart, np.inf)
    counts = np.histogram2d(east, north, 6, [[0, float(turn_m)]] * 2)[0]
    print(apart.min(), len(rows) / float(turn_m) ** 2, counts.var() / counts.mean())


def world_map(folder: str) -> tuple[Any, Any, Any]:
    """The manifest, and the bits and the regions of all its tiles on the world's lattice."""
    walk = json.loads(Path(folder, "walk.json").read_text())
    width, height = walk["world_cells"]
    bits, regions = np.zeros((height, width), bool), np.zeros((height, width), np.int32)
    for tile in walk["tiles"]:
        top = height - round(tile["south_m"] / walk["cell_m"]) - tile["height"]
        columns = (round(tile["west_m"] / walk["cell_m"]) + np.arange(tile["width"])) % width
        bits[top : top + tile["height"], columns] = ~np.array(Image.open(Path(folder, tile["bits"])))
        for row, first, length, region in np.fromfile(Path(folder, tile["runs"]), "<i4").reshape(-1, 4):
            regions[top + row, columns[first : first + length]] = region
    return walk, bits, regions


def same_walk(first: str, second: str) -> None:
    (walk, bits, regions), (_, other_bits, other_regions) = world_map(first), world_map(second)
    assert (bits == other_bits).all() and (regions == other_regions).all()
    # Spreading the least number over open neighbours must end with one number for each region.
    spread = np.where(bits, np.arange(bits.size).reshape(bits.shape), bits.size).ravel()
    for axis in (0, 1):
        assert not (bits & np.roll(bits, 1, axis) & (regions != np.roll(regions, 1, axis)))[1:].any()
    while True:
        grid = np.pad(spread.reshape(bits.shape), ((1, 1), (0, 0)), constant_values=bits.size)
        sides = [grid[:-2], grid[2:], grid[1:-1], np.roll(grid[1:-1], 1, 1), np.roll(grid[1:-1], -1, 1)]
        least = np.where(bits, np.minimum.reduce(sides), bits.size).ravel()
        if (least == spread).all():
            break
        np.minimum.at(spread, spread[bits.ravel()], least[bits.ravel()])
        spread = np.append(spread, bits.size)[np.minimum(spread, least)]
    sizes = np.bincount(spread[bits.ravel()])
    wanted = sorted(sizes[sizes * walk["cell_m"] ** 2 >= walk["min_region_m2"]], reverse=True)
    assert list(np.bincount(regions.ravel())[1:]) == wanted
    print(len(wanted))


def walker(folder: str, tile: str) -> None:
    """Go from the first place to every other, with the bits and the heights of a one-tile world.

    The walker takes no step that the heights forbid. It prints how many places it reached.
    """
    walk = json.loads(Path(folder, "walk.json").read_text())
    bits = ~np.array(Image.open(Path(folder, walk["tiles"][0]["bits"])))
    (ground, cell_m), (deck, _) = layer(tile, "height"), layer(tile, "deck")
    step_m, (rows, columns) = walk["cell_m"], bits.shape
    tallest = max(walk["step_m"], step_m * math.tan(math.radians(walk["slope_deg"]))) + 1e-3

    def height(cells: Any) -> Any:
        east, north = (cells % columns + 0.5) * step_m, (rows - cells // columns - 0.5) * step_m
        bridge = bilinear(deck, cell_m, east, north)
        return np.where(np.isfinite(bridge), bridge, bilinear(ground, cell_m, east, north))

    corner = np.array([walk["tiles"][0]["west_m"], walk["tiles"][0]["south_m"]])
    stands = [(p["stand_m"] - corner) // step_m for p in walk["places"] if p["reach"] != "off_tiles"]
    goals = [int((rows - 1 - y) * columns + x) for x, y in stands]
    unseen = np.pad(bits[1:-1, 1:-1], 1).ravel()
    assert unseen[goals].all()
    front = np.array(goals[:1])
    unseen[front] = False
    while unseen[goals].any() and len(front):
        starts = np.repeat(front, 4)
        ends = starts + np.tile([1, -1, columns, -columns], len(front))
        starts, ends = starts[unseen[ends]], ends[unseen[ends]]
        assert (np.abs(height(ends) - height(starts)) <= tallest).all(), "the bits allow too tall a step"
        front = np.unique(ends)
        unseen[front] = False
    print(int((~unseen[goals]).sum()))


CHECKS: dict[str, Any] = {"spacing": spacing, "same_walk": same_walk, "walker": walker}
if __name__ == "__main__":
    CHECKS[sys.argv[1]](*sys.argv[2:])
