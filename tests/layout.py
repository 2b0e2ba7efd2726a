"""Holds the sources to the layout that graben-architecture(7) lists. Run it in the checkout."""
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

PAGE = Path("man/graben-architecture.7")
MOST_TOP_FOLDERS = 12
TYPE_NAME = re.compile(r"^(?:\} |typedef [^\n(]*?[ *]|typedef [^\n(]*\(\*)([A-Z]\w*)[;()\[]", re.M)


def faults() -> Iterator[str]:
    order = [Path(name) for name in re.findall(r"^\.It Pa ((?:lib|tools)/\w\S*) Ta ", PAGE.read_text(), re.M)]
    sources = sorted(path for path in [*Path("lib").rglob("*.[ch]"), *Path("tools").glob("*/*.[ch]")]
                     if path.parent != Path("tools/install"))
    tops = [path for path in Path("lib").iterdir() if path.is_dir()]
    if len(tops) > MOST_TOP_FOLDERS:
        yield f"lib has {len(tops)} folders, and may have {MOST_TOP_FOLDERS}"
    yield from (f"{PAGE} lists {folder}, which does not exist" for folder in order if not folder.is_dir())
    yield from (f"{PAGE} has no line for {folder}" for folder in sorted({path.parent for path in sources} - {*order}))

    headers_of = defaultdict(list)
    for path in (path for path in sources if path.parent in order):
        text = path.read_text()
        for name in re.findall(r'^#include "(.*)"', text, re.M):
            folder = Path("lib" if Path("lib", name).exists() else "tools", name).parent
            if folder not in order[:order.index(path.parent) + 1]:
                yield f"{path} includes {name}, whose folder does not come before its own in {PAGE}"
        for name in {*TYPE_NAME.findall(text)} if path.suffix == ".h" else []:
            headers_of[name].append(str(path))
    yield from (f"{' and '.join(headers)} define the type {name}" for name, headers in sorted(headers_of.items())
                if len(headers) > 1)


def jq_faults() -> Iterator[str]:
    """The build puts a program's modules into one file, where a name that two define would hide one."""
    for path in sorted(Path("pipelines").glob("*.jq")):
        linked = subprocess.run(["awk", "-f", "tools/link-jq.awk", path], check=True, capture_output=True, text=True)
        heads = re.findall(r"^def (\w+)(\([^)]*\))?:", linked.stdout, re.M)
        names = [(name, arguments.count(";") + bool(arguments)) for name, arguments in heads]
        yield from (f"{path} and its modules define {name} twice" for name, count in set(names)
                    if names.count((name, count)) > 1)


sys.exit("\n".join([*faults(), *jq_faults()]) or None)
