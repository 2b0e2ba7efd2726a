// Raising and lowering by hand, on a layer of changes that the detail tiles add to the terrain.
import { DABS_PER_RADIUS, sculpt } from "./brushes.js";
import { choices, fill, hint } from "./dom.js";
import { sliderField } from "./fields.js";
import { shown } from "./numbers.js";

/** The entry of planet.json's "sculpt" for the studio's own layer, which spans the world.
 * @param {import("./world.js").World} world @param {number} width_m */
export function sculptEntry(world, width_m) {
    const file = world.state.files.sculpt.name, raster = world.rasters.sculpt, list = world.json.planet.sculpt;
    return {
        index: Array.isArray(list) ? list.findIndex((entry) => (entry?.file ?? entry) === file) : -1,
        value: { file, window_m: [0, 0, width_m, raster ? (width_m * raster.height) / raster.width : 0] },
    };
}

/** @param {import("./main.js").App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function sculptTab({ world }, panel) {
    /** @type {"raise" | "lower" | "smooth" | "restore"} */
    let mode = "raise", strength_m = 60;
    /** @type {import("./toolbox.js").Easel} */
    const easel = {
        picture: "sculpt", size: Math.round((world.rasters.painting?.width ?? 0) / 40),
        draw: (raster, event) => {
            const opposite = mode === "raise" ? "lower" : mode === "lower" ? "raise" : mode;
            const used = event.shiftKey ? "smooth" : event.altKey ? opposite : mode;
            let untilNext = 0;
            return (from, to) => {
                const length = Math.hypot(to.x - from.x, to.y - from.y), radius = easel.size / 2;
                for (; untilNext <= length; untilNext += Math.max(radius, 1.5) / DABS_PER_RADIUS) {
                    const along = length && untilNext / length;
                    sculpt(raster, { x: from.x + along * (to.x - from.x), y: from.y + along * (to.y - from.y) }, radius, used, strength_m);
                }
                untilNext -= length;
            };
        },
        adopt: () => {
            const { index, value } = sculptEntry(world, world.width_m);
            return index < 0 ? [world.patch("planet", [["/sculpt/-", value]])] : [];
        },
    };
    const draw = () => fill(panel,
        hint("Move the ground by hand. Your changes stay put when the terrain is rebuilt."),
        choices({ raise: "Raise", lower: "Lower", smooth: "Smooth", restore: "Restore" }, mode, (value) => (mode = value)),
        sliderField({ label: "Strength", low: 0.5, high: 500, logarithmic: true, show: (value) => `${shown(value, 2)} m` }, strength_m, (value) => (strength_m = value)),
        hint("Alt reverses the brush, and Shift smooths. Smooth and Restore act on your changes alone."),
        hint("Changes go into the detail tiles, and so into exports. They come after erosion, so rivers do not go round them."));
    return { draw, easel };
}
