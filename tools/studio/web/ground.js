// Fetches the ground, and any other layer, from the grids of the DAG.
import { asJson, get } from "./link.js";
import { inkRivers } from "./rivers.js";

/** @typedef {{name: string, color: string}} Label */
/** @typedef {{width: number, height: number, cell_m: number, labels: Label[], values: Float32Array | Uint8Array}} Field */
/** @typedef {{width: number, height: number, cell_m: number, heights: Float32Array, wetness: Uint8Array, rivers: import("./rivers.js").Ink, top_m: number}} Ground */

export const GROUND_TARGET = "grids/rivers.grid";
const LAKE_COVER = 255;

/** @param {string} lane @param {string} name @param {string} layer @returns {Promise<Field>} */
export async function fetchField(lane, name, layer) {
    const bytes = new Uint8Array(await get("layer", { lane, name, layer })), start = bytes.indexOf(10) + 1;
    const header = asJson(bytes.subarray(0, start));
    return { ...header, values: header.type === "f32" ? new Float32Array(bytes.buffer, start) : bytes.subarray(start) };
}

/** Quantiles of a sample of the land's cells. @param {ArrayLike<number>} values @param {Uint8Array} wetness @param {number[]} shares */
export function quantiles(values, wetness, shares) {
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
