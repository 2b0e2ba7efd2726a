// Fetches the ground, and any other layer, from the grids of the DAG.
import { asJson, get } from "./link.js";
import { inkRivers } from "./rivers.js";

/** @typedef {{name: string, color: string}} Label */
/** @typedef {{width: number, height: number, cell_m: number, labels: Label[], values: Float32Array | Uint8Array}} Field */
/** @typedef {import("./rivers.js").Ink} Ink */
/**
 * `heights` has lakes at their surfaces, and `lakeDepths` is 0 off them. `wetness` has two bytes a cell: land, and lake.
 * @typedef {{width: number, height: number, cell_m: number, heights: Float32Array, wetness: Uint8Array, lakeDepths: Float32Array}} Relief
 */
/**
 * `sketched` is there until the final level comes. It covers the ground that is a sketch's, where the rivers are out of date.
 * @typedef {Relief & {rivers: Ink, top_m: number, sketched?: Ink}} Ground
 */

export const GROUND_TARGET = "grids/rivers.grid";
/** Of the heights that the world allows for. The first plain that is painted then gets no snow. */
const LEAST_TOP_SHARE = 0.25;

/** A reply's line of JSON, and where its samples start. @param {ArrayBuffer} reply */
function headerOf(reply) {
    const bytes = new Uint8Array(reply), start = bytes.indexOf(10) + 1;
    return { header: asJson(bytes.subarray(0, start)), start };
}

/** @param {string} lane @param {string} name @param {string} layer @returns {Promise<Field>} */
export async function fetchField(lane, name, layer) {
    const reply = await get("layer", { lane, name, layer }), { header, start } = headerOf(reply);
    return { ...header, values: header.type === "f32" ? new Float32Array(reply, start) : new Uint8Array(reply, start) };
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

/** The height at which the colours of the land end. @param {Relief} relief @param {any} planet */
export function topOf({ heights, wetness }, { palette, elevation_m }) {
    return Number(palette?.land_top_m) || Math.max(quantiles(heights, wetness, [0.999])[0], LEAST_TOP_SHARE * (elevation_m?.[1] ?? 0), 1);
}

/** @param {string} lane @param {"sketch" | "final"} level @returns {Promise<Relief>} */
export async function fetchRelief(lane, level) {
    const reply = await get("ground", { lane, level }), { header: { width, height, cell_m }, start } = headerOf(reply), cells = width * height;
    const heights = new Float32Array(reply, start, cells), wetness = new Uint8Array(reply, start + 4 * cells, 2 * cells);
    const depths = new Float32Array(reply.slice(start + 6 * cells)), lakeDepths = new Float32Array(cells);
    for (let cell = 0, next = 0; next < depths.length && cell < cells; cell++) {
        if (wetness[2 * cell + 1]) lakeDepths[cell] = depths[next++];
    }
    return { width, height, cell_m, heights, wetness, lakeDepths };
}

/** The final level: the ground after every pass that shapes it, with its rivers.
 * @param {string} lane @param {{width_m: number, json: {planet: any}}} world @returns {Promise<Ground>} */
export async function fetchGround(lane, { width_m, json: { planet } }) {
    const [relief, reaches] = await Promise.all([fetchRelief(lane, "final"), get("product", { lane, name: "rivers.geojson" }).then(asJson)]);
    return { ...relief, rivers: inkRivers(reaches, relief, width_m, planet.wrap === true), top_m: topOf(relief, planet) };
}
