// The words of a class's "landscape", and what the last draft took them for.
import { get } from "./link.js";

/** @type {Record<string, {color: string, about: string}>} */
export const LOOKS = {
    plain: { color: "#7fb069", about: "Flat grassland, with winding rivers" },
    hills: { color: "#4f8a4b", about: "Rounded and green, with woods" },
    mountains: { color: "#8a6a48", about: "Steep, forested and cut by rivers" },
    alpine: { color: "#f2eee6", about: "Glaciers, horns and fjords, at any latitude" },
    canyon: { color: "#c4703f", about: "A desert of red cliffs, mesas and buttes" },
    badlands: { color: "#c9b8a0", about: "Banded clay, gullied all over" },
    dunes: { color: "#e8c878", about: "A desert of sand, with a few rocky hills" },
    volcano: { color: "#5a4a4a", about: "A cone with lava, as large as its patch" },
};

export const LANDSCAPES = Object.keys(LOOKS);

/** What shapes a class that has no word. Left beside a new word, they would overrule it. */
const RATES = ["uplift_mm_yr", "k_mult", "lithology_mix", "summit_m", "age_myr", "massif", "faults"];

/** The classes that have a word, with its keys written out, by name. @returns {Promise<Map<string, any>>} */
export async function fetchWrittenOut() {
    const flags = new TextDecoder().decode(await get("product", { lane: "draft", name: "state/plan.args" }));
    const classes = [...flags.matchAll(/^--landscape='([^\n]*)'$/gm)].map(([, quoted]) => JSON.parse(quoted.replaceAll("'\\''", "'")));
    return new Map(classes.map((entry) => [entry.name, entry]));
}

/** The keys by which a class departs from its word. @param {any} entry */
export const overrulingKeys = (entry) => (entry.landscape ? Object.keys(entry).filter((key) => !/^(_|(name|color|transparent|landscape)$)/.test(key)) : []);

/** The changes that give a class this word. With none, it keeps what its word stood for.
 * @param {any} entry @param {string} word @param {any} writtenOut @returns {Record<string, unknown>} */
export function changesOfWord(entry, word, writtenOut) {
    if (word) return { ...Object.fromEntries(RATES.filter((key) => !entry.landscape && key in entry).map((key) => [key, undefined])), landscape: word };
    /** Lacking, switched off, or an object that may have only some of its keys. @param {string} key */
    const leansOnWord = (key) => entry[key] === undefined || entry[key] === false || (entry[key]?.constructor === Object && key in writtenOut);
    const keys = Object.keys({ ...writtenOut, ...entry }).filter(leansOnWord);
    return { ...Object.fromEntries(keys.map((key) => [key, writtenOut[key]])), landscape: undefined };
}
