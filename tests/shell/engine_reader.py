"""Usage: engine_reader.py agree FOLDER GROUND | fades FOLDER UNLIMITED | poke FOLDER FILE X Y STEP

Reads an export as its engine would, with GDAL and the engine's own formulas, and with nothing of
graben's but `graben sample`.
"""
import json
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal

gdal.UseExceptions()
FOLDER = Path(sys.argv[2])
REGION = json.loads((FOLDER / "Region.json").read_text())
SIZE = REGION["size"]


def raw(name: str, kind: str, side: int) -> Any:
    size = {"Byte": 1, "UInt16": 2, "Float32": 4}[kind]
    assert (FOLDER / name).stat().st_size == size * side * side
    return gdal.Open(
        f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><VRTRasterBand dataType="{kind}" '
        f'band="1" subClass="VRTRawRasterBand"><SourceFilename>{FOLDER / name}</SourceFilename>'
        "<ByteOrder>LSB</ByteOrder></VRTRasterBand></VRTDataset>"
    ).ReadAsArray().astype(np.float64)


def png(name: str, folder: Path = FOLDER) -> Any:
    return gdal.Open(str(folder / name)).ReadAsArray().astype(np.float64)


def surface(tile: Any) -> tuple[Any, float, float, float]:
    """Return the heights in metres, and the first sample's two level coordinates and their step."""
    at = tile["location"]
    if REGION["engine"] == "unreal":
        z = (png(tile["height"]) - 32768) / 128 * REGION["scale"][2] + at[2]
        return z / 100, at[0], at[1], REGION["scale"][0]
    if REGION["engine"] == "unity":
        width, height, _ = REGION["terrain_size"]
        y = raw(tile["height"], "UInt16", SIZE) / 65536 * height + at[1]
        return y, at[0], at[2], width / (SIZE - 1)
    if REGION["engine"] == "godot":
        (low, high), step = REGION["r16_range"], REGION["vertex_spacing"]
        x, z = (metres / REGION["import_vertex_spacing"] for metres in tile["import_position"])
        y = low + raw(tile["height"], "UInt16", SIZE) / 65535 * (high - low)
        return y, x * step, z * step, step
    return raw(tile["height"], "Float32", SIZE), at[0], at[2], REGION["scale"][0]


def sample(first: Any, second: Any) -> list[Any]:
    to_map = REGION["world_to_map"]
    east, north = (a * first + b * second + c for a, b, c in (to_map["east_m"], to_map["north_m"]))
    # Seen from above with X to the east, Unity's second axis runs north and the others' south.
    assert to_map["east_m"][0] > 0 and (to_map["north_m"][1] > 0) == (REGION["engine"] == "unity")
    points = "".join(f"{e!r},{n!r}\n" for e, n in zip(east.tolist(), north.tolist()))
    command = ["graben", "sample", sys.argv[3], "--points", "-", "--json"]
    return list(json.loads(subprocess.check_output(command, input=points, text=True)))


def weights(tile: Any, folder: Path = FOLDER) -> Any:
    """Return a plane for each of the export's materials, in the order of its heights' rows."""
    planes = np.concatenate([png(name, folder).reshape(-1, *png(name, folder).shape[-2:])
                             for name in tile["weights"]])
    assert (planes.sum(axis=0) == 255).all()
    every = np.zeros((len(REGION["layers"]), *planes.shape[1:]))
    every[tile["layers"]] = planes[: len(tile["layers"])]
    return every[:, ::-1] if REGION["engine"] == "unity" else every


def agree() -> None:
    names = [layer["name"] for layer in REGION["layers"]]
    slack = (0 if REGION["engine"] == "jolt" else REGION.get("code_step_m", REGION["height_step_m"]) / 2) + 1e-4
    for tile in REGION["tiles"]:
        heights, first, second, step = surface(tile)
        down = REGION.get("size_y", SIZE)
        rows, columns = np.random.default_rng(1).integers(0, [[down - 1], [SIZE - 1]], (2, 60))
        rows[:2], columns[:2] = (0, down - 2), (SIZE - 2, 0)
        points = sample(first + columns * step, second + rows * step)
        off = np.abs(heights[rows, columns] - [point["height_m"] for point in points])
        assert off.max() <= slack, off.max()
        if REGION["engine"] == "jolt":
            tops = raw(tile["materials"], "Byte", SIZE - 1)[rows, columns]
            points = sample(first + (columns + 0.5) * step, second + (rows + 0.5) * step)
            assert [names[int(top)] for top in tops] == [next(iter(p["materials"])) for p in points]
        if tile["weights"]:
            planes = weights(tile)
            step *= (SIZE - 1) / (planes.shape[2] - 1)
            points = sample(first + columns * step, second + rows * step)
            wanted = [[p.get("materials", {"ground": 255}).get(n, 0) for p in points] for n in names]
            assert (planes[:, rows, columns] == wanted).all()


def fades() -> None:
    """Each chunk is within the limit, edges included, and dropping a material makes no step."""
    quads = REGION["components"]["quads"] if REGION["engine"] == "unreal" else SIZE - 2
    plain = json.loads((Path(sys.argv[3]) / "Region.json").read_text())
    changed = 0.0
    for tile, whole in zip(REGION["tiles"], plain["tiles"]):
        planes, before = weights(tile), weights(whole, Path(sys.argv[3]))
        for top in range(0, planes.shape[1] - 1, quads):
            for left in range(0, planes.shape[1] - 1, quads):
                chunk = planes[:, top : top + quads + 1, left : left + quads + 1]
                assert chunk.any(axis=(1, 2)).sum() <= REGION["max_layers"]
        for axis in (1, 2):
            steps, natural = (np.abs(np.diff(p, axis=axis)).sum(axis=0) / 2 for p in (planes, before))
            assert (steps <= 2.5 * natural + 60).all(), (steps - 2.5 * natural).max()
        changed += np.abs(planes - before).sum()
    assert changed > 0


def poke(name: str, x: int, y: int, step: int) -> None:
    """Change one sample, and mend the ledger, so that only reading the samples can tell."""
    path = FOLDER / name
    if path.suffix == ".png":
        copy = gdal.GetDriverByName("MEM").CreateCopy("", gdal.Open(str(path)))
        value = copy.GetRasterBand(1).ReadAsArray(x, y, 1, 1)
        copy.GetRasterBand(1).WriteArray(value + step if value < step else value - step, x, y)
        gdal.GetDriverByName("PNG").CreateCopy(str(path), copy)
    else:
        values = np.fromfile(path, "<f4" if path.suffix == ".f32" else "<u2")
        values[y * SIZE + x] += step
        values.tofile(path)
    data, ledger = path.read_bytes(), FOLDER / "files.txt"
    mended = f"{zlib.crc32(data):08x} {len(data)} {name}"
    lines = [mended if line.endswith(f" {name}") else line for line in ledger.read_text().split("\n")]
    ledger.write_text("\n".join(lines))


if sys.argv[1] == "poke":
    poke(sys.argv[3], int(sys.argv[4]), int(sys.argv[5]), int(sys.argv[6]))
else:
    {"agree": agree, "fades": fades}[sys.argv[1]]()
