"""graben studio, in Chromium with software WebGL."""

from __future__ import annotations

import json
import os

from PIL import Image

from harness import ROOT, Bench, Figures, case


def in_browser(bench: Bench, what: str, world: str) -> Figures:
    path = f"PATH={bench.graben.parent}{os.pathsep}{os.environ['PATH']}"
    figures: Figures = json.loads(bench.run("env", path, "node", ROOT / "tests/web/studio-bench.js", what, world))
    return figures


@case
def studio_pointer(bench: Bench) -> None:
    """a pointer event of the studio on the demo painted at 8192 x 4096, beside 1024 x 512"""
    costs: list[Figures] = []
    for width in (1024, 8192 // bench.shrink):
        world = bench.folder / f"world-{len(costs)}"
        bench.run(bench.graben, "init", world)
        Image.open(world / "painting.png").resize((width, width // 2), Image.Resampling.NEAREST).save(
            world / "painting.png", compress_level=1
        )
        (world / "planet.json").write_text('{"width_km": 64, "cell_m": 200, "wrap": true}')
        costs.append(in_browser(bench, "pointer", world.name))
        bench.note(f"{width} wide: {1e3 * costs[-1]['event_s']:.3f} ms, or {1e3 * costs[-1]['frame_s']:.2f} with a frame")
    for key, what in (("event_s", "times the small painting's cost"), ("frame_s", "the same, with a frame")):
        bench.target(what, costs[1][key] / costs[0][key], "at most", 1.5)


@case
def studio_draft(bench: Bench) -> None:
    """from a stroke on the demo to its first terrain on the screen, and to the final level beside its passes in a pipe"""
    bench.run(bench.graben, "init", "demo")
    ours = in_browser(bench, "draft", "demo")
    state = "demo/.graben-studio/draft/state"
    passes = [f'"$0" {name} @{state}/{name}.args' for name in ("classify", "uplift", "faults", "solve", "coast", "rivers")]
    pipe = f"< {state}/painting.png {' | '.join(passes)} --made-only --rivers rivers.geojson"
    by_hand_s = bench.time("rivers.grid", "bash", "-o", "pipefail", "-c", pipe, bench.graben).seconds
    bench.note(f"each level includes a frame of {ours['frame_s']:.3f} s in software WebGL")
    bench.target("seconds to the first terrain", ours["first_s"], "at most", 0.3)
    bench.note(f"to the final level: {ours['final_s']:.3f} s; by hand: {by_hand_s:.3f} s")
    bench.target("the final level, in times the passes by hand", ours["final_s"] / by_hand_s, "at most", 2)
