"""Usage: read_grid.py FILE

A reader written from graben-grid(5) alone. It checks every byte and prints the grid as JSON.
"""
import json
import struct
import sys
import zlib
from typing import Any

SAMPLE = {"u8": "B", "u16": "H", "f32": "f", "rgb8": "3B"}
BLOCK = 1 << 20


def read_header(data: bytes) -> tuple[dict[str, Any], int]:
    magic, length, _ = data.split(b"\n", 2)
    assert magic == b"graben grid 1" and length.startswith(b"header_bytes ")
    size = int(length.split()[1])
    assert size % 4096 == 0
    text = data[:size].rstrip(b"\n") + b"\n"
    assert text[-22:] == b"header_crc32 %08x\n" % zlib.crc32(text[:-22])
    grid: dict[str, Any] = {"layers": [], "passes": []}
    for line in text.decode().split("\n")[2:-2]:
        key, value = line.split(" ", 1)
        if key == "layer":
            fields = zip(("name", "type", "unit", "bytes"), value.split(" "))
            grid["layers"].append(dict(fields, classes=[]))
        elif key == "class":
            grid["layers"][-1]["classes"].append(value.split(" ", 2))
        elif key == "pass":
            grid["passes"].append(value)
        else:
            grid[key] = value
    return grid, size


def read_grid(data: bytes) -> dict[str, Any]:
    grid, header_bytes = read_header(data)
    at, table = header_bytes, b""
    for layer in grid["layers"]:
        length = int(layer["bytes"])
        stored, padding = data[at : at + length], -length % 4096
        assert data[at + length : at + length + padding] == bytes(padding)
        at += length + padding
        for start in range(0, length, BLOCK):
            table += struct.pack("<I", zlib.crc32(stored[start : start + BLOCK]))
        samples = struct.iter_unpack("<" + SAMPLE[layer["type"]], stored)
        layer["samples"] = " ".join(",".join(f"{v:g}" for v in sample) for sample in samples)
    assert data[at:] == table + b"\ngraben end %08x\n" % zlib.crc32(data[:header_bytes] + table)
    return grid


with open(sys.argv[1], "rb") as file:
    print(json.dumps(read_grid(file.read())))
