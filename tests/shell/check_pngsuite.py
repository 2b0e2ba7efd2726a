"""Usage: check_pngsuite.py FOLDER NAME.f32...

Fails unless each file holds what GDAL reads in FOLDER/NAME.png, from 0 for black to 1 for white.
"""
import re
import sys
from pathlib import Path

import numpy as np
from osgeo import gdal


def grey_of(path: Path) -> np.ndarray:
    picture = gdal.Open(str(path))
    band = picture.GetRasterBand(1)
    codes = np.frombuffer(band.ReadRaster(buf_type=gdal.GDT_UInt16), np.uint16)
    if table := band.GetColorTable():
        colours = np.array([table.GetColorEntry(i) for i in range(table.GetCount())])
        return np.where(colours[codes, 3] < 128, np.nan, colours[codes, 1] / 255)
    top = 2 ** int(path.stem[-2:]) - 1
    opaque = np.frombuffer(band.GetMaskBand().ReadRaster(), np.uint8) >= 128
    return np.where(opaque, codes / top, np.nan)


assert len(sys.argv) > 40, "the suite has more grey pictures than this"
for name in sys.argv[2:]:
    # GDAL 3.6 swaps the bytes of interlaced 16-bit files, so it reads their plain twins.
    twin = re.sub(r"^(bas|bga)i(..16)", r"basn\2", Path(name).stem)
    expected = grey_of(Path(sys.argv[1], twin + ".png"))
    np.testing.assert_allclose(np.fromfile(name, "<f4"), expected, atol=1e-7, err_msg=name)
