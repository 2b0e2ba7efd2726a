"""Prints lib/measure/judge/surveys.c: what graben stats finds in real terrain, at each cell size.

usage: terrain.py DATA, with graben on the PATH. make calibrate-terrain runs it. Do so after any change
to how graben stats measures.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

Row = dict[str, Any]

SURVEYS: dict[str, tuple[str, ...]] = {
    "lidar/gabilan.bil": (),
    "lidar/carrizo.tif": (),
    "lidar/tyrol_alr.tif": (),
    "lidar/tyrol_gar.tif": (),
    "lidar/tyrol_mal.tif": (),
    "lidar/fluchthorn.tif": ("--cell-m", "10"),
    "dems/bigtujunga.tif": (),
    "dems/meghalaya.tif": (),
    "dems/grand_canyon.tif": (),
    "dems/oetztal_srtm.tif": (),
    "dems/front_range_srtm.asc": ("--crs", "EPSG:4326"),
}
EARTH = "dems/earth_etopo.tif"
SURVEY_CELLS_M = (5, 10, 20, 30, 64, 125, 250, 500, 1000, 2000)
EARTH_CELLS_M = (27800, 55600)

# A square has room for several valleys, and is no smaller than the window of local relief.
SQUARE_CELLS, SQUARE_M, LEAST_SHARE = 16, 1000, 0.5
BATCH = 250  # squares are measured as classes, of which a layer holds 255
HILLS_FROM_M, MOUNTAINS_FROM_M = 30, 300  # as relief_word has them
SQUARE_FIGURES = ("slope_median_deg", "slope_p90_deg", "relief_median_m")

# Less ground than this has too few rivers for a fit. The Earth counts as so many lunes.
LEAST_REGION_CELLS, LEAST_REGION_KM2, LUNES = 10000, 200, 3


def graben(grid: bytes, *words: object) -> bytes:
    command = ["graben", *map(str, words), "--quiet"]
    return subprocess.run(command, input=grid, capture_output=True, check=True).stdout


def stats(grid: bytes) -> Row:
    return json.loads(graben(grid, "stats", "--json"))


def squares(grid: bytes) -> list[Row]:
    frame = stats(grid)
    side = max(SQUARE_CELLS, round(SQUARE_M / frame["cell_m"]))
    across, down = (math.ceil(frame[key] / side) for key in ("width", "height"))
    found = []
    for first in range(0, across * down, BATCH):
        index = f"_index = floor(column / {side}) + {across} * floor(row / {side}) - {first}"
        classed = graben(grid, "calc", "--type", "u8", index, f"class = if(_index >= 0 && _index < {BATCH}, _index, {BATCH})")
        found += [row for row in stats(classed)["classes"] if row["name"] != f"class {BATCH}"]
    # ETOPO5 fills its ice shelves in as level sheets, which are no ground.
    return [row for row in found if row["cells"] >= LEAST_SHARE * side * side and row["slope_median_deg"] > 0]


def lunes(globe: bytes) -> list[bytes]:
    width = stats(globe)["width"]
    return [graben(globe, "calc", "--type", "u8", f"land = land && floor(column * {LUNES} / {width}) == {lune}") for lune in range(LUNES)]


def span(values: list[float]) -> str:
    """Return the least, the two ends of the middle nine tenths, and the greatest."""
    ranked = sorted(values)
    tail = len(ranked) // 20
    return "{" + ", ".join(f"{ranked[i]:.4g}" for i in (0, tail, -1 - tail, -1)) + "}"


def spans(samples: list[list[float]]) -> str:
    figures = ",\n        ".join(span(list(values)) for values in zip(*samples, strict=True))
    return f"{{{len(samples)},\n       {{{figures}}}}}" if samples else "{0}"


def region_figures(row: Row) -> list[float]:
    spacing_m = 1000 / row["drainage_density_per_km"]
    return [row["height_max_m"], spacing_m, 10 ** -row["slope_area_exponent"], 10 ** row["hack_exponent"]]


def rung(cell_m: int, grids: list[bytes], regions: list[bytes]) -> str:
    kinds: list[list[list[float]]] = [[], [], [], []]  # as RealKind has them
    for row in (row for grid in grids for row in squares(grid)):
        relief_m = row["relief_median_m"]
        kinds[(relief_m >= HILLS_FROM_M) + (relief_m >= MOUNTAINS_FROM_M)].append([row[key] for key in SQUARE_FIGURES])
    for row in map(stats, regions):
        if row["land_cells"] >= LEAST_REGION_CELLS and row["land_km2"] >= LEAST_REGION_KM2:
            kinds[-1].append(region_figures(row))
    return f"    {{{cell_m},\n     {{" + ",\n      ".join(map(spans, kinds)) + "}},"


def can_be_measured(frame: Row, cell_m: int) -> bool:
    """Say whether a survey is as fine as that, and still fills half a square."""
    return frame["cell_m"] <= cell_m and frame["land_km2"] * 1e6 >= LEAST_SHARE * (SQUARE_CELLS * cell_m) ** 2


def main(data: Path) -> None:
    surveys = [graben(b"", "import", *flags, data / name) for name, flags in SURVEYS.items()]
    frames = [stats(grid) for grid in surveys]
    print("/* Written by make calibrate-terrain, from the surveys that graben-report(1) credits. */")
    print('#include "measure/judge/real.h"\n\n// clang-format off\nconst Surveyed SURVEYED[] = {')
    for cell_m in SURVEY_CELLS_M:
        fitting = [grid for grid, frame in zip(surveys, frames, strict=True) if can_be_measured(frame, cell_m)]
        grids = [graben(grid, "resample", "--cell-m", cell_m) for grid in fitting]
        print(rung(cell_m, grids, grids))
    earth = graben(b"", "import", data / EARTH)
    for cell_m in EARTH_CELLS_M:
        globe = graben(earth, "resample", "--cell-m", cell_m)
        print(rung(cell_m, [globe], lunes(globe)))
    print("};\n// clang-format on\n\nconst int SURVEYED_COUNT = COUNT_OF(SURVEYED);")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
