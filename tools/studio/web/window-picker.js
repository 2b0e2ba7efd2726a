// A rectangle of the world that is dragged on the map, or typed.
import { modulo } from "./bilinear.js";
import { clamp } from "./camera.js";
import { box, fill } from "./dom.js";
import { middleOf, tidy, windowAbout } from "./export-plan.js";
import { numberField } from "./fields.js";

/** @typedef {import("./camera.js").Point} Point */

const SIZES = ["Width", "Height"].map((label) => ({ label, unit: "m", low: 1, high: 1e9 }));
const CORNER = ["West", "South"].map((label) => ({ label, unit: "m", low: -1e9, high: 1e9 }));
const MIDDLE = [{ label: "Longitude", unit: "° E", low: -180, high: 180, about: "Of the middle." }, { label: "Latitude", unit: "° N", low: -90, high: 90, about: "Of the middle." }];
const GRIP_PX = 8;
const LEAST_BREADTH = 0.01;
/** Of its size: how far a window may move to get round numbers, when it is dragged and when it is only put near a place. */
const DRAG_SLACK = 0.005, PLACE_SLACK = 0.1;

export class WindowPicker {
    /** West, south, width and height; with no width, there is none yet. */
    window_m = [0, 0, 0, 0];
    fields = box("sides");
    /** @type {import("./pointer.js").Tool} */
    tool = { start: (place) => this.#startDrag(place), cursor: (place) => this.#cursor(place) };

    /** Its sides are whole numbers of `step_m`, and at least `leastSteps` of them.
     * @param {import("./main.js").App} app @param {() => number} step_m @param {number} leastSteps @param {() => void} onChange */
    constructor(app, step_m, leastSteps, onChange) {
        this.app = app;
        this.step_m = step_m;
        this.leastSteps = leastSteps;
        this.onChange = onChange;
    }

    get extent_m() {
        return [this.app.world.width_m, this.app.world.width_m * this.app.screen.camera.aspect];
    }

    get isSphere() {
        return this.app.world.json.planet.projection === "sphere";
    }

    /** The true length of a metre east on the map, at a window's middle. @param {number[]} window_m */
    #breadth([, south, , high]) {
        return this.isSphere ? Math.max(Math.sin(Math.PI * (south + high / 2) / this.extent_m[1]), LEAST_BREADTH) : 1;
    }

    /** The same window with another width, about its middle. @param {number[]} window_m @param {number} width_m */
    #widened([west, south, wide, high], width_m) {
        return [west + (wide - width_m) / 2, south, width_m, high];
    }

    /** A window's width is true, so on a sphere's map it looks wider. @param {number[]} window_m */
    asDrawn(window_m) {
        return this.#widened(window_m, window_m[2] / this.#breadth(window_m));
    }

    /** To a round number of steps, about a pixel of the screen. @param {number} metres */
    snap(metres) {
        const pixel_m = this.app.screen.camera.scale * this.app.world.width_m, least_m = this.step_m();
        const step = least_m * 10 ** Math.max(Math.round(Math.log10(pixel_m / least_m)), 0);
        return tidy(Math.floor(metres / step) * step, least_m);
    }

    /** Gives its numbers few digits. On a sphere those are the degrees of its middle. @param {number} slack */
    #shorten(slack) {
        const [round_m] = this.extent_m, short = this.window_m.map((metres) => tidy(metres, this.step_m()));
        const slack_m = slack * Math.min(short[2], short[3]);
        this.window_m = this.isSphere ? windowAbout(middleOf(this.window_m, round_m, slack_m), short.slice(2), round_m) : short;
    }

    /** Moves it there, or as near as the map's edges allow. @param {Point} place */
    centreOn({ x, y }) {
        const [width_m, height_m] = this.extent_m, [, , wide, high] = this.window_m, { wraps } = this.app.screen.camera;
        const step_m = 10 ** Math.floor(Math.log10(PLACE_SLACK * Math.min(wide, high))), rounded = (/** @type {number} */ metres) => Math.round(metres / step_m) * step_m;
        const [west, south] = [rounded(x * width_m - wide / 2), rounded(height_m - y * width_m - high / 2)];
        this.window_m[0] = wraps ? modulo(west, width_m) : clamp(west, 0, Math.max(width_m - wide, 0));
        this.window_m[1] = clamp(south, 0, Math.max(height_m - high, 0));
        this.#shorten(PLACE_SLACK);
    }

    /** A place in metres, on the copy of the world that is nearest to the window, and the edges that it grips. @param {Point} place */
    #grip(place) {
        const [width_m, height_m] = this.extent_m, drawn = this.asDrawn(this.window_m), [west, south, wide, high] = drawn, { camera } = this.app.screen;
        const turns = camera.wraps ? Math.round(place.x - (west + wide / 2) / width_m) : 0;
        const at = [(place.x - turns) * width_m, height_m - place.y * width_m];
        const reach = Math.min(GRIP_PX * camera.scale * width_m, wide / 4, high / 4);
        const isNear = at[0] > west - reach && at[0] < west + wide + reach && at[1] > south - reach && at[1] < south + high + reach;
        const edges = at.map((value, i) => (value < drawn[i] + reach ? -1 : value > drawn[i] + drawn[i + 2] - reach ? 1 : 0));
        return { at, isNear, edges };
    }

    /** @param {Point} place */
    #cursor(place) {
        const { isNear, edges: [x, y] } = this.#grip(place);
        return !isNear ? "crosshair" : x || y ? `${["s", "", "n"][y + 1]}${["w", "", "e"][x + 1]}-resize` : "move";
    }

    /** Inside the window a drag moves it, on its edge resizes it, and elsewhere draws a new one. @param {Point} place */
    #startDrag(place) {
        const { at, isNear, edges } = this.#grip(place), old = this.asDrawn(this.window_m), oldWidth_m = this.window_m[2], extent = this.extent_m;
        const moves = isNear && !edges[0] && !edges[1], { wraps } = this.app.screen.camera;
        /** @param {Point} to */
        const move = (to) => {
            this.window_m = [...old];
            [to.x - place.x, place.y - to.y].forEach((share, i) => {
                const shift = share * extent[0], isFree = wraps && i === 0;
                const hold = (/** @type {number} */ value, room = 0) => this.snap(isFree ? value : clamp(value, 0, Math.max(extent[i] - room, 0)));
                if (moves) this.window_m[i] = hold(old[i] + shift, old[i + 2]);
                if (moves || (isNear && !edges[i])) return;
                const anchor = isNear ? old[i] + (edges[i] < 0 ? old[i + 2] : 0) : hold(at[i]), free = hold(at[i] + shift);
                this.window_m[i] = Math.min(anchor, free);
                this.window_m[i + 2] = clamp(Number(Math.abs(free - anchor).toPrecision(12)), this.leastSteps * this.step_m(), extent[i]);
            });
            const breadth = this.#breadth(this.window_m), least_m = this.leastSteps * this.step_m();
            if (this.isSphere) {
                this.window_m = this.#widened(this.window_m, moves ? oldWidth_m : Math.max(this.snap(this.window_m[2] * breadth), least_m));
            }
            if (wraps) this.window_m[0] -= extent[0] * Math.floor(this.window_m[0] / extent[0]);
            this.#shorten(DRAG_SLACK);
            this.drawFields();
            this.onChange();
        };
        return { move };
    }

    /** On a sphere it is typed by its middle, which stays when its size changes. */
    drawFields() {
        const { isSphere, window_m, extent_m: [round_m] } = this, isBlank = window_m.every((metres) => metres === 0);
        const values = isBlank ? [0, 0, 0, 0] : isSphere ? [...middleOf(window_m, round_m), ...window_m.slice(2)] : [...window_m];
        fill(this.fields, ...[...isSphere ? MIDDLE : CORNER, ...SIZES].map((quantity, i) => numberField(quantity, isBlank ? undefined : values[i], (value) => {
            values[i] = value;
            this.window_m = isSphere ? windowAbout(values, values.slice(2), round_m) : [...values];
            this.onChange();
        })));
    }

    /** West, north, width and height, in widths of the world. @param {number[]} window_m */
    onMap(window_m) {
        const [width_m, height_m] = this.extent_m, [west, south, wide, high] = this.asDrawn(window_m);
        return [west, height_m - south - high, wide, high].map((metres) => metres / width_m);
    }

    /** Outlines it on the map, and dims all but what it will cover. */
    show(covered_m = [0, 0, 0, 0]) {
        this.app.screen.windows = { asked: this.onMap(this.window_m), covered: this.onMap(covered_m) };
        this.app.screen.redraw();
    }

    hide() {
        this.app.screen.windows = { asked: [0, 0, 0, 0], covered: [0, 0, 0, 0] };
        this.app.screen.redraw();
    }
}
