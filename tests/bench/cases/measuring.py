"""The passes before and after the solve, on the demo as a planet of 78 M cells."""

from __future__ import annotations

import json

from harness import ROOT, Bench, case

DEMO = ROOT / "fixtures" / "demo"
LEGEND = ("--legend", DEMO / "legend.json")


def planet(bench: Bench) -> tuple[object, ...]:
    return ("--width-km", 100, "--cell-m", 8 * bench.shrink, "--wrap", "--coast-jitter-px", 3)


@case
def geology(bench: Bench) -> None:
    """classify, uplift and faults on the demo, as a planet of 78 M cells"""
    rates = ("--take", "class=classify.grid", "--take", "land,lake,uplift=uplift.grid")
    inputs: dict[str, tuple[object, ...]] = {
        "classify": (*planet(bench), DEMO / "painting.png"),
        "uplift": ("--made-only", "classify.grid"),
        "faults": ("--made-only", *rates),
    }
    seconds = {
        tool: bench.ours(f"{tool}.grid", tool, *LEGEND, *flags, repeat=2).seconds
        for tool, flags in inputs.items()
    }
    rows, columns = bench.shape("classify.grid")
    bench.note(", ".join(f"{tool} {time:.2f} s" for tool, time in seconds.items()))
    bench.budget("classify, uplift and faults", sum(seconds.values()), rows * columns, 0.25)
    info = json.loads(bench.run(bench.graben, "info", "--json", "faults.grid"))
    fastest = next(layer["max"] for layer in info["layers"] if layer["name"] == "faulting")
    bench.check("greatest rate of faulting, in mm/yr", fastest, "at least", 0.1)


@case
def plan_and_stats(bench: Bench) -> None:
    """plan, stats and report on the demo's painting, as a planet of 78 M cells"""
    bench.ours("painted.grid", "classify", *LEGEND, *planet(bench), DEMO / "painting.png", repeat=1)
    bench.ours("rates.grid", "uplift", *LEGEND, "painted.grid", repeat=1)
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
    baked_deg = {row["name"]: row["slope_median_deg"] for row in stats["classes"]}
    ratios = {row["name"]: row["typical_deg"] / baked_deg[row["name"]] for row in plan["classes"]}
    bench.note("typical over baked: " + ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()))
    errors = [abs(ratio - 1) for ratio in ratios.values()]
    bench.check("error of the typical slope, in the worst class", max(errors), "under", 0.25)
