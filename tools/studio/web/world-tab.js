// Every key of planet.json, with all but the main ones in closed sections; and the files that hold the world.
import { box, button, choices, disclosure, element, fill, hint } from "./dom.js";
import { DETAILS } from "./drafts.js";
import { menuField, numberField } from "./fields.js";
import { schemaField } from "./form.js";
import { shown } from "./numbers.js";
import { elevationRange, ENGINES, rangeAt, SCHEMAS, schemaAt } from "./options.js";
import { inheritedValue, planetWords } from "./planet-words.js";
import { valueAt } from "./schema.js";
import { sculptEntry } from "./own-sculpt.js";
import { ABOUT_SHAPES, barToSphere, changesOfShape, shapeOf, SHAPES } from "./shapes.js";

/** @typedef {import("./main.js").App} App */

/** @param {string[]} keys */
const inPipeline = (...keys) => keys.map((key) => `pipeline/${key}`);
/** @param {string} path */
const keysIn = (path) => Object.keys(schemaAt(SCHEMAS.planet, path).keys ?? {}).map((key) => (path ? `${path}/${key}` : key));

const MAIN = ["seed", "erosion", "coast_jitter_px"];
const MAIN_CLIMATE = ["warmth_c", "tilt_deg", "spin", "rain_m_yr", "wind_from_deg", "erodes"].map((key) => `pipeline/climate/${key}`);
const FILES = ["painting", "legend", "heightmap", "zones", "overlay", "marks", "coast_jitter_mask", "splat", "scatter"];
const EXPORTS = [...inPipeline(...ENGINES, "gltf", "gis", "web"), "publish"];

/** @type {{title: string, paths: string[], about?: string}[]} */
const SECTIONS = [
    { title: "Heightmap", paths: inPipeline("import", "heights", "dissect", "sea") },
    { title: "Ice, sand and fire", paths: inPipeline("icesheets", "glaciers", "dunes", "volcanoes", "strata", "craters"),
        about: "A landscape brings its own. Tick one here to tune it, or to have it on all the land if no class does." },
    { title: "Rock and uplift", paths: inPipeline("plates", "uplift", "lithology", "faults", "classify") },
    { title: "Rivers and coasts", paths: [...inPipeline("fluvial", "rivers"), "rivers", ...inPipeline("coast", "smooth")] },
    { title: "Fine detail", paths: ["tiles", ...inPipeline("tile", "erode", "walk", "marks", "sculpt"), "sculpt", "protect"] },
    { title: "Caves and dungeons", paths: ["volumes"] },
    { title: "Pictures and report", paths: ["palette", "views", ...inPipeline("satellite", "atlas", "report", "stats", "draft")] },
];

/** Keys that have a control of their own below, or in another tab. */
const BY_HAND = ["width_km", "cell_m", "wrap", "projection", "latitude_deg", "elevation_m", "height_range_m", "uplift_range_mm_yr",
    "peaks", "volcanoes", "craters", "pipeline", "pipeline/climate"];
const PLACED = [...BY_HAND, ...MAIN, ...FILES, ...EXPORTS, ...SECTIONS.flatMap(({ paths }) => paths)];
/** A key that is new to the schema has a control before it has a place. */
const OTHERS = [...keysIn(""), ...keysIn("pipeline")].filter((path) => !PLACED.includes(path));

class WorldTab {
    size = hint();
    help = element("p", { className: "help", "aria-hidden": true });
    files = element("ul", { className: "files" });
    /** @type {Record<string, import("./form.js").Wording>} */
    words = {};
    /** @type {Map<string, unknown>} The keys of what was unticked, for when it is ticked again. */
    #shelved = new Map();
    #listed = "";

    /** @param {App} app @param {HTMLElement} panel */
    constructor(app, panel) {
        this.app = app;
        this.panel = panel;
        app.world.on("state", () => this.#update());
        app.locks.addEventListener("change", () => panel.isConnected && this.draw());
        panel.addEventListener("focusin", ({ target }) => { // a tooltip needs a pointer
            const label = /** @type {Element} */ (target).closest("label"), name = label?.querySelector("[aria-label]")?.ariaLabel ?? label?.textContent;
            fill(this.help, ...label?.title ? [element("b", {}, `${name}: `), label.title] : []);
        });
    }

    get planet() {
        return this.app.world.json.planet;
    }

    /** A world that does not build may be one whose locks want its old shape back. */
    get #isLocked() {
        return this.app.locks.list.length > 0 && !this.app.drafts.problem;
    }

    /** @param {string} path */
    get(path) {
        return valueAt(this.planet, path);
    }

    /** @param {string} path */
    inherited(path) {
        return inheritedValue(this.planet, path);
    }

    /** @param {string} path @param {unknown} value @param {boolean} wasTyped */
    set(path, value, wasTyped) {
        const { world } = this.app, old = this.get(path), isObject = typeof old === "object" && !Array.isArray(old);
        if (path === "width_km" && this.#isLocked) return "Remove the world's locks first";
        if (isObject && !value) this.#shelved.set(path, old);
        /** @type {import("./world.js").Changes} */
        const changes = [[`/${path}`, value === true && !wasTyped ? this.#shelved.get(path) ?? value : value]];
        const sculpt = path === "width_km" && sculptEntry(world, 1000 * Number(value));
        if (sculpt && sculpt.index >= 0) changes.push([`/sculpt/${sculpt.index}`, sculpt.value]);
        return world.edit("planet", changes, wasTyped && !["width_km", "erosion"].includes(path)); // other fields follow those two
    }

    /** @param {string[]} paths */
    #fields(paths) {
        return paths.flatMap((path) => schemaField(SCHEMAS.planet, this, this.words, path) ?? []);
    }

    /** Two numbers of a list, of which the first is the lesser.
     * @param {string} key @param {string[]} labels @param {string} unit @param {(number | undefined)[]} usual @param {boolean} [mayBeEqual] */
    #pair(key, labels, unit, usual, mayBeEqual = false) {
        const given = this.get(key), values = Array.isArray(given) ? [...given] : [undefined, undefined];
        return labels.map((label, i) => numberField({ label, unit, ...rangeAt(SCHEMAS.planet, `${key}/0`), usual: usual[i] ?? "usual" }, values[i], (value) => {
            const next = values.map((other, j) => (j === i ? value : other));
            const [low, high] = next.map((number, j) => number ?? usual[j] ?? next[1 - j]);
            if (low > high || (low === high && low !== undefined && !mayBeEqual)) return `${labels[0]} must be under ${labels[1]}`;
            values[i] = value;
            return this.set(key, next.some((number) => number !== undefined) ? [low, high] : undefined, true);
        }));
    }

    #shape() {
        const { world, drafts } = this.app, shape = shapeOf(this.planet), bar = barToSphere(this.planet, world.rasters.painting ?? drafts.ground);
        const row = choices(SHAPES, shape, (chosen) => chosen !== shapeOf(this.planet) && world.edit("planet", changesOfShape(this.planet, chosen)));
        for (const other of row.querySelectorAll("button")) other.disabled = other.value !== shape && (this.#isLocked || (other.value === "sphere" && bar !== ""));
        return [element("div", { role: "group", "aria-label": "Shape", className: "shape" }, row),
            hint(`${ABOUT_SHAPES[shape]} ${this.#isLocked ? "Its locks hold it to this shape and width." : bar}`)];
    }

    /** What the greys of the painting or of the heightmap stand for. */
    #greys() {
        const { heightmap, height_range_m, uplift_range_mm_yr } = this.planet;
        if (uplift_range_mm_yr) return this.#pair("uplift_range_mm_yr", ["Uplift of black", "Uplift of white"], "mm/yr", uplift_range_mm_yr);
        return height_range_m || /\.png$/i.test(heightmap) ? this.#pair("height_range_m", ["Height of black", "Height of white"], "m", height_range_m ?? [0, undefined]) : [];
    }

    #climate() {
        const shape = shapeOf(this.planet), usual = shape === "flat" ? [undefined, undefined] : [-90, 90];
        return disclosure("Climate", ...shape === "sphere" ? [] : this.#pair("latitude_deg", ["South edge", "North edge"], "° N", usual, true),
            ...this.#fields(MAIN_CLIMATE), disclosure("Air and rain shadows", ...this.#fields(keysIn("pipeline/climate").filter((path) => !MAIN_CLIMATE.includes(path)))));
    }

    #exports() {
        return disclosure("Exports", hint("The heights that a 16-bit export can hold."),
            ...this.#pair("elevation_m", ["Lowest", "Highest"], "m", elevationRange({ width_km: this.planet.width_km })), ...this.#fields(EXPORTS));
    }

    #screen() {
        const { drafts } = this.app, details = Object.fromEntries(Object.entries(DETAILS).map(([name, cells]) => [cells, name]));
        return box("section", element("h3", {}, "This screen"), menuField("Draft detail", details, String(drafts.cells), (cells) => {
            drafts.cells = Number(cells);
            drafts.show("draft");
        }));
    }

    #update() {
        const { world, screen } = this.app, columns = Math.round(world.width_m / this.planet.cell_m);
        this.size.textContent = `The bake has ${shown(columns)} × ${shown(Math.round(columns * screen.camera.aspect))} cells.`;
        const present = Object.entries(world.state.files).filter(([, file]) => file.text || file.width);
        if (this.#listed === (this.#listed = JSON.stringify(present.map(([, file]) => [file.name, file.unsaved])))) return;
        fill(this.files, ...present.map(([role, { name, unsaved }]) => element("li", {}, element("span", { className: "name" }, name),
            unsaved ? button("Discard changes", () => confirm(`Discard your unsaved changes to ${name}?`) && world.revert(role, false), { className: "quiet" })
                : element("span", { className: "outlook" }, "saved"))));
    }

    draw() {
        const { world, screen: { camera } } = this.app;
        this.words = planetWords(this.planet, () => [camera.centre.x, camera.aspect - camera.centre.y].map((share) => Math.round(share * world.width_m)));
        const sections = [...SECTIONS, { title: "Other keys", paths: OTHERS, about: "" }].map(({ title, paths, about }) => {
            const fields = this.#fields(paths);
            return fields.length > 0 && disclosure(title, about ? hint(about) : undefined, ...fields);
        });
        fill(this.panel, ...this.#shape(), ...this.#fields(["width_km", "cell_m"]), this.size, ...this.#greys(), ...this.#fields(MAIN),
            box("sections", this.#climate(), ...sections, this.#exports(), disclosure("Names of files", ...this.#fields(FILES))),
            this.#screen(), box("section", element("h3", {}, "Files"), hint(world.state.folder), this.files), this.help);
        this.#update();
    }
}

/** @param {App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export const worldTab = (app, panel) => new WorldTab(app, panel);
