// A picture of 32-bit pixels. Every change goes through `write`, which keeps a copy of each tile
// before its first change, and notes what the screen has yet to be told.

export const TILE = 128;

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {Box & {pixels: Uint32Array}} Patch */
/** @typedef {Patch & {before: Uint32Array}} Repaint A tile that a stroke changed, as it is and as it was. */
/** @typedef {Map<number, Uint32Array>} Tiles The pixels of some tiles, by their numbers. */

export class Raster {
    /** @param {number} width @param {number} height @param {ArrayBuffer} [bytes] */
    constructor(width, height, bytes = new ArrayBuffer(4 * width * height)) {
        this.width = width;
        this.height = height;
        this.wraps = false;
        this.pixels = new Uint32Array(bytes);
        this.floats = new Float32Array(bytes);
        this.columns = Math.ceil(width / TILE);
        /** @type {Tiles} */
        this.before = new Map();
        /** @type {Map<number, {left: number, top: number, right: number, bottom: number}>} */
        this.unshown = new Map();
    }

    /** The index of a pixel, round the seam or held at the edge. @param {number} x @param {number} y */
    index(x, y) {
        const column = this.wraps ? ((x % this.width) + this.width) % this.width : Math.min(Math.max(x, 0), this.width - 1);
        return Math.min(Math.max(y, 0), this.height - 1) * this.width + column;
    }

    /** The last tile of a row or column may be narrow. @param {number} tile @returns {Box} */
    boxOf(tile) {
        const x = (tile % this.columns) * TILE, y = Math.floor(tile / this.columns) * TILE;
        return { x, y, width: Math.min(TILE, this.width - x), height: Math.min(TILE, this.height - y) };
    }

    /** @param {Box} box @returns {Patch} */
    cut(box) {
        const pixels = new Uint32Array(box.width * box.height);
        for (let row = 0; row < box.height; row++) {
            const start = (box.y + row) * this.width + box.x;
            pixels.set(this.pixels.subarray(start, start + box.width), row * box.width);
        }
        return { ...box, pixels };
    }

    /**
     * Changes the pixels of row `y` from `left` up to `right`, which may lie past the seam or the edge.
     * @param {number} y @param {number} left @param {number} right
     * @param {(start: number, end: number, x: number) => void} put Sets those indices, the first of which is at `x`.
     */
    write(y, left, right, put) {
        if (y < 0 || y >= this.height) return;
        const end = Math.min(right, this.wraps ? left + this.width : this.width);
        for (let x = this.wraps ? left : Math.max(left, 0); x < end;) {
            const start = this.index(x, y), column = start - y * this.width;
            const count = Math.min(end - x, TILE - (column % TILE), this.width - column);
            const tile = Math.floor(y / TILE) * this.columns + Math.floor(column / TILE);
            if (!this.before.has(tile)) this.before.set(tile, this.cut(this.boxOf(tile)).pixels);
            const box = this.unshown.get(tile) ?? { left: column, top: y, right: column, bottom: y };
            box.left = Math.min(box.left, column);
            box.right = Math.max(box.right, column + count);
            box.top = Math.min(box.top, y);
            box.bottom = Math.max(box.bottom, y + 1);
            this.unshown.set(tile, box);
            put(start, start + count, x);
            x += count;
        }
    }

    /** Ends a stroke, and gives the tiles that it changed as they were before it. @returns {Tiles} */
    finish() {
        const tiles = this.before;
        this.before = new Map();
        for (const [tile, old] of tiles) {
            if (this.cut(this.boxOf(tile)).pixels.every((pixel, i) => pixel === old[i])) tiles.delete(tile);
        }
        return tiles;
    }

    /** Puts tiles back, and gives those that would undo that. @param {Tiles} tiles */
    restore(tiles) {
        for (const [tile, pixels] of tiles) {
            const { x, y, width, height } = this.boxOf(tile);
            for (let row = 0; row < height; row++) {
                this.write(y + row, x, x + width,
                    (start) => this.pixels.set(pixels.subarray(row * width, (row + 1) * width), start));
            }
        }
        return this.finish();
    }

    /** What has changed since this was last asked. @returns {Patch[]} */
    takeUnshown() {
        const patches = [...this.unshown.values()].map(({ left, top, right, bottom }) =>
            this.cut({ x: left, y: top, width: right - left, height: bottom - top }));
        this.unshown.clear();
        return patches;
    }

    /** @param {Tiles} tiles As `finish` has just given them. @returns {Repaint[]} */
    repaintsOf(tiles) {
        return [...tiles].map(([tile, before]) => ({ ...this.cut(this.boxOf(tile)), before }));
    }

    /** Makes here a stroke that was made on other pixels, and makes the repaints say so. @param {Repaint[]} repaints */
    merge(repaints) {
        for (const repaint of repaints) {
            const { x, y, width, height, before, pixels } = repaint, here = this.cut({ x, y, width, height }).pixels;
            repaint.before = here;
            repaint.pixels = pixels.map((pixel, i) => (pixel === before[i] ? here[i] : pixel));
            for (let row = 0; row < height; row++) this.pixels.set(repaint.pixels.subarray(row * width, (row + 1) * width), (y + row) * this.width + x);
        }
    }

    /** Whether it has each pixel that a stroke changed. @param {Repaint[]} repaints */
    holds(repaints) {
        return repaints.every(({ before, pixels, ...box }) => this.cut(box).pixels.every((here, i) => pixels[i] === before[i] || pixels[i] === here));
    }

    /** Visits each run of equal pixels in a row. @param {(pixel: number, y: number, left: number, right: number) => void} visit */
    forEachRun(visit) {
        for (let y = 0; y < this.height; y++) {
            const row = this.pixels.subarray(y * this.width, (y + 1) * this.width);
            for (let left = 0, right = 0; left < row.length; left = right) {
                while (right < row.length && row[right] === row[left]) right++;
                visit(row[left], y, left, right);
            }
        }
    }
}

/** Patches in the form that the server takes. @param {Patch[]} patches */
export function packPatches(patches) {
    const words = new Uint32Array(patches.reduce((sum, patch) => sum + 4 + patch.pixels.length, 0));
    let at = 0;
    for (const { x, y, width, height, pixels } of patches) {
        words.set([x, y, width, height], at);
        words.set(pixels, at + 4);
        at += 4 + pixels.length;
    }
    return words;
}
