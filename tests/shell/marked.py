"""What the tests of the overlay draw and measure with."""
import json
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from painted import graben, layer, near

__all__ = ["COLORS", "Image", "canvas", "components", "dense", "graben", "json", "layer", "load",
           "near", "np", "of_kind", "pixels", "steepest_sample_deg", "Tile"]

COLORS = {"town": "#d0342c", "road": "#e8c170", "woods": "#1f5c2e", "river": "#3d8fe0",
          "track": "#886644", "shore": "#40e0d0"}


def canvas(width: int, height: int) -> tuple[Any, Any]:
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def pixels(path: str) -> Any:
    return np.array(Image.open(path).convert("RGBA"))


def load(path: str) -> Any:
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def of_kind(overlay: Any, kind: str) -> list[Any]:
    return [item for item in overlay["blobs"] + overlay["paths"] if item["kind"] == kind]


def dense(path: Any, step_m: float) -> Any:
    """A path's points, at even steps."""
    points = np.array(path["points_m"])
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))]
    steps = np.arange(0, along[-1], step_m)
    return np.stack([np.interp(steps, along, axis) for axis in points.T], axis=1)


def components(overlay: Any) -> tuple[dict[int, int], int]:
    """The network of each node of a road or town, and how many loops the roads make."""
    parent: dict[int, int] = {}

    def root(node: int) -> int:
        while parent.setdefault(node, node) != node:
            node = parent[node]
        return node

    loops = 0
    for road in of_kind(overlay, "road"):
        loops += root(road["from"]) == root(road["to"])
        parent[root(road["from"])] = root(road["to"])
    nodes = [town["node"] for town in of_kind(overlay, "settlement")] + list(parent)
    return {node: root(node) for node in nodes}, loops


class Tile:
    """A carved grid, with its bridges as ground."""

    def __init__(self, path: str) -> None:
        info = json.loads(graben("info", "--json", path))
        header = dict(line.split(" ", 1) for line in graben_header(path))
        column, row = map(int, header["origin"].split())
        self.cell_m = info["cell_m"]
        self.west_m = column * self.cell_m
        self.north_m = (int(header["world"].split()[1]) - row) * self.cell_m
        deck = layer(path, "deck")
        self.z = np.where(np.isnan(deck), layer(path, "height"), deck).astype(float)

    def sample(self, points: Any) -> Any:
        """Bilinear, and NaN outside."""
        x = (points[:, 0] - self.west_m) / self.cell_m - 0.5
        y = (self.north_m - points[:, 1]) / self.cell_m - 0.5
        inside = (x >= 0) & (y >= 0) & (x < self.z.shape[1] - 1) & (y < self.z.shape[0] - 1)
        x, y = x[inside], y[inside]
        i, j = y.astype(int), x.astype(int)
        u, v, z = x - j, y - i, self.z
        mixed = (z[i, j] * (1 - u) + z[i, j + 1] * u) * (1 - v)
        mixed += (z[i + 1, j] * (1 - u) + z[i + 1, j + 1] * u) * v
        result = np.full(len(points), np.nan)
        result[inside] = mixed
        return result


def graben_header(path: str) -> list[str]:
    with open(path, "rb") as file:
        return file.read(4096).decode(errors="replace").split("\nlayer ")[0].split("\n")


def steepest_sample_deg(overlay: Any, tile: Tile) -> float:
    """Over every metre of road that lies in the tile."""
    rises = np.concatenate([np.diff(tile.sample(dense(road, 1))) for road in of_kind(overlay, "road")])
    return float(np.degrees(np.arctan(np.nanmax(np.abs(rises)))))
