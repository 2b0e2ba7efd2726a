// The types and ranges of the tools' flags, from their option tables, and of the keys of a world's files.
export { rangeAt, schemaAt } from "./schema.js";

const [tools, schemas, help] = await Promise.all(["options.json", "schemas.json", "help.json"].map(async (name) => (await fetch(name)).json()));

/** @type {Record<string, Record<string, any>>} */
const TOOLS = tools;

/** @type {Record<"planet" | "legend" | "marks", import("./schema.js").Schema>} */
export const SCHEMAS = schemas;

/** What each flag does, and its default, by tool. @type {Record<string, Record<string, {about: string, usual?: unknown}>>} */
export const HELP = help;

/** @type {{up_to_km: number, range_m: number[]}[]} */
const USUAL_ELEVATIONS = schemas.usual_elevations;

/** The heights that exports hold, as a build takes them. @param {{elevation_m?: number[], width_km: number}} planet */
export const elevationRange = ({ elevation_m, width_km }) => elevation_m ?? (USUAL_ELEVATIONS.find(({ up_to_km }) => width_km <= up_to_km) ?? USUAL_ELEVATIONS[0]).range_m;

/** The exports that lay out a window of their own, and so have a dry run. */
export const ENGINES = Object.keys(TOOLS).filter((tool) => TOOLS[tool].find_land);

/** The range of a key of a mark. @param {string} key */
export function rangeOf(key) {
    const { min, max } = TOOLS.mark.marks.keys[key];
    return { low: min, high: max };
}
