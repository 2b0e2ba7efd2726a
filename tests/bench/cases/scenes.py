"""graben gltf, web and atlas."""

from __future__ import annotations

import json

from harness import Bench, case
from rasters import noise_dem


@case
def scenes(bench: Bench) -> None:
    """gltf, web and atlas on 4 x 4 km of the noise DEM, and memory against a sixteenth of that"""
    side_m = 4096 // bench.shrink
    bench.save("dem", "height", noise_dem(side_m // 8) / 4, cell_m=8)
    for tool, flags in (("gltf", ("--no-scene",)), ("web", ("--max-zoom", 16, "--maplibre-url", "maplibre/"))):
        small, whole = (
            bench.ours("log", tool, "dem.grid", *flags, "--window-m", f"0,0,{side},{side}",
                       "--out", f"{tool}-{side}", repeat=1)
            for side in (side_m // 4, side_m)
        )
        checked = bench.ours("log", "check", f"{tool}-{side_m}", "--source", "dem.grid", repeat=1)
        bench.note(f"{tool}: {whole.seconds:.2f} s and {whole.peak_bytes / 1e6:.0f} MB; "
                   f"its check: {checked.seconds:.2f} s")
        growth = whole.peak_bytes / small.peak_bytes
        bench.target(f"{tool}'s memory for 16 times the ground", growth, "under", 1.5)
    scene = bench.ours("log", "gltf", "dem.grid", "--out", "scene", repeat=1)
    bench.note(f"gltf with scene.glb, which is held whole: {scene.seconds:.2f} s and {scene.peak_bytes / 1e6:.0f} MB")
    maps = bench.ours("log", "atlas", "dem.grid", "--out", "atlas", repeat=1)
    bench.note(f"three maps of 2048 x 2048: {maps.seconds:.2f} s and {maps.peak_bytes / 1e6:.0f} MB")


@case
def planet_atlas(bench: Bench) -> None:
    """the nine sheets of an invented planet, against the four of them that fill the window"""
    bench.run(bench.graben, "init", "planet", "--random", "--width-km", 40000, "--cell-m", 28000 * bench.shrink)
    bench.run(bench.graben, "make", "-C", "planet", "world.grid", "surface.grid")
    (bench.folder / "four.json").write_text(
        json.dumps({"layers": [{"style": style} for style in ("relief", "biome", "satellite", "parchment")]}))
    ground = ("planet/out/world.grid", "--fallback", "planet/out/surface.grid", "--rivers", "planet/out/grids/rivers.table")
    nine = bench.ours("log", "atlas", *ground, "--out", "nine")
    four = bench.ours("log", "atlas", *ground, "--layers", "four.json", "--out", "four")
    bench.note(f"nine sheets: {nine.seconds:.2f} s and {nine.peak_bytes / 1e6:.0f} MB; four: {four.seconds:.2f} s")
