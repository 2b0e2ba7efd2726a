// Places in a JSON value and in its schema, whose form pipelines/schema.jq gives. A path is as in "massif/fraction".

/** @typedef {{type: string, min?: number, max?: number, words?: string[], item?: Schema, keys?: Record<string, Schema>, required?: string[],
 *     alternatives?: Schema[], about?: string, usual?: unknown}} Schema */

/** @param {string} path */
const stepsOf = (path) => path.split("/").filter(Boolean);

/** The path of what holds this one, and its key there. @param {string} path */
export const splitPath = (path) => [stepsOf(path).slice(0, -1).join("/"), stepsOf(path).at(-1) ?? ""];

/** @param {any} value @param {string} path */
export const valueAt = (value, path) => stepsOf(path).reduce((parent, step) => parent?.[step], value);

/** The schema itself, or the first of its alternatives, that has one of these types. @param {Schema} schema @param {string[]} types */
export const ofType = (schema, ...types) => (schema.alternatives ?? [schema]).find(({ type }) => types.includes(type));

/** @param {Schema} schema @param {string} path @returns {Schema} */
export function schemaAt(schema, path) {
    return stepsOf(path).reduce((parent, step) => {
        const inner = ofType(parent, "object")?.keys?.[step] ?? ofType(parent, "list")?.item;
        if (!inner) throw new Error(`The schema has no ${path}`);
        return inner;
    }, schema);
}

/** @param {Schema} schema @param {string} [path] */
export function rangeAt(schema, path = "") {
    const { min = -Infinity, max = Infinity, type } = ofType(schemaAt(schema, path), "number", "integer") ?? {};
    return { low: min, high: max, whole: type === "integer" };
}
