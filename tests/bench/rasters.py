"""The bench's inputs."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float64]
Mask = NDArray[np.bool_]


def radius(side: int) -> Field:
    """Return each cell's distance from the centre, in cells."""
    along = np.arange(side) - (side - 1) / 2
    return np.asarray(np.hypot(along[:, None], along))


def island(side: int) -> Field:
    """Return the uplift of a round island: 1 mm/yr across 0.9 of the map."""
    return (radius(side) < 0.45 * side).astype(np.float64)


def noise_dem(side: int) -> Field:
    """Return 1000 m of noise whose amplitude falls as frequency^-1.8: it has pits at any scale."""
    white = np.random.default_rng(1).standard_normal((side, side))
    frequency = np.hypot(np.fft.fftfreq(side, 1.0)[:, None], np.fft.rfftfreq(side, 1.0))
    frequency[0, 0] = np.inf
    dem = np.fft.irfft2(np.fft.rfft2(white) * frequency**-1.8, s=(side, side))
    return np.asarray(1 + 1000 * (dem - dem.min()) / np.ptp(dem))


def border(shape: tuple[int, ...]) -> Mask:
    mask = np.ones(shape, dtype=np.bool_)
    mask[1:-1, 1:-1] = False
    return mask
