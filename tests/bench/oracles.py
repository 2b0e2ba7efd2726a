"""Figures of a surface, found from its heights alone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rasters import Field, Mask, border


def neighbours(values: Field, beyond: float) -> Iterator[tuple[int, int, Field]]:
    """Yield the step south, the step east and the values there, for each of the eight ways."""
    rows, columns = values.shape
    padded = np.pad(values, 1, constant_values=beyond)
    for south, east in ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)):
        yield south, east, padded[1 + south :, 1 + east :][:rows, :columns]


def slope_and_area(height: Field, cell_m: float) -> tuple[Field, Field]:
    """Return D8's slope, which is 0 where nothing is lower, and its area in m2."""
    slope, step = np.zeros(height.shape), np.zeros(height.shape, np.int64)
    for south, east, other in neighbours(height, np.inf):
        fall = (height - other) / (cell_m * np.hypot(south, east))
        np.copyto(step, south * height.shape[1] + east, where=fall > slope)
        np.maximum(slope, fall, out=slope)
    receiver, passes = np.arange(height.size) + step.ravel(), step.ravel() != 0
    donors = np.bincount(receiver[passes], minlength=height.size)
    area = np.full(height.size, cell_m**2)
    ready = np.flatnonzero(passes & (donors == 0))
    while ready.size:
        reached, which, count = np.unique(receiver[ready], return_inverse=True, return_counts=True)
        area[reached] += np.bincount(which, area[ready])
        donors[reached] -= count
        ready = reached[passes[reached] & (donors[reached] == 0)]
    return slope, area.reshape(height.shape)


def direction_bias(height: Field, land: Mask, cell_m: float, folds: int) -> float:
    """Return |mean exp(i folds theta)| of the gradient's direction, on slopes above 0.05."""
    south, east = np.gradient(height, cell_m)
    sloping = land & (np.hypot(south, east) > 0.05)
    return float(abs(np.exp(1j * folds * np.arctan2(south[sloping], east[sloping])).mean()))


def outside_flats(dem: Field, filled: Field) -> Mask:
    """Return the inner cells that neither were raised by a fill nor lie beside a level cell."""
    flat = filled > dem
    for _, _, other in neighbours(filled, np.nan):
        flat |= other == filled
    return ~flat & ~border(dem.shape)
