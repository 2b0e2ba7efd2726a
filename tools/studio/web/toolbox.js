// The brush, fill, picker and hand that the Paint, Overlay and Sculpt tabs share.
import { drawLine, flood } from "./brushes.js";
import { clamp } from "./camera.js";
import { box, byId, fill, iconButton, press } from "./dom.js";
import { sliderField } from "./fields.js";
import { together } from "./history.js";
import { shown, shownLength } from "./numbers.js";
import { shapeOf } from "./shapes.js";
import { drawLineOnSphere } from "./sphere-brush.js";

/** @typedef {import("./pointer.js").Point} Point */
/** @typedef {import("./pointer.js").Press} Press */
/** @typedef {import("./history.js").Step} Step */
/**
 * What a tab paints, and with what. `draw` replaces the plain line, and `adopt` makes sure that
 * planet.json names the picture.
 * @typedef {object} Easel
 * @property {import("./world.js").Picture} picture
 * @property {number} size The brush's diameter, in pixels of the picture.
 * @property {() => number | undefined} [pixel]
 * @property {(pixel: number) => void} [pick]
 * @property {() => Parameters<typeof drawLine>[5]} [manner]
 * @property {(raster: import("./raster.js").Raster, event: Press) => (from: Point, to: Point) => void} [draw]
 * @property {() => Step[]} [adopt]
 * @property {(path: Point[], radius: number) => Step[]} [sweep] What else a stroke of the brush changes. Both are in widths of the world.
 */

export const TOOLS = /** @type {const} */ ([["brush", "Brush", "B"], ["fill", "Fill", "G"], ["picker", "Picker", "I"], ["hand", "Pan", "H"]]);
const LARGEST_PX = 1024;

export class Toolbox {
    /** @type {typeof TOOLS[number][0]} */
    tool = "brush";
    /** @type {Easel | undefined} */
    easel;
    /** @type {Point | undefined} Where the last stroke ended. */
    #last;

    /** @param {import("./world.js").World} world @param {import("./pointer.js").Pointer} pointer */
    constructor(world, pointer) {
        this.world = world;
        this.pointer = pointer;
        this.buttons = TOOLS.map(([name, label, key]) => iconButton(name, label, key, () => this.choose(name)));
        const show = (/** @type {number} */ size) => `${shown(Math.round(size))} px · ${shownLength(Math.round(size) * world.width_m / this.#width)}`;
        this.slider = sliderField({ label: "Size", low: 1, high: LARGEST_PX, logarithmic: true, show }, 1, (size) => this.resize(size));
        fill(byId("tools"), box("choices", ...this.buttons), this.slider);
    }

    get #width() {
        return (this.world.rasters[this.easel?.picture ?? "painting"] ?? this.world.rasters.painting)?.width ?? 1;
    }

    /** @param {Easel | undefined} easel */
    open(easel) {
        this.easel = this.world.rasters.painting && easel;
        byId("tools").hidden = !this.easel;
        this.buttons[1].hidden = this.buttons[2].hidden = !easel?.pixel;
        this.resize(easel?.size ?? 1);
        this.choose(this.tool);
    }

    /** @param {Toolbox["tool"]} tool */
    choose(tool) {
        const { easel, pointer } = this;
        this.tool = easel?.pixel || tool === "hand" ? tool : "brush";
        press(this.buttons, TOOLS.findIndex(([name]) => name === this.tool));
        pointer.tool = easel && this.tool !== "hand" ? {
            start: (place, event) => this.#start(easel, place, event),
            radius: () => (this.tool === "brush" ? Math.round(easel.size) / 2 / this.#width : 0),
        } : undefined;
        pointer.hover(pointer.place);
    }

    /** @param {number} size */
    resize(size) {
        if (!this.easel) return;
        this.slider.set(this.easel.size = clamp(size, 1, LARGEST_PX));
        this.pointer.hover(this.pointer.place);
    }

    /** @param {Easel} easel @param {Point} place @param {Press} event @returns {import("./pointer.js").Drag | undefined} */
    #start(easel, place, event) {
        const { world } = this, raster = world.rasterFor(easel.picture), pixel = easel.pixel?.(), manner = easel.manner?.();
        if (!raster || (pixel === undefined && !easel.draw)) return undefined;
        /** @param {Point} at */
        const inPixels = (at) => ({ x: at.x * raster.width, y: at.y * raster.width });
        let at = inPixels(place);
        if (easel.pick && (this.tool === "picker" || event.altKey)) {
            easel.pick(raster.pixels[raster.index(Math.floor(at.x), Math.floor(at.y))]);
            if (this.tool === "picker") this.choose("brush");
            return {};
        }
        /** @type {Point[]} */
        const path = [];
        const end = () => {
            const tiles = raster.finish();
            this.#last = at;
            const steps = tiles.size ? [world.stroke(easel.picture, tiles), ...easel.adopt?.() ?? []] : [];
            steps.push(...easel.sweep?.(path, Math.round(easel.size) / 2 / raster.width) ?? []);
            if (steps.length) world.history.add(together(steps));
        };
        if (this.tool === "fill" && pixel !== undefined) {
            if (at.y >= 0 && at.y < raster.height && (raster.wraps || (at.x >= 0 && at.x < raster.width))) flood(raster, at, pixel);
            end();
            return {};
        }
        const line = shapeOf(world.json.planet) === "sphere" ? drawLineOnSphere : drawLine;
        const draw = easel.draw?.(raster, event) ?? ((from, to) => line(raster, from, to, Math.round(easel.size) / 2, pixel ?? 0, manner));
        /** @param {Point} to */
        const move = (to) => {
            path.push({ ...to });
            draw(at, at = inPixels(to));
            world.emit("pixels");
        };
        if (event.shiftKey && this.#last && !easel.draw) {
            at = { x: this.#last.x + (raster.wraps ? Math.round((at.x - this.#last.x) / raster.width) * raster.width : 0), y: this.#last.y };
        }
        path.push({ x: at.x / raster.width, y: at.y / raster.width });
        move(place);
        return { move, end };
    }
}
