// Changes to a JSON file: as the server is sent them, and as the page makes them in its own copy meanwhile.

/** @typedef {[pointer: string, value: unknown][]} Changes A value that is undefined is removed. */

const RECORD_END = "\x1e";
const MOST_OBJECTS_ON_A_LINE = 2;

/** @param {unknown} value @returns {value is Record<string, any>} */
const isContainer = (value) => typeof value === "object" && value !== null;

/** JSON as people write it: on one line, but for a list of objects. @param {unknown} value @param {string} [indent] @returns {string} */
export function spell(value, indent = "    ") {
    if (!isContainer(value)) return JSON.stringify(value) ?? "null";
    if (!Array.isArray(value)) {
        const members = Object.entries(value).filter(([, member]) => member !== undefined);
        return members.length ? `{ ${members.map(([key, member]) => `${JSON.stringify(key)}: ${spell(member, indent)}`).join(", ")} }` : "{}";
    }
    if (value.filter((item) => isContainer(item) && !Array.isArray(item)).length <= MOST_OBJECTS_ON_A_LINE) {
        return `[${value.map((item) => spell(item, indent)).join(", ")}]`;
    }
    return `[${value.map((item) => `\n${indent}  ${spell(item, `${indent}  `)}`).join(",")}\n${indent}]`;
}

/** @param {Changes} changes */
export function packChanges(changes) {
    return changes.map(([pointer, value]) => pointer + RECORD_END + (value === undefined ? "" : spell(value)) + RECORD_END).join("");
}

/** What a file's text holds, or undefined if it is not JSON. @param {string} text */
export function parseText(text) {
    try {
        return Object(JSON.parse(text.replace(/^\uFEFF/, "") || "{}"));
    } catch {
        return undefined;
    }
}

/** @param {unknown} a @param {unknown} b */
export const isSameJson = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** A copy of `parent` with one change, by the rules of patch.h. What those refuse changes nothing.
 * @param {any} parent @param {string[]} steps @param {unknown} value @returns {unknown} */
function changed(parent, [step, ...rest], value) {
    if (step === undefined) return value;
    if (parent === undefined) return value === undefined ? undefined : changed(step === "-" ? [] : {}, [step, ...rest], value);
    if (!isContainer(parent)) return parent;
    const child = changed(Object.hasOwn(parent, step) ? parent[step] : undefined, rest, value);
    if (Array.isArray(parent)) {
        const index = step === "-" ? parent.length : Number(step);
        return step === "-" || index < parent.length ? parent.toSpliced(index, 1, ...child === undefined ? [] : [child]) : parent;
    }
    const copy = { ...parent, [step]: child };
    if (child === undefined) delete copy[step];
    return copy;
}

/** @param {any} json It is left as it is. @param {Changes} changes */
export function withChanges(json, changes) {
    for (const [pointer, value] of changes) {
        const steps = pointer.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
        json = changed(json, steps, value === undefined ? undefined : JSON.parse(spell(value)));
    }
    return json;
}
