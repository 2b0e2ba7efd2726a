// What may be done to a class of the legend, so that no control leads to a file that the build refuses.
// Changes are values by their paths in the class, and one that is undefined is removed.
import { splitPath, valueAt } from "./schema.js";

/** @typedef {"land" | "sea" | "lake" | "outline"} Kind */
/** @typedef {Record<string, unknown>} Changes */

/** @param {any} entry @returns {Kind} */
export const kindOf = (entry) => (entry.sea ? "sea" : entry.lake ? "lake" : entry.stroke ? "outline" : "land");

/** What a new class of a kind says. @param {Kind} kind @param {boolean} hasHeightmap @returns {Changes} */
export const keysOfNew = (kind, hasHeightmap) => ({
    land: hasHeightmap ? { k_mult: 1 } : { landscape: "hills" },
    sea: { sea: true, depth_m: 200 },
    lake: { lake: true, depth_m: 30 },
    outline: { stroke: true },
})[kind];

/** All but its comments, and what tells it from other classes. @param {any} entry @returns {Changes} */
export const keysOfKind = (entry) => Object.fromEntries(Object.entries(entry).filter(([key]) => !/^(_|(name|color|transparent)$)/.test(key)));

/** @param {any} entry @param {Changes} keys Of its new kind. @returns {Changes} */
export const changesOfKind = (entry, keys) => ({ ...Object.fromEntries(Object.keys(keysOfKind(entry)).map((key) => [key, undefined])), ...keys });

/** These are on with no keys at all. */
const PROCESSES = ["strata", "glaciers", "dunes", "volcano"];
/** @type {Record<string, string>} Each is in place of the other. */
const RIVALS = { "surface/biome": "surface/koppen", "surface/koppen": "surface/biome" };

/** Sets a key, and leaves no empty object behind. @param {any} entry @param {string} path @param {unknown} value @returns {Changes} */
export function changesOfKey(entry, path, value) {
    const [parent, key] = splitPath(path);
    if (value !== undefined) return { ...(value && path in RIVALS && valueAt(entry, RIVALS[path]) ? { [RIVALS[path]]: undefined } : {}), [path]: value };
    const isLast = parent && parent !== "surface/bedding" && Object.keys(valueAt(entry, parent) ?? {}).every((other) => other === key);
    return isLast ? changesOfKey(entry, parent, PROCESSES.includes(parent) || undefined) : { [path]: undefined };
}

/** @param {any} entry @param {Changes} changes */
export function changed(entry, changes) {
    const copy = structuredClone(entry);
    for (const [path, value] of Object.entries(changes)) {
        const steps = path.split("/"), key = steps.pop() ?? "", parent = steps.reduce((at, step) => (at[step] ??= {}), copy);
        if (value === undefined) delete parent[key];
        else parent[key] = value;
    }
    return copy;
}

/** The rules across keys that a control could break, as check_class in classes.jq has them.
 * @param {any} entry @param {any[]} others @param {boolean} hasHeightmap */
export function problemOf(entry, others, hasHeightmap) {
    const kind = kindOf(entry), hasRate = entry.uplift_mm_yr !== undefined || entry.summit_m > 0, { bedding } = entry.surface ?? {};
    if (kind === "land" && !hasRate && !entry.landscape && !hasHeightmap) return "Land needs an uplift, a summit or a landscape";
    if (kind === "lake" && !hasRate && (entry.k_mult || entry.lithology_mix || entry.massif)) return "A lake with no uplift of its own takes this from the land around it";
    if (bedding?.strike_deg !== undefined && bedding.dip_deg === undefined) return "A strike needs a dip";
    if (bedding && !Object.keys(bedding).length) return "Bands need a thickness or a dip";
    if (!entry.color && !entry.transparent) return "A class with no colour must take the transparent pixels";
    const rival = entry.transparent && others.find((other) => other.transparent);
    if (rival) return `“${rival.name}” takes the transparent pixels already`;
    return [entry, ...others].every((one) => one.stroke) ? "Not every class can be an outline" : undefined;
}

/** What is allowed, but may not be meant. @param {any} entry */
export function warningOf(entry) {
    const rate = entry.uplift_mm_yr < 0 ? "A negative uplift" : entry.massif?.floor_mm_yr < 0 ? "A negative rate between massifs" : "";
    return rate && `${rate} sinks the rock, so that ground comes out level. For a hollow, paint a lake and give it a level.`;
}
