// The overlay's marks: painted ones, listed places, and a generated draft that never touches those.
import { box, button, element, fill, hint } from "./dom.js";
import { menuField } from "./fields.js";
import { together } from "./history.js";
import { placedLandforms } from "./landforms.js";
import { starterText } from "./link.js";
import { KINDS, markFields } from "./mark-fields.js";
import { Palette } from "./palette.js";
import { isArea } from "./pins.js";
import { Towns } from "./towns.js";
import { guarded } from "./typing.js";

/** @param {unknown} kind */
const isLine = (kind) => kind === "road" || kind === "river";

/** A seed that differs from the last. @param {unknown} last */
export function freshSeed(last) {
    const seed = 1 + Math.floor(Math.random() * 999998);
    return seed === last ? seed + 1 : seed;
}

/** @param {import("./main.js").App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function overlayTab(app, panel) {
    const { world, drafts, screen, toolbox } = app, towns = new Towns(app), landforms = placedLandforms(app);
    const palette = new Palette(world, "marks", "marks", "overlay");
    const generate = () => towns.generate(freshSeed(world.json.planet.pipeline?.marks?.seed));
    const begin = async () => {
        const { name, text } = world.state.files.marks, starter = await starterText("marks");
        world.history.add(together([world.rewrite("marks", () => text || starter), world.patch("planet", [["/marks", name]])]));
    };
    // A road may start at a town, and the eraser must reach one, so those brushes go through the markers.
    const showMarkers = () => {
        const paintsThrough = world.json.planet.marks && toolbox.tool !== "hand" && (palette.chosen < 0 || isLine(kind()));
        for (const layer of [towns.markers.layer, ...landforms.layers]) {
            layer.hidden = !panel.isConnected || !screen.showsMarks;
            layer.classList.toggle("passive", Boolean(paintsThrough));
        }
    };
    const tally = hint();
    const draw = () => {
        showMarkers();
        if (world.json.planet.zones) return fill(panel, hint("This world's marks come from its zones."), landforms.section());
        if (!world.json.planet.marks) {
            return fill(panel, hint("Marks lie over the terrain: towns, roads, woods, and rivers that the ground must follow."),
                button("Add marks to this world", begin, { className: "primary wide" }), landforms.section());
        }
        const canGenerate = palette.entries.some((mark) => mark.generate);
        const eraser = element("button", { type: "button", "aria-pressed": palette.chosen < 0, onclick: () => palette.choose(-1) },
            element("span", { className: "swatch clear" }), element("span", { className: "name" }, "Eraser"), element("kbd", {}, "E"));
        const list = palette.rows((index) => element("span", { className: "outlook" }, String(palette.entries[index].kind)), (mark) => markFields(palette, mark, () => towns.add(palette.chosen)));
        list.append(element("li", {}, eraser));
        const { heightmap, erosion } = world.json.planet, offered = Object.keys(KINDS).filter((name) => name !== "river" || !heightmap || erosion > 0);
        const kinds = Object.fromEntries([["", "choose a kind"], ...offered.map((name) => [name, name])]);
        fill(panel, hint("Paint towns, roads, woods and rivers over the terrain."), list,
            menuField("Add a mark", kinds, "", (chosen) => palette.add(chosen, { kind: chosen, ...(chosen === "pass" && { height_m: 300 }) })),
            box("section", guarded(button("Generate marks", generate, { className: "primary wide", disabled: !canGenerate })), tally,
                hint(canGenerate ? "Each press replaces the last, and spares what you painted, moved or named. The bake keeps the towns that you see." : "Tick “Generate these too” on a town, road or forest first.")),
            landforms.section());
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
            return sizes.get(kind()) ?? (!kind() || isArea(kind()) ? 40 : isLine(kind()) ? 2 : 6);
        },
        set size(size) {
            sizes.set(kind(), size);
        },
        manner: () => ({ isRough: kind() === "forest" }),
        pixel: () => (palette.chosen < 0 ? 0 : palette.pixel),
        pick: (pixel) => (pixel >>> 31 ? palette.pick(pixel) : palette.choose(-1)),
        sweep: (path, radius) => (palette.chosen < 0 ? towns.erase(path, radius) : []),
        adopt: () => (world.json.planet.overlay ? [] : [world.patch("planet", [["/overlay", world.state.files.overlay.name]])]),
    };
    screen.addEventListener("frame", showMarkers);
    return {
        draw, palette,
        get easel() {
            return world.json.planet.marks && easel;
        },
    };
}
