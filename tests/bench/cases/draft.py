"""graben make draft, after a stroke."""

from __future__ import annotations

import json
import statistics
from pathlib import Path

from PIL import Image, ImageDraw

from harness import Bench, case, ratio

STROKES = 5
BRUSH_PX = 12


def paint_mountains(world: Path, stroke: int) -> None:
    """Each stroke is a dab further east, on the demo's largest landmass."""
    classes = json.loads((world / "legend.json").read_text())["classes"]
    color = next(each["color"] for each in classes if each["name"] == "mountains")
    painting = Image.open(world / "painting.png").convert("RGB")
    x, y = painting.width * (0.42 + 0.01 * stroke), painting.height / 2
    ImageDraw.Draw(painting).ellipse((x - BRUSH_PX, y - BRUSH_PX, x + BRUSH_PX, y + BRUSH_PX), color)
    painting.save(world / "painting.png")


def draft_s(bench: Bench, graben: Path, name: str) -> float:
    """The median over several strokes. Each graben drafts its own demo; their ground is the same."""
    world = bench.folder / name
    bench.run(graben, "init", name)
    planet = json.loads((world / "planet.json").read_text())
    (world / "planet.json").write_text(json.dumps({**planet, "cell_m": planet["cell_m"] * bench.shrink}))
    bench.run(graben, "make", "-C", name, "draft")
    seconds = []
    for stroke in range(STROKES):
        before = (world / "out/draft.png").stat().st_mtime_ns
        paint_mountains(world, stroke)
        seconds.append(bench.time("said", graben, "make", "-C", name, "draft", repeat=1).seconds)
        assert (world / "out/draft.png").stat().st_mtime_ns > before, "the stroke changed nothing"
    return statistics.median(seconds)


@case
def draft(bench: Bench) -> None:
    """graben make draft after a stroke on the demo, beside the release"""
    ours_s = draft_s(bench, bench.graben, "ours")
    release_s = draft_s(bench, bench.release, "release") if bench.release else None
    bench.note(f"{ours_s:.3f} s" + (f"; the release: {release_s:.3f} s" if release_s else ""))
    bench.target("times as fast as the release", ratio(release_s, ours_s), "at least", 3)
