// A stroke on the map of a sphere. The brush is round on the ground, so it widens toward a pole and can cover one.
import { ROUGHNESS, roughReach } from "./rough.js";

/** @typedef {import("./raster.js").Raster} Raster */
/** @typedef {{x: number, y: number}} Point */

/** Dabs this many to a radius leave scallops of under 1 % of it. */
const DABS_PER_RADIUS = 4, LEAST_STEP_PX = 0.5;
/** A smaller radius, in pixels, would only fray. */
const SMALLEST_ROUGH = 3;

/** @param {number} angle */
const haversine = (angle) => Math.sin(angle / 2) ** 2;

/** @param {Raster} raster @param {number} y */
const latitudeAt = ({ height }, y) => Math.PI * (0.5 - Math.min(Math.max(y / height, 0), 1));

/**
 * The rows of the cap round a point. Lengths are in pixels of the equator.
 * @param {Raster} raster @param {Point} at @param {number} radius
 * @returns {{y: number, left: number, right: number, distance: (x: number) => number}[]}
 */
export function capRows(raster, at, radius) {
    const perPixel = (2 * Math.PI) / raster.width, middle = latitudeAt(raster, at.y), rim = haversine(Math.min(radius * perPixel, Math.PI)), rows = [];
    for (let y = Math.max(Math.floor(at.y - radius - 1), 0); y < Math.min(at.y + radius + 1, raster.height); y++) {
        const latitude = latitudeAt(raster, y + 0.5), along = haversine(latitude - middle), breadth = Math.cos(latitude) * Math.cos(middle);
        if (along > rim) continue;
        const half = (2 * Math.asin(Math.sqrt(Math.min((rim - along) / breadth, 1)))) / perPixel;
        const distance = (/** @type {number} */ x) => (2 * Math.asin(Math.sqrt(Math.min(along + breadth * haversine((x - at.x) * perPixel), 1)))) / perPixel;
        rows.push({ y, left: Math.round(at.x - half), right: Math.round(at.x + half), distance });
    }
    return rows;
}

/** As drawLine of brushes.js. @type {typeof import("./brushes.js").drawLine} */
export function drawLineOnSphere(raster, a, b, radius, pixel, { spares, isRough } = {}) {
    const reachAt = isRough && radius >= SMALLEST_ROUGH ? roughReach(raster.width, radius) : undefined, { pixels } = raster;
    const reach = Math.max(radius * (reachAt ? 1 + ROUGHNESS : 1), Math.SQRT1_2), [first, last] = [a, b].map(({ y }) => latitudeAt(raster, y));
    const widest = first * last < 0 ? 1 : Math.max(Math.cos(first), Math.cos(last));
    const dabs = Math.ceil(Math.hypot((b.x - a.x) * widest, b.y - a.y) / Math.max(radius / DABS_PER_RADIUS, LEAST_STEP_PX)) || 1;
    for (let dab = 0; dab <= dabs; dab++) {
        const at = { x: a.x + (dab / dabs) * (b.x - a.x), y: a.y + (dab / dabs) * (b.y - a.y) };
        for (const { y, left, right, distance } of capRows(raster, at, reach)) {
            raster.write(y, left, right, (start, end, x) => {
                for (let i = start, centre = x + 0.5; i < end; i++, centre++) {
                    if (pixels[i] !== pixel && !spares?.(pixels[i]) && !(reachAt && distance(centre) > reachAt(centre, y + 0.5))) pixels[i] = pixel;
                }
            });
        }
    }
}
