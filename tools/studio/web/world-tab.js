// The main keys of planet.json, and the files that hold the world.
import { box, button, element, fill, hint } from "./dom.js";
import { DETAILS } from "./drafts.js";
import { checkField, menuField, numberField } from "./fields.js";
import { shown } from "./numbers.js";
import { sculptEntry } from "./sculpt-tab.js";
import { elevationRange } from "./world.js";

/** The ranges are those of planet.jq. @type {Record<string, import("./fields.js").Quantity>} */
const QUANTITIES = {
    width_km: { label: "Width", unit: "km", low: 0.001, high: 1e6, about: "Of a planet, its circumference." },
    cell_m: { label: "Cell", unit: "m", low: 0.01, high: 1e7, about: "The bake's resolution." },
    seed: { label: "Seed", low: 0, high: Number.MAX_SAFE_INTEGER, whole: true, usual: 1 },
    erosion: { label: "Erosion", low: 0, high: 1, usual: 0, about: "0 keeps the heightmap as it is, and 1 leaves only ridges and valleys." },
    coast_jitter_px: { label: "Ragged coasts", unit: "px", low: 0, high: 1000, usual: 0, about: "How far the shore may wander from your line." },
};

/** @param {import("./main.js").App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function worldTab({ world, drafts }, panel) {
    const size = hint(), files = element("ul", { className: "files" });
    /** @param {string} key */
    const field = (key) => numberField(QUANTITIES[key], world.json.planet[key], (value) => {
        const sculpt = sculptEntry(world, 1000 * (value ?? 0)), stretches = key === "width_km" && sculpt.index >= 0;
        world.edit("planet", stretches ? [[`/${key}`, value], [`/sculpt/${sculpt.index}`, sculpt.value]] : [[`/${key}`, value]], true);
    });
    /** @param {string} key @param {number[]} usual @param {string[]} labels @param {string} unit @param {number} limit */
    const pair = (key, usual, labels, unit, limit) => {
        const values = [...Array.isArray(world.json.planet[key]) ? world.json.planet[key] : usual];
        return labels.map((label, i) => numberField({ label, unit, low: -limit, high: limit }, values[i], (value) => {
            values[i] = value;
            world.edit("planet", [world.json.planet[key] ? [`/${key}/${i}`, value] : [`/${key}`, [...values]]], true);
        }));
    };
    let listed = "";
    const update = () => {
        const { painting } = world.rasters, columns = Math.round(world.width_m / world.json.planet.cell_m);
        size.textContent = painting ? `The bake has ${shown(columns)} × ${shown(Math.round((columns * painting.height) / painting.width))} cells.` : "";
        const present = Object.entries(world.state.files).filter(([, file]) => file.text || file.width);
        if (listed === (listed = JSON.stringify(present.map(([, file]) => [file.name, file.unsaved])))) return;
        fill(files, ...present.map(([role, { name, unsaved }]) => element("li", {}, element("span", { className: "name" }, name),
            unsaved ? button("Discard changes", () => confirm(`Discard your unsaved changes to ${name}?`) && world.revert(role, false), { className: "quiet" })
                : element("span", { className: "outlook" }, "saved"))));
    };
    world.on("state", update);
    const details = Object.fromEntries(Object.entries(DETAILS).map(([name, cells]) => [cells, name]));
    const draw = () => {
        fill(panel, field("width_km"), field("cell_m"), size, field("seed"),
            world.json.planet.heightmap ? field("erosion") : !world.json.planet.uplift_range_mm_yr && field("coast_jitter_px"),
            checkField("East meets west", world.json.planet.wrap === true, (on) => world.edit("planet", [["/wrap", on]])),
            box("section", element("h3", {}, "Climate"), ...pair("latitude_deg", [45, 45], ["South edge", "North edge"], "° N", 90)),
            box("section", element("h3", {}, "Heights that exports hold"), ...pair("elevation_m", elevationRange(world.json.planet), ["Lowest", "Highest"], "m", 1e6)),
            box("section", element("h3", {}, "This screen"), menuField("Draft detail", details, String(drafts.cells), (cells) => {
                drafts.cells = Number(cells);
                drafts.show("draft");
            })),
            box("section", element("h3", {}, "Files"), hint(world.state.folder), files));
        update();
    };
    return { draw };
}
