// The controls of a class: its main ones, and behind "More" all else that a legend can say.
import { CLASS_WORDS, ROCKS } from "./class-words.js";
import { changed, changesOfKey, changesOfKind, keysOfKind, keysOfNew, kindOf, problemOf, warningOf } from "./classes.js";
import { koppenInWords } from "./climate-layers.js";
import { button, disclosure, element, toast } from "./dom.js";
import { menuField } from "./fields.js";
import { schemaField } from "./form.js";
import { changesOfWord, LANDSCAPES, overrulingKeys } from "./landscapes.js";
import { SCHEMAS } from "./options.js";
import { schemaAt, valueAt } from "./schema.js";

/** @typedef {import("./classes.js").Kind} Kind */

const CLASS = schemaAt(SCHEMAS.legend, "classes/0");
const KOPPEN = Object.fromEntries(schemaAt(CLASS, "surface/koppen").words?.map((code) => [code, koppenInWords(code)]) ?? []);
/** For a class that loses its word before any draft has written it out. */
const NEW_RATES = { uplift_mm_yr: 0.3, k_mult: 0.35 };
/** Beside a word, false takes these away. */
const REMOVABLE = ["summit_m", "age_myr", "massif", "faults", "rock", "surface/biome", "surface/wetness", "surface/bedding", "surface/snow"];
/** These cannot act where a heightmap gives the ground. */
const GEOLOGY = ["uplift_mm_yr", "summit_m", "age_myr", "massif", "faults", "lake", "level_m"];

/** @type {Record<Kind, string[]>} */
const MAIN = { land: ["uplift_mm_yr", "k_mult"], sea: ["depth_m"], lake: ["depth_m", "level_m"], outline: [] };
const GROUND = ["summit_m", "age_myr", "rock", "lithology_mix", "massif", "faults"];
const CLIMATE = ["biome", "koppen", "wetness", "snow"].map((key) => `surface/${key}`);
const ELSEWHERE = ["name", "color", "transparent", "sea", "lake", "stroke", "landscape", "surface", ...Object.values(MAIN).flat(), ...GROUND];
/** Between them these have every other key of the schema. */
const SECTIONS = {
    "Landforms": Object.keys(CLASS.keys ?? {}).filter((key) => !ELSEWHERE.includes(key)),
    "Climate": CLIMATE,
    "Close up": Object.keys(schemaAt(CLASS, "surface").keys ?? {}).map((key) => `surface/${key}`).filter((path) => !CLIMATE.includes(path)),
    "Rock and relief": GROUND,
};

/** @type {Map<string, any>} What was switched off, so that switching it on again loses nothing. */
const shelf = new Map();

export class ClassFields {
    #warning = element("p", { className: "warning", role: "status" });
    #reset = button("Back to the word alone", () => this.#change(Object.fromEntries(overrulingKeys(this.entry).map((key) => [key, undefined]))), { className: "quiet" });

    /** Of the chosen class. Beside a word every field may be left empty, and then shows the word's value.
     * @param {import("./palette.js").Palette} palette @param {any} writtenOut The class as the last draft had it. */
    constructor(palette, writtenOut) {
        this.palette = palette;
        this.index = palette.chosen;
        this.hasHeightmap = Boolean(palette.world.json.planet.heightmap);
        this.word = this.entry.landscape && writtenOut?.landscape === this.entry.landscape ? writtenOut : undefined;
    }

    get entry() {
        return this.palette.entries[this.index] ?? {};
    }

    /** Gives the problem, if it is refused. @param {import("./classes.js").Changes} changes @param {boolean} [wasTyped] */
    #change(changes, wasTyped = false) {
        const { palette, entry, hasHeightmap } = this, others = palette.entries.filter((_, index) => index !== this.index);
        const problem = problemOf(changed(entry, changes), others, hasHeightmap);
        if (problem && problem !== problemOf(entry, others, hasHeightmap)) return problem;
        return palette.set(changes, wasTyped, this.index);
    }

    /** @param {string} path @param {unknown} value @param {boolean} wasTyped */
    #set(path, value, wasTyped) {
        const { entry } = this, place = JSON.stringify([entry.name, entry.landscape, path]), old = valueAt(entry, path);
        const isSwitch = !wasTyped && schemaAt(CLASS, path).type.match(/object|either/), isOff = !value && !(value === undefined && old === false);
        if (isSwitch && isOff) shelf.set(place, old);
        return this.#change(changesOfKey(entry, path, isSwitch && !isOff && shelf.has(place) ? shelf.get(place) : value), wasTyped);
    }

    /** A draft writes the class's own keys over the word's, so it cannot tell what those stood for. @param {string} path */
    #inherited(path) {
        const isOverruled = this.entry.landscape && ["number", "string"].includes(typeof valueAt(this.entry, path));
        return isOverruled ? "as the word" : valueAt(this.word, path);
    }

    #wordings() {
        const { entry, word } = this, words = { ...CLASS_WORDS };
        const own = (this.palette.world.json.planet.pipeline?.lithology?.types ?? []).map((/** @type {any} */ rock) => rock.name);
        const floor_mm_yr = Number(((entry.uplift_mm_yr ?? word?.uplift_mm_yr ?? 0.2) / 8).toPrecision(2));
        words.rock = { ...words.rock, options: Object.fromEntries([...own, ...ROCKS].map((name) => [name, name])) };
        words["surface/koppen"] = { ...words["surface/koppen"], options: KOPPEN };
        words.massif = { ...words.massif, start: { floor_mm_yr, fraction: 0.2 } };
        words.uplift_mm_yr = { ...words.uplift_mm_yr, usual: entry.lake ? "as around" : "" };
        for (const path of entry.landscape ? REMOVABLE : []) words[path] = { ...words[path], canBeFalse: true };
        for (const path of this.hasHeightmap ? GEOLOGY : []) words[path] = { hidden: true };
        return words;
    }

    #kindMenu() {
        const { entry, hasHeightmap } = this, place = (/** @type {string} */ kind) => JSON.stringify([this.entry.name, kind]);
        const kinds = { land: "land", sea: "sea", ...((!hasHeightmap || entry.lake) && { lake: "lake" }), outline: "outline" };
        return menuField("Kind", kinds, kindOf(entry), (kind) => {
            shelf.set(place(kindOf(this.entry)), keysOfKind(this.entry));
            const problem = this.#change(changesOfKind(this.entry, shelf.get(place(kind)) ?? keysOfNew(/** @type {Kind} */ (kind), hasHeightmap)));
            if (!problem) return;
            toast(`${problem}.`, true);
            this.palette.redraw();
        }, "An outline is ink: it gives way to whatever lies beside it.");
    }

    #landscapeMenu() {
        const words = Object.fromEntries([["", "none"], ...LANDSCAPES.map((name) => [name, name])]);
        return menuField("Landscape", words, this.entry.landscape ?? "", (word) => this.#change(changesOfWord(this.entry, word, this.word ?? (this.hasHeightmap ? {} : NEW_RATES))));
    }

    /** What a typed number changes, with no redraw. */
    update() {
        const own = overrulingKeys(this.entry);
        this.#warning.textContent = warningOf(this.entry);
        Object.assign(this.#reset, { hidden: !own.length, title: `Removes ${own.join(", ")}` });
    }

    /** @returns {import("./dom.js").Child[]} */
    controls() {
        const kind = kindOf(this.entry), words = this.#wordings();
        /** @type {import("./form.js").Source} */
        const source = { get: (path) => valueAt(this.entry, path), set: (...change) => this.#set(...change), inherited: (path) => this.#inherited(path) };
        const fields = (/** @type {string[]} */ paths) => paths.map((path) => schemaField(CLASS, source, words, path));
        const sections = () => Object.entries(SECTIONS).flatMap(([title, paths]) => [element("h3", {}, title), ...fields(paths)]);
        const more = { land: sections, lake: () => [...fields(MAIN.land), ...sections()], sea: () => fields(["lake"]), outline: () => [] }[kind]();
        this.update();
        return [this.#kindMenu(), kind === "land" && this.#landscapeMenu(), ...fields(MAIN[kind]), this.#warning, this.#reset,
            disclosure("More", ...more, ...fields(["transparent"]))];
    }
}
