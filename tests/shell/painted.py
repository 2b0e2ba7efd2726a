"""What the tests of the painting passes measure with."""
import json
import struct
import subprocess
import sys
import zlib
from typing import Any

import numpy as np
from PIL import Image

__all__ = ["Image", "decode_png", "graben", "json", "layer", "near", "np", "pieces", "sys", "traces"]


def graben(*arguments: str) -> bytes:
    return subprocess.run(["graben", *arguments], check=True, stdout=subprocess.PIPE).stdout


def layer(path: str, name: str) -> Any:
    width = json.loads(graben("info", "--json", path))["width"]
    raw = graben("export", "--quiet", "--format", "f32", "--layer", name, path)
    return np.frombuffer(raw, "<f4").reshape(-1, width)


def near(value: float, expected: float, tolerance: float) -> None:
    assert abs(value - expected) <= tolerance, f"{value} is not {expected} within {tolerance}"


def traces(path: str) -> list[list[Any]]:
    """Each fault's lines, as arrays of points."""
    with open(path, encoding="utf-8") as file:
        features = json.load(file)["features"]
    return [[np.array(line) for line in f["geometry"]["coordinates"]] for f in features]


def pieces(mask: Any, corners: bool, wrap: bool = False) -> int:
    """Counts connected pieces, by joining runs of cells."""
    starts = mask & ~np.pad(mask, ((0, 0), (1, 0)))[:, :-1]
    runs = np.cumsum(starts).reshape(mask.shape) * mask
    parent = list(range(int(starts.sum()) + 1))
    runs = np.hstack([runs, runs[:, :1]]) if wrap else runs
    pairs = [(runs[:, :-1], runs[:, 1:]), (runs[:-1], runs[1:])]
    pairs += [(runs[:-1, :-1], runs[1:, 1:]), (runs[:-1, 1:], runs[1:, :-1])] if corners else []

    def root(run: int) -> int:
        while parent[run] != run:
            parent[run] = parent[parent[run]]
            run = parent[run]
        return run

    for a, b in pairs:
        for code in np.unique((a * len(parent) + b)[(a != b) & (a > 0) & (b > 0)]).tolist():
            parent[root(code // len(parent))] = root(code % len(parent))
    return sum(parent[run] == run for run in range(1, len(parent)))


def unfilter(line: list[int], above: list[int], kind: int, step: int) -> None:
    for i, b in enumerate(above):
        a, c = (line[i - step], above[i - step]) if i >= step else (0, 0)
        paeth = min((a, b, c), key=lambda v: abs(a + b - c - v)) if kind == 4 else 0
        line[i] = (line[i] + (0, a, b, (a + b) // 2, paeth)[kind]) & 255


def decode_samples(header: bytes, data: bytes) -> Any:
    width, height, bits, colour, _, _, interlaced = struct.unpack(">IIBBBBB", header)
    channels = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour]
    samples, at = np.zeros((height, width, channels), int), 0
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    passes = adam7 if interlaced else [(0, 0, 1, 1)]
    for x, y, dx, dy in passes:
        part = samples[y::dy, x::dx]
        used = part.shape[1] * channels * bits
        above = [0] * -(-used // 8)
        for row in part[: len(part) if used else 0]:
            line = list(data[at + 1:at + 1 + len(above)])
            unfilter(line, above, data[at], max(1, channels * bits // 8))
            at, above = at + 1 + len(line), line
            digits = np.unpackbits(np.array(line, np.uint8))[:used].reshape(-1, channels, bits)
            row[:] = digits @ (1 << np.arange(bits)[::-1])
    return samples


def decode_png(path: str) -> Any:
    """Each pixel's 0xRRGGBB as stored, or -1 if it is under half opaque. It shares no code with libpng."""
    with open(path, "rb") as file:
        data = file.read()
    chunks: dict[bytes, bytes] = {}
    at = 8
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        chunks[name] = chunks.get(name, b"") + data[at + 8:at + 8 + size]
        at += 12 + size
    samples = decode_samples(chunks[b"IHDR"], zlib.decompress(chunks[b"IDAT"]))
    top, colour, clear = (1 << chunks[b"IHDR"][8]) - 1, chunks[b"IHDR"][9], chunks.get(b"tRNS", b"")
    if colour == 3:
        rgb = np.array(list(chunks[b"PLTE"])).reshape(-1, 3)[samples[..., 0]]
        opaque = np.array(list(clear) + [255] * 256)[samples[..., 0]] >= 128
    else:
        rgb = np.rint(samples * 255 / top).astype(int)[..., [0, 1, 2] if colour & 2 else [0, 0, 0]]
        opaque = samples[..., -1] > top / 2 if colour & 4 else np.ones(samples.shape[:2], bool)
        opaque &= (samples != np.frombuffer(clear, ">u2")).any(-1) if clear else True
    return np.where(opaque, rgb @ [1 << 16, 1 << 8, 1], -1)
