// What the schema of planet.json does not say: its keys' labels and meanings, and which can act in a world.
import { HELP, SCHEMAS } from "./options.js";
import { ofType, valueAt } from "./schema.js";
import { keysRefusedBy, shapeOf } from "./shapes.js";

/** @typedef {import("./form.js").Wording} Wording */

/** The tool whose flags an object's keys are, where it has another name. @type {Record<string, string>} */
const TAKERS = {
    "pipeline/fluvial": "solve", "pipeline/marks": "mark", "pipeline/satellite": "hillshade", "palette": "hillshade", "rivers": "course",
    "views/*": "view", "volumes": "volume", "volumes/dungeons": "dungeon", "volumes/sections/*": "section",
};

const POSITION = { label: "East; north", about: "From the map's south-west corner." };

/** @type {Record<string, Wording>} */
const WORDS = {
    "width_km": { about: "Of a cylinder or a sphere, the way round." },
    "cell_m": { about: "The bake's resolution." },
    "seed": { usual: 1, about: "Another seed gives other valleys for the same painting." },
    "erosion": { usual: 0, about: "0 keeps the heightmap as it is, and 1 leaves only ridges and valleys." },
    "coast_jitter_px": { label: "Ragged coasts", usual: 0, about: "How far the shore may wander from your line." },
    "pipeline/climate/warmth_c": { label: "Warmer by", about: "Than the Earth. An ice age is −6." },
    "pipeline/climate/tilt_deg": { label: "Tilt of the axis", about: "0 has no seasons, and past 55 the poles are warmer than the equator." },
    "pipeline/climate/spin": { unit: "turns a day" },
    "pipeline/climate/rain_m_yr": { label: "Rain on land", usual: "natural" },
    "pipeline/climate/wind_from_deg": { label: "Wind from", usual: "natural" },
    "pipeline/climate/erodes": { label: "Rain shapes the ground", about: "Wet slopes wear lower. Every stroke then solves every landmass again." },
    "pipeline/climate/equator_c": { label: "At the equator" },
    "pipeline/climate/pole_c": { label: "At the poles", about: "Mean temperature at sea level." },
    "pipeline/climate/lapse_c_km": { label: "Cooling with height" },
    "pipeline/icesheets": { label: "Ice sheets", automatic: "where it is cold" },
    "pipeline/strata": { label: "Layered rock" },
    "pipeline/plates": { label: "Tectonic plates" },
    "pipeline/craters": { label: "Scattered craters" },
    "pipeline/smooth": { label: "Smoothed ground" },
    "pipeline/lithology": { label: "Kinds of rock" },
    "pipeline/lithology/types": { label: "Rocks", newItem: () => ({ name: "rock", k_mult: 1 }) },
    "pipeline/lithology/types/*/k_mult": { label: "Erodibility" },
    "pipeline/classify": { label: "Reading the painting" },
    "pipeline/fluvial": { label: "Erosion by rivers" },
    "pipeline/fluvial/k": { label: "Erodibility K" },
    "pipeline/fluvial/m": { label: "Area exponent m" },
    "pipeline/fluvial/n": { label: "Slope exponent n" },
    "pipeline/fluvial/mfd_exponent": { label: "Spread of flow" },
    "pipeline/draft": { label: "The target “draft”" },
    "pipeline/draft/levels": { usual: 2, about: "How many halvings short it stops." },
    "pipeline/coast": { label: "Waves and the sea floor" },
    "pipeline/rivers": { label: "Rivers and lakes" },
    "pipeline/import": { label: "Reading the file" },
    "pipeline/heights": { label: "Its sea" },
    "pipeline/dissect": { label: "Its erosion" },
    "pipeline/sea": { label: "Dry basins" },
    "pipeline/marks": { label: "Generated marks" },
    "pipeline/tile": { label: "Fine relief" },
    "pipeline/erode": { label: "Fine erosion" },
    "pipeline/sculpt": { label: "Drift under sculpting" },
    "pipeline/stats": { label: "Measures" },
    "pipeline/walk": { label: "Where one can walk" },
    "pipeline/walk/material_slopes": { newItem: () => ({ material: "rock", slope_deg: 45 }) },
    "pipeline/gis": { label: "GIS" },
    "pipeline/gltf": { label: "glTF" },
    "pipeline/web": { label: "Web map" },
    "rivers": { label: "Drawn rivers" },
    "tiles": { label: "Size and place of tiles" },
    "sculpt": { label: "Sculpted files", newItem: () => ({ file: "sculpt.png" }) },
    "protect": { label: "Protecting masks", newItem: () => ({ file: "protect.png" }) },
    "palette": { label: "Preview" },
    "palette/land_top_m": { label: "Snow tint at" },
    "palette/generalise": { automatic: "automatic" },
    "views": { newItem: (count) => ({ name: `view ${count + 1}` }) },
    "volumes": { label: "Build what lies underground" },
    "volumes/caves": { usual: true },
    "volumes/dungeons": { usual: true },
    "painting": { usual: "painting.png" },
    "legend": { usual: "legend.json" },
    "coast_jitter_mask": { label: "Mask of ragged coasts" },
    "splat": { label: "Rules of materials" },
    "scatter": { label: "Rules of scatter" },
};

/** The keys that a build would refuse in this world, or that would make it a world of another kind. @param {any} planet */
function idleKeys(planet) {
    const inPipeline = (/** @type {string[]} */ ...keys) => keys.map((key) => `pipeline/${key}`);
    const ofHeightmap = ["height_range_m", "erosion", ...inPipeline("import", "heights", "dissect", "sea")];
    const ofClasses = ["legend", "coast_jitter_px", "coast_jitter_mask", ...inPipeline("classify", "uplift", "lithology", "faults")];
    const ofUplift = ["coast_jitter_px", ...inPipeline("uplift", "faults", "plates", "fluvial", "climate/erodes", "classify/coast_jitter_wavelength_px")];
    return ["heightmap", "zones", "uplift_range_mm_yr",
        ...planet.heightmap ? ofUplift : ofHeightmap,
        ...planet.heightmap && !planet.erosion ? ["rivers", "pipeline/dissect"] : [],
        ...planet.heightmap && !planet.painting ? ["legend", "pipeline/classify"] : [],
        ...String(planet.heightmap).endsWith(".grid") ? ["pipeline/import"] : [],
        ...planet.uplift_range_mm_yr ? ofClasses : [],
        ...keysRefusedBy(shapeOf(planet))];
}

/** Each key's line of help and its default, from its tool's page. @param {import("./schema.js").Schema} schema @param {string} path @returns {[string, Wording][]} */
function helpBelow(schema, path) {
    const item = ofType(schema, "list")?.item, help = HELP[TAKERS[path] ?? path.split("/").at(-1)] ?? {};
    if (item) return helpBelow(item, `${path}/*`);
    return Object.entries(ofType(schema, "object")?.keys ?? {}).flatMap(([key, inner]) => {
        const at = path ? `${path}/${key}` : key;
        /** @type {Wording} */
        const shared = { position_m: POSITION, detail: { label: "From detail tiles", automatic: "automatic" }, seed: { usual: "the world's" } }[key] ?? {};
        return [[at, { ...help[key], ...shared }], ...helpBelow(inner, at)];
    });
}

const HELPED = helpBelow(SCHEMAS.planet, "");

/** @param {any} planet @param {() => number[]} middle_m Where a new thing is put. @returns {Record<string, Wording>} */
export function planetWords(planet, middle_m) {
    const words = Object.fromEntries(HELPED.map(([path, help]) => [path, { ...help, ...WORDS[path] }]));
    words["volumes/dungeons/entrances"].newItem = () => ({ position_m: middle_m() });
    words["volumes/sections"].newItem = (count) => ({ name: `section ${count + 1}`, line_m: [-200, 200].map((east_m) => [middle_m()[0] + east_m, middle_m()[1]]) });
    for (const path of idleKeys(planet)) words[path].hidden = valueAt(planet, path) === undefined; // one that is there can still be cleared
    return words;
}

/** The value that a key takes from another, when it is absent. @param {any} planet @param {string} path */
export function inheritedValue(planet, path) {
    const [, pass, key] = path.match(/^pipeline\/(\w+)\/(\w+)$/) ?? [], { climate, rivers, fluvial } = planet.pipeline ?? {};
    if (key === "latitude_deg" && pass !== "satellite") return planet.latitude_deg;
    if (key === "mfd_exponent" && pass !== "fluvial") return fluvial?.mfd_exponent;
    if (key === "strength" && pass === "coast" && planet.heightmap) return planet.erosion ?? 0;
    if (key === "keep_heights" && planet.heightmap) return true;
    return ["glaciers", "icesheets", "dunes"].includes(pass) ? climate?.[key] ?? (pass === "dunes" ? rivers?.[key] : undefined) : undefined;
}
