"""What the tests of locked marks measure with."""
from typing import Any

import numpy as np

from marked import components, load, of_kind

__all__ = ["components", "dead_ends", "inside", "load", "of_kind", "steepest_deg", "towns", "turns"]


def inside(name: str, window: tuple[float, float, float, float]) -> Any:
    """The places, pieces of road and bridges of an overlay.json that lie in a window."""
    overlay = load(name)
    west, south, width, height = window

    def holds(point: list[float]) -> bool:
        east = (point[0] - west) % overlay["width_m"] if overlay["wrap"] else point[0] - west
        return bool(0 <= east <= width and 0 <= point[1] - south <= height)

    return {
        "places": sorted((blob["name"], blob["centre_m"], blob["pad"])
                         for blob in overlay["blobs"] if "node" in blob and holds(blob["centre_m"])),
        "legs": sorted((a, b, road["width_m"]) for road in of_kind(overlay, "road")
                       for a, b in zip(road["points_m"], road["points_m"][1:]) if holds(a)),
        "bridges": sorted((bridge["from_m"], bridge["to_m"]) for bridge in overlay["bridges"] if holds(bridge["from_m"])),
    }


def towns(name: str) -> dict[str, list[float]]:
    return {town["name"]: town["centre_m"] for town in of_kind(load(name), "settlement")}


def steepest_deg(overlay: Any) -> float:
    """Along any road, from its points; and infinite if two roads meet at different levels."""
    levels: dict[int, float] = {}
    steepest = 0.0
    for road in of_kind(overlay, "road"):
        points = np.array(road["points_m"])
        steps = np.diff(points, axis=0)
        steepest = max(steepest, np.max((np.abs(steps[:, 2]) - 0.005) / np.maximum(np.hypot(*steps[:, :2].T), 0.01)))
        for node, level in (road["from"], points[0, 2]), (road["to"], points[-1, 2]):
            steepest = steepest if abs(levels.setdefault(node, level) - level) < 0.01 else np.inf
    return float(np.degrees(np.arctan(steepest)))


def arms(overlay: Any) -> dict[int, list[Any]]:
    """The points of the roads that leave each node that is no place."""
    found: dict[int, list[Any]] = {}
    for road in of_kind(overlay, "road"):
        found.setdefault(road["from"], []).append(np.array(road["points_m"])[:, :2])
        found.setdefault(road["to"], []).append(np.array(road["points_m"])[::-1, :2])
    places = {blob.get("node") for blob in overlay["blobs"]}
    return {node: lines for node, lines in found.items() if node not in places}


def dead_ends(overlay: Any) -> list[list[float]]:
    return sorted(lines[0][0].tolist() for lines in arms(overlay).values() if len(lines) == 1)


def turns(overlay: Any) -> Any:
    """East, north and degrees, at each point of a road, and from one road onto the only other at its end."""
    lines = [np.array(road["points_m"])[:, :2] for road in of_kind(overlay, "road")]
    lines += [np.array([pair[0][1], pair[0][0], pair[0][0] + pair[1][1] - pair[1][0]])
              for pair in arms(overlay).values() if len(pair) == 2]
    return np.concatenate([np.c_[line[1:-1], np.degrees(np.abs(np.diff(np.unwrap(np.arctan2(*np.diff(line, axis=0).T)))))]
                           for line in lines if len(line) > 2])
