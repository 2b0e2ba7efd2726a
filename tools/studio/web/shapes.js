// A world is flat, a cylinder or a sphere. Three keys of planet.json say which, and must agree.

/** @typedef {"flat" | "cylinder" | "sphere"} Shape */

/** @type {Record<Shape, string>} */
export const SHAPES = { flat: "Flat", cylinder: "Cylinder", sphere: "Sphere" };

/** @type {Record<Shape, string>} */
export const ABOUT_SHAPES = {
    flat: "A region, with four edges.",
    cylinder: "East meets west, so the map has no sides.",
    sphere: "A planet. The top and bottom of the map are its poles.",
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

/** The latitudes that a sphere cannot have wait in a comment, and come back when it is left.
 * @param {any} planet @param {Shape} shape @returns {import("./world.js").Changes} */
export function changesOfShape(planet, shape) {
    /** @type {Record<string, unknown>} */
    const keys = { wrap: shape !== "flat", projection: shape === "sphere" ? shape : undefined };
    if (shape === "sphere" && planet.latitude_deg) Object.assign(keys, { _latitude_deg: planet.latitude_deg, latitude_deg: undefined });
    if (shape !== "sphere" && shapeOf(planet) === "sphere") Object.assign(keys, { latitude_deg: planet._latitude_deg ?? [-90, 90], _latitude_deg: undefined });
    return Object.entries(keys).filter(([key, value]) => value !== planet[key]).map(([key, value]) => [`/${key}`, value]);
}
