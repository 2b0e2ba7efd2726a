// The types and ranges of the tools' flags, from their option tables.

/** @type {Record<string, Record<string, any>>} */
const TOOLS = await (await fetch("options.json")).json();

/** The exports that lay out a window of their own, and so have a dry run. */
export const ENGINES = Object.keys(TOOLS).filter((tool) => TOOLS[tool].find_land);

/** The range of a key of a class, or of a mark. @param {string} key */
export function rangeOf(key) {
    const { min, max } = { ...TOOLS.uplift.class.keys, ...TOOLS.faults.class.keys, ...TOOLS.mark.marks.keys }[key];
    return { low: min, high: max };
}
