"""Usage: trunk.py draw SEED SCENE | trunk.py judge GRID [--draft]

`draw` writes lines.geojson, a seeded random river, and prints calc's statements for an island that
puts the scene in its way. `judge` fails unless the drawn river is the trunk of its valley.
"""
import json
import math
import random
import subprocess
import sys

import numpy as np

WIDTH, HEIGHT, CELL_M = 240, 200, 30
SIDE_CELLS = 5


def draw(seed: int, scene: str) -> None:
    chance = random.Random(seed)
    centre = complex(0 if scene == "seam" else WIDTH * CELL_M / 2, HEIGHT * CELL_M / 2)
    angle = chance.uniform(-0.6, 0.6) if scene == "seam" else chance.uniform(0, 2 * math.pi)
    way = complex(math.cos(angle), math.sin(angle))
    points = [centre + way * complex(along, chance.uniform(-300, 300)) for along in (-1500, -400, 800, 1900)]
    lake = points[2] if scene == "tarn" else points[1]
    points = points[:3] if scene == "tarn" else [*points, centre + way * 2950]
    with open("lines.geojson", "w") as file:
        json.dump({"type": "LineString", "coordinates": [[p.real, p.imag] for p in points]}, file)
    span = WIDTH * CELL_M
    print(f"east = (x - {centre.real} + {1.5 * span}) % {span} - {span / 2}")
    print(f"north = y - {centre.imag}")
    print(f"along = east * ({way.real}) + north * ({way.imag}) + 120 * noise(1500, {seed})")
    print(f"land = hypot(east, north) < 2600 + 80 * noise(900, {seed})")
    # The head lies on low ground behind a range, or for a tarn below the range that holds it.
    ranges = {"plain": "0", "tarn": "along > 0"}.get(scene, "abs(along + 500) < 600")
    print(f"uplift = {ranges} ? 1.5 : 0.04")
    print("erodibility = 0.4")
    print(f"lake = {int(scene in ('lake', 'tarn'))} * (hypot(x - {lake.real}, y - {lake.imag}) < 300)")


def judge(path: str, is_draft: bool) -> None:
    def layer(name: str) -> np.ndarray:
        command = ["graben", "export", "--format", "f32", "--layer", name, path]
        return np.frombuffer(subprocess.check_output(command), "<f4").reshape(HEIGHT, WIDTH)

    course, lake, land = layer("course"), layer("lake") > 0, layer("land") > 0
    height = np.where(lake, layer("lake_level"), layer("height"))
    steps = range(-SIDE_CELLS, SIDE_CELLS + 1)
    shifts = [(y, x) for y in steps for x in steps if math.hypot(x, y) <= SIDE_CELLS]

    def near(values: np.ndarray) -> np.ndarray:
        return np.array([np.roll(values, shift, (0, 1)) for shift in shifts])

    river = (course > 0) & land
    inland = river & ~lake & near(land).all(0) & (course > 2 * SIDE_CELLS * CELL_M)
    assert inland.sum() > 50, inland.sum()
    own = near(np.where(river | lake, height, np.inf)).min(0)
    perch = (own - near(height).min(0))[inland].max()
    # A draft's cells are four times as wide, so its valley is only near the line.
    assert perch < (0.03 if is_draft else 0.002) * height.max(), f"{perch} m above the ground beside it"
    if is_draft:
        return
    ring = [i for i, shift in enumerate(shifts) if 0 < math.hypot(*shift) < 2]
    below = np.where(near(course)[ring] < course, near(height)[ring], -np.inf).max(0)
    assert (below - height)[river].max() < 1e-5, "it climbs"
    area = layer("area")
    last = inland & (course == course[inland].min())
    beside = near(inland).any(0) & ~river & ~lake & land
    assert area[beside].max() < area[last][0], "a larger stream runs beside it"
    assert area[last][0] > 0.2 * (course[river].max() - course[last][0]) ** 2, "its basin is a strip"
    with open("lines.geojson") as file:
        for x, y in json.load(file)["coordinates"][:3]:
            row, column = int(HEIGHT - y / CELL_M), int(x // CELL_M)
            assert np.roll(river, (1 - row, 1 - column), (0, 1))[:3, :3].any(), f"it misses {x}, {y}"


if sys.argv[1] == "draw":
    draw(int(sys.argv[2]), sys.argv[3])
else:
    judge(sys.argv[2], "--draft" in sys.argv)
