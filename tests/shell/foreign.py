"""Writers of other programs' files, for the tests of import. GROUND is what each should read as."""
from __future__ import annotations

import struct
from typing import Any

import numpy as np

ROWS, COLUMNS = np.mgrid[:48, :64]
GROUND = (700 + 300 * np.sin(COLUMNS / 9) * np.cos(ROWS / 7) + 4 * ROWS).round().astype("f4")
UTM = (500000, 30, 0, 4000000, 0, -30)


def placed(path: str, values: Any, driver: str = "GTiff", crs: str = "EPSG:32611",
           transform: tuple[float, ...] = UTM, **band: Any) -> None:
    """Each further keyword is a setter of GDAL's band, as in Scale=0.1."""
    from osgeo import gdal, gdal_array, osr
    gdal.UseExceptions()
    memory = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(values))
    memory.SetGeoTransform(transform)
    if crs:
        system = osr.SpatialReference()
        system.SetFromUserInput(crs)
        memory.SetProjection(system.ExportToWkt())
    for name, value in band.items():
        getattr(memory.GetRasterBand(1), f"Set{name}")(value)
    gdal.GetDriverByName(driver).CreateCopy(path, memory)


def exr(path: str, channels: dict[str, Any]) -> None:
    """Plain scan lines, in a window that does not start at 0."""
    def attribute(name: str, kind: str, value: bytes) -> bytes:
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(channels)
    rows, columns = channels[names[0]].shape
    kinds = {"uint32": 0, "float16": 1, "float32": 2}
    listed = b"".join(f"{n}\0".encode() + struct.pack("<4i", kinds[channels[n].dtype.name], 0, 1, 1) for n in names)
    window = struct.pack("<4i", 5, -3, columns + 4, rows - 4)
    head = b"v/1\1\2\0\0\0" + b"".join(attribute(*item) for item in (
        ("channels", "chlist", listed + b"\0"), ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window), ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)), ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)))) + b"\0"
    lines = [b"".join(channels[name][y].tobytes() for name in names) for y in range(rows)]
    starts = len(head) + 8 * rows + np.arange(rows, dtype="<i8") * (8 + len(lines[0]))
    with open(path, "wb") as file:
        file.write(head + starts.tobytes())
        file.writelines(struct.pack("<2i", y - 3, len(line)) + line for y, line in enumerate(lines))
