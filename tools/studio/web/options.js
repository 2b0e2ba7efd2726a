// The types and ranges of the tools' flags, from their option tables, and of the keys of a world's files.
export { rangeAt, schemaAt } from "./schema.js";

const [tools, schemas] = await Promise.all(["options.json", "schemas.json"].map(async (name) => (await fetch(name)).json()));

/** @type {Record<string, Record<string, any>>} */
const TOOLS = tools;

/** @type {Record<"planet" | "legend" | "marks", import("./schema.js").Schema>} */
export const SCHEMAS = schemas;

/** The exports that lay out a window of their own, and so have a dry run. */
export const ENGINES = Object.keys(TOOLS).filter((tool) => TOOLS[tool].find_land);

/** The range of a key of a mark. @param {string} key */
export function rangeOf(key) {
    const { min, max } = TOOLS.mark.marks.keys[key];
    return { low: min, high: max };
}
