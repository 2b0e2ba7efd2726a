"""What the peers' drivers share. They run in the peers' environment, and print JSON last."""

from __future__ import annotations

import argparse
import ctypes

import numpy as np

from rasters import Field

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def raster_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("raster", help="little-endian float32 rows")
    parser.add_argument("rows", type=int)
    parser.add_argument("columns", type=int)
    return parser


def read_raster(path: str, args: argparse.Namespace) -> Field:
    return np.fromfile(path, "<f4").reshape(args.rows, args.columns).astype(np.float64)


def keep_freed_memory() -> None:
    """Stop glibc returning freed blocks, which spares a peer a page fault per temporary."""
    libc = ctypes.CDLL(None)
    libc.mallopt(M_TRIM_THRESHOLD, -1)
    libc.mallopt(M_MMAP_MAX, 0)
