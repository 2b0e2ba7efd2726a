// What a stroke does to a raster. Positions are in its pixels, and may lie past the seam.
import { ROUGHNESS, roughReach } from "./rough.js";

/** @typedef {import("./raster.js").Raster} Raster */
/** @typedef {{x: number, y: number}} Point */

/** A smaller radius, in pixels, would only fray. */
const SMALLEST_ROUGH = 3;

/**
 * A line with round ends and no antialiasing, since a blend of two classes' colours may be a third's.
 * @param {Raster} raster @param {Point} a @param {Point} b @param {number} radius @param {number} pixel
 * @param {{spares?: (old: number) => boolean, isRough?: boolean}} [manner]
 */
export function drawLine(raster, a, b, radius, pixel, { spares, isRough } = {}) {
    const reachAt = isRough && radius >= SMALLEST_ROUGH ? roughReach(raster.width, radius) : undefined;
    const reach = Math.max(radius * (reachAt ? 1 + ROUGHNESS : 1), Math.SQRT1_2); // any less can miss every pixel's centre
    const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    const sideX = (reach * (b.y - a.y)) / length, sideY = (reach * (a.x - b.x)) / length;
    const { pixels } = raster;
    /** @param {number} x @param {number} y */
    const misses = (x, y) => {
        const along = Math.min(Math.max(((x - a.x) * (b.x - a.x) + (y - a.y) * (b.y - a.y)) / (length * length), 0), 1);
        return reachAt && (x - a.x - along * (b.x - a.x)) ** 2 + (y - a.y - along * (b.y - a.y)) ** 2 > reachAt(x, y) ** 2;
    };
    /** @param {number} start @param {number} end @param {number} x */
    const put = (start, end, x) => {
        if (!spares && !reachAt) return void pixels.fill(pixel, start, end);
        for (let i = start, y = Math.floor(start / raster.width) + 0.5; i < end; i++) {
            if (pixels[i] !== pixel && !spares?.(pixels[i]) && !misses(x + i - start + 0.5, y)) pixels[i] = pixel;
        }
    };
    const bottom = Math.min(Math.max(a.y, b.y) + reach, raster.height);
    for (let y = Math.max(Math.floor(Math.min(a.y, b.y) - reach), 0); y < bottom; y++) {
        const crossings = [];
        for (const end of [a, b]) {
            const half = Math.sqrt(reach * reach - (y + 0.5 - end.y) ** 2);
            if (half >= 0) crossings.push(end.x - half, end.x + half);
        }
        for (const side of [-1, 1]) {
            const along = (y + 0.5 - a.y - side * sideY) / (b.y - a.y);
            if (along >= 0 && along <= 1) crossings.push(a.x + side * sideX + along * (b.x - a.x));
        }
        if (crossings.length) raster.write(y, Math.round(Math.min(...crossings)), Math.round(Math.max(...crossings)), put);
    }
}

/** Floods the pixels that are joined to `at` and of its colour. @param {Raster} raster @param {Point} at @param {number} pixel */
export function flood(raster, at, pixel) {
    const { pixels, width, height, wraps } = raster;
    const seeds = [raster.index(Math.floor(at.x), Math.floor(at.y))], old = pixels[seeds[0]];
    for (let seed; old !== pixel && (seed = seeds.pop()) !== undefined;) {
        if (pixels[seed] !== old) continue;
        const y = Math.floor(seed / width), row = y * width;
        let left = seed - row, right = left + 1;
        while (left > 0 && pixels[row + left - 1] === old) left--;
        while (right < width && pixels[row + right] === old) right++;
        raster.write(y, left, right, (start, end) => pixels.fill(pixel, start, end));
        if (wraps && left === 0) seeds.push(row + width - 1);
        if (wraps && right === width) seeds.push(row);
        for (const next of [y - 1, y + 1].filter((other) => other >= 0 && other < height)) {
            for (let first = next * width + left, i = first; i < next * width + right; i++) {
                if (pixels[i] === old && (i === first || pixels[i - 1] !== old)) seeds.push(i);
            }
        }
    }
}
