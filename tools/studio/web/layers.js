// What can be shown on the ground. Each layer is fetched from the grid of the DAG that holds it.
import { pixelOf, pixelOfChannels, RAMPS, rampPixels } from "./colors.js";
import { fetchField, GROUND_TARGET, quantiles } from "./ground.js";

/** @typedef {import("./ground.js").Label} Label */
/** @typedef {import("./ground.js").Field} Field */
/** @typedef {import("./ground.js").Ground} Ground */
/** @typedef {{ramp?: string[], low?: number, high?: number, unit?: string, labels?: Label[], note?: string}} Key */
/** @typedef {{pixels?: Uint32Array, key: Key, read?: (cell: number) => string | number}} Coloring */

export const STEEPEST_DEG = 50;

/** @param {Field} field @returns {Coloring} */
function byLabel({ values, labels }) {
    const palette = labels.map((label) => pixelOf(label.color)), isUsed = new Uint8Array(256);
    return {
        pixels: new Uint32Array(values.length).map((_, cell) => ((isUsed[values[cell]] = 1), palette[values[cell]])),
        key: { labels: labels.filter((_, i) => isUsed[i]) },
        read: (cell) => labels[values[cell]]?.name,
    };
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

/** The screen colours the two that have no grid, so that they follow the sculpt brush.
 * @type {Record<string, {grid?: string, layer?: string, color?: (field: Field, ground: Ground) => Coloring}>} */
export const LAYERS = {
    terrain: {},
    satellite: { grid: "surface.grid", layer: "color", color: asPicture },
    class: { grid: "grids/classify.grid", layer: "class", color: byLabel },
    uplift: { grid: "grids/rates.grid", layer: "uplift", color: byLogarithm(RAMPS.heat, "mm/yr") },
    erodibility: { grid: "grids/rates.grid", layer: "erodibility", color: byLogarithm(RAMPS.rock, "") },
    drainage: { grid: "grids/mfd.grid", layer: "area", color: byLogarithm(RAMPS.water, "km²", 1e-6) },
    slope: {},
    basin: { grid: GROUND_TARGET, layer: "basin", color: byBasin },
    climate: { grid: "grids/climate.grid", layer: "biome", color: byLabel },
};

/** @param {string} lane @param {string} name @param {Ground} ground @returns {Promise<Coloring>} */
export async function fetchColoring(lane, name, ground) {
    const { grid, layer, color } = LAYERS[name];
    if (grid && layer && color) return color(await fetchField(lane, grid, layer), ground);
    return { key: name === "slope" ? { ramp: RAMPS.slope, low: 0, high: STEEPEST_DEG, unit: "°" } : { ramp: RAMPS.terrain, low: 0, high: ground.top_m, unit: "m" } };
}
