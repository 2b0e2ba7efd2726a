// Sampling between the centres of cells, by the rule of graben sample.

/** `x` and `y` count cells from a raster's north-west corner.
 * @param {(column: number, row: number) => number} read @param {number} x @param {number} y */
export function bilinear(read, x, y) {
    const column = Math.floor(x - 0.5), row = Math.floor(y - 0.5), east = x - 0.5 - column, south = y - 0.5 - row;
    const along = (/** @type {number} */ line) => (1 - east) * read(column, line) + east * read(column + 1, line);
    return (1 - south) * along(row) + south * along(row + 1);
}

/** Past an edge there is the edge's own value, unless the raster wraps there.
 * @param {{width: number, height: number}} size @param {Float32Array} values @param {boolean} wraps @param {number} x @param {number} y */
export function sampleRaster({ width, height }, values, wraps, x, y) {
    const hold = (/** @type {number} */ index, /** @type {number} */ count) => Math.min(Math.max(index, 0), count - 1);
    return bilinear((column, row) => values[hold(row, height) * width + (wraps ? modulo(column, width) : hold(column, width))], x, y);
}

/** From 0 up to `count`. @param {number} value @param {number} count */
export const modulo = (value, count) => ((value % count) + count) % count;
