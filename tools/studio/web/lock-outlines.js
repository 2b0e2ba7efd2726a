// The locks' outlines and names, over any view.

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {{name: string, corner: Point, edges: [Point, Point][]}} Outline */

const COLOR = "#8fe9ff", HALO = "#0b1016d0";
/** On the globe and in 3D an edge bends, so it is drawn in pieces of about this length. */
const PIECE_PX = 6, MOST_PIECES = 256;

/**
 * The sides of rectangles that no other of them shares. Along one line, a shared stretch has each
 * of its ends twice, so the ends in order pair off into the stretches that are left.
 * @param {number[][]} boxes Each is west, south, east and north. @param {number} turn The width of a world that wraps.
 */
function freeSides(boxes, turn) {
    return [0, 1].flatMap((axis) => {
        /** @type {Map<number, number[]>} */
        const lines = new Map();
        for (const box of boxes) {
            for (const at of [box[axis], box[axis + 2]].map((side) => (axis ? side : side % turn))) {
                if (!lines.has(at)) lines.set(at, []);
                lines.get(at)?.push(box[1 - axis], box[3 - axis]);
            }
        }
        return [...lines].flatMap(([at, ends]) => ends.sort((a, b) => a - b)
            .flatMap((end, i) => (i % 2 && end > ends[i - 1] ? [[ends[i - 1], end].map((along) => (axis ? [along, at] : [at, along]))] : [])));
    });
}

/** @param {import("./locks.js").Lock} lock @param {number} width_m @param {import("./camera.js").Camera} camera @returns {Outline} */
export function outlineOf({ name, window_m, rectangles_m }, width_m, { aspect, wraps }) {
    const millimetres = (/** @type {number} */ metres) => Math.round(1000 * metres); // so that shared sides are equal
    const boxes = rectangles_m.map(([west, south, wide, high]) => {
        const unwrapped = millimetres(west) < millimetres(window_m[0]) ? west + width_m : west;
        return [unwrapped, south, unwrapped + wide, south + high].map(millimetres);
    });
    /** @param {number[]} point */
    const place = ([east, north]) => ({ x: east / 1000 / width_m, y: aspect - north / 1000 / width_m });
    const sides = freeSides(boxes, wraps ? millimetres(width_m) : Infinity);
    return { name, corner: place([boxes[0][0], boxes[0][3]]), edges: sides.map(([from, to]) => [place(from), place(to)]) };
}

/** @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera @param {Point} from @param {Point} to */
function trace(pen, camera, from, to) {
    const isFlat = camera.view !== "globe" && camera.view !== "3d";
    if (isFlat) { // on each copy of a world that wraps
        const half = (camera.scale * camera.width) / 2, { centre, scale, wraps } = camera;
        for (let turn = wraps ? Math.ceil(centre.x - half - to.x) : 0; turn <= (wraps ? centre.x + half - from.x : 0); turn++) {
            pen.moveTo((from.x + turn - centre.x) / scale, (from.y - centre.y) / scale);
            pen.lineTo((to.x + turn - centre.x) / scale, (to.y - centre.y) / scale);
        }
        return;
    }
    const pieces = Math.min(Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / camera.scale / PIECE_PX), MOST_PIECES);
    for (let i = 0, isDown = false; i <= pieces; i++) {
        const at = camera.project({ x: from.x + ((to.x - from.x) * i) / pieces, y: from.y + ((to.y - from.y) * i) / pieces });
        if (at) pen[isDown ? "lineTo" : "moveTo"](at.x, at.y);
        isDown = at !== undefined;
    }
}

/** @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera @param {Outline[]} outlines */
export function drawOutlines(pen, camera, outlines) {
    Object.assign(pen, { lineCap: "round", lineJoin: "round", font: "600 12px system-ui, sans-serif", fillStyle: COLOR });
    pen.beginPath();
    for (const { edges } of outlines) for (const [from, to] of edges) trace(pen, camera, from, to);
    Object.assign(pen, { strokeStyle: HALO, lineWidth: 4 }).stroke();
    Object.assign(pen, { strokeStyle: COLOR, lineWidth: 1.6 }).stroke();
    Object.assign(pen, { strokeStyle: HALO, lineWidth: 3 });
    for (const { name, corner } of outlines) {
        const at = camera.project(corner);
        if (!at) continue;
        pen.strokeText(name, at.x, at.y - 6);
        pen.fillText(name, at.x, at.y - 6);
    }
}
