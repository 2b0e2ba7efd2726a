"""Fill a DEM into filled.f32 with RichDEM, and write Freeman's area, in cells, as area.f32."""

from __future__ import annotations

import importlib
import json
import os
import time

import numpy as np

from peer_common import keep_freed_memory, raster_parser, read_raster


def main() -> None:
    parser = raster_parser(__doc__)
    parser.add_argument("--exponent", type=float, required=True)
    parser.add_argument("--repeat", type=int, default=1)
    args = parser.parse_args()
    keep_freed_memory()
    richdem = importlib.import_module("richdem")
    dem = read_raster(args.raster, args)
    no_data = float(np.finfo(np.float32).min)
    # It draws progress bars, and should not be timed waiting for a reader of them.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    times = []
    for _ in range(args.repeat):
        filled = richdem.rdarray(
            dem.astype(np.float32), no_data=no_data, geotransform=(0, 1, 0, 0, 0, -1)
        )
        start = time.perf_counter()
        richdem.FillDepressions(filled, epsilon=True, in_place=True)
        area = richdem.FlowAccumulation(filled, "Freeman", args.exponent)
        times.append(time.perf_counter() - start)
    np.asarray(filled, "<f4").tofile("filled.f32")
    np.asarray(area, "<f4").tofile("area.f32")
    print("\n" + json.dumps({"seconds": min(times)}))


if __name__ == "__main__":
    main()
