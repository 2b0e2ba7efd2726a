"""Usage: read_grid.py FILE

A reader written from graben-grid(5) and graben-volume(5) alone. It checks every byte and prints the
grid as JSON.
"""
import json
import struct
import sys
import zlib
from collections.abc import Iterator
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


def read_number(code: Iterator[int]) -> int:
    byte = next(code)
    return byte if byte < 128 else byte - 128 + 128 * read_number(code)


def signed(number: int) -> int:
    return ~(number >> 1) if number & 1 else number >> 1


def read_strip(code: Iterator[int], count: int) -> Iterator[tuple[int, list[list[int]]]]:
    fold, slabs = 0, list[list[int]]()
    for _ in range(count):
        head = read_number(code)
        fold += signed(head >> 2)
        if head & 1:
            old = slabs + [[0, 0, 0]] * 64
            slabs = [[*old[i][:2], next(code)] for i in range(next(code))]
        for slab in slabs:
            slab[0] += signed(read_number(code)) if head & 2 else 0
            slab[1] += signed(read_number(code))
        yield fold, slabs
    assert next(code, None) is None


def read_columns(stored: bytes) -> Iterator[list[tuple[float, float, int]]]:
    width, height, bedded, count = struct.unpack_from("<4I", stored)
    contacts = struct.unpack_from(f"<{count}i", stored, 16)
    strips = [min(64, width - x) for _ in range(height) for x in range(0, width, 64)]
    ends = (0, *struct.unpack_from(f"<{len(strips)}I", stored, 16 + 4 * count))
    code = stored[16 + 4 * (count + len(strips)) :]
    for i, columns in enumerate(strips):
        for fold, slabs in read_strip(iter(code[ends[i] : ends[i + 1]]), columns):
            intervals, top = [], 0
            for gap, thickness, material in slabs:
                foot, top = top + gap, top + gap + thickness
                beds = [contact - fold for contact in contacts if material < bedded]
                edges = [foot, *(bed for bed in beds if foot < bed < top), top]
                for low, high in zip(edges, edges[1:]):
                    hard = sum(bed <= low for bed in beds) % 2
                    intervals.append((low / 64, high / 64, material + hard))
            yield intervals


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
        if layer["type"] == "columns":
            layer["columns"] = list(read_columns(stored))
            continue
        samples = struct.iter_unpack("<" + SAMPLE[layer["type"]], stored)
        layer["samples"] = " ".join(",".join(f"{v:g}" for v in sample) for sample in samples)
    assert data[at:] == table + b"\ngraben end %08x\n" % zlib.crc32(data[:header_bytes] + table)
    return grid


with open(sys.argv[1], "rb") as file:
    print(json.dumps(read_grid(file.read())))
