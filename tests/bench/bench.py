"""Time graben beside its peers, and check what was timed. Exits 1 if a target is missed.

A case is a function marked @case in a module of cases/.
"""

from __future__ import annotations

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from harness import CASES, HERE, THREADS, Bench, Trouble


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("only", nargs="*", help="cases to run; by default all")
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds bin/")
    parser.add_argument("--peers", type=Path, required=True, help="the peers' environment")
    parser.add_argument("--shrink", type=int, default=1, choices=[1, 2, 4, 8, 16])
    args = parser.parse_args()
    for name in args.only:
        if name not in CASES:
            parser.error(f"no case is named {name}; there are: {' '.join(CASES)}")
    return args


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(": ")[1] for line in lines if line.startswith("model name")), "unknown")


def main() -> int:
    for module in sorted((HERE / "cases").glob("*.py")):
        importlib.import_module(f"cases.{module.stem}")
    args = parse_args()
    print(f"{processor()}; graben on {THREADS} threads, timed as whole processes")
    if args.shrink > 1:
        print(f"Sides are 1/{args.shrink} of those that the targets are for: speed is not judged.")
    bench = Bench(args.build.resolve(), args.peers.resolve(), args.shrink)
    for name in args.only or CASES:
        print(f"\n{name}: {CASES[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="graben-bench-") as folder:
            bench.folder = Path(folder)
            try:
                CASES[name](bench)
            except Trouble as trouble:
                bench.row("missed", "the case runs", str(trouble), "no error")
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in bench.verdicts.items()))
    return 1 if bench.verdicts["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
