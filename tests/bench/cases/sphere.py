"""What a sphere costs beside the same painting as a cylinder."""

from __future__ import annotations

import json
import shutil

from harness import DATA, THREADS, Bench, case

WIDTH_KM = 40_000
COLUMNS = 4096
ROUNDS = 3


def world_seconds(bench: Bench, world: str) -> float:
    shutil.rmtree(bench.folder / world / "out", ignore_errors=True)
    make = (bench.graben, "make", "-C", world, "--quiet", "--threads", THREADS, "world")
    return bench.time("said", *make, repeat=1).seconds


def compare(bench: Bench, name: str, *source: object) -> None:
    cell_m = WIDTH_KM * 1000 * bench.shrink / COLUMNS
    globe, drum = f"{name}-sphere", f"{name}-cylinder"
    bench.run(bench.graben, "init", globe, *source, "--width-km", WIDTH_KM, "--cell-m", cell_m)
    shutil.copytree(bench.folder / globe, bench.folder / drum)
    settings = json.loads((bench.folder / globe / "planet.json").read_text())
    del settings["projection"]
    (bench.folder / drum / "planet.json").write_text(json.dumps(settings | {"wrap": True}))
    rounds = [(world_seconds(bench, globe), world_seconds(bench, drum)) for _ in range(ROUNDS)]
    sphere_s, cylinder_s = (sorted(times)[ROUNDS // 2] for times in zip(*rounds, strict=True))
    bench.note(f"{name}: {sphere_s:.1f} s as a sphere, and {cylinder_s:.1f} s as a cylinder")
    bench.target(f"{name}: a sphere's time over a cylinder's", sphere_s / cylinder_s, "at most", 1.5)


@case
def sphere(bench: Bench) -> None:
    """The target world as a sphere and as a cylinder, of a made-up planet and of the Earth"""
    compare(bench, "made-up", "--random", "--wrap")
    earth = DATA / "maps" / "earth_relief_classes.png"
    if earth.exists():
        compare(bench, "earth", "--painting", earth, "--wrap")
    else:
        bench.note("the map of the Earth is absent; GRABEN_DATA names its folder")
