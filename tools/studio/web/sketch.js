// Lays a sketch into finished ground, only where it differs from the sketch that that ground had.
// The rest of the map so keeps its detail, its beaches and its rivers while the next draft is made.

/** @typedef {import("./ground.js").Relief} Relief */
/** @typedef {import("./ground.js").Piece} Piece */
/** @typedef {import("./raster.js").Box} Box */
/** @typedef {import("./rivers.js").Ink} Ink */

/** The side of the squares in which change is judged. */
const SQUARE_CELLS = 8;
/** How much of the sketch shows, of 255, at each number of squares from one that has changed. A quicker fade leaves
 * a terrace where the finished ground has been carved by ice. */
const FADE = [255, 255, 128], RIM_SQUARES = FADE.length;
/** How far round a stroke a sketch is looked at. What moves further off waits for the final level. */
const REACH_SQUARES = 4 + RIM_SQUARES;
/** A square has changed when its heights have moved by this share. An edit stirs the whole of its
 * landmass by less, which is not worth the loss of detail. */
const CHANGED_SHARE = 0.06;
/** Of the highest ground. Plains are judged as if they were this much higher, since nothing shows on them. */
const PLAIN_SHARE = 0.02;
/** Where a beach or a delta was, until the waves have built it again. */
const SHOAL_M = -5;

/** The squares along one side of the map. */
class Side {
    /** @param {number} cells @param {boolean} wraps */
    constructor(cells, wraps) {
        this.cells = cells;
        this.wraps = wraps;
        this.count = Math.ceil(cells / SQUARE_CELLS);
    }

    /** The first cell of a square. @param {number} square */
    edge(square) {
        return Math.round((square * this.cells) / this.count);
    }

    /** A square's number, taken round the seam or held at the edge. @param {number} square */
    held(square) {
        return this.wraps ? (square + RIM_SQUARES * this.count) % this.count : Math.min(Math.max(square, 0), this.count - 1);
    }

    /** The first cell and the number of cells within reach of a stretch. @param {number} from @param {number} to In shares of the side. */
    around(from, to) {
        const first = Math.floor(from * this.count) - REACH_SQUARES, end = Math.ceil(to * this.count) + REACH_SQUARES;
        if (this.wraps && (first <= 0 || end >= this.count)) return [0, this.cells];
        const start = this.edge(Math.max(first, 0));
        return [start, this.edge(Math.min(end, this.count)) - start];
    }

    /** The squares whose change would fade out inside those cells. @param {number} start @param {number} length */
    inside(start, length) {
        return Array.from({ length: this.count }, (_, square) => square).filter((square) =>
            this.edge(Math.max(square - RIM_SQUARES, 0)) >= start && this.edge(Math.min(square + 1 + RIM_SQUARES, this.count)) <= start + length);
    }

    /** For each of those cells: the squares whose middles it lies between, and how far it is toward the second.
     * @param {number} start @param {number} length */
    spans(start, length) {
        return Array.from({ length }, (_, i) => {
            const at = ((start + i + 0.5) * this.count) / this.cells - 0.5, first = Math.floor(at);
            return { first: this.held(first), second: this.held(first + 1), share: at - first };
        });
    }
}

/** Finished ground, and the sketch of the same work. */
export class Underlay {
    /** @param {Relief & {top_m: number}} ground @param {Relief} sketch @param {boolean} wraps */
    constructor(ground, sketch, wraps) {
        this.ground = ground;
        this.sketch = sketch;
        this.columns = new Side(ground.width, wraps);
        this.rows = new Side(ground.height, false);
        /** The ground with what was last laid into it. */
        this.laid = { heights: ground.heights.slice(), wetness: ground.wetness.slice() };
    }

    /** @param {Piece} piece */
    fits({ map: { width, height, cell_m } }) {
        return width === this.ground.width && height === this.ground.height && cell_m === this.ground.cell_m;
    }

    /** The cells of a new sketch that are worth fetching after strokes. @param {Box[]} strokes In shares of the map. @returns {Box} */
    boxRound(strokes) {
        const [x, width] = this.columns.around(Math.min(...strokes.map((box) => box.x)), Math.max(...strokes.map((box) => box.x + box.width)));
        const [y, height] = this.rows.around(Math.min(...strokes.map((box) => box.y)), Math.max(...strokes.map((box) => box.y + box.height)));
        return { x, y, width, height };
    }

    /** @param {Piece} piece @param {number} column @param {number} row Of a square. */
    #hasChanged(piece, column, row) {
        const { heights, wetness, width } = this.sketch, plain_m = PLAIN_SHARE * this.ground.top_m;
        const left = this.columns.edge(column), right = this.columns.edge(column + 1), bottom = this.rows.edge(row + 1);
        let moved_m = 0, size_m = 0;
        for (let y = this.rows.edge(row); y < bottom; y++) {
            for (let cell = y * width + left, i = (y - piece.y) * piece.width + left - piece.x; cell < y * width + right; cell++, i++) {
                if (piece.wetness[2 * i] !== wetness[2 * cell]) return true;
                moved_m += Math.abs(piece.heights[i] - heights[cell]);
                size_m += Math.abs(heights[cell]) + plain_m;
            }
        }
        return moved_m > CHANGED_SHARE * size_m;
    }

    /** Lets the sketch show at a square and round it. @param {Uint8Array} cover @param {number} column @param {number} row */
    #uncover(cover, column, row) {
        const { columns, rows } = this;
        for (let south = 1 - RIM_SQUARES; south < RIM_SQUARES; south++) {
            for (let east = 1 - RIM_SQUARES; east < RIM_SQUARES; east++) {
                const square = rows.held(row + south) * columns.count + columns.held(column + east);
                cover[square] = Math.max(cover[square], FADE[Math.max(Math.abs(east), Math.abs(south))]);
            }
        }
    }

    /** A pixel for each square of the map, with how much of the sketch shows there. @param {Piece} piece @returns {Ink} */
    #findChange(piece) {
        const { columns, rows } = this, cover = new Uint8Array(columns.count * rows.count), across = columns.inside(piece.x, piece.width);
        for (const row of rows.inside(piece.y, piece.height)) {
            for (const column of across) {
                if (this.#hasChanged(piece, column, row)) this.#uncover(cover, column, row);
            }
        }
        return { width: columns.count, height: rows.count, cover };
    }

    /** @param {Piece} piece @param {number} i Its cell. @param {number} cell The map's. @param {number} weight The piece's. */
    #blend({ heights, wetness }, i, cell, weight) {
        const { ground, sketch } = this, old_m = ground.heights[cell], wasLand = ground.wetness[2 * cell] > 0, isLand = wetness[2 * i] > 0;
        const wasSketchedSea = !sketch.wetness[2 * cell];
        if (weight <= 0.5) {
            wetness[2 * i] = ground.wetness[2 * cell];
            wetness[2 * i + 1] = ground.wetness[2 * cell + 1];
        }
        if (wasLand && isLand) heights[i] = old_m + weight * (heights[i] - old_m);
        else if (weight <= 0.5) heights[i] = old_m;
        else if (wasLand && wasSketchedSea) heights[i] = SHOAL_M;
        // A sketch's sea is as flat as it was painted, so it only scales the floor that is there.
        else if (!isLand && wasSketchedSea) heights[i] = sketch.heights[cell] < 0 ? old_m * (heights[i] / sketch.heights[cell]) : old_m;
    }

    /** Blends a piece of a new sketch with the ground, in place, and copies it into `laid`. Gives where the sketch shows.
     * @param {Piece} piece It must cover those that were laid before it. */
    lay(piece) {
        const change = this.#findChange(piece), { cover } = change, across = this.columns.spans(piece.x, piece.width);
        this.rows.spans(piece.y, piece.height).forEach((down, y) => {
            const north = down.first * change.width, south = down.second * change.width;
            const start = y * piece.width, left = (piece.y + y) * this.ground.width + piece.x;
            for (let x = 0; x < piece.width; x++) {
                const { first, second, share } = across[x];
                const west = cover[north + first] + down.share * (cover[south + first] - cover[north + first]);
                const east = cover[north + second] + down.share * (cover[south + second] - cover[north + second]);
                this.#blend(piece, start + x, left + x, (west + share * (east - west)) / 255);
            }
            this.laid.heights.set(piece.heights.subarray(start, start + piece.width), left);
            this.laid.wetness.set(piece.wetness.subarray(2 * start, 2 * (start + piece.width)), 2 * left);
        });
        return change;
    }
}
