"""graben plan, stats and report on a large planet."""

from __future__ import annotations

import json

from harness import HERE, Bench, case

DEMO = HERE.parent.parent / "fixtures" / "demo"


@case
def plan_and_stats(bench: Bench) -> None:
    """plan, stats and report on the demo's painting, as a planet of 78 M cells"""
    legend = ("--legend", DEMO / "legend.json")
    frame = ("--width-km", 100, "--cell-m", 8 * bench.shrink, "--wrap")
    bench.ours("painted.grid", "classify", *legend, *frame, DEMO / "painting.png", repeat=1)
    bench.ours("rates.grid", "uplift", *legend, "painted.grid", repeat=1)
    solve_s = bench.ours("ground.grid", "solve", "--made-only", "rates.grid", repeat=1).seconds
    rows, columns = bench.shape("ground.grid")
    elevation = ("--elevation-m", "-1024,2048")
    baked = (*elevation, "--painted", "painted.grid", "--in", "ground.grid", "--in", "painted.grid")

    plan_s = bench.ours("plan.json", "plan", "--json", *elevation, "rates.grid").seconds
    bench.budget("plan", plan_s, rows * columns, 0.1)
    stats_s = bench.ours("stats.json", "stats", "--json", *baked).seconds
    bench.budget("stats", stats_s, rows * columns, 0.1)
    bench.note(f"report: {bench.ours('report.html', 'report', *baked, repeat=1).seconds:.3f} s")

    plan = json.loads((bench.folder / "plan.json").read_text())
    stats = json.loads((bench.folder / "stats.json").read_text())
    bench.note(f"solve: {solve_s:.1f} s, and plan expected {plan['solve_s']:.1f} s")
    bench.note(f"top: {stats['height_max_m']:.0f} m, and plan expected {plan['top_m']:.0f} m")
    errors = [
        abs(planned["typical_deg"] / measured["slope_median_deg"] - 1)
        for planned, measured in zip(plan["classes"], stats["classes"], strict=True)
    ]
    bench.check("error of the typical slope, in the worst class", max(errors), "under", 0.25)
