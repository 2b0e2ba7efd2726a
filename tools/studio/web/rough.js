// The ragged edge of a brush. It is fixed to the picture, so strokes of one size join without a scar.

const SIDE = 256;
/** How many radii one copy of the noise spans, and how many of its largest lumps. */
const RADII = 12, LUMPS = 10;

/** How far the edge strays, in radii. */
export const ROUGHNESS = 0.5;

/** @param {number} x @param {number} y @param {number} cells The period. */
function lattice(x, y, cells) {
    let hash = Math.imul((x % cells) + 131 * cells, 0x9e3779b1) ^ Math.imul((y % cells) + 7, 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
    return (hash ^ (hash >>> 16)) / 2 ** 31;
}

/** @param {number} u @param {number} v @param {(x: number, y: number) => number} valueAt */
function blend(u, v, valueAt) {
    const x = Math.floor(u), y = Math.floor(v), east = u - x, south = v - y;
    return (1 - south) * ((1 - east) * valueAt(x, y) + east * valueAt(x + 1, y)) + south * ((1 - east) * valueAt(x, y + 1) + east * valueAt(x + 1, y + 1));
}

/** From -1 to 1. Every other octave is turned by 45 degrees, which hides the lattice and keeps the period. */
const NOISE = new Float32Array(SIDE * SIDE).map((_, i) => {
    const x = (i % SIDE) / SIDE, y = Math.floor(i / SIDE) / SIDE;
    let sum = 0;
    for (let octave = 0; octave < 7; octave++) {
        const cells = LUMPS << (octave >> 1), [u, v] = octave & 1 ? [x + y, x - y + 1] : [x, y];
        sum += 0.72 ** octave * blend(u * cells + 0.37 * octave, v * cells + 0.61 * octave, (column, row) => lattice(column, row, cells));
    }
    return Math.tanh(sum);
});

/** @param {number} x @param {number} y */
const sample = (x, y) => NOISE[(y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))];

/** The brush's reach at each pixel. A whole number of copies of the noise go round the seam. @param {number} width @param {number} radius */
export function roughReach(width, radius) {
    const scale = (SIDE * Math.max(Math.round(width / (RADII * radius)), 1)) / width;
    return (/** @type {number} */ x, /** @type {number} */ y) => radius * (1 + ROUGHNESS * blend(x * scale, y * scale, sample));
}
