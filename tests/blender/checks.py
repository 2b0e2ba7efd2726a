"""Run by Blender, with a build's folder, a plain export of part of it, and a folder for renders."""
from __future__ import annotations

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.kdtree import KDTree

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from stage import heights_on, light, load, render, values, vertices

OUT, PLAIN, RENDERS = (Path(word) for word in sys.argv[-3:])
SCENE = json.loads((OUT / "gltf/manifest.json").read_text())["scene"]
WEST, SOUTH, WIDTH, HEIGHT = SCENE["window_m"]
MIDDLE = (WEST + WIDTH / 2, SOUTH + HEIGHT / 2)
RANDOM = np.random.default_rng(1)


def sample(places: np.ndarray, *layers: str) -> list[dict[str, str]]:
    command = ["graben", "sample", str(OUT), "--points", "-", *(word for name in layers for word in ("--layer", name))]
    points = "".join(f"{east},{north}\n" for east, north in places[:, :2])
    return list(csv.DictReader(subprocess.check_output(command, input=points, text=True).splitlines()))


def column(rows: list[dict[str, str]], name: str) -> np.ndarray:
    return np.array([float(row[name]) for row in rows])


def read_scatter() -> dict[str, tuple[float, np.ndarray]]:
    """Each kind's height, and its rows of east, north, height, yaw and scale."""
    lines = [line.split(" ", 6) for path in OUT.glob("tiles/*/scatter.txt") for line in path.read_text().splitlines()]
    kinds = {words[6]: float(words[3]) for words in lines if words[0] == "kind"}
    rows = np.array([words for words in lines if words[0].isdigit()], float)
    return {name: (tall, rows[rows[:, 0] == k, 1:]) for k, (name, tall) in enumerate(kinds.items())}


def furthest(found: np.ndarray, wanted: np.ndarray) -> float:
    """The longest way from a wanted place to the nearest that was found."""
    tree = KDTree(len(found))
    for i, place in enumerate(found - wanted[0]):
        tree.insert(place, i)
    tree.balance()
    return max(tree.find(place)[2] for place in wanted - wanted[0])


def pieces(name: str) -> Any:
    return bpy.data.objects[name].children


def cells(count: int) -> np.ndarray:
    """The centres of some of the window's cells."""
    return (WEST, SOUTH) + SCENE["spacing_m"] * (RANDOM.integers(0, min(WIDTH, HEIGHT) // SCENE["spacing_m"], (count, 2)) + 0.5)


def check_ground() -> None:
    places = cells(3000)
    worst = np.abs(heights_on(pieces("ground"), places + 0.004) - column(sample(places), "height_m")).max()
    assert worst <= SCENE["error_m"] + 0.02 < 0.5, worst
    corner, size = np.reshape(SCENE["uv_window_m"], (2, 2))
    for piece in pieces("ground"):
        at = vertices(piece)[values(piece.data.loops, "vertex_index", 1, np.int32)[:, 0], :2]
        assert np.abs(values(piece.data.uv_layers[0].data, "uv", 2) * size + corner - at).max() < 0.01
    print(f"ok   the ground has UVs, and is within {worst:.3f} m of graben sample at {len(places)} places")


def check_water() -> None:
    places = cells(300000)
    rows = sample(places, "water")
    bed, depth = column(rows, "height_m"), column(rows, "water")
    for name, where, slack_m in (("sea", (depth > 1) & (bed < -1), 0.001), ("rivers", (depth > 0.2) & (bed > 1), 0.05)):
        chosen = np.flatnonzero(where)[:500]
        level = heights_on(pieces("water"), places[chosen] + 0.004)
        right = np.mean(np.abs(level - (bed + depth)[chosen]) <= slack_m)
        shown = np.mean(level > heights_on(pieces("ground"), places[chosen] + 0.004))
        assert len(chosen) > 100 and min(right, shown) == 1, (name, len(chosen), right, shown)
        print(f"ok   {name}: of {len(chosen)} places, {right:.0%} have water at its level and {shown:.0%} show it")
    dry = np.flatnonzero(depth == 0)[:3000]
    assert np.mean(heights_on(pieces("water"), places[dry]) > bed[dry] + 0.1) < 0.005


def check_things() -> None:
    listed = {kind["name"]: kind for kind in SCENE["kinds"]}
    for name, (tall, rows) in SCATTER.items():
        if listed[name]["merged"]:
            each = listed[name]["vertices"]
            found = np.concatenate([tops_of(piece, each) for piece in pieces(name)])
            wanted = rows[:, :3] + np.outer(tall * rows[:, 4], (0, 0, 1))
        else:
            found, wanted = np.array([thing.matrix_world.translation for thing in pieces(name)]), rows[:, :3]
        assert len(found) == len(wanted) > 0, (name, len(found), len(wanted))
        worst = furthest(found, wanted)
        some = rows[RANDOM.choice(len(rows), 500)]
        hover = np.percentile(some[:, 2] - heights_on(pieces("ground"), some), 99)
        assert worst < 0.005 and hover < 0.3, (name, worst, hover)
        print(f"ok   all {len(found)} of {name} are within {1000 * worst:.0f} mm of their places, and on the ground")


def tops_of(piece: Any, each: int) -> np.ndarray:
    """A thing's top is the last vertex of its body, which has the first material."""
    corners = values(piece.data.loops, "vertex_index", 1, np.int32).reshape(-1, 3)
    body = np.unique(corners[values(piece.data.polygons, "material_index", 1, np.int32)[:, 0] == 0])
    return vertices(piece)[body[each - 1::each]]


def show(name: str, is_shown: bool) -> None:
    for thing in bpy.data.objects[name].children_recursive:
        thing.hide_render = not is_shown


def check_plan() -> None:
    """Under an even white sky, matt ground shows much its own colour."""
    side = 250
    light((1, 1, 1), 0)
    show("things", False)
    show("water", False)
    bare = render(RENDERS / "plan.png", (*MIDDLE, 9000), (), (side, side), WIDTH)
    assert bare[..., 3].min() > 254, "the background shows through the ground"
    across = (np.arange(side) + 0.5) * WIDTH / side
    places = np.stack(np.meshgrid(WEST + across, SOUTH + HEIGHT - across), -1).reshape(-1, 2)
    wanted = np.array([list(bytes.fromhex(row["color"].lstrip("#"))) for row in sample(places, "color")])
    found = bare[..., :3].reshape(-1, 3)
    likeness = min(np.corrcoef(found[:, c], wanted[:, c])[0, 1] for c in range(3))
    off = np.median(np.abs(found - wanted))
    assert likeness > 0.95 and off < 12, (likeness, off)
    print(f"ok   seen from above the ground has no gap, and the layer color: r = {likeness:.3f}, {off:.0f} codes off")
    show("things", True)
    show("water", True)


def check_crowns() -> None:
    """With the ground hidden, a close plan is opaque just where the scatter has things."""
    side, span_m, feet = 400, 200, np.concatenate([rows for _, rows in SCATTER.values()])
    middle = SCATTER["conifer"][1][0, :2].clip((WEST + span_m, SOUTH + span_m), (WEST + WIDTH - span_m, SOUTH + HEIGHT - span_m))
    show("terrain", False)
    show("things", True)
    solid = render(RENDERS / "crowns.png", (*middle, 9000), (), (side, side), span_m, 2)[..., 3] > 127
    show("terrain", True)
    spots = ((feet[:, :2] - middle) * (1, -1) / span_m + 0.5) * side
    near = spots[(np.abs(spots - side / 2) < side).all(1)]
    inside = near[((near >= 0) & (near < side)).all(1)].astype(int)
    assert len(inside) > 100 and solid[inside[:, 1], inside[:, 0]].all()
    drawn = np.argwhere(solid)[::20, ::-1]
    assert np.linalg.norm(drawn[:, None] - near, axis=2).min(1).max() * span_m / side < 7
    print(f"ok   a render has a thing over each of {len(inside)} feet, and nothing between")


def check_view() -> None:
    light((0.45, 0.6, 0.9), 3.5)
    picture = render(RENDERS / "shore.png", (16900, 25950, 40), (17800, 23500, 150), (480, 270))
    sky, land, sea = (np.median(picture[rows, 160:320, :3], (0, 1)) for rows in np.s_[:20, 130:160, -20:])
    assert sky[2] > sky[1] > sky[0] > 150 and land[1] > max(land[0], land[2]) and sea[2] > sea[0] + 40, (sky, land, sea)
    print("ok   from the shore there is sky, then green land, then blue water")


def check_plain_chunks() -> None:
    manifest = json.loads((PLAIN / "manifest.json").read_text())
    load(*(PLAIN / chunk["levels"][0]["file"] for chunk in manifest["chunks"]))
    feet = np.concatenate([rows[:, :3] for _, rows in SCATTER.values()])
    corner, size = np.reshape(manifest["window_m"], (2, 2))
    wanted = feet[((feet[:, :2] >= corner) & (feet[:, :2] < corner + size)).all(1)]
    found = np.array([thing.matrix_world.translation for thing in bpy.data.objects if thing.parent])
    assert len(found) == len(wanted) > 500 and furthest(found, wanted) < 0.005, (len(found), len(wanted))
    ground = bpy.data.objects["ground"]
    loops = RANDOM.choice(len(ground.data.loops), 500)
    at = vertices(ground)[[ground.data.loops[i].vertex_index for i in loops]]
    uv = values(ground.data.uv_layers[0].data, "uv", 2)[loops]
    assert np.abs(uv * 256 + at.min(0)[:2] // 256 * 256 - at[:, :2]).max() < 0.01
    weights = np.hstack([values(layer.data, "color", 4)[loops] for layer in ground.data.color_attributes[1:]])
    for own, row in zip(weights, sample(at)):
        assert abs(255 * own[manifest["materials"].index(row["material0"])] - float(row["weight0"])) < 3, (own, row)
    print(f"ok   plain chunks have all their {len(found)} things, and UVs and weights")


SCATTER = read_scatter()
load(OUT / "gltf/scene.glb")
print(f"ok   Blender {bpy.app.version_string} imports scene.glb as {len(bpy.data.objects)} objects")
for check in (check_ground, check_water, check_things, check_plan, check_crowns, check_view, check_plain_chunks):
    check()
