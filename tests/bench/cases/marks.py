"""graben mark, on a planet of 78 M cells."""

from __future__ import annotations

import json

from cases.coast import make_planet
from harness import Bench, case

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
