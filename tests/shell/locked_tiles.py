"""What the tests of locked tiles compare, and how they damage a lock."""
import glob
import json
import zlib
from typing import Any

import numpy as np

TYPES = {"u8": "u1", "u16": "<u2", "f32": "<f4", "rgb8": "V3"}


def read(path: str) -> tuple[dict[str, str], dict[str, Any]]:
    """A grid's header and layers. Labelled layers hold names, and the rest their bits."""
    with open(path, "rb") as file:
        data = file.read()
    at = int(data.split(b"\n", 2)[1].split()[1])
    lines = [line.split(" ", 1) for line in data[:at].decode().split("\n") if " " in line]
    layers: dict[str, Any] = {}
    names: dict[str, list[str]] = {}
    for key, value in lines:
        if key == "layer":
            name, kind, _, size = value.split()
            if kind in TYPES:
                layers[name] = np.frombuffer(data[at:at + int(size)], TYPES[kind])
            at += -(-int(size) // 4096) * 4096
        elif key == "class":
            names.setdefault(name, []).append(value.split(" ", 2)[2])
    return dict(lines), layers | {name: np.array(names[name])[layers[name]] for name in layers if name in names}


def ground(out: str, west: float, south: float, width: float, height: float) -> dict[str, Any]:
    """A window of a build's tiles, north row first, which may cross the seam."""
    window: dict[str, Any] = {}
    for path in glob.glob(f"{out}/tiles/*/tile.grid"):
        header, layers = read(path)
        (across, down), (left, top), (turn, rows) = (map(int, header[key].split()) for key in ("size", "origin", "world"))
        cell = float(header["cell_m"])
        x = (np.arange(round(west / cell), round((west + width) / cell)) - left) % turn
        y = np.arange(rows - round((south + height) / cell), rows - round(south / cell)) - top
        inside = (x < across) & ((y >= 0) & (y < down))[:, None]
        for name, values in layers.items():
            window.setdefault(name, np.zeros(inside.shape, "U40" if values.dtype.kind == "U" else values.dtype))
            window[name][inside] = values[(y[:, None] * across + x)[inside]]
    assert window["height"].all()
    return window


def changed(a: dict[str, Any], b: dict[str, Any]) -> list[str]:
    """The layers that differ. Materials of equal weight may have changed places."""
    def whole(window: dict[str, Any]) -> dict[str, Any]:
        mix = np.sort([np.char.add(np.where(window[f"weight{k}"] > 0, window[f"material{k}"], ""),
                                   window[f"weight{k}"].astype("U3")) for k in range(4)], axis=0)
        return window | {f"material{k}": mix[k].astype("U50") for k in range(4)}
    a, b = whole(a), whole(b)
    return [name for name in a if a[name].tobytes() != b[name].tobytes()]


def things(out: str, west: float, south: float, width: float, height: float) -> list[tuple[str, ...]]:
    """The things in a window, each with the name of its kind."""
    with open(f"{out}/state/planet.source", encoding="utf-8") as file:
        turn = 1000 * json.load(file)["width_km"]
    found = []
    for path in glob.glob(f"{out}/tiles/*/scatter.txt"):
        with open(path, encoding="utf-8") as file:
            lines = [line.split() for line in file]
        kinds = [line[6] for line in lines if line[0] == "kind"]
        found += [(kinds[int(line[0])], *line[1:]) for line in lines if line[0].isdigit()
                  and (float(line[1]) - west) % turn < width and 0 <= float(line[2]) - south < height]
    return sorted(found)


def tamper(path: str, out: str, name: str, change: Any) -> None:
    """Writes a lock whose checksums are sound, but whose part of that name has been changed."""
    with open(path, "rb") as file:
        head, rest = file.read().split(b"\n\n", 1)
    lines = head.split(b"\n")
    text, body = lines[0] + b"\n", b""
    for _, part, size, _ in (line.split() for line in lines[1:-1]):
        content, rest = rest[:int(size)], rest[int(size):]
        content = change(content) if part == name.encode() else content
        text += b"part %s %d %08x\n" % (part, len(content), zlib.crc32(content))
        body += content
    with open(out, "wb") as file:
        file.write(text + b"%08x\n\n" % zlib.crc32(text) + body)
