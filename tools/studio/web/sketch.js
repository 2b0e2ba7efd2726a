// Lays a sketch into finished ground, only where it differs from the sketch that that ground had.
// The rest of the map so keeps its detail, its beaches and its rivers while the next draft is made.

/** @typedef {import("./ground.js").Relief} Relief */
/** @typedef {import("./rivers.js").Ink} Ink */

/** The side of the squares in which change is judged, and the width over which a sketch fades out. */
const BLOCK_CELLS = 8;
/** A square has changed when its heights have moved by this share. An edit stirs the whole of its
 * landmass by less, which is not worth the loss of detail. */
const CHANGED_SHARE = 0.06;
/** Of the highest ground. Plains are judged as if they were this much higher, since nothing shows on them. */
const PLAIN_SHARE = 0.02;
/** Where a beach or a delta was, until the waves have built it again. */
const SHOAL_M = -5;

/** @param {Relief} one @param {Relief} other */
export const isSameSize = (one, other) => one.width === other.width && one.height === other.height && one.cell_m === other.cell_m;

/** Where each of `count` squares starts along `cells`, and where the last ends. @param {number} count @param {number} cells */
const edgesOf = (count, cells) => Array.from({ length: count + 1 }, (_, i) => Math.round((i * cells) / count));

/** @param {Relief} before @param {Relief} after @param {number[]} box Left, top, right and bottom. @param {number} plain_m */
function hasChanged(before, after, [left, top, right, bottom], plain_m) {
    const { width, heights, wetness } = after, old = before.heights, oldWetness = before.wetness;
    let moved_m = 0, size_m = 0;
    for (let y = top; y < bottom; y++) {
        for (let cell = y * width + left; cell < y * width + right; cell++) {
            if (wetness[2 * cell] !== oldWetness[2 * cell]) return true;
            moved_m += Math.abs(heights[cell] - old[cell]);
            size_m += Math.abs(old[cell]) + plain_m;
        }
    }
    return moved_m > CHANGED_SHARE * size_m;
}

/** A pixel for each square: 255 if it or a neighbour has changed.
 * @param {Relief} before @param {Relief} after @param {number} top_m @param {boolean} wraps @returns {Ink} */
export function findChange(before, after, top_m, wraps) {
    const width = Math.ceil(after.width / BLOCK_CELLS), height = Math.ceil(after.height / BLOCK_CELLS);
    const lefts = edgesOf(width, after.width), tops = edgesOf(height, after.height), cover = new Uint8Array(width * height);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            if (!hasChanged(before, after, [lefts[x], tops[y], lefts[x + 1], tops[y + 1]], PLAIN_SHARE * top_m)) continue;
            for (const row of [y - 1, y, y + 1]) {
                for (const column of [x - 1, x, x + 1]) cover[held(row, height, false) * width + held(column, width, wraps)] = 255;
            }
        }
    }
    return { width, height, cover };
}

/** An index taken round the seam, or held at the edge. @param {number} index @param {number} count @param {boolean} wraps */
const held = (index, count, wraps) => (wraps ? (index + count) % count : Math.min(Math.max(index, 0), count - 1));

/** For each cell along a side: the two pixels that it lies between, and how far it is toward the second.
 * @param {number} cells @param {number} pixels @param {boolean} wraps */
function spansOf(cells, pixels, wraps) {
    return Array.from({ length: cells }, (_, cell) => {
        const at = ((cell + 0.5) * pixels) / cells - 0.5, first = Math.floor(at);
        return { first: held(first, pixels, wraps), second: held(first + 1, pixels, wraps), share: at - first };
    });
}

/** @param {Relief} ground Is changed. @param {Relief} before @param {Relief} after @param {number} cell @param {number} weight The sketch's. */
function layCell({ heights, wetness }, before, after, cell, weight) {
    const wasLand = wetness[2 * cell] > 0, isLand = after.wetness[2 * cell] > 0, sketched_m = after.heights[cell];
    if (weight > 0.5) {
        wetness[2 * cell] = after.wetness[2 * cell];
        wetness[2 * cell + 1] = after.wetness[2 * cell + 1];
    }
    if (wasLand && isLand) heights[cell] += weight * (sketched_m - heights[cell]);
    else if (wasLand !== isLand && weight > 0.5) heights[cell] = isLand || before.wetness[2 * cell] ? sketched_m : SHOAL_M;
    // A sketch's sea is as flat as it was painted, so it only scales the floor that is there.
    else if (!wasLand && !isLand && !before.wetness[2 * cell] && before.heights[cell] < 0) heights[cell] *= sketched_m / before.heights[cell];
}

/**
 * @param {Relief} ground Finished, with `before` for its sketch. @param {Relief} before @param {Relief} after
 * @param {Ink} change From findChange. @param {boolean} wraps @returns {Relief}
 */
export function laySketch(ground, before, after, change, wraps) {
    const laid = { ...after, heights: ground.heights.slice(), wetness: ground.wetness.slice() };
    const columns = spansOf(after.width, change.width, wraps);
    const rowOf = (/** @type {number} */ row) => change.cover.subarray(row * change.width, (row + 1) * change.width);
    spansOf(after.height, change.height, false).forEach((span, y) => {
        const north = rowOf(span.first), south = rowOf(span.second);
        if (!north.includes(255) && !south.includes(255)) return;
        const weights = Float32Array.from(north, (cover, x) => (cover + span.share * (south[x] - cover)) / 255);
        for (let x = 0; x < after.width; x++) {
            const { first, second, share } = columns[x], weight = weights[first] + share * (weights[second] - weights[first]);
            if (weight > 0) layCell(laid, before, after, y * after.width + x, weight);
        }
    });
    return laid;
}
