"""Saves one picture in each of the ways that paint programs do, with the same pixels in all.

Usage: png_forms.py painting|overlay|grey FOLDER
"""

import pathlib
import struct
import sys
import zlib

import numpy as np
from PIL import Image

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


def chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def packed(row: np.ndarray, bits: int) -> bytes:
    if bits >= 8:
        return row.astype(">u2" if bits == 16 else "u1").tobytes()
    return np.packbits(np.unpackbits(row.astype("u1").reshape(-1, 1), axis=1)[:, 8 - bits:]).tobytes()


def png(samples: np.ndarray, kind: int, bits: int = 8, chunks: bytes = b"", interlaced: bool = False) -> bytes:
    passes = [samples[y::down, x::across] for x, y, across, down in ADAM7] if interlaced else [samples]
    rows = b"".join(b"\0" + packed(row, bits) for part in passes for row in part)
    head = struct.pack(">IIBBBBB", samples.shape[1], samples.shape[0], bits, kind, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunks + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def picture(what: str) -> np.ndarray:
    row, column = np.mgrid[:40, :80]
    radius = np.hypot(column - 40, row - 20)
    line = (abs(row - 20) < 2) & (column > 36) & (column < 60)
    pixels = np.zeros((40, 80, 4), int)
    if what == "painting":
        pixels[:] = 0x1B, 0x3A, 0x6B, 255
        pixels[radius < 17] = 0x7F, 0xB0, 0x69, 255
        pixels[radius < 7] = 0x8A, 0x6A, 0x48, 255
    elif what == "overlay":
        pixels[line] = 0x20, 0x60, 0xE0, 255
        pixels[np.hypot(column - 32, row - 14) < 3] = 0xD0, 0x34, 0x2C, 255
    else:  # with greys that a gamma would move, on both sides of a half
        pixels[..., :3] = np.select([line, row < 10, row > 30], [255, 0x66, 0x22], 0)[..., None]
        pixels[line & (column < 44), :3] = 0x88
        pixels[..., 3] = 255
    return pixels


def forms(pixels: np.ndarray) -> dict[str, bytes]:
    colors, indices = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
    indices = indices.reshape(pixels.shape[:2])
    opaque = (pixels[..., 3] == 255).all()
    palette = chunk(b"PLTE", packed(colors[:, :3], 8)) + (b"" if opaque else chunk(b"tRNS", packed(colors[:, 3], 8)))
    primaries = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
    made = {
        "plain": png(pixels, RGBA),
        "deep": png(pixels * 257, RGBA, 16),
        "interlaced": png(pixels, RGBA, interlaced=True),
        "linear": png(pixels, RGBA, chunks=chunk(b"gAMA", struct.pack(">I", 100000)) + chunk(b"cHRM", primaries)),
        "srgb": png(pixels, RGBA, chunks=chunk(b"sRGB", b"\0") + chunk(b"bKGD", struct.pack(">3H", 255, 0, 255))),
        "palette": png(indices, PALETTE, chunks=palette),
        "palette4": png(indices, PALETTE, 4, palette, interlaced=True),
        "rgb": png(pixels[..., :3], RGB, chunks=b"" if opaque else chunk(b"tRNS", bytes(6))),
    }
    if (pixels[..., 0] == pixels[..., 2]).all():
        made |= {
            "grey": png(pixels[..., 0], GREY),
            "grey4": png(pixels[..., 0] // 17, GREY, 4),
            "grey16": png(pixels[..., 0] * 257, GREY, 16, chunk(b"gAMA", struct.pack(">I", 45455))),
            "grey-alpha": png(pixels[..., 2:], GREY_ALPHA),
        }
    return made


def main() -> None:
    pixels, folder = picture(sys.argv[1]), pathlib.Path(sys.argv[2])
    folder.mkdir()
    for name, content in forms(pixels).items():
        path = folder / f"{name}.png"
        path.write_bytes(content)
        if name != "grey16":  # which Pillow clips
            assert (np.asarray(Image.open(path).convert("RGBA")) == pixels).all(), name


if __name__ == "__main__":
    main()
