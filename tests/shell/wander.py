"""Seeded histories of a world folder: edits, builds, and a user's own files among the products.

usage: wander.py strew|edit SEED STEPS, in a folder that holds the world w.
"""
import hashlib
import json
import os
import random
import re
import shutil
import stat
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

OUT = Path("w/out")
TARGETS = ["world", "tiles", "scatter", "views", "draft", "heightmap", "satellite", "jolt", "walk"]
AWKWARD = [
    "notes.txt", "section-valley.png", "section-a;touch RAN;.png", "section-$(touch RAN).png", "caves.blend",
    "dungeons.old", "a b.grid", "*", "-rf", "line\nbreak.png", "`touch RAN`.mk", "view-$(shell touch RAN).args",
    "x1_y1.bak", "land-1.in.grid", "2021", ".graben-tmp-mine", ".next", ".old", "%.witness", "größe.png",
    "notes.receipt", "#: a=b.command"]
# Each of these is a product under some settings.
PRODUCTS = [
    "world.grid", "preview.png", "heightmap.png", "faults.geojson", "dungeons.json", "overlay-draft.png",
    "section-cut.png", "views", "views/near.png", "tiles", "tiles/tiles.txt", "tiles/x4_y2", "tiles/x4_y2/mark.png",
    "tiles/x5_y2/scatter.txt", "tiles/x6_y2/tile.grid", "tiles/x4_y2/caves.geojson", "grids", "grids/smooth.grid",
    "grids/faults.grid", "grids/land/land-50-10.grid", "state/marks.json", "state/grids-smooth.grid.command",
    "state/manifest.mk", "state/jolt.exported", "jolt", "jolt/README.txt", "current", "published/0002"]


def change(name: str, edit: Callable[[Any], Any]) -> None:
    path = Path("w", name)
    value = json.loads(path.read_text())
    edit(value)
    path.write_text(json.dumps(value))


def toggle(name: str, keys: list[Any], value: Any) -> None:
    def edit(at: Any) -> None:
        for key in keys[:-1]:
            at = at[key] if isinstance(at, list) else at.setdefault(key, {})
        if at.pop(keys[-1], None) != value:
            at[keys[-1]] = value
    change(name, edit)


def edit_world(chance: random.Random) -> None:
    def rate(legend: Any) -> None:
        legend["classes"][chance.randrange(1, 4)]["uplift_mm_yr"] = chance.choice([0.1, 0.4, 1])

    def rename(legend: Any) -> None:
        index = chance.randrange(5)
        legend["classes"][index]["name"] = f"class {index} {chance.random():.2f}"

    def repaint() -> None:
        os.rename("w/painting.png", "spare.png")
        os.rename("other.png", "w/painting.png")
        os.rename("spare.png", "other.png")

    def window(planet: Any) -> None:
        planet["tiles"]["window_m"][0] = chance.choice([4000, 5000])

    section = {"name": "cut", "line_m": [[5100, 2200], [5900, 2800]], "width_px": 300}
    switches: list[tuple[str, list[Any], Any]] = [
        ("legend.json", ["classes", 2, "faults"], {"per_1000km2": 400, "throw_m": 100, "length_km": 2}),
        ("legend.json", ["classes", 2, "summit_m"], 300),
        ("planet.json", ["marks"], "towns.json"),
        ("planet.json", ["seed"], 5),
        ("planet.json", ["volumes"], {"dungeons": False, "sections": [section]}),
        ("planet.json", ["pipeline", "smooth"], True),
        ("planet.json", ["pipeline", "climate", "erodes"], True),
        ("planet.json", ["pipeline", "classify", "far"], 41),
        ("planet.json", ["pipeline", "coast", "swell_deg"], 100),
        ("planet.json", ["pipeline", "erode", "strength"], 2),
        ("planet.json", ["pipeline", "marks", "seed"], 3),
        ("planet.json", ["sculpt"], [{"file": "hill.png", "window_m": [4200, 2200, 400, 400], "range_m": [-9, 9]}])]
    edits: list[Callable[[], None]] = [
        lambda: change("legend.json", rate), lambda: change("legend.json", rename), repaint,
        lambda: change("planet.json", window),
        lambda: change("planet.json", lambda planet: planet["views"][0].update(name=chance.choice(["near", "far"])))]
    pick = chance.randrange(len(edits) + len(switches))
    if pick < len(edits):
        edits[pick]()
    else:
        toggle(*switches[pick - len(edits)])


def describe(path: Path, dated: bool) -> tuple:
    info = path.lstat()
    if stat.S_ISDIR(info.st_mode):
        return (info.st_mode,)
    content = os.readlink(path) if path.is_symlink() else hashlib.sha1(path.read_bytes()).digest()
    return info.st_mode, content, info.st_mtime_ns if dated else 0


def survey(top: Path, dated: bool = True) -> dict[str, tuple]:
    paths = (Path(folder, name) for folder, folders, files in os.walk(top) for name in folders + files)
    return {str(path.relative_to(top)): describe(path, dated) for path in paths}


def plant(chance: random.Random, mine: dict[Path, tuple]) -> None:
    """Adds a file, a folder or a link, in a new place or in a product's."""
    folders = sorted(Path(folder) for folder, _, _ in os.walk(OUT) if Path(folder) not in mine)
    path = OUT / chance.choice(PRODUCTS) if chance.random() < 0.25 else chance.choice(folders) / chance.choice(AWKWARD)
    if path in mine or any(above in mine or above.is_symlink() for above in path.parents):
        return
    if os.path.lexists(path):
        # What is in state/ and in an export is mended, whatever it holds.
        if path.parent.name in ("state", "jolt") or not path.is_file() or path.is_symlink():
            return
        path.unlink()
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = chance.randrange(6)
    if kind < 3 or path.name in ("grids", "tiles", "views", "x4_y2", "jolt") and kind == 3:
        path.write_text(f"mine {chance.random()}\n")
        path.chmod(chance.choice([0o600, 0o644, 0o755]))
        os.utime(path, (0, chance.choice([1e9, 4e9])))
    elif kind == 3:
        path.mkdir(0o750)
    else:
        path.symlink_to(Path(chance.choice(["photos", "photos/one.png", "photos/none"])).absolute())
    mine[path] = describe(path, True)


def make(*words: str) -> subprocess.CompletedProcess:
    return subprocess.run(["graben", "make", "-C", "w", "--quiet", *words], capture_output=True, text=True)


def build_among(words: list[str], mine: dict[Path, tuple]) -> int:
    """Builds, moving away whatever is refused. Returns how many were."""
    for refusals in range(100):
        before, photos = survey(OUT), survey(Path("photos"))
        result = make(*words)
        print(words, result.returncode, result.stderr)
        for path, was in mine.items():
            assert os.path.lexists(path) and describe(path, True) == was, f"{path!r} was touched"
        assert survey(Path("photos")) == photos and not list(Path().rglob("RAN"))
        is_dry = bool({"-n", "-q", "why"} & set(words))
        if is_dry or result.stderr.startswith("graben make: ") and result.returncode == 2:
            assert survey(OUT) == before, "the folder changed"
        if result.returncode == 0 or result.returncode == 1 and "-q" in words:
            return refusals
        named = [path for path in mine if re.search(rf"(: |write ){re.escape(str(path.relative_to(OUT)))}(:| is )", result.stderr)
                 or re.search(rf"such as {re.escape(path.name)}[,/]", result.stderr.replace("?", "\n"))]
        assert named, "it failed, and named none of the user's files"
        for path in named:
            path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()
            del mine[path]
    raise AssertionError("it never built")


def strew(chance: random.Random, steps: int) -> None:
    Path("photos").mkdir()
    Path("photos/one.png").write_text("a photo")
    OUT.mkdir(exist_ok=True)
    mine: dict[Path, tuple] = {}
    refusals = 0
    for _ in range(steps):
        for _ in range(12):
            plant(chance, mine)
        edit_world(chance)
        goals = chance.sample(TARGETS + ["publish"] * 2, chance.randint(1, 3))
        refusals += build_among([chance.choice(["-n", "-q", "why"]), *goals], mine)
        refusals += build_among(goals + (["-B"] if chance.random() < 0.1 else []), mine)
    assert refusals and len(mine) > 4 * steps


def wander(chance: random.Random, steps: int) -> None:
    for _ in range(steps):
        edit_world(chance)
        edit_world(chance)
        goals = TARGETS + (["volumes"] if "volumes" in json.loads(Path("w/planet.json").read_text()) else [])
        result = make(*chance.sample(goals, chance.randint(1, 4)))
        assert result.returncode == 0, result.stderr
    shutil.rmtree("clean", ignore_errors=True)
    for out in (OUT, Path("clean")):
        result = make(f"OUT={out}", *goals)
        assert result.returncode == 0, result.stderr
    ours, theirs = survey(OUT, False), survey(Path("clean"), False)
    # These say how the folder got here, for graben make why.
    differing = [name for name in ours.keys() | theirs.keys()
                 if ours.get(name) != theirs.get(name) and "earlier" not in name]
    assert not differing, sorted(differing)


if __name__ == "__main__":
    {"strew": strew, "edit": wander}[sys.argv[1]](random.Random(int(sys.argv[2])), int(sys.argv[3]))
