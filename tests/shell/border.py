"""Fails if a window's border shows in a grid: border.py GRID WEST,SOUTH,WIDTH,HEIGHT.

Along each ring of cells round the window, it takes the mean bend of the ground across that ring.
A step or a crease makes one ring stand out from the three on each side.
"""

import json
import subprocess
import sys

import numpy as np

RINGS = range(-4, 24)
MOST_RATIO = 1.8


def graben(*words: str) -> bytes:
    return subprocess.run(["graben", *words], check=True, capture_output=True).stdout


info = json.loads(graben("info", "--json", sys.argv[1]))
height = np.frombuffer(graben("export", "--format", "f32", "--layer", "height", sys.argv[1]), "f4")
height = height.reshape(info["height"], info["width"])[::-1]
west, south, across, up = (round(float(part) / info["cell_m"]) for part in sys.argv[2].split(","))
north_bend = np.abs(np.gradient(np.gradient(height, axis=0), axis=0))
east_bend = np.abs(np.gradient(np.gradient(height, axis=1), axis=1))
bends = np.array([
    north_bend[[south - ring, south + up + ring - 1], west : west + across].mean()
    + east_bend[south : south + up, [west - ring, west + across + ring - 1]].mean()
    for ring in RINGS
])
worst = max(bends[i] / np.mean([bends[i - 3], bends[i + 3]]) for i in range(3, len(bends) - 3))
print(f"the sharpest ring bends {worst:.2f} times as much as its neighbours")
sys.exit(int(worst > MOST_RATIO))
