// What the list of brushes says of each class. Its slopes are Plan's own, which is run when the author pauses.
// Until then, and for a class that is not painted, they are estimates from the rates.
import { kindOf } from "./classes.js";
import { element, fill } from "./dom.js";
import { asJson, cancel, get, make, post } from "./link.js";
import { shown } from "./numbers.js";

const PAUSE_MS = 2000;
/** A plan of more cells takes seconds and gigabytes, so it waits to be asked for. */
const MOST_CELLS = 1 << 23;
/** Up to these degrees. They are not the words of landscapes, which a class may be named after. */
const SLOPE_WORDS = Object.entries({ flat: 2, gentle: 6, rolling: 14, steep: 28, rugged: Infinity });
const RELIEF_WORDS = ["plain", "hills", "mountains"];

/** @typedef {{typical_deg: number | null, divide_deg: number | null, relief_m: number, word: string}} Ground */

/** @param {number} degrees */
const slopeWord = (degrees) => SLOPE_WORDS.find(([, most]) => degrees < most)?.[0];

/** @param {Ground} ground */
const figuresOf = ({ typical_deg, divide_deg, relief_m }) => [typical_deg !== null && `Typical slope: ${shown(typical_deg, 2)}°`,
    divide_deg !== null && `Divides: ${shown(divide_deg, 2)}°`, `Local relief: ${shown(relief_m, 2)} m`].filter(Boolean).join("\n");

/** @param {HTMLElement} label @param {Ground} row */
function showPlanned(label, row) {
    const { typical_deg, word } = row;
    fill(label, typical_deg !== null && element("b", {}, `${shown(typical_deg, 2)}°`), ` ${RELIEF_WORDS.includes(word) ? slopeWord(typical_deg ?? 0) : word}`);
    label.title = `${figuresOf(row)}\nAs Plan gives them.`;
}

/** Massifs give two slopes, and only the painting can tell what lies between. @param {HTMLElement} label @param {Ground[]} grounds */
function showEstimate(label, grounds) {
    const slopes = grounds.map(({ typical_deg }) => typical_deg ?? 0).sort((a, b) => a - b);
    fill(label, element("b", {}, `${slopes.map((degrees) => shown(degrees, 2)).join(" to ")}°`), slopes.length === 1 && ` ${slopeWord(slopes[0])}`);
    label.classList.add("estimate");
    label.title = `${figuresOf(grounds[0])}\nEstimated for even ground at its full rate.`;
}

export class Outlooks {
    /** @type {HTMLElement[]} By the classes' numbers. */
    #labels = [];
    /** @type {Map<string, Ground>} Plan's rows, by the stamps of their classes. */
    #planned = new Map();
    /** @type {Map<string, Ground>} By flag. */
    #estimates = new Map();
    #timer = 0;
    #isPlanning = false;
    /** Whether Plan has been run since the last change. */
    #isCurrent = false;

    /** @param {import("./main.js").App} app @param {import("./palette.js").Palette} palette @param {HTMLElement} panel */
    constructor(app, palette, panel) {
        this.app = app;
        this.palette = palette;
        this.panel = panel;
        for (const change of ["json", "pixels"]) app.world.on(change, () => this.#interrupt());
        app.world.on("plan", (plan) => this.#adopt(plan));
        app.drafts.addEventListener("status", () => app.drafts.isBehind || this.update()); // the solver's settings are read from the draft's flags
    }

    /** @param {number} index */
    label(index) {
        return (this.#labels[index] ??= element("span", { className: "outlook" }));
    }

    /** What a class's figures depend on most. @param {any} entry */
    #stamp(entry) {
        return JSON.stringify([entry, this.app.world.json.planet]);
    }

    /** What is said of a class in place of a slope. @param {any} entry @returns {string | undefined} */
    #wordOf(entry) {
        if (kindOf(entry) !== "land") return kindOf(entry);
        if (this.app.world.json.planet.heightmap) return entry.landscape ?? "";
        if (entry.uplift_mm_yr < 0) return "sinks";
        return entry.landscape === entry.name ? "" : entry.landscape;
    }

    /** The flags that ask for a class's estimates, unless it needs none. @param {any} entry */
    #flagsOf(entry) {
        if (this.#wordOf(entry) !== undefined || entry.summit_m || this.#planned.has(this.#stamp(entry))) return [];
        return [entry.uplift_mm_yr, entry.massif?.floor_mm_yr].filter((rate) => typeof rate === "number")
            .map((rate) => `--ground=${rate},${entry.k_mult ?? 1},${this.app.world.json.planet.cell_m}`);
    }

    #show() {
        this.palette.entries.forEach((entry, index) => {
            const label = Object.assign(this.label(index), { className: "outlook", title: "" }), word = this.#wordOf(entry);
            const row = this.#planned.get(this.#stamp(entry)), estimates = this.#flagsOf(entry).flatMap((flag) => this.#estimates.get(flag) ?? []);
            if (word !== undefined) fill(label, String(word));
            else if (row) showPlanned(label, row);
            else if (estimates.length) showEstimate(label, estimates);
            else fill(label, entry.summit_m > 0 && `to ${shown(entry.summit_m)} m`);
        });
    }

    async update() {
        this.#show();
        clearTimeout(this.#timer);
        this.#timer = window.setTimeout(() => this.#plan(), PAUSE_MS);
        const flags = this.palette.entries.flatMap((entry) => this.#flagsOf(entry));
        if (!flags.length || !this.panel.isConnected) return;
        const answers = await post("predict", {}, flags.join("\n")).catch(() => []);
        answers.forEach((/** @type {Ground} */ ground, /** @type {number} */ i) => this.#estimates.set(flags[i], ground));
        this.#show();
    }

    /** @param {{classes?: (Ground & {name: string})[]}} plan */
    #adopt({ classes = [] }) {
        const { entries } = this.palette;
        this.#planned = new Map(classes.map((row) => [this.#stamp(entries.find(({ name }) => name === row.name)), row]));
        this.#show();
    }

    /** The draft needs the processor more. */
    #interrupt() {
        if (this.#isPlanning && !this.app.builds.isBusy) cancel("plan");
        this.#isPlanning = false;
        this.#isCurrent = false;
    }

    async #plan() {
        const { world, drafts, builds, screen } = this.app, cells = (world.width_m / world.json.planet.cell_m) ** 2 * screen.camera.aspect;
        const isWanted = this.panel.isConnected && this.palette.entries.some((entry) => this.#wordOf(entry) === undefined);
        if (!isWanted || this.#isCurrent || this.#isPlanning || drafts.isBehind || drafts.problem || builds.isBusy || !(cells <= MOST_CELLS)) return;
        this.#isPlanning = true;
        const plan = await make({ lane: "plan" }, ["plan.json"])
            .then(async ({ status }) => status === 0 && asJson(await get("product", { lane: "plan", name: "plan.json" }))).catch(() => undefined);
        if (plan && this.#isPlanning) this.#adopt(plan);
        this.#isCurrent = this.#isPlanning;
        this.#isPlanning = false;
    }
}
