// What a stroke does to a raster of changes in height. Positions are in its pixels, and may lie past the seam.

/** @typedef {import("./raster.js").Raster} Raster */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {"raise" | "lower" | "smooth" | "restore"} Mode */

/** The most that the sculpt's file holds, either way. */
export const SCULPT_LIMIT_M = 1024;
const DABS_PER_RADIUS = 4;
/** The brush has all its weight this far out, so the four pixels under the pointer get the whole strength. */
const CORE_PX = 1.5;

export class SculptStroke {
    /** @type {Map<number, Float32Array>} By row: the most weight that each pixel has had. */
    #weights = new Map();
    /** @type {Point | undefined} */
    #last;

    /** Raising and lowering move the middle of the stroke by `strength_m`, however often it passes there.
     * @param {Raster} raster @param {{radius: number, mode: Mode, strength_m: number, isSphere?: boolean}} brush */
    constructor(raster, { radius, mode, strength_m, isSphere = false }) {
        this.raster = raster;
        this.reach = Math.max(radius, CORE_PX + 1);
        this.mode = mode;
        this.strength_m = mode === "lower" ? -strength_m : strength_m;
        this.isSphere = isSphere;
    }

    /** @param {Point} to */
    moveTo(to) {
        if (!this.#last) return this.#dab(to, (this.#last = to));
        const from = this.#last, dabs = Math.hypot(to.x - from.x, to.y - from.y) / (this.reach / DABS_PER_RADIUS);
        for (let i = 1; i <= dabs; i++) {
            this.#dab(this.#last, (this.#last = { x: from.x + (i / dabs) * (to.x - from.x), y: from.y + (i / dabs) * (to.y - from.y) }));
        }
    }

    /** The true width of a row's pixels, over their height. @param {number} y */
    #breadth(y) {
        return this.isSphere ? Math.sin((Math.PI * (y + 0.5)) / this.raster.height) : 1;
    }

    /** @param {number} x @param {number} y @param {number} weight */
    #changed(x, y, weight) {
        const { raster, mode } = this, index = raster.index(x, y), old = raster.floats[index];
        if (mode === "restore") return Math.abs(old) < 0.05 ? 0 : old * (1 - weight);
        if (mode === "smooth") {
            const stride = Math.max(Math.round(this.reach / 6), 1);
            let sum = 0;
            for (let j = -1; j <= 1; j++) for (let i = -1; i <= 1; i++) sum += raster.floats[raster.index(x + i * stride, y + j * stride)];
            return old + weight * (sum / 9 - old);
        }
        const row = this.#weights.get(y) ?? new Float32Array(raster.width), column = index - y * raster.width, gain = Math.max(weight - row[column], 0);
        this.#weights.set(y, row);
        row[column] += gain;
        return Math.min(Math.max(old + gain * this.strength_m, -SCULPT_LIMIT_M), SCULPT_LIMIT_M);
    }

    /** One row of the brush as it goes from `a` to `b`. @param {Point} a @param {Point} b @param {number} y */
    #rowOf(a, b, y) {
        const { reach, raster: { width, wraps } } = this, breadth = this.#breadth(y), half = reach / breadth;
        const first = Math.max(Math.floor(Math.min(a.x, b.x) - Math.min(half, width / 2)), wraps ? -Infinity : 0);
        const end = Math.min(Math.ceil(Math.max(a.x, b.x) + half), wraps ? first + width : width);
        const across = (b.x - a.x) * breadth, down = b.y - a.y, squared = across * across + down * down || 1;
        const values = new Float32Array(Math.max(end - first, 0)).map((_, i) => {
            const east = (first + i + 0.5 - a.x) * breadth, south = y + 0.5 - a.y, along = Math.min(Math.max((east * across + south * down) / squared, 0), 1);
            const out = Math.max(Math.sqrt((east - along * across) ** 2 + (south - along * down) ** 2) - CORE_PX, 0) / (reach - CORE_PX);
            return this.#changed(first + i, y, Math.max(1 - out * out, 0) ** 2);
        });
        return { y, first, values };
    }

    /** All rows are found before any is written, so that smoothing has no direction. @param {Point} a @param {Point} b */
    #dab(a, b) {
        const { raster, reach } = this, rows = [], bottom = Math.min(Math.max(a.y, b.y) + reach, raster.height);
        for (let y = Math.max(Math.floor(Math.min(a.y, b.y) - reach), 0); y < bottom; y++) rows.push(this.#rowOf(a, b, y));
        for (const { y, first, values } of rows) {
            raster.write(y, first, first + values.length, (start, end, x) => raster.floats.set(values.subarray(x - first, x - first + end - start), start));
        }
    }
}
