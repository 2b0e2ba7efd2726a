// What can be shown on the ground. Each layer is fetched from the grid of the DAG that holds it.
import { byIce, byRain, byTemperature, koppenFamilies, koppenInWords } from "./climate-layers.js";
import { pixelOf, pixelOfChannels, RAMPS, rampPixels } from "./colors.js";
import { fetchCovers } from "./covers.js";
import { fetchField, GROUND_TARGET, quantiles } from "./ground.js";

/** @typedef {import("./ground.js").Label} Label */
/** @typedef {import("./ground.js").Field} Field */
/** @typedef {import("./ground.js").Ground} Ground */
/** @typedef {{ramp?: string[], low?: number, high?: number, unit?: string, labels?: Label[], families?: {name: string, members: Label[]}[], note?: string}} Key */
/** @typedef {{pixels?: Uint32Array, key: Key, read?: (cell: number) => string | number, coversSea?: boolean}} Coloring */
/** @typedef {(layer: string) => Promise<Field>} Fetch */
/** @typedef {(fetch: Fetch, ground: Ground) => Promise<Coloring>} Colorist */

export const STEEPEST_DEG = 50;

/** The key has the labels that are in use. @param {(name: string) => string} word @param {boolean} isOfLand @returns {(field: Field, ground: Ground) => Coloring} */
const byLabel = (word, isOfLand) => ({ values, labels }, { wetness }) => {
    const palette = labels.map((label) => pixelOf(label.color)), worded = labels.map(({ name, color }) => ({ name: word(name), color }));
    const pixels = new Uint32Array(values.length), isUsed = new Uint8Array(256);
    for (let cell = 0; cell < values.length; cell++) {
        pixels[cell] = palette[values[cell]];
        if (!isOfLand || wetness[2 * cell]) isUsed[values[cell]] = 1;
    }
    return { pixels, key: { labels: worded.filter((_, i) => isUsed[i]) }, read: (cell) => worded[values[cell]]?.name };
};

/** @param {Field} field @param {Ground} ground @returns {Coloring} */
function byKoppen(field, ground) {
    const { key, ...coloring } = byLabel(koppenInWords, true)(field, ground);
    return { ...coloring, key: { families: koppenFamilies(key.labels ?? []) } };
}

/** @param {string[]} ramp @param {string} unit @param {number} [factor] @returns {(field: Field, ground: Ground) => Coloring} */
const byLogarithm = (ramp, unit, factor = 1) => ({ values }, { wetness }) => {
    const [least, most] = quantiles(values, wetness, [0.02, 1]), palette = rampPixels(ramp);
    const high = Math.max(most, 1e-6), low = Math.min(Math.max(least, high * 1e-5), high / 2), scale = 255 / Math.log(high / low);
    return {
        pixels: new Uint32Array(values.length).map((_, cell) =>
            palette[Math.min(scale * Math.log(Math.max(values[cell], low) / low), 255) | 0]),
        key: { ramp, low: low * factor, high: high * factor, unit },
        read: (cell) => values[cell] * factor,
    };
};

/** @param {Field} field @returns {Coloring} */
function byBasin({ values }) {
    const palette = new Uint32Array(256).map((_, i) => // the golden angle keeps like numbers unlike
        pixelOfChannels([0, 2.1, 4.2].map((phase) => Math.round(170 + 62 * Math.cos(2.39996 * i + phase) - 18 * (i % 3)))));
    return {
        pixels: new Uint32Array(values.length).map((_, cell) => palette[values[cell] & 255]),
        key: { note: "One colour drains to one mouth" },
        read: (cell) => (values[cell] ? `basin ${values[cell]}` : ""),
    };
}

/** @param {Field} field @returns {Coloring} */
function asPicture({ values }) {
    return {
        pixels: new Uint32Array(values.length / 3).map((_, cell) =>
            0xff000000 | (values[3 * cell + 2] << 16) | (values[3 * cell + 1] << 8) | values[3 * cell]),
        key: {},
    };
}

/** @param {string} layer @param {(field: Field, ground: Ground) => Coloring} color @returns {Colorist} */
const from = (layer, color) => async (fetch, ground) => color(await fetch(layer), ground);

const CLIMATE = "grids/climate.grid";

/** The screen colours the two that have no grid, so that they follow the sculpt brush.
 * @type {Record<string, {grid?: string, color?: Colorist}>} */
export const LAYERS = {
    terrain: {},
    satellite: { grid: "surface.grid", color: from("color", asPicture) },
    slope: {},
    class: { grid: "grids/classify.grid", color: from("class", byLabel(String, false)) },
    uplift: { grid: "grids/rates.grid", color: from("uplift", byLogarithm(RAMPS.heat, "mm/yr")) },
    erodibility: { grid: "grids/rates.grid", color: from("erodibility", byLogarithm(RAMPS.rock, "")) },
    drainage: { grid: "grids/mfd.grid", color: from("area", byLogarithm(RAMPS.water, "km²", 1e-6)) },
    basin: { grid: GROUND_TARGET, color: from("basin", byBasin) },
    climate: { grid: CLIMATE, color: from("biome", byLabel((name) => name.replaceAll("_", " "), true)) },
    koppen: { grid: CLIMATE, color: from("koppen", byKoppen) },
    temperature: { grid: CLIMATE, color: byTemperature("") },
    temperature_summer: { grid: CLIMATE, color: byTemperature("summer") },
    temperature_winter: { grid: CLIMATE, color: byTemperature("winter") },
    rain: { grid: CLIMATE, color: byRain("") },
    rain_summer: { grid: CLIMATE, color: byRain("summer") },
    rain_winter: { grid: CLIMATE, color: byRain("winter") },
    ice: { grid: "world.grid", color: byIce },
};

/** @param {string} lane @param {string} name @param {Ground} ground @returns {Promise<Coloring>} */
export async function fetchColoring(lane, name, ground) {
    const { grid, color } = LAYERS[name];
    if (grid && color) return color((layer) => fetchField(lane, grid, layer), ground);
    if (name === "slope") return { key: { ramp: RAMPS.slope, low: 0, high: STEEPEST_DEG, unit: "°" } };
    return { pixels: await fetchCovers(lane), key: { ramp: RAMPS.terrain, low: 0, high: ground.top_m, unit: "m" } };
}
