"""Prints how like a coarse grid's land is a finer one's: likeness.py COARSE FINE.

The figures are the correlation of their heights, each less its mean over a box of 500 m, and the
ratio of their mean heights.
"""

import json
import subprocess
import sys

import numpy as np

BLUR_M = 500


def graben(*words: str) -> bytes:
    return subprocess.run(["graben", *words], check=True, capture_output=True).stdout


def heights(path: str) -> tuple[np.ndarray, float]:
    info = json.loads(graben("info", "--json", path))
    values = np.frombuffer(graben("export", "--format", "f32", "--layer", "height", path), "f4")
    return np.maximum(values.reshape(info["height"], info["width"]), 0).astype(float), info["cell_m"]


def less_blur(values: np.ndarray, reach: int) -> np.ndarray:
    blurred = values
    for axis in (0, 1):
        blurred = np.mean([np.roll(blurred, by, axis) for by in range(-reach, reach + 1)], axis=0)
    return values - blurred


coarse, cell_m = heights(sys.argv[1])
fine, _ = heights(sys.argv[2])
factor = fine.shape[1] // coarse.shape[1]
shrunk = fine.reshape(coarse.shape[0], factor, coarse.shape[1], factor).mean((1, 3))
land = (coarse > 0) & (shrunk > 0)
details = [less_blur(values, round(BLUR_M / cell_m / 2))[land] for values in (coarse, shrunk)]
print(np.corrcoef(*details)[0, 1], fine[fine > 0].mean() / coarse[coarse > 0].mean())
