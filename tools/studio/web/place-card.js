// What the markers that the author places have in common: where a new one goes, and its typed position.
import { numberField } from "./fields.js";

/** @typedef {import("./markers.js").Position} Position */
/** @typedef {import("./main.js").App} App */

/** A spiral of this many points covers the screen. */
const SPIRAL_POINTS = 4000, GOLDEN_ANGLE = 2.39996;
/** A new marker keeps this far from the shore, and from the others. */
const BERTH_PX = 14;

/** @param {string} stem @param {unknown[]} names */
export function unusedName(stem, names) {
    let name = stem;
    for (let number = 2; names.includes(name); number++) name = `${stem} ${number}`;
    return name;
}

/** Whether the terrain on the screen is dry land there. @param {App} app @param {import("./camera.js").Point | undefined} place */
export function isLand({ screen, drafts }, place) {
    const cell = place ? screen.cellAt(place) : -1, wetness = drafts.ground?.wetness;
    return cell >= 0 && Boolean(wetness?.[2 * cell]) && !wetness?.[2 * cell + 1];
}

/** The free land that is nearest to the middle of the screen, if there is any on it.
 * @param {App} app @param {import("./markers.js").Markers} markers @param {Position[]} taken @returns {Position | undefined} */
export function landInView(app, markers, taken) {
    const { camera } = app.screen, others = taken.flatMap((position_m) => camera.project(markers.placeOf(position_m)) ?? []);
    const spiral = Array.from({ length: SPIRAL_POINTS }, (_, i) => {
        const out = Math.sqrt(i / SPIRAL_POINTS) / 2;
        return { x: camera.width * out * Math.cos(GOLDEN_ANGLE * i), y: camera.height * out * Math.sin(GOLDEN_ANGLE * i) };
    });
    const free = spiral.filter((at) => isLand(app, camera.pick(at)) && others.every(({ x, y }) => Math.hypot(x - at.x, y - at.y) > BERTH_PX));
    const inland = free.find(({ x, y }) => [[1, 0], [-1, 0], [0, 1], [0, -1]].every(([right, down]) => isLand(app, camera.pick({ x: x + BERTH_PX * right, y: y + BERTH_PX * down }))));
    const place = free.length ? camera.pick(inland ?? free[0]) : undefined;
    return place && markers.positionOf(place);
}

/** @param {App} app @param {() => Position} position_m As it is by the time that a field is typed in. @param {(position_m: Position) => unknown} move */
export function positionFields({ world, screen }, position_m, move) {
    return [world.width_m, world.width_m * screen.camera.aspect].map((size_m, axis) =>
        numberField({ label: ["East", "North"][axis], unit: "m", low: 0, high: Math.floor(size_m), about: "From the map's south-west corner." },
            Math.round(position_m()[axis]), (value) => move(/** @type {Position} */ (position_m().with(axis, Number(value))))));
}
