// A world is flat, a cylinder or a sphere. Three keys of planet.json say which, and must agree.
import { valueAt } from "./schema.js";

/** @typedef {"flat" | "cylinder" | "sphere"} Shape */

/** @type {Record<Shape, string>} */
export const SHAPES = { flat: "Flat", cylinder: "Cylinder", sphere: "Sphere" };

/** @type {Record<Shape, string>} */
export const ABOUT_SHAPES = {
    flat: "A region, with four edges.",
    cylinder: "East meets west, so the map has no sides.",
    sphere: "A planet. The top and bottom of the map are its poles, and it needs a sea.",
};

/** How far a sphere's map may be from twice as wide as it is high, as in graben-sphere(7). */
const SPHERE_SLACK = 0.02;

/** @param {any} planet @returns {Shape} */
export const shapeOf = ({ projection, wrap }) => (projection === "sphere" ? "sphere" : wrap === true ? "cylinder" : "flat");

/** Whether east meets west. A sphere needs no key for it. @param {any} planet */
export const wraps = (planet) => shapeOf(planet) !== "flat";

/** Says why a world cannot be a sphere, or gives "". @param {any} planet @param {{width: number, height: number}} [map] */
export function barToSphere(planet, map) {
    if (planet.zones) return "A world of zones cannot be a sphere.";
    if (!map || Math.abs(map.width - 2 * map.height) <= 1 + SPHERE_SLACK * map.width) return "";
    return `A sphere needs a map twice as wide as it is high, and this one is ${map.width} × ${map.height}.`;
}

const SPHERE_KEYS = ["tiles/centre_deg", "tiles/span_m", "tiles/chart_deg"];
const MAP_KEYS = ["latitude_deg", ...["north", "east", "south", "west"].map((side) => `pipeline/fluvial/edge_${side}`)];

/** @param {Shape} shape */
export const keysRefusedBy = (shape) => (shape === "sphere" ? MAP_KEYS : SPHERE_KEYS);

/** A key that the shape would refuse waits in a comment, and comes back with a shape that takes it.
 * @param {any} planet @param {Shape} shape @returns {import("./world.js").Changes} */
export function changesOfShape(planet, shape) {
    /** @type {Record<string, unknown>} */
    const keys = { wrap: shape !== "flat", projection: shape === "sphere" ? shape : undefined };
    if (shapeOf(planet) === "sphere" && shape !== "sphere") keys.latitude_deg = [-90, 90]; // so that its climate stays
    for (const path of [...SPHERE_KEYS, ...MAP_KEYS]) {
        const comment = path.replace(/\w+$/, "_$&"), [from, to] = keysRefusedBy(shape).includes(path) ? [path, comment] : [comment, path];
        const moves = valueAt(planet, from) !== undefined && (to === comment || valueAt(planet, path) === undefined);
        if (moves) Object.assign(keys, { [to]: valueAt(planet, from), [from]: undefined });
    }
    return Object.entries(keys).filter(([path, value]) => value !== valueAt(planet, path)).map(([path, value]) => [`/${path}`, value]);
}
