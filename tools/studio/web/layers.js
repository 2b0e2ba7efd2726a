// What can be shown on the ground. Each layer is fetched from the grid of the DAG that holds it.
import { pixelOf, pixelOfChannels, RAMPS, rampPixels } from "./colors.js";
import { asJson, get } from "./link.js";
import { inkRivers } from "./rivers.js";

/** @typedef {{name: string, color: string}} Label */
/** @typedef {{width: number, height: number, cell_m: number, labels: Label[], values: Float32Array | Uint8Array}} Field */
/** @typedef {{ramp?: string[], low?: number, high?: number, unit?: string, labels?: Label[], note?: string}} Key */
/** @typedef {{pixels?: Uint32Array, key: Key, read?: (cell: number) => string | number}} Coloring */
/** @typedef {{width: number, height: number, cell_m: number, heights: Float32Array, wetness: Uint8Array, rivers: import("./rivers.js").Ink, top_m: number}} Ground */

export const STEEPEST_DEG = 50;
export const GROUND_TARGET = "grids/rivers.grid";
const LAKE_COVER = 255;

/** @param {string} lane @param {string} name @param {string} layer @returns {Promise<Field>} */
async function fetchField(lane, name, layer) {
    const bytes = new Uint8Array(await get("layer", { lane, name, layer })), start = bytes.indexOf(10) + 1;
    const header = asJson(bytes.subarray(0, start));
    return { ...header, values: header.type === "f32" ? new Float32Array(bytes.buffer, start) : bytes.subarray(start) };
}

/** Quantiles of a sample of the land's cells. @param {ArrayLike<number>} values @param {Uint8Array} wetness @param {number[]} shares */
function quantiles(values, wetness, shares) {
    const sample = [];
    for (let cell = 0; cell < values.length; cell += 1 + 2 * (values.length >> 16)) {
        if (wetness[2 * cell] && Number.isFinite(values[cell])) sample.push(values[cell]);
    }
    const sorted = Float32Array.from(sample).sort();
    return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? 0);
}

/** `heights` has lakes at their surfaces. `wetness` has two bytes a cell: land, and lake.
 * @param {string} lane @param {number} width_m @param {boolean} wraps @returns {Promise<Ground>} */
export async function fetchGround(lane, width_m, wraps) {
    const [height, land, depth, cover, reaches] = await Promise.all([
        fetchField(lane, "grids/coast.grid", "height"), fetchField(lane, "grids/coast.grid", "land"),
        fetchField(lane, GROUND_TARGET, "water"), fetchField(lane, GROUND_TARGET, "water_cover"),
        get("product", { lane, name: "rivers.geojson" }).then(asJson)]);
    const heights = /** @type {Float32Array} */ (height.values), wetness = new Uint8Array(2 * heights.length);
    for (let cell = 0; cell < heights.length; cell++) {
        heights[cell] = heights[cell] + (cover.values[cell] === LAKE_COVER ? depth.values[cell] : 0) || 0;
        wetness[2 * cell] = land.values[cell] && 255;
        wetness[2 * cell + 1] = cover.values[cell] === LAKE_COVER ? 255 : 0;
    }
    const rivers = inkRivers(reaches, height, width_m, wraps);
    return { ...height, heights, wetness, rivers, top_m: Math.max(quantiles(heights, wetness, [0.999])[0], 1) };
}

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
