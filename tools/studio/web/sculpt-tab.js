// Raising and lowering by hand, on a layer of changes that the bake and the detail tiles add to the terrain.
import { choices, fill, hint } from "./dom.js";
import { sliderField } from "./fields.js";
import { shown } from "./numbers.js";
import { sculptEntry } from "./own-sculpt.js";
import { SculptStroke } from "./sculpt-brush.js";
import { shapeOf } from "./shapes.js";

/** As the slider shows it. @param {number} metres */
const rounded = (metres) => Number(metres.toPrecision(2));

/** @param {import("./main.js").App} app @param {HTMLElement} panel @returns {import("./main.js").Tab} */
export function sculptTab({ world }, panel) {
    /** @type {import("./sculpt-brush.js").Mode} */
    let mode = "raise", strength_m = 60;
    /** @type {import("./toolbox.js").Easel} */
    const easel = {
        picture: "sculpt", size: Math.round((world.rasters.painting?.width ?? 0) / 40),
        draw: (raster, event) => {
            const opposite = mode === "raise" ? "lower" : mode === "lower" ? "raise" : mode;
            const used = event.shiftKey ? "smooth" : event.altKey ? opposite : mode;
            const stroke = new SculptStroke(raster, { radius: easel.size / 2, mode: used, strength_m, isSphere: shapeOf(world.json.planet) === "sphere" });
            return (_, to) => stroke.moveTo(to);
        },
        adopt: () => {
            const { index, value } = sculptEntry(world, world.width_m);
            return index < 0 ? [world.patch("planet", [["/sculpt/-", value]])] : [];
        },
    };
    const draw = () => fill(panel,
        hint("Move the ground by hand. Your changes stay put when the terrain is rebuilt."),
        choices({ raise: "Raise", lower: "Lower", smooth: "Smooth", restore: "Restore" }, mode, (value) => (mode = value)),
        sliderField({ label: "Strength", low: 0.5, high: 500, logarithmic: true, show: (value) => `${shown(rounded(value), 2)} m` }, strength_m, (value) => (strength_m = rounded(value))),
        hint("Each click or stroke raises or lowers its middle by this much."),
        hint("Alt reverses the brush, and Shift smooths. Smooth and Restore act on your changes alone."),
        hint("The bake and every export have your changes. They come after erosion, so rivers do not go round them."));
    return { draw, easel };
}
