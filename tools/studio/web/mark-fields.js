// The controls of one mark: what is asked for most, and under "More" all else that it can say.
import { box, button, disclosure, element, hint } from "./dom.js";
import { checkField, textField } from "./fields.js";
import { rangeOf } from "./options.js";
import { isListable, isSame, listOf } from "./places.js";

/** @typedef {import("./palette.js").Palette} Palette */
/** @typedef {Record<string, Omit<import("./fields.js").Quantity, "low" | "high">>} Keys By their paths in a mark. */

/** @type {(usual: string | number) => Keys} */
const pad = (usual) => ({ pad_radius_m: { label: "Level pad", unit: "m", usual, about: "The radius of the level ground round its centre; 0 for none." } });
/** @type {(usual: number) => Keys} */
const shore = (usual) => ({ coast_jitter: { label: "Rough shore", usual, about: "From 0, which pins the shore under the mark to your line, to 1." } });
/** @type {(usual: number) => Keys} */
const slope = (usual) => ({ "generate/max_slope_deg": { label: "Steepest site", unit: "°", usual } });

/** What each kind is, its keys, and what its "generate" starts as.
 * @type {Record<string, {about: string, keys?: Keys, more?: Keys, generate?: object}>} */
export const KINDS = {
    settlement: {
        about: "A dab is a town. Drag a named one, or click it to rename or delete it.", generate: { count: 12 },
        keys: { ...pad("to suit"), "generate/count": { label: "How many", whole: true, usual: 12 } },
        more: { "generate/spacing_m": { label: "Spacing", unit: "m", usual: "to suit", about: "The least distance from a new town to any other." }, ...slope(10) },
    },
    road: {
        about: "A thin line is a road.", generate: {},
        keys: { width_m: { label: "Width", unit: "m", usual: 6 }, max_grade_deg: { label: "Steepest", unit: "°", usual: 12 } },
        more: { stray_m: { label: "May stray", unit: "m", usual: 0, about: "How far a painted road may leave its line to suit the ground." } },
    },
    forest: {
        about: "Paint the ground that it covers.", generate: { cover: 0.3 },
        keys: { "generate/cover": { label: "Share of land", usual: 0.35 } },
        more: {
            "generate/treeline": { label: "Treeline", usual: 0.85, about: "The share of the land that lies below it." },
            "generate/patch_m": { label: "Size of a wood", unit: "m", usual: "to suit" }, ...slope(42),
        },
    },
    river: { about: "Draw a thin line down to the sea, and a valley forms along it." },
    zone: { about: "An area for your game to read." },
    coast: { about: "Paint along a shore to pin it.", keys: shore(0) },
    arena: { about: "A dab is a level place.", keys: pad("to suit") },
    spawn: { about: "A dab is where players start.", keys: pad(0) },
    entrance: { about: "A dab is a way underground.", keys: pad(0) },
    landmark: { about: "A dab is a place that roads lead to.", keys: pad(0) },
    pass: { about: "A dab on a range, or a stroke across it, is a saddle that roads cross.", keys: { height_m: { label: "Height", unit: "m" } }, more: pad(0) },
};

/** While it is off, a recipe of the author's waits in the comment `_generate`. @param {Palette} palette @param {object} usual @param {boolean} isOn */
function setGenerating(palette, usual, isOn) {
    const mark = palette.entries[palette.chosen], waiting = mark._generate?.constructor === Object ? mark._generate : undefined;
    if (!isOn) return palette.set({ generate: undefined, ...!isSame(mark.generate, usual) && { _generate: mark.generate } });
    const rival = mark.kind === "road" ? palette.entries.findIndex((other) => other.kind === "road" && other.generate) : -1;
    /** @type {import("./world.js").Changes} Only one road can be generated. */
    const yielding = rival < 0 ? [] : [[`/marks/${rival}/generate`, undefined], [`/marks/${rival}/_generate`, palette.entries[rival].generate]];
    const at = `/marks/${palette.chosen}`;
    return palette.world.edit("marks", [...yielding, [`${at}/generate`, waiting ?? usual], [`${at}/_generate`, waiting ? undefined : mark._generate]]);
}

/** A box for each class of land, and for any other name that is listed. @param {Palette} palette @param {any} mark */
function classesField(palette, mark) {
    /** @type {string[]} */
    const barred = Array.isArray(mark.generate.not_classes) ? mark.generate.not_classes : [];
    const names = new Set([...listOf(palette.world.json.legend.classes).filter(({ sea, lake }) => !sea && !lake).map(({ name }) => String(name)), ...barred]);
    /** @param {string} name @param {boolean} isBarred */
    const set = (name, isBarred) => {
        const next = isBarred ? [...barred, name] : barred.filter((other) => other !== name);
        palette.set({ "generate/not_classes": next.length ? next : undefined });
    };
    return names.size > 0 && element("div", { className: "classes", role: "group", "aria-label": "Keep off" }, hint("Keep off"),
        ...[...names].map((name) => checkField(name, barred.includes(name), (isBarred) => set(name, isBarred))));
}

/** @param {Palette} palette @param {any} mark */
function dataField(palette, mark) {
    return textField("Data", mark.data ? JSON.stringify(mark.data) : "", (text) => {
        try {
            const data = text ? JSON.parse(text) : undefined;
            if (data === undefined || data?.constructor === Object) return palette.set({ data }, true);
        } catch {
            // said below
        }
        return 'Type a JSON object, such as {"level": 3}';
    }, { usual: "none", about: "A JSON object for your game, which is copied to each of the mark's features.", maxLength: 100000 });
}

/** @param {Palette} palette @param {any} mark @param {() => unknown} addPlace */
export function markFields(palette, mark, addPlace) {
    const { about = "", keys = {}, more = {}, generate } = Object.hasOwn(KINDS, mark.kind) ? KINDS[mark.kind] : {};
    /** @param {Keys} wordings @param {boolean} ofRecipe */
    const fields = (wordings, ofRecipe) => Object.entries(ofRecipe && !mark.generate ? {} : wordings)
        .filter(([path]) => path.startsWith("generate/") === ofRecipe)
        .map(([path, wording]) => palette.field(path, { ...rangeOf(path.replace("generate/", "")), ...wording }));
    return [hint(about), ...fields(keys, false),
        generate && checkField("Generate these too", Boolean(mark.generate), (isOn) => setGenerating(palette, generate, isOn)),
        ...fields(keys, true),
        isListable(mark.kind) && box("buttons", button(mark.kind === "settlement" ? "Add a named town" : "Add a named place", addPlace)),
        disclosure("More", ...fields(more, true), Boolean(mark.generate) && classesField(palette, mark),
            ...fields({ ...more, ...mark.kind === "coast" ? {} : shore(1) }, false), dataField(palette, mark))];
}
