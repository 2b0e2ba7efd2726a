// Fetches the ground, and any other layer, from the grids of the DAG.
import { asJson, get } from "./link.js";
import { inkRivers } from "./rivers.js";
import { wraps } from "./shapes.js";

/** @typedef {{name: string, color: string}} Label */
/** @typedef {{width: number, height: number, cell_m: number, labels: Label[], values: Float32Array | Uint8Array}} Field */
/** @typedef {import("./rivers.js").Ink} Ink */
/** @typedef {import("./raster.js").Box} Box */
/** @typedef {{width: number, height: number, cell_m: number}} Size */
/** @typedef {{heights: Float32Array, wetness: Uint8Array}} Samples `heights` has lakes at their surfaces. `wetness` has two bytes a cell: land, and lake. */
/** @typedef {Size & Samples} Relief */
/** @typedef {Box & Samples & {map: Size}} Piece Some of the cells of a map. */
/**
 * `lakeDepths` is 0 off the lakes. `sketched` is there until the final level comes: it covers the ground that is a sketch's,
 * where the rivers are out of date. `piece` has all that differs from any earlier ground with the same `rivers`.
 * @typedef {Relief & {lakeDepths: Float32Array, rivers: Ink, top_m: number, sketched?: Ink, piece?: Piece}} Ground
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

/** The height at which the colours of the land end. @param {Samples} samples @param {any} planet */
export function topOf({ heights, wetness }, { palette, elevation_m }) {
    return Number(palette?.land_top_m) || Math.max(quantiles(heights, wetness, [0.999])[0], LEAST_TOP_SHARE * (elevation_m?.[1] ?? 0), 1);
}

/** @param {string} lane @param {"sketch" | "final"} level @param {Box} [box] @returns {Promise<Piece & {depths: Float32Array}>} */
async function fetchLevel(lane, level, box) {
    const reply = await get("ground", { lane, level, ...box }), { header: { width, height, cell_m }, start } = headerOf(reply);
    const given = box ?? { x: 0, y: 0, width, height }, cells = given.width * given.height;
    return {
        ...given, map: { width, height, cell_m }, heights: new Float32Array(reply, start, cells),
        wetness: new Uint8Array(reply, start + 4 * cells, 2 * cells), depths: new Float32Array(reply.slice(start + 6 * cells)),
    };
}

/** The draft's first level. @param {Box} [box] By default the whole map. @returns {Promise<Piece>} */
export const fetchSketch = (box) => fetchLevel("draft", "sketch", box);

/** @param {Piece} whole @returns {Relief} */
export const asRelief = ({ map, heights, wetness }) => ({ ...map, heights, wetness });

/** A sketch of the whole map, as ground that has no rivers yet. @param {Piece} whole @param {any} planet @returns {Ground} */
export function asGround(whole, planet) {
    const blank = { width: 1, height: 1, cover: new Uint8Array(1) };
    return { ...asRelief(whole), lakeDepths: new Float32Array(whole.heights.length), rivers: blank, sketched: blank, top_m: topOf(whole, planet) };
}

/** The final level: the ground after every pass that shapes it, with its rivers.
 * @param {string} lane @param {{width_m: number, json: {planet: any}}} world @returns {Promise<Ground>} */
export async function fetchGround(lane, { width_m, json: { planet } }) {
    const [whole, reaches] = await Promise.all([fetchLevel(lane, "final"), get("product", { lane, name: "rivers.geojson" }).then(asJson)]);
    const { heights, wetness, depths } = whole, lakeDepths = new Float32Array(heights.length);
    for (let cell = 0, next = 0; next < depths.length && cell < heights.length; cell++) {
        if (wetness[2 * cell + 1]) lakeDepths[cell] = depths[next++];
    }
    return { ...asRelief(whole), lakeDepths, rivers: inkRivers(reaches, whole, width_m, wraps(planet)), top_m: topOf(whole, planet) };
}
