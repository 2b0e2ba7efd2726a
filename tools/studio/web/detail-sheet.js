// The detail tiles that the page holds: a square of slots that follows the view. Each tile has the slot of
// its column and row modulo SLOTS, so one texture that repeats holds them all, and neighbours blend exactly.
// Columns count east from the map's west edge, and run on past the seam. Rows count south from its south edge.
import { bilinear, modulo } from "./bilinear.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {{column: number, row: number}} Spot */
/** `metres` has a height and a depth of fresh water for each sample, and `cover` a colour and 255 on land.
 * @typedef {Spot & {metres: Float32Array, cover: Uint8Array, share: number, isLeaving: boolean}} Tile */

/** Along a side. With MOST_SIDE, it bounds the memory: 113 MB, here and on the graphics card. */
export const SLOTS = 6;
const MOST_SIDE = 512, LEAST_SIDE = 8;
/** The least number of tiles round a world, so that a sheet never meets itself; and round a sphere, so that it fits a chart. */
const LEAST_ACROSS = 8, LEAST_ROUND_SPHERE = 80;
/** The camera comes no closer to a wider lattice, and a float on the graphics card could not count its samples. */
const MOST_COLUMNS = 1e6;
/** Detail gives way to the coarse ground over one of these parts of a tile. */
const PARTS = 8;
const FADE_MS = 300;

export class DetailSheet {
    /** @type {Map<string, Tile>} */
    tiles = new Map();
    /** @type {Spot | undefined} The north-west tile. */
    origin;
    #fadedAt = 0;

    /** @param {{width_m: number, aspect: number, wraps: boolean, isSphere: boolean}} map @param {number} cell_m The tiles' spacing. */
    constructor(map, cell_m) {
        this.map = map;
        this.cell_m = cell_m;
        /** As in graben tile, a whole number of samples spans the world. */
        this.columns = Math.max(Math.round(map.width_m / cell_m), 1);
        this.side = Math.min(Math.floor(this.columns / (map.isSphere ? LEAST_ROUND_SPHERE : LEAST_ACROSS)), MOST_SIDE);
        /** A tile's side, in widths of the world. */
        this.span = this.side / this.columns;
    }

    get isPossible() {
        return this.side >= LEAST_SIDE && this.columns <= MOST_COLUMNS;
    }

    /** In tiles. Over a seam, it is the copy of the place that is nearest to the sheet. @param {Point} place */
    #locate({ x, y }) {
        const turns = this.map.wraps && this.origin ? Math.round(x - (this.origin.column + SLOTS / 2) * this.span) : 0;
        return { x: (x - turns) / this.span, y: (y - this.map.aspect) / this.span };
    }

    /** The origin of the sheet about a place. @param {Point} centre @returns {Spot} */
    originAbout(centre) {
        const { x, y } = this.#locate(centre);
        return { column: Math.round(x) - SLOTS / 2, row: Math.round(y) - SLOTS / 2 };
    }

    /** The tiles of the map that lie within `reach` of a place and on the sheet about it, the nearest first.
     * @param {Point} centre @param {Point} reach In widths of the world. @returns {Spot[]} */
    spotsAbout(centre, reach) {
        const at = this.#locate(centre), origin = this.originAbout(centre), { aspect, wraps } = this.map;
        const offset = (/** @type {Spot} */ { column, row }) => [Math.abs(column + 0.5 - at.x), Math.abs(row + 0.5 - at.y)];
        /** @param {Spot} spot */
        const isOnMap = ({ column, row }) => row < 0 && (-row - 1) * this.span < aspect - 1 / this.columns
            && (wraps || (column >= 0 && column * this.side < this.columns));
        return Array.from({ length: SLOTS * SLOTS }, (_, i) => ({ column: origin.column + (i % SLOTS), row: origin.row + Math.floor(i / SLOTS) }))
            .filter((spot) => isOnMap(spot) && offset(spot).every((tiles, axis) => (tiles - 0.5) * this.span < (axis ? reach.y : reach.x)))
            .sort((a, b) => Math.hypot(...offset(a)) - Math.hypot(...offset(b)));
    }

    /** Where a tile lies, as the server takes it. @param {Spot} spot */
    squareOf({ column, row }) {
        const step_m = this.map.width_m / this.columns;
        return { west_m: modulo(column * this.side, this.columns) * step_m, south_m: (-row - 1) * this.side * step_m, step_m, side: this.side };
    }

    /** @param {Spot} spot */
    find({ column, row }) {
        return this.tiles.get(`${column} ${row}`);
    }

    /** @param {Spot} spot @param {Float32Array} metres @param {Uint8Array} cover */
    put({ column, row }, metres, cover) {
        this.tiles.set(`${column} ${row}`, { column, row, metres, cover, share: 0, isLeaving: false });
    }

    /** Moves the sheet and gives true, once the tiles that it leaves behind have faded. @param {Spot} origin */
    moveTo(origin) {
        const isOff = (/** @type {number} */ offset) => offset < 0 || offset >= SLOTS;
        for (const [key, tile] of this.tiles) {
            tile.isLeaving = isOff(tile.column - origin.column) || isOff(tile.row - origin.row);
            if (tile.isLeaving && tile.share === 0) this.tiles.delete(key);
        }
        if ([...this.tiles.values()].some((tile) => tile.isLeaving)) return false;
        this.origin = origin;
        return true;
    }

    /** Fades the tiles in or out, and gives whether any was not there yet. @param {number} now_ms */
    fade(now_ms) {
        const moving = [...this.tiles.values()].filter((tile) => tile.share !== Number(!tile.isLeaving));
        const step = this.#fadedAt && (now_ms - this.#fadedAt) / FADE_MS;
        for (const tile of moving) tile.share = tile.isLeaving ? Math.max(tile.share - step, 0) : Math.min(tile.share + step, 1);
        this.#fadedAt = moving.length && now_ms;
        return moving.length > 0;
    }

    /** How much of the ground is detail, at the corners of the tiles' parts. It is 0 on every edge of a tile that is
     * missing, so no step shows. */
    get shares() {
        const { column, row } = this.origin ?? { column: 0, row: 0 }, width = SLOTS * PARTS + 1;
        const beside = (/** @type {number} */ corner) => [Math.ceil(corner / PARTS) - 1, Math.floor(corner / PARTS)];
        const cover = new Uint8Array(width * width).map((_, i) => 255 * Math.min(...beside(i % width).flatMap((x) =>
            beside(Math.floor(i / width)).map((y) => this.find({ column: column + x, row: row + y })?.share ?? 0))));
        return { width, height: width, cover };
    }

    /** For the shaders: the sheet's middle and side on the map, and where in the texture its origin lies. */
    get uniforms() {
        const { column, row } = this.origin ?? { column: 0, row: 0 }, east = (column + SLOTS / 2) * this.span;
        return {
            sheet: [this.map.wraps ? modulo(east, 1) : east, this.map.aspect + (row + SLOTS / 2) * this.span, SLOTS * this.span],
            sheetOrigin: [modulo(column, SLOTS) / SLOTS, modulo(row, SLOTS) / SLOTS],
        };
    }

    /** The height and the depth of fresh water, if a tile holds the place. @param {Point} place */
    metresAt(place) {
        const { x, y } = this.#locate(place), { side } = this;
        const [height_m, depth_m] = [0, 1].map((part) => bilinear((column, row) =>
            this.find({ column: Math.floor(column / side), row: Math.floor(row / side) })
                ?.metres[2 * (modulo(row, side) * side + modulo(column, side)) + part] ?? NaN, x * side, y * side));
        return Number.isNaN(height_m) ? undefined : { height_m, depth_m };
    }
}
