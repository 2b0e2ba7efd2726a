// A dot on each town and other place, which would be too small to see on a whole world.
import { hexOf } from "./colors.js";

/**
 * @typedef {object} Pin
 * @property {number} x
 * @property {number} y
 * @property {string} color
 * @property {boolean} isPainted Or listed by the author: not generated.
 * @property {string} name
 * @property {string} mark
 * @property {import("./markers.js").Position} position_m
 * @property {number} moved_m From where it is listed.
 */

const AREAS = ["forest", "zone", "coast"];
const RADIUS_PX = 3.5;

/** Whether a mark of this kind covers wide ground, which should show through it. @param {string} kind */
export const isArea = (kind) => AREAS.includes(kind);

/** @param {any} overlay What overlay.json holds. @returns {Pin[]} */
export function pinsOf({ blobs, marks, width_m, height_m }) {
    const colors = new Map(marks.map((/** @type {any} */ mark) => [mark.name, hexOf(mark.color)]));
    return blobs.filter((/** @type {any} */ blob) => !isArea(blob.kind)).map((/** @type {any} */ { centre_m, name, mark, generated, moved_m = 0 }) => ({
        x: centre_m[0] / width_m, y: (height_m - centre_m[1]) / width_m, color: colors.get(mark), isPainted: !generated,
        name, mark, position_m: centre_m.slice(0, 2), moved_m,
    }));
}

/** Painted places are larger, and ringed in white.
 * @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera @param {Pin[]} pins */
export function drawPins(pen, camera, pins) {
    pen.lineWidth = 1.3;
    for (const pin of pins) {
        const at = camera.project(pin);
        if (!at) continue;
        pen.beginPath();
        pen.arc(at.x, at.y, RADIUS_PX + Number(pin.isPainted), 0, 2 * Math.PI);
        pen.fillStyle = pin.color;
        pen.strokeStyle = pin.isPainted ? "#fff" : "#1c1410";
        pen.fill();
        pen.stroke();
    }
}
