"""The water in and round a locked window, from the tables that graben rivers writes.

locked_water.py compare OLD NEW WINDOW_M RIM_M: prints figures of the two, as JSON.
locked_water.py rewrite LOCK PART OFFSET HEX: changes a part's bytes, or with no HEX cuts it there,
and keeps the checksums right.
"""
import json
import math
import struct
import sys
import zlib
from pathlib import Path

Vertex = tuple[float, ...]  # x, y, z, width, depth
Line = list[Vertex]


def read_table(path: str) -> tuple[list[Line], list[Line]]:
    """Gives the reaches and the lakes."""
    table = Path(path).read_bytes()
    reaches, lakes, rings = struct.unpack_from("<3q", table, 16)
    vertices = [v[:5] for v in struct.iter_unpack("<2d4f", table[72 + 104 * (reaches + lakes) + 16 * rings:])]
    spans = [struct.unpack_from("<2q", table, 72 + 104 * i + 32) for i in range(reaches + lakes)]
    lines = [vertices[first:first + count] for first, count in spans]
    return lines[:reaches], lines[reaches:]


def compare(old_path: str, new_path: str, window: str, rim: str) -> None:
    west, south, width, height = map(float, window.split(","))

    def beyond(v: Vertex) -> float:
        return math.hypot(max(west - v[0], v[0] - west - width, 0), max(south - v[1], v[1] - south - height, 0)) - float(rim)

    def inside(lines: list[Line]) -> set[Vertex]:
        return {v for line in lines for v in line if beyond(v) <= 0}

    def turn_deg(a: Vertex, b: Vertex, c: Vertex) -> float:
        turn = math.atan2(c[1] - b[1], c[0] - b[0]) - math.atan2(b[1] - a[1], b[0] - a[0])
        return abs(math.degrees(math.remainder(turn, math.tau)))

    (old, old_shores), (new, new_shores) = read_table(old_path), read_table(new_path)
    joins = [three for line in new for three in zip(line, line[1:], line[2:]) if 0 < beyond(three[1]) < 150]
    print(json.dumps({
        "rivers": len(inside(old)), "shores": len(inside(old_shores)),
        "lost": len(inside(old) - inside(new)), "added": len(inside(new) - inside(old)),
        "shores_moved": len(inside(old_shores) ^ inside(new_shores)),
        "furthest_m": max((min(math.dist(v[:2], u[:2]) for line in new for u in line) for v in inside(old)), default=0),
        "turn_deg": max((turn_deg(*three) for three in joins), default=None),
        "widening": max((max(a[3] / b[3], b[3] / a[3]) for a, b, _ in joins), default=None),
        "least_head_m": min((beyond(line[0]) for line in new if beyond(line[0]) > 0 and inside([line])), default=None),
    }))


def rewrite(path: str, name: str, offset: str, digits: str = "") -> None:
    head, body = Path(path).read_bytes().split(b"\n\n", 1)
    first, *lines, _ = head.decode().split("\n")
    text, parts = first + "\n", b""
    for _, part, count, _ in map(str.split, lines):
        content, body = body[:int(count)], body[int(count):]
        if part == name:
            new = bytes.fromhex(digits)
            content = content[:int(offset)] + (new and new + content[int(offset) + len(new):])
        text += f"part {part} {len(content)} {zlib.crc32(content):08x}\n"
        parts += content
    Path(path).write_bytes(f"{text}{zlib.crc32(text.encode()):08x}\n\n".encode() + parts)


if __name__ == "__main__":
    if sys.argv[1] == "compare":
        compare(*sys.argv[2:])
    else:
        rewrite(*sys.argv[2:])
