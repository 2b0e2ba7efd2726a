"""The studio's detail tiles."""

from __future__ import annotations

from harness import Bench, case


@case
def studio_detail(bench: Bench) -> None:
    """one detail tile of the studio's on the demo, beside the shaping passes alone in a pipe"""
    side_m = 1024 // bench.shrink
    window = f"17408,23552,{side_m},{side_m}"
    bench.run(bench.graben, "init", "demo")
    bench.run(bench.graben, "make", "-C", "demo", "world.grid", "overlay.json")
    order = ("detail", "detail_of=../../out", "detail_cell_m=2", f"detail_window_m={window}")
    ours_s = bench.time("said", bench.graben, "make", "-C", "demo", "OUT=demo/.graben-studio/detail", *order).seconds
    passes = (
        f"tile @state/tile.args --window-m {window} world.grid",
        "carve --works grids/marks.works --protect-only",
        "erode @state/erode.args",
        "channel --rivers grids/rivers.table",
        "carve --works grids/marks.works",
    )
    pipe = "cd demo/out && " + " | ".join(f'"$0" {words}' for words in passes)
    by_hand_s = bench.time("tile.grid", "bash", "-o", "pipefail", "-c", pipe, bench.graben).seconds
    bench.note(f"a tile of {side_m} m: {ours_s:.3f} s; by hand: {by_hand_s:.3f} s")
    bench.target("times the passes by hand", ours_s / by_hand_s, "at most", 2)
