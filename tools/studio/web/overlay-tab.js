// The overlay's marks: painted ones, and a generated draft that never touches those.
import { box, button, element, fill, hint } from "./dom.js";
import { checkField, menuField } from "./fields.js";
import { together } from "./history.js";
import { starterText } from "./link.js";
import { Palette } from "./palette.js";
import { isArea } from "./pins.js";
import { rangeOf } from "./options.js";

const PLACE = { pad_radius_m: { label: "Level pad", unit: "m", ...rangeOf("pad_radius_m"), usual: "as painted" } };

/** What each kind is, its keys, and what its "generate" starts as. The ranges are those of marks.jq.
 * @type {Record<string, {about: string, keys?: Record<string, import("./fields.js").Quantity>, generate?: object, recipe?: Record<string, import("./fields.js").Quantity>}>} */
const KINDS = {
    settlement: { about: "A dab is a town.", keys: PLACE, generate: { count: 12 }, recipe: { count: { label: "How many", ...rangeOf("count"), whole: true, usual: "to suit" } } },
    road: { about: "A thin line is a road.", generate: {}, keys: {
        width_m: { label: "Width", unit: "m", ...rangeOf("width_m"), usual: "usual" }, max_grade_deg: { label: "Steepest", unit: "°", ...rangeOf("max_grade_deg"), usual: "usual" } } },
    forest: { about: "Paint the ground that it covers.", generate: { cover: 0.3 }, recipe: { cover: { label: "Share of land", ...rangeOf("cover"), usual: "usual" } } },
    river: { about: "Draw a thin line down to the sea, and a valley forms along it." },
    zone: { about: "An area for your game to read." },
    coast: { about: "Paint along a shore to pin it.", keys: { coast_jitter: { label: "Roughness", ...rangeOf("coast_jitter"), usual: "usual" } } },
    arena: { about: "A dab is a level place.", keys: PLACE },
    spawn: { about: "A dab is where players start.", keys: PLACE },
    entrance: { about: "A dab is a way underground.", keys: PLACE },
    landmark: { about: "A dab is a place that roads lead to.", keys: PLACE },
    pass: { about: "A dab on a range, or a stroke across it, is a saddle that roads cross.", keys: { height_m: { label: "Height", unit: "m", ...rangeOf("height_m"), usual: "needed" } } },
};

/** @param {Palette} palette @param {any} mark */
function fieldsOf(palette, mark) {
    const { about = "", keys = {}, generate, recipe = {} } = Object.hasOwn(KINDS, mark.kind) ? KINDS[mark.kind] : {};
    return [hint(about), ...Object.entries(keys).map(([key, quantity]) => palette.field(key, quantity)),
        generate && checkField("Generate these too", Boolean(mark.generate), (on) => palette.set({ generate: on ? generate : undefined })),
        ...Object.entries(mark.generate ? recipe : {}).map(([key, quantity]) => palette.field(`generate/${key}`, quantity))];
}

/** A seed that differs from the last. @param {unknown} last */
export function freshSeed(last) {
    const seed = 1 + Math.floor(Math.random() * 999998);
    return seed === last ? seed + 1 : seed;
}

/** @param {import("./main.js").App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function overlayTab({ world, drafts, toolbox }, panel) {
    const palette = new Palette(world, "marks", "marks", "overlay");
    const generate = () => world.edit("planet", [["/pipeline/marks/seed", freshSeed(world.json.planet.pipeline?.marks?.seed)]]);
    const begin = async () => {
        const { name, text } = world.state.files.marks, starter = await starterText("marks");
        world.history.add(together([world.rewrite("marks", () => text || starter), world.patch("planet", [["/marks", name]])]));
    };
    const tally = hint();
    const draw = () => {
        if (world.json.planet.zones) return fill(panel, hint("This world's marks come from its zones."));
        if (!world.json.planet.marks) {
            return fill(panel, hint("Marks lie over the terrain: towns, roads, woods, and rivers that the ground must follow."),
                button("Add marks to this world", begin, { className: "primary wide" }));
        }
        const canGenerate = palette.entries.some((mark) => mark.generate);
        const eraser = element("button", { type: "button", "aria-pressed": palette.chosen < 0, onclick: () => palette.choose(-1) },
            element("span", { className: "swatch clear" }), element("span", { className: "name" }, "Eraser"), element("kbd", {}, "E"));
        const list = palette.rows((index) => element("span", { className: "outlook" }, String(palette.entries[index].kind)), (mark) => fieldsOf(palette, mark));
        list.append(element("li", {}, eraser));
        const kinds = Object.fromEntries([["", "choose a kind"], ...Object.keys(KINDS).map((name) => [name, name])]);
        fill(panel, hint("Paint towns, roads, woods and rivers over the terrain."), list,
            menuField("Add a mark", kinds, "", (chosen) => palette.add(chosen, { kind: chosen, ...(chosen === "pass" && { height_m: 300 }) })),
            box("section", button("Generate marks", generate, { className: "primary wide", disabled: !canGenerate }), tally,
                hint(canGenerate ? "Each press replaces the last draft, and spares what you painted." : "Tick “Generate these too” on a town, road or forest first.")));
    };
    drafts.addEventListener("status", () => (tally.textContent = drafts.phase === "marks" ? "Placing them…" : ""));
    palette.redraw = () => {
        draw();
        toolbox.resize(easel.size);
    };
    /** @type {Map<unknown, number>} A road wants a fine brush and a forest a broad one, so each kind keeps its own. */
    const sizes = new Map();
    const kind = () => palette.entries[palette.chosen]?.kind;
    /** @type {import("./toolbox.js").Easel} */
    const easel = {
        picture: "overlay",
        get size() {
            return sizes.get(kind()) ?? (!kind() || isArea(kind()) ? 40 : ["road", "river"].includes(kind()) ? 2 : 6);
        },
        set size(size) {
            sizes.set(kind(), size);
        },
        manner: () => ({ isRough: kind() === "forest" }),
        pixel: () => (palette.chosen < 0 ? 0 : palette.pixel),
        pick: (pixel) => (pixel >>> 31 ? palette.pick(pixel) : palette.choose(-1)),
        adopt: () => (world.json.planet.overlay ? [] : [world.patch("planet", [["/overlay", world.state.files.overlay.name]])]),
    };
    return {
        draw, palette,
        get easel() {
            return world.json.planet.marks && easel;
        },
    };
}
