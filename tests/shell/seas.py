"""Usage: seas.py CHECK ARGUMENT...

Checks of shores, the sea floor and plates that share no code with them.
"""
import sys
from typing import Any

import numpy as np
from ground import layer


def directions(shape: tuple[int, int]) -> Any:
    latitude = np.pi / 2 - (np.arange(shape[0])[:, None] + 0.5) * np.pi / shape[0]
    longitude = (np.arange(shape[1]) + 0.5) * 2 * np.pi / shape[1] - np.pi
    return np.stack(np.broadcast_arrays(np.cos(latitude) * np.cos(longitude),
                                        np.cos(latitude) * np.sin(longitude), np.sin(latitude)), -1)


def kept(painted: str, made: str) -> None:
    """The median of each painted sea is its depth."""
    depth, height = layer(painted, "depth")[0], layer(made, "height")[0]
    depths = np.unique(depth[layer(painted, "land")[0] == 0])
    assert len(depths) > 1
    for wanted in depths:
        found = np.median(-height[(depth == wanted) & (height < 0)])
        assert abs(found / wanted - 1) < 0.12, (wanted, found)


def slopes(made: str, first: str, last: str) -> None:
    """Between two columns the floor falls with no wall and no terrace, and off the brush's line."""
    height, cell_m = layer(made, "height")
    fall = -np.diff(height.mean(0))[int(first):int(last)] / cell_m
    assert fall.max() < 0.15 and fall.min() > fall.mean() / 8, fall
    edge = (height[:, :int(last)] > -700).sum(1)
    assert edge.std() > 1, edge


def alike(*pairs: str) -> None:
    """Round islands, as FILE LATITUDE, have the same coast as the first."""
    figures = []
    for path, degrees in zip(pairs[::2], pairs[1::2]):
        height = layer(path, "height")[0]
        up = directions(height.shape)
        area = np.hypot(up[..., 0], up[..., 1])
        near = up @ [np.cos(np.radians(float(degrees))), 0, np.sin(np.radians(float(degrees)))]
        land = layer(path, "land")[0] > 0
        figures.append([area[land].sum(), area[~land & (height > -100)].sum(),
                        (area * layer(path, "exposure")[0]).sum(), (area * layer(path, "sediment")[0]).sum()])
        # The floor is as round as the island.
        ring = height[abs(np.arccos(np.minimum(near, 1)) - 0.36) < 0.005]
        assert ring.std() < 0.15 * -ring.mean(), (path, ring.std(), ring.mean())
    errors = abs(np.array(figures) / figures[0] - 1)
    assert (errors[:, :2] < [0.03, 0.12]).all(), errors
    # Round a pole the swell runs along the shore, so only the second has the first one's surf.
    assert (errors[1, 2:] < [0.1, 0.25]).all(), errors


def poles(path: str, name: str) -> None:
    """A layer is no rougher across a pole or over the seam than elsewhere, and as rough at 65 degrees."""
    values = layer(path, name)[0]
    rows, columns = values.shape
    steps = abs(np.diff(values, axis=0))
    for row in (values[0], values[-1]):
        assert np.ptp(row) < 2 * np.quantile(steps, 0.99), (np.ptp(row), np.quantile(steps, 0.99))
    assert abs(values[:, 0] - values[:, -1]).mean() < 2 * steps.mean()
    breadth = np.hypot(*directions((rows, columns))[:, 0, :2].T)
    polar = (breadth > 0.3) & (breadth < 0.55)
    across = (abs(np.diff(values, axis=1)).mean(1) / breadth)[polar].mean()
    assert 0.6 < across / steps[polar[1:]].mean() < 1.6, across / steps[polar[1:]].mean()


def seabed(plates: str, made: str) -> None:
    """Trenches lie on boundaries, the floor sinks away from the ridges, and the sea keeps its depth."""
    from scipy.ndimage import distance_transform_edt
    plate, uplift, depth = layer(plates, "plate")[0], layer(plates, "uplift")[0], -layer(made, "height")[0]
    depth /= layer(plates, "depth")[0]
    away = distance_transform_edt((plate == np.roll(plate, 1, 0)) & (plate == np.roll(plate, 1, 1)))
    trench = depth > 1.45
    assert 0.001 < trench.mean() < 0.05 and away[trench].max() < 5, (trench.mean(), away[trench].max())
    assert (uplift[trench] > 1).mean() > 0.8
    from_rift = distance_transform_edt(~((away == 0) & (uplift < 0.7)))
    flank = [np.median(depth[(from_rift >= near) & (from_rift < near + 2)]) for near in (0, 8, 16, 24)]
    sinking = np.diff(flank)
    assert flank[0] < 0.75 and sinking[0] > sinking[2] > 0, flank
    assert abs(np.median(depth) - 1) < 0.08, np.median(depth)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
