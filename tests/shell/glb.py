"""Reads a glTF file that uses no extension, in world metres east, north and up.

glb.py drop FILE NODE    for each "east north" on stdin: the height there of what is under that node,
                         then the texture's colour or the weights; or "none"
glb.py open FILE NODE... the ends of each edge that has a triangle on one side only
glb.py tops FILE NODE    the top of each thing of a kind
glb.py raise FILE NODE   lifts a vertex by a metre, in place: on the first piece's east edge, or a top
"""
from __future__ import annotations

import io
import json
import sys
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

COMMAND, PATH, *NAMES = sys.argv[1:]
BYTES = bytearray(Path(PATH).read_bytes())
START = 28 + int.from_bytes(BYTES[12:16], "little")
FILE = json.loads(BYTES[20:START - 8])
assert "extensionsUsed" not in FILE


def view(index: int) -> memoryview:
    found = FILE["bufferViews"][index]
    return memoryview(BYTES)[START + found["byteOffset"]:][:found["byteLength"]]


def accessor(index: int) -> np.ndarray:
    found = FILE["accessors"][index]
    kind = {5121: "u1", 5123: "u2", 5125: "u4", 5126: "f4"}[found["componentType"]]
    return np.frombuffer(view(found["bufferView"]), kind).reshape(found["count"], -1)


def parts(nodes: list[int], origin: Any = 0, is_named: bool = False) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
    """The first primitive of each mesh under the named nodes, with its vertices and triangles."""
    for node in (FILE["nodes"][i] for i in nodes):
        place, is_wanted = origin + np.array(node["translation"]), is_named or node["name"] in NAMES
        yield from parts(node.get("children", []), place, is_wanted)
        if is_wanted and "mesh" in node:
            part = FILE["meshes"][node["mesh"]]["primitives"][0]
            own = accessor(part["attributes"]["POSITION"]) * np.array(node.get("scale", 1.0))
            at = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).apply(own) + place
            yield part, at[:, [0, 2, 1]] * (1, -1, 1), accessor(part["indices"]).reshape(-1, 3).astype(int)


def drop(place: np.ndarray) -> list[Any]:
    for part, at, triangles in PARTS:
        corners = at[triangles, :2] - place
        shares = np.cross(np.roll(corners, -1, 1), np.roll(corners, -2, 1))
        for hit in np.flatnonzero((shares >= 0).all(1))[:1]:
            mix, own, names = shares[hit] / shares[hit].sum(), triangles[hit], part["attributes"]
            rest = [weight for name in names if name.startswith("COLOR_") and name != "COLOR_0"
                    for weight in mix @ accessor(names[name])[own]]
            if "baseColorTexture" in FILE["materials"][part["material"]]["pbrMetallicRoughness"]:
                picture = Image.open(io.BytesIO(view(FILE["images"][0]["bufferView"])))
                rest = picture.getpixel(tuple(map(int, mix @ accessor(names["TEXCOORD_0"])[own] * picture.size)))
            return [round(mix @ at[own, 2], 4), *rest]
    return ["none"]


def open_edges() -> np.ndarray:
    places, numbers = np.unique(np.concatenate([at[triangles].reshape(-1, 3) for _, at, triangles in PARTS]).round(4),
                                axis=0, return_inverse=True)
    starts, ends = numbers.ravel(), np.roll(numbers.reshape(-1, 3), -1, 1).ravel()
    is_open = ~np.isin(starts * len(places) + ends, ends * len(places) + starts)
    return np.hstack([places[starts[is_open]], places[ends[is_open]]])


def tops() -> Iterator[np.ndarray]:
    kinds = json.loads(Path(PATH).with_name("manifest.json").read_text())["scene"]["kinds"]
    each = next(kind["vertices"] for kind in kinds if kind["name"] in NAMES)
    return (top for _, at, _ in PARTS for top in at[each - 1::each].round(2))


PARTS = list(parts(FILE["scenes"][0]["nodes"]))
if COMMAND == "raise":
    positions = accessor(PARTS[0][0]["attributes"]["POSITION"])
    positions[np.flatnonzero(positions[:, 0] == positions[:, 0].max())[3] if "ground" in NAMES else -1, 1] += 1
    Path(PATH).write_bytes(BYTES)
elif COMMAND == "drop":
    for point in np.loadtxt(sys.stdin, ndmin=2):
        print(*drop(point))
else:
    for row in list(open_edges()) if COMMAND == "open" else list(tops()):
        print(*row)
