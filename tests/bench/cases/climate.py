"""The climate of the Earth's real heights, against the observed Köppen map of Beck et al. (2018)."""

from __future__ import annotations

import json
from dataclasses import dataclass

import numpy as np

from harness import DATA, Bench, Figures, case
from rasters import Field

HEIGHTS = DATA / "dems" / "earth_etopo.tif"
OBSERVED = DATA / "maps" / "earth_koppen.png"
SHAPE = (720, 1440)
CELL_M = 27830
SECOND_DESERT_RGB = 0xFF1400  # the picture has two reds for BWh
TARGETS = {"biomes": 0.72, "groups": 0.75, "classes": 0.50}

# Biomes are compared in five zones, which Köppen's classes give too.
BIOME_ZONES = {
    "E": ("ice", "tundra"),
    "taiga": ("taiga",),
    "B": ("cold_desert", "steppe", "desert", "shrubland"),
    "forest": ("temperate_forest", "temperate_rainforest"),
    "A": ("savanna", "seasonal_forest", "rainforest"),
}

# West, east, south and north, and the bound on the mean rain in m/yr.
PLACES = {
    "India": ((74, 86, 10, 26), "at least", 0.9),
    "Bengal": ((87, 92, 22, 26), "at least", 1.2),
    "south China": ((105, 120, 22, 30), "at least", 1.2),
    "the Sahara": ((-10, 30, 18, 30), "at most", 0.15),
    "Arabia": ((39, 55, 18, 30), "at most", 0.25),
    "the Gobi": ((98, 111, 40, 45), "at most", 0.2),
    "the Atacama": ((-71, -69, -27, -19), "at most", 0.1),
    "Somalia": ((43, 51, 2, 11), "at most", 0.65),
}

LATITUDE = 90 - (np.arange(SHAPE[0])[:, None] + 0.5) * 180 / SHAPE[0]
LONGITUDE = (np.arange(SHAPE[1])[None, :] + 0.5) * 360 / SHAPE[1] - 180


@dataclass(frozen=True)
class Earth:
    height: Field
    colours: Field  # of the observed map, as 0xRRGGBB
    weight: Field  # the true area of the land north of 60 S

    def moved(self, mirror: bool, turn_deg: float) -> Earth:
        columns = round(turn_deg * SHAPE[1] / 360)
        parts = (self.height, self.colours, self.weight)
        return Earth(*(np.roll(part[::-1] if mirror else part, columns, 1) for part in parts))


def read_earth(bench: Bench) -> Earth:
    translate = ("gdal_translate", "-q", "-of", "ENVI", "-ot", "Float32", "-outsize", SHAPE[1], SHAPE[0])
    bench.run(*translate, HEIGHTS.resolve(), "heights.raw")
    bench.run(*translate, "-expand", "rgb", "-co", "INTERLEAVE=BSQ", OBSERVED.resolve(), "observed.raw")
    height, (red, green, blue) = bench.raw("heights.raw", SHAPE), bench.raw("observed.raw", (3, *SHAPE))
    colours = red * 65536 + green * 256 + blue
    colours[colours == SECOND_DESERT_RGB] = 0xFF0000
    return Earth(height, colours, np.cos(np.radians(LATITUDE)) * (height > 0) * (LATITUDE > -60))


def zone(code: str) -> str:
    return code[0] if code[0] in "ABE" else "taiga" if code[0] == "D" and code[-1] in "cd" else "forest"


def run_climate(bench: Bench, earth: Earth, repeat: int = 1) -> float:
    earth.height.astype("<f4").tofile(bench.folder / "earth.f32")
    frame = ("--width", SHAPE[1], "--height", SHAPE[0], "--cell-m", CELL_M, "--wrap")
    bench.ours("bare.grid", "import", "--format", "f32", "--layer", "height", *frame, "earth.f32", repeat=1)
    bench.ours("earth.grid", "calc", "--type", "u8", "--in", "bare.grid", "land = height > 0", repeat=1)
    return bench.ours("climate.grid", "climate", "earth.grid", repeat=repeat).seconds


def agreement(bench: Bench, earth: Earth) -> Figures:
    """Return the shares of the land on which climate.grid agrees with the observed map."""
    layers = json.loads(bench.run(bench.graben, "info", "--json", "climate.grid"))["layers"]
    labels = {layer["name"]: layer.get("classes") for layer in layers}
    # The layer has the map's colours, between no_data and sea.
    truth = np.zeros(SHAPE, int)
    for number, label in list(enumerate(labels["koppen"]))[1:-1]:
        truth[earth.colours == int(label["color"][1:], 16)] = number
    weight = earth.weight * (truth > 0)
    koppen, biome = (bench.layer("climate.grid", name).astype(int) for name in ("koppen", "biome"))
    codes = np.array([label["name"] for label in labels["koppen"]])
    zone_of = {name: key for key, names in BIOME_ZONES.items() for name in names}
    our_zones = np.array([zone_of.get(label["name"], "") for label in labels["biome"]])
    agree = {
        "biomes": our_zones[biome] == np.array([zone(code) for code in codes])[truth],
        "groups": codes.astype("U1")[koppen] == codes.astype("U1")[truth],
        "classes": koppen == truth,
    }
    return {name: float((weight * same).sum() / weight.sum()) for name, same in agree.items()}


@case
def climate(bench: Bench) -> None:
    """climate on the Earth's heights in GRABEN_DATA, against the observed Köppen map"""
    if not (HEIGHTS.exists() and OBSERVED.exists()):
        bench.row("unjudged", f"{DATA} lacks the Earth", "", "0.72 of the biomes")
        return
    earth = read_earth(bench)
    bench.target("seconds", run_climate(bench, earth, repeat=3), "under", 3)
    shares = agreement(bench, earth)
    for name, least in TARGETS.items():
        bench.check(f"{name}: the share of the land that agrees", shares[name], "at least", least)
    rain = bench.layer("climate.grid", "rain")
    for name, ((west, east, south, north), relation, bound) in PLACES.items():
        inside = (west < LONGITUDE) & (east > LONGITUDE) & (south < LATITUDE) & (north > LATITUDE)
        bench.check(f"rain in {name}, m/yr", np.average(rain, weights=earth.weight * inside), relation, bound)
    for name, moved in {"mirrored": earth.moved(True, 0), "turned": earth.moved(False, 137)}.items():
        run_climate(bench, moved)
        change = max(abs(share - shares[key]) for key, share in agreement(bench, moved).items())
        bench.check(f"the greatest change of a share when {name}", change, "at most", 0.02)
