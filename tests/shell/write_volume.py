"""Usage: write_volume.py HEX

Prints a grid of 3 x 2 cells whose volume has sound checksums. HEX is the code of the second row's
last column, and may be malformed. The column before it is one slab of sand from 0 to 40 steps.
"""
import struct
import sys
import zlib

SAND = bytes.fromhex("01 01 02 50")
rows = [SAND + bytes(4), SAND + bytes(2) + bytes.fromhex(sys.argv[1])]
layer = struct.pack("<4I2i2I", 3, 2, 2, 2, 8, 16, len(rows[0]), len(rows[0] + rows[1]))
layer += b"".join(rows)
header = (
    "graben grid 1\nheader_bytes 00004096\nsize 3 2\ncell_m 2\norigin 10 0\nworld 20 2\nwrap 0\n"
    f"layer volume columns m {len(layer)}\n"
    "class 0 #808080 rock\nclass 1 #606060 hard rock\nclass 2 #e0d0a0 sand\n"
).encode()
header = (header + b"header_crc32 %08x\n" % zlib.crc32(header)).ljust(4096, b"\n")
table = struct.pack("<I", zlib.crc32(layer))
end = b"\ngraben end %08x\n" % zlib.crc32(header + table)
sys.stdout.buffer.write(header + layer.ljust(4096, b"\0") + table + end)
