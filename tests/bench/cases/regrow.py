"""Lidar is averaged to a coarse grid, graben puts the detail back, and the two are compared."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from scipy import ndimage

from harness import DATA, Bench, Figures, case
from rasters import Field, Mask

# The file, the spacing at which it is compared, and the samples in a coarse cell's side.
SITES = [
    ("gabilan.bil", 2, 12),
    ("carrizo.tif", 2, 12),
    ("tyrol_mal.tif", 5, 6),
    ("tyrol_alr.tif", 5, 6),
    ("tyrol_gar.tif", 5, 6),
    ("fluchthorn.tif", 10, 4),
]
CHANNEL_AREA_M2 = 20000
HOLE_MARGIN = 16


def read(bench: Bench, path: Path, cell_m: int, factor: int) -> tuple[Field, Mask]:
    """Return heights with their holes filled, and where they are far from any hole."""
    bench.run("gdalwarp", "-q", "-overwrite", "-tr", cell_m, cell_m, "-r", "average", "-ot", "Float32",
              "-dstnodata", "nan", "-of", "ENVI", path.resolve(), "lidar.raw")  # fmt: skip
    header = dict(line.replace(" ", "").partition("=")[::2]
                  for line in (bench.folder / "lidar.hdr").read_text().splitlines())  # fmt: skip
    z = bench.raw("lidar.raw", (int(header["lines"]), int(header["samples"])))
    z = z[: z.shape[0] // factor * factor, : z.shape[1] // factor * factor]
    holes = np.isnan(z)
    nearest = ndimage.distance_transform_edt(holes, return_distances=False, return_indices=True)
    inside = ndimage.distance_transform_edt(np.pad(~holes, 1))[1:-1, 1:-1] > HOLE_MARGIN
    return z[tuple(nearest)], inside


def regrown(bench: Bench, coarse: Field, cell_m: int, factor: int) -> Field:
    height_m, width_m = (side * factor * cell_m for side in coarse.shape)
    bench.save("coarse", "height", coarse, cell_m * factor)
    bench.ours("routed.grid", "mfd", "coarse.grid", repeat=1)
    bench.ours("tile.grid", "tile", "--window-m", f"0,0,{width_m},{height_m}", "--cell-m", cell_m,
               "routed.grid", repeat=1)  # fmt: skip
    bench.ours("eroded.grid", "erode", "tile.grid", repeat=1)
    return bench.layer("eroded.grid", "height")


def band(z: Field, sigma: float) -> Field:
    return np.asarray(ndimage.gaussian_filter(z, sigma) - ndimage.gaussian_filter(z, 2 * sigma))


def measure(bench: Bench, z: Field, inside: Mask, cell_m: int) -> Figures:
    fine = band(z, 0.7)
    local = np.sqrt(ndimage.gaussian_filter(fine**2, 4))
    slope = np.hypot(*np.gradient(ndimage.gaussian_filter(z, 6), cell_m))
    rough, smooth = np.percentile(local[inside & (slope > np.median(slope[inside]))], [90, 10])
    bench.save("fine", "height", z, cell_m)
    bench.ours("area.grid", "mfd", "--exponent", 0, "fine.grid", repeat=1)
    streams = inside & (bench.layer("area.grid", "area") > CHANNEL_AREA_M2)
    return {
        "fine": fine[inside].std(),
        "middle": band(z, 1.4)[inside].std(),
        "patchiness": rough / smooth,
        "incision": -fine[streams].mean() / np.median(local[inside]),
    }


@case
def regrow(bench: Bench) -> None:
    """mfd | tile | erode on coarsened lidar in GRABEN_DATA/lidar, against the lidar itself"""
    if not all((DATA / "lidar" / name).exists() for name, _, _ in SITES):
        bench.row("unjudged", f"{DATA / 'lidar'} lacks the sites", "", "a misfit of at most 1.25")
        return
    ratios: list[float] = []
    errors: list[float] = []
    for name, cell_m, factor in SITES:
        real, inside = read(bench, DATA / "lidar" / name, cell_m, factor)
        coarse = real.reshape(real.shape[0] // factor, factor, -1, factor).mean((1, 3))
        cubic = ndimage.zoom(coarse, factor, order=3, mode="nearest", grid_mode=True)
        ours = regrown(bench, coarse, cell_m, factor)
        truth, got = (measure(bench, z, inside, cell_m) for z in (real, ours))
        ratios += [got[key] / truth[key] for key in truth]
        errors.append((ours - real)[inside].std() / (cubic - real)[inside].std())
        figures = "  ".join(f"{key} {got[key] / truth[key]:.2f}" for key in truth)
        bench.note(f"{name:16}{figures}  error {errors[-1]:.2f}")
    misfit = np.exp(np.abs(np.log(np.maximum(ratios, 0.01))).mean())
    bench.check("misfit: the typical factor by which a figure is off", misfit, "at most", 1.25)
    bench.check("worst error, over that of cubic interpolation", max(errors), "at most", 1.5)
