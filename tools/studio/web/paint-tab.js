// The legend: each class is a brush, and shows what ground its rates will make.
import { nearestEntry, pixelOfChannels } from "./colors.js";
import { box, button, element, fill, hint } from "./dom.js";
import { checkField, menuField, sliderField } from "./fields.js";
import { changesOfWord, fetchWrittenOut, LANDSCAPES, overrulingKeys } from "./landscapes.js";
import { post } from "./link.js";
import { shown } from "./numbers.js";
import { Palette } from "./palette.js";
import { rangeAt, SCHEMAS } from "./options.js";

/** @typedef {import("./main.js").App} App */
const rangeOf = (/** @type {string} */ key) => rangeAt(SCHEMAS.legend, `classes/0/${key}`);

/** @type {Record<string, import("./fields.js").Quantity>} */
const QUANTITIES = {
    "uplift_mm_yr": { label: "Uplift", unit: "mm/yr", ...rangeOf("uplift_mm_yr"), about: "How fast the rock rises. More makes higher, steeper ground." },
    "k_mult": { label: "Erodibility", ...rangeOf("k_mult"), usual: 1, about: "How easily it wears. More makes lower, gentler ground." },
    "lithology_mix": { label: "Rock variety", ...rangeOf("lithology_mix"), usual: 0, about: "How much hard and soft rocks show, from 0 to 1." },
    "summit_m": { label: "Summit", unit: "m", ...rangeOf("summit_m"), usual: "any", about: "Fits the uplift so that the highest point has this height." },
    "age_myr": { label: "Age", unit: "Myr", ...rangeOf("age_myr"), usual: "mature", about: "Young ground is a plateau that rivers have only begun to cut." },
    "massif/floor_mm_yr": { label: "Between massifs", unit: "mm/yr", ...rangeOf("massif/floor_mm_yr") },
    "massif/fraction": { label: "Share of massifs", ...rangeOf("massif/fraction") },
    "faults/per_1000km2": { label: "Faults", unit: "/1000 km²", ...rangeOf("faults/per_1000km2") },
    "faults/throw_m": { label: "Their throw", unit: "m", ...rangeOf("faults/throw_m") },
    "faults/length_km": { label: "Their length", unit: "km", ...rangeOf("faults/length_km") },
    "depth_m": { label: "Depth", unit: "m", ...rangeOf("depth_m"), usual: "usual" },
    "level_m": { label: "Level", unit: "m", ...rangeOf("level_m"), usual: "spills", about: "A lake with a level has no outlet." },
};

/** For a class that loses its word before any draft has written it out. */
const NEW_RATES = { uplift_mm_yr: 0.3, k_mult: 0.35 };

/** @param {any} entry */
const kindOf = (entry) => (entry.sea ? "sea" : entry.lake ? "lake" : entry.stroke ? "outline" : "land");

/** Beside a word every number may be left empty, and then shows the word's.
 * @param {Palette} palette @param {any} entry @param {Map<string, any>} writtenOut */
function fieldsOf(palette, entry, writtenOut) {
    const { landscape } = entry, { heightmap } = palette.world.json.planet, last = writtenOut.get(entry.name);
    const word = landscape && last?.landscape === landscape ? last : undefined;
    /** @param {string} key */
    const usual = (key) => key.split("/").reduce((parent, step) => parent?.[step], word) ?? QUANTITIES[key].usual ?? "";
    /** @param {string[]} keys */
    const fields = (...keys) => keys.map((key) => palette.field(key, landscape ? { ...QUANTITIES[key], usual: usual(key) } : QUANTITIES[key]));
    if (kindOf(entry) !== "land") return entry.stroke ? [] : fields("depth_m", ...entry.lake ? ["level_m"] : []);
    const words = Object.fromEntries([["", "none: by numbers"], ...LANDSCAPES.map((name) => [name, name])]);
    const menu = menuField("Landscape", words, landscape ?? "", (chosen) => palette.set(changesOfWord(entry, chosen, word ?? (heightmap ? {} : NEW_RATES))));
    const own = overrulingKeys(entry), dropOwn = () => palette.set(Object.fromEntries(overrulingKeys(palette.entries[palette.chosen]).map((key) => [key, undefined])));
    const reset = own.length > 0 && button("Back to the word alone", dropOwn, { className: "quiet", title: `Removes ${own.join(", ")}` });
    if (heightmap) return [menu, ...fields("k_mult", "lithology_mix"), reset];
    const massif = { floor_mm_yr: Number(((entry.uplift_mm_yr ?? word?.uplift_mm_yr ?? 0.2) / 8).toPrecision(2)), fraction: 0.2 };
    const [hasMassif, hasFaults] = ["massif", "faults"].map((key) => Boolean(entry[key] ?? word?.[key])), off = landscape ? false : undefined;
    return [menu, ...fields("uplift_mm_yr", "k_mult"), element("details", { className: "more" }, element("summary", {}, "Rock, massifs and faults"),
        ...fields("lithology_mix", "summit_m", "age_myr"),
        checkField("Rises in separate massifs", hasMassif, (on) => palette.set({ massif: on ? massif : off })),
        ...hasMassif ? fields("massif/floor_mm_yr", "massif/fraction") : [],
        checkField("Broken by faults", hasFaults, (on) => palette.set({ faults: on ? { per_1000km2: 20, throw_m: 400, length_km: 8 } : off })),
        ...hasFaults ? fields("faults/per_1000km2", "faults/throw_m", "faults/length_km") : []), reset];
}

/** Asks graben plan about each class's main rate, and its other one if it has massifs.
 * @param {Palette} palette @param {HTMLElement[]} labels @param {() => boolean} isLatest */
async function predict(palette, labels, isLatest) {
    const classes = palette.entries.flatMap((entry, index) => {
        const [rate, floor, fraction, k, summit_m, age] = ["uplift_mm_yr", "massif/floor_mm_yr", "massif/fraction", "k_mult", "summit_m", "age_myr"]
            .map((key) => palette.value(index, key));
        if (kindOf(entry) !== "land" || !labels[index]) return [];
        if (entry.landscape || palette.world.json.planet.heightmap) {
            Object.assign(labels[index], { textContent: entry.landscape === entry.name ? "" : String(entry.landscape ?? ""), title: "" });
            return [];
        }
        if (summit_m || rate === undefined) {
            Object.assign(labels[index], { textContent: summit_m ? `to ${shown(summit_m)} m` : "", title: "Its rate is fitted to the summit; Plan gives its angles." });
            return [];
        }
        const hasFloor = floor !== undefined, isMostlyFloor = hasFloor && fraction < 0.5;
        const rates = isMostlyFloor ? [floor, rate] : [rate, floor ?? rate];
        return [{ index, age, other: hasFloor && (isMostlyFloor ? "On its massifs" : "Between its massifs"), rates, k: k ?? 1 }];
    });
    const flags = classes.flatMap(({ rates, k }) => rates.map((rate) => `--ground=${rate},${k},${palette.world.json.planet.cell_m}`));
    const answers = flags.length ? await post("predict", {}, flags.join("\n")).catch(() => undefined) : undefined;
    if (!answers || !isLatest()) return;
    classes.forEach(({ index, age, other }, i) => {
        const { typical_deg, divide_deg, relief_m, word } = answers[2 * i], second = answers[2 * i + 1];
        fill(labels[index], element("b", {}, `${shown(typical_deg, 2)}°`), age ? " young" : ` ${word}`);
        labels[index].title = [`Divides: ${shown(divide_deg)}°`, `Typical slope: ${shown(typical_deg)}°`, `Local relief: ${shown(relief_m, 2)} m`,
            other && `${other}: ${shown(second.typical_deg, 2)}°, ${second.word}`,
            age && "These hold where rivers have cut it. The rest is a plateau."].filter(Boolean).join("\n");
    });
}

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

/** @param {App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function paintTab(app, panel) {
    const { world, drafts } = app, palette = new Palette(world, "legend", "classes", "painting");
    if (world.json.planet.uplift_range_mm_yr) return greyTab(app, panel);
    let keepsCoast = false, isRough = true, asked = 0;
    /** @type {HTMLElement[]} */
    let labels = [];
    let writtenOut = new Map();
    const update = () => {
        const number = ++asked;
        predict(palette, labels, () => number === asked);
    };
    const draw = () => {
        const wasOpen = panel.querySelector("details.more[open]"), old = labels, { heightmap } = world.json.planet;
        labels = palette.entries.map((entry, i) => (kindOf(entry) === "land" && old[i]?.title ? old[i]
            : element("span", { className: "outlook" }, kindOf(entry) === "land" ? "" : kindOf(entry))));
        fill(panel,
            hint(world.json.planet.zones ? "This world is laid out from its zones, so it has no painting. Its rates can still be tuned."
                : heightmap ? `${heightmap} gives the ground and its shore. Paint classes on it, for their rock and their surface.`
                : "Paint what country lies where. Erosion does the rest."),
            palette.rows((index) => labels[index], (entry) => fieldsOf(palette, entry, writtenOut)),
            box("buttons", button("+ Land", () => palette.add("land", heightmap ? { k_mult: 1 } : { landscape: "hills" })),
                button("+ Sea", () => palette.add("sea", { sea: true, depth_m: 200 })), !heightmap && button("+ Lake", () => palette.add("lake", { lake: true, depth_m: 30 }))),
            checkField("Ragged brush", isRough, (on) => (isRough = on), "Its edge wanders as a coast or a range does."),
            checkField("Keep the coast", keepsCoast, (on) => (keepsCoast = on), "Land brushes spare the sea, and sea brushes spare the land."));
        if (wasOpen) panel.querySelector("details.more")?.setAttribute("open", "");
        update();
    };
    const manner = () => {
        const { entries } = palette, isSea = Boolean(entries[palette.chosen]?.sea), known = new Map();
        /** @param {number} old */
        const isAcross = (old) => known.get(old) ?? known.set(old, Boolean(entries[nearestEntry(entries, old)]?.sea) !== isSea).get(old);
        return { spares: keepsCoast ? isAcross : undefined, isRough };
    };
    palette.chosen = Math.max(palette.entries.findIndex((entry) => kindOf(entry) === "land"), 0);
    Object.assign(palette, { redraw: draw, onTyping: update });
    drafts.addEventListener("terrain", update); // the solver's settings are read from the draft's flags
    drafts.addEventListener("terrain", async () => {
        if (!palette.entries.some((entry) => entry.landscape)) return;
        const chosen = () => JSON.stringify(writtenOut.get(palette.entries[palette.chosen]?.name)), fresh = await fetchWrittenOut().catch(() => writtenOut), before = chosen();
        writtenOut = fresh;
        if (chosen() !== before && !panel.querySelector("input:focus")) draw();
    });
    const size = Math.round((world.rasters.painting?.width ?? 0) / 16);
    return { draw, palette, easel: { picture: "painting", size, pixel: () => palette.pixel, pick: (pixel) => palette.pick(pixel), manner } };
}
