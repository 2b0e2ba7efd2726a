"""Fill and route a DEM with Landlab, and write its area, chi and ksn as NAME.f32."""

from __future__ import annotations

import importlib
import json
import time

import numpy as np

from peer_common import raster_parser, read_raster


def main() -> None:
    parser = raster_parser(__doc__)
    for flag in ("--cell-m", "--concavity", "--channel-area-m2"):
        parser.add_argument(flag, type=float, required=True)
    args = parser.parse_args()
    landlab = importlib.import_module("landlab")
    components = importlib.import_module("landlab.components")
    grid = landlab.RasterModelGrid((args.rows, args.columns), xy_spacing=args.cell_m)
    grid.add_field("topographic__elevation", read_raster(args.raster, args).ravel(), at="node")
    start = time.perf_counter()
    components.SinkFillerBarnes(grid, method="D8", fill_flat=False).run_one_step()
    components.FlowAccumulator(grid, flow_director="D8").run_one_step()
    channels = {"reference_concavity": args.concavity, "min_drainage_area": args.channel_area_m2}
    components.ChiFinder(grid, reference_area=1.0, use_true_dx=True, **channels).calculate_chi()
    components.SteepnessFinder(grid, **channels).calculate_steepnesses()
    seconds = time.perf_counter() - start
    fields = {"area": "drainage_area", "chi": "channel__chi_index", "ksn": "channel__steepness_index"}
    for name, field in fields.items():
        np.asarray(grid.at_node[field], "<f4").tofile(f"{name}.f32")
    print("\n" + json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
