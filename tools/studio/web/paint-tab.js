// The legend: each class is a brush, and so is each landscape.
import { ClassFields } from "./class-fields.js";
import { keysOfNew, kindOf } from "./classes.js";
import { nearestEntry, pixelOfChannels } from "./colors.js";
import { box, button, fill, hint } from "./dom.js";
import { checkField, sliderField } from "./fields.js";
import { gallery } from "./gallery.js";
import { fetchWrittenOut, LOOKS } from "./landscapes.js";
import { shown } from "./numbers.js";
import { Outlooks } from "./outlooks.js";
import { Palette } from "./palette.js";

/** @typedef {import("./main.js").App} App */

const RETRY_MS = 200;
/** A redraw would take such a control from under the pointer. */
const IN_USE = CSS.supports("selector(:open)") ? ":active, :is(select, input):open" : ":active";

/** A world whose painting is a greyscale map of uplift has no legend. @param {App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
function greyTab({ world }, panel) {
    let grey = 128;
    const show = (/** @type {number} */ value) => {
        const [low, high] = world.json.planet.uplift_range_mm_yr, rate = low + ((high - low) * Math.round(value)) / 255;
        return rate > 0 ? `${shown(rate, 2)} mm/yr` : "sea";
    };
    const slider = sliderField({ label: "Uplift", low: 0, high: 255, show }, grey, (value) => (grey = Math.round(value)));
    return {
        easel: { picture: "painting", size: 40, pixel: () => pixelOfChannels([grey, grey, grey]), pick: (pixel) => slider.set(grey = pixel & 255) },
        draw: () => fill(panel, hint("This painting is a map of uplift: the lighter the grey, the faster the ground rises."), slider),
    };
}

/** @param {any} planet @param {any} entry The chosen one. */
function adviceFor({ zones, heightmap }, entry) {
    if (zones) return "This world is laid out from its zones, so it has no painting. Its rates can still be tuned.";
    if (heightmap) return `${heightmap} gives the ground and its shore. Paint classes on it, for their rock and their surface.`;
    const about = LOOKS[entry?.landscape]?.about;
    return about ? `${about}.` : "Pick a landscape, and paint where it lies.";
}

/** @param {App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function paintTab(app, panel) {
    const { world, drafts, toolbox } = app;
    if (world.json.planet.uplift_range_mm_yr) return greyTab(app, panel);
    const palette = new Palette(world, "legend", "classes", "painting"), outlooks = new Outlooks(app, palette, panel);
    let keepsCoast = false, isRough = true, writtenOut = new Map();
    /** @type {ClassFields | undefined} */
    let fields;
    const chosenWrittenOut = () => writtenOut.get(palette.entries[palette.chosen]?.name);
    const takeBrush = () => toolbox.tool === "fill" || toolbox.choose("brush");
    const draw = () => {
        const { planet } = world.json, list = palette.rows((index) => outlooks.label(index), () => (fields = new ClassFields(palette, chosenWrittenOut())).controls());
        /** @param {string} label @param {import("./classes.js").Kind} kind */
        const adder = (label, kind) => button(label, () => palette.add(kind, keysOfNew(kind, Boolean(planet.heightmap))));
        fill(panel, hint(adviceFor(planet, palette.entries[palette.chosen])), !planet.zones && gallery(palette, takeBrush), list,
            box("buttons", adder("+ Land", "land"), adder("+ Sea", "sea"), !planet.heightmap && adder("+ Lake", "lake")),
            checkField("Ragged brush", isRough, (on) => (isRough = on), "Its edge wanders as a coast or a range does."),
            checkField("Keep the coast", keepsCoast, (on) => (keepsCoast = on), "Land brushes spare the sea, and sea brushes spare the land."));
        outlooks.update();
    };
    const drawWhenStill = () => (panel.querySelector(IN_USE) ? void setTimeout(drawWhenStill, RETRY_MS) : draw());
    const manner = () => {
        const { entries } = palette, isSea = Boolean(entries[palette.chosen]?.sea), known = new Map();
        /** @param {number} old */
        const isAcross = (old) => known.get(old) ?? known.set(old, Boolean(entries[nearestEntry(entries, old)]?.sea) !== isSea).get(old);
        return { spares: keepsCoast ? isAcross : undefined, isRough };
    };
    palette.chosen = Math.max(palette.entries.findIndex((entry) => kindOf(entry) === "land"), 0);
    palette.redraw = draw;
    world.on("json", (wasTyped) => {
        if (!wasTyped) return;
        fields?.update();
        outlooks.update();
    });
    drafts.addEventListener("terrain", async () => {
        if (!palette.entries.some((entry) => entry.landscape)) return;
        const fresh = await fetchWrittenOut().catch(() => writtenOut), before = JSON.stringify(chosenWrittenOut());
        writtenOut = fresh;
        if (JSON.stringify(chosenWrittenOut()) !== before) drawWhenStill();
    });
    const size = Math.round((world.rasters.painting?.width ?? 0) / 16);
    return { draw, palette, easel: { picture: "painting", size, pixel: () => palette.pixel, pick: (pixel) => palette.pick(pixel), manner } };
}
