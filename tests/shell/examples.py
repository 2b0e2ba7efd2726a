"""Runs the examples of manual pages, as they are typed there.

Usage: examples.py STAGE PAGE...

Every literal block is an example. One that starts with { or " is JSON, and is checked as
planet.json or a part of it. Any other is run by bash, and every command in it must succeed.
A comment on the line before the block says otherwise:

    .\\" example: json PROGRAM   it is checked by that program of pipelines/
    .\\" example: file NAME      it is saved for the blocks after it to use
    .\\" example: c HEADER       it is statements, which are linked with libgraben and run
    .\\" example: exit STATUS    it is one command, which exits so
    .\\" example: checkout       it and the blocks after it run in a built checkout
    .\\" example: text           it is a diagram or a format
    .\\" example: skip REASON    it cannot run here

A page's blocks run in order, in its own copy of the folder STAGE/world, with the programs of
STAGE/checkout. manual.bash makes both. GRABEN_SHOW_EXAMPLES=1 prints what each says and costs.
"""

import collections
import concurrent.futures
import dataclasses
import json
import os
import pathlib
import re
import resource
import shutil
import subprocess
import sys

KINDS = ("json", "file", "c", "exit", "skip", "checkout", "text")
BARE_KINDS = ("shell", "checkout", "text")
ESCAPES = {r"\e": "\\", r"\&": "", r"\-": "-", r"\(dq": '"', r"\(aq": "'", r"\(ti": "~", r"\(ha": "^"}
# An example that would change this machine, reach another one or start a server is never run.
OUTSIDE = re.compile(r"\b(sudo|apt|apt-get|dpkg|brew|wsl|ssh|parallel|srun|crontab|make install|graben studio)\b"
                     r"|://|(^|[\s=\"'])/(usr|srv|opt|etc|var|home)\b")
PROLOGUE = "trap 'pwd >~/folder; times' EXIT\n"
LEAST_PLANET = {"width_km": 64, "cell_m": 25}
LIMIT_S = 120
READERS = 2
PROGRAM = """#include <{header}>
static Status example(void) {{
{statements}return OK;
}}
int main(void) {{ return example().failed; }}
"""


class Fault(Exception):
    pass


@dataclasses.dataclass
class Block:
    place: str
    kind: str
    argument: str
    source: str

    def text(self) -> str:
        """What a reader sees, and types."""
        def plain(escape: re.Match) -> str:
            if escape[0] not in ESCAPES:
                raise Fault(f"{escape[0]} does not print as it is written; a backslash is \\e")
            return ESCAPES[escape[0]]

        if re.search(r"^[.']", self.source, re.M):
            raise Fault("a line that starts with . or ' is not printed; put \\& before it")
        return re.sub(r"\\(\(..|.)", plain, self.source, flags=re.S)


def blocks_of(page: pathlib.Path) -> list[Block]:
    text = page.read_text()
    pattern = r'^(?:\.\\" example: (\S+) *([^\n]*)\n)?\.Bd [^\n]*-(?:literal|unfilled)[^\n]*\n(.*?)^\.Ed'
    blocks = []
    for match in re.finditer(pattern, text, re.M | re.S):
        kind, argument, source = match.groups()
        line = text.count("\n", 0, match.start(3))
        if not kind:
            kind, argument = ("json", "planet.jq") if source[0] in '{"' else ("shell", "")
        elif kind not in KINDS:
            kind, argument = "unknown", kind
        blocks.append(Block(f"{page.name}:{line}", kind, argument, source))
    return blocks


def check_json(text: str, program: str, share: pathlib.Path) -> None:
    if text.startswith('"'):
        rest = "".join(f', "{key}": {value}' for key, value in LEAST_PLANET.items()
                       if not re.search(f'^"{key}"', text, re.M))
        text = "{" + text + rest + "}"
    done = subprocess.run(["jq", "--stream", "-n", "-r", "-L", str(share), "-f", str(share / program)],
                          input=f"{json.dumps(text)}\n{text}", capture_output=True, text=True)
    faults = re.findall(r"^(?:error|warn) (.*)", done.stdout, re.M)
    if faults or done.returncode or not done.stdout:
        raise Fault(f"{program}: {' '.join(faults)}{done.stderr}")


class Reader:
    """Someone who types a page's examples, one after another."""

    def __init__(self, stage: pathlib.Path, name: str) -> None:
        self.stage, self.home = stage, stage / "readers" / name
        self.checkout = stage / "checkout"
        self.folder: pathlib.Path | None = None

    def enter(self, original: str) -> pathlib.Path:
        self.home.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-a", self.stage / original, self.home], check=True)
        self.folder = self.home / original
        return self.folder

    def run(self, text: str, status: int) -> None:
        if outside := OUTSIDE.search(text):
            raise Fault(f"{outside[0].strip()} reaches outside the test; mark the block as skip, with the reason")
        folder = self.folder or self.enter("world")
        # set -e overlooks a failure on the left of &&.
        script = re.sub(r"^(.* && .*[^\\|&\n])$", r"\1\n(exit $?)", text, flags=re.M)
        path = f"{self.checkout}/build/bin:{self.stage}/bin:{os.environ['PATH']}"
        before = set(folder.iterdir())
        done = subprocess.run(["timeout", str(LIMIT_S), "bash", "-euo", "pipefail", "-c", PROLOGUE + script],
                              cwd=folder, env=os.environ | {"PATH": path, "HOME": str(self.home)},
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, errors="replace")
        if os.environ.get("GRABEN_SHOW_EXAMPLES"):
            print(f"$ {text}{done.stdout}", file=sys.stderr)
        if done.returncode != status:
            raise Fault(f"exit {done.returncode}, not {status}\n{text}{done.stdout[-1500:]}")
        for made in set(folder.iterdir()) - before:
            if made.is_file() and made.stat().st_size == 0 and made.suffix != ".lock":
                raise Fault(f"{made.name} is empty")
        self.folder = pathlib.Path((self.home / "folder").read_text().rstrip("\n"))

    def follow(self, block: Block) -> str:
        """Returns the word under which the block is counted."""
        if block.kind == "unknown" or (not block.argument and block.kind not in BARE_KINDS):
            raise Fault("the comment before it is not one that tests/shell/examples.py lists")
        if block.kind in ("text", "skip"):
            return block.kind
        if block.kind == "json":
            check_json(block.text(), block.argument, self.checkout / "build/share/graben")
            return "json"
        if block.kind == "file":
            file = (self.folder or self.enter("world")) / block.argument
            file.write_text(block.text())
            return "file"
        if block.kind == "c":
            program = PROGRAM.format(header=block.argument, statements=block.text())
            ((self.folder or self.enter("world")) / "example.c").write_text(program)
            self.run("cc -Wall -Werror -fopenmp -I ~/../../checkout/lib example.c -o example "
                     "~/../../checkout/build/lib/libgraben.a -lpng -lz -lm\n./example\n", 0)
            return "shell"
        if block.kind == "checkout":
            self.checkout = self.enter("checkout")
        self.run(block.text(), int(block.argument) if block.kind == "exit" else 0)
        return "shell"


def read_page(stage: pathlib.Path, page: pathlib.Path) -> tuple[collections.Counter, list[str]]:
    reader, blocks = Reader(stage, page.name), blocks_of(page)
    counts: collections.Counter = collections.Counter()
    said = []
    for block in blocks:
        try:
            if block is blocks[-1] and block.kind == "file":
                raise Fault("no block follows that could use the file")
            counts[reader.follow(block)] += 1
            if block.kind == "skip":
                said.append(f"{block.place}: not run: {block.argument}")
        except Fault as fault:
            counts["failed"] += 1
            said.append(f"{block.place}: FAILED: {fault}")
    shutil.rmtree(reader.home, ignore_errors=True)
    return counts, said


def main() -> int:
    stage, pages = pathlib.Path(sys.argv[1]).resolve(), [pathlib.Path(name) for name in sys.argv[2:]]
    total: collections.Counter = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(READERS) as pool:
        for counts, said in pool.map(lambda page: read_page(stage, page), pages):
            total += counts
            for line in said:
                print(line)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{total['shell']} ran, {total['json']} fit their schemas, {total['file']} were files for those that ran, "
          f"{total['text']} are text, {total['skip']} cannot run here, {total['failed']} failed; "
          f"{used.ru_utime + used.ru_stime:.0f} CPU s")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
