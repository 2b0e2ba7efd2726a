"""graben mark on a planet of 78 M cells, and a walk along every road of the fixtures."""

from __future__ import annotations

import json
import sys

from cases.coast import make_planet
from harness import ROOT, Bench, case

TOWNS = 200
MARKS = [
    {"name": "town", "kind": "settlement", "color": "#d0342c", "generate": {"count": TOWNS}},
    {"name": "road", "kind": "road", "color": "#e8c170", "generate": {}},
]


@case
def towns(bench: Bench) -> None:
    """200 towns and their roads, graded and bridged, on the demo as 12500 x 6250 cells"""
    make_planet(bench)
    ground = "--take=land,height=planet.grid"
    bench.ours("area.grid", "mfd", "--made-only", ground, repeat=1)
    bench.ours("rivers.grid", "rivers", "--made-only", "--table", "rivers.table", ground, repeat=1)
    (bench.folder / "marks.json").write_text(json.dumps({"marks": MARKS}))
    inputs = (ground, "area.grid", "--take=water=rivers.grid", "--rivers", "rivers.table")
    legend = ("--marks", "marks.json", "--painting", "world/painting.png")
    outputs = ("--geojson", "overlay.geojson", "--draft", "draft.png", "--works", "marks.works")
    timing = bench.ours("overlay.json", "mark", *legend, *outputs, *inputs, repeat=2)
    rows, columns = bench.shape("planet.grid")
    overlay = json.loads((bench.folder / "overlay.json").read_text())
    length_km = sum(road["length_m"] for road in overlay["paths"]) / 1000
    bench.note(f"{length_km:.0f} km of road, {len(overlay['bridges'])} bridges")
    bench.budget("mark", timing.seconds, rows * columns, 0.4)
    bench.check("towns with a road", sum(not b["no_road"] for b in overlay["blobs"]), "at least", TOWNS)
    steepest_deg = max(road["steepest_deg"] for road in overlay["paths"])
    bench.check("steepest road, in degrees", steepest_deg, "at most", 12)


def judge_walk(bench: Bench, tiles: list[str]) -> None:
    walker = ROOT / "tests" / "shell" / "walker.py"
    path = f"PATH={bench.graben.parent}:/usr/bin:/bin"
    printed = bench.run("env", path, sys.executable, "-B", walker, "out/overlay.json", "out/walk", *tiles)
    walked = json.loads(printed)
    blobs = json.loads((bench.folder / "out" / "overlay.json").read_text())["blobs"]
    count = sum(blob["kind"] == "settlement" for blob in blobs)
    bench.check("towns reached on foot", walked["towns"] - len(walked["lost"]), "at least", count)
    bench.check("steepest metre of road, in degrees", walked["steepest_deg"], "at most", 12)


@case
def walk_vale(bench: Bench) -> None:
    """the test walker on the zone example, at its full 4097 x 4097 samples"""
    bench.run(bench.graben, "make", "-C", ROOT / "fixtures" / "vale", "OUT=out", "walk")
    tile = "out/tiles/x0_y0/tile.grid"
    bench.check("samples a side", min(bench.shape(tile)), "at least", 4097)
    judge_walk(bench, [tile])


@case
def walk_demo(bench: Bench) -> None:
    """the test walker on the demo, over tiles at 2 m along all its roads, eroded for one round"""
    graben, size_m, margin_m = bench.graben, 500, 8
    bench.run(graben, "make", "-C", ROOT / "fixtures" / "demo", "OUT=out", "world.grid", "overlay.json")
    overlay = json.loads((bench.folder / "out" / "overlay.json").read_text())
    points = [point for road in overlay["paths"] for point in road["points_m"]]
    points += [blob["centre_m"] for blob in overlay["blobs"] if blob["pad"]]
    corners = {
        (int((x + east) % overlay["width_m"] // size_m), int((y + north) // size_m))
        for x, y, _ in points
        for east in (-margin_m, margin_m)
        for north in (-margin_m, margin_m)
    }
    chain = """set -o pipefail
        "$0" tile --window-m "$1" --cell-m 2 --rounds 1 --apron 8 --in out/world.grid |
        "$0" erode --rounds 1 | "$0" channel --rivers out/grids/rivers.table |
        "$0" carve --works out/grids/marks.works | "$0" trim |
        "$0" pick height water deck mark_kind --out "out/$2" """
    names = [f"x{x}_y{y}.grid" for x, y in sorted(corners)]
    for (x, y), name in zip(sorted(corners), names):
        bench.run("bash", "-c", chain, graben, f"{x * size_m},{y * size_m},{size_m},{size_m}", name)
    (bench.folder / "out" / "tiles.txt").write_text("".join(f"{name}\n" for name in names))
    bench.run(graben, "walk", "out/tiles.txt", "--out", "out/walk")
    bench.note(f"{len(names)} tiles of {size_m} m")
    judge_walk(bench, [f"out/{name}" for name in names])
