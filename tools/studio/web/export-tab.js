// An export's window, dragged on the map or typed, and the exporter's own dry run of it.
import { clamp } from "./camera.js";
import { box, button, element, facts, fill, hint } from "./dom.js";
import { menuField, numberField } from "./fields.js";
import { post } from "./link.js";
import { shown, shownLength } from "./numbers.js";
import { ENGINES } from "./options.js";

/** @typedef {import("./camera.js").Point} Point */

/** @type {Record<string, string>} */
const TARGETS = {
    ...Object.fromEntries(ENGINES.map((name) => [name, name[0].toUpperCase() + name.slice(1)])),
    unreal: "Unreal Engine", godot: "Godot Terrain3D", gltf: "glTF", gis: "GeoTIFF", web: "Web map", atlas: "Map art",
};
const SIDES = ["West", "South", "Width", "Height"];
const GRIP_PX = 8, USUAL_SPACING_M = 2, USUAL_VERTICES = 2040;

/** @param {any} plan */
function describe(plan) {
    const stretch = plan.stretch && Math.max(...plan.stretch.map((/** @type {number} */ value) => Math.abs(value - 1)));
    /** @type {([string, string] | undefined)[]} */
    const rows = [
        ["Covers", `${shownLength(plan.window_m[2])} × ${shownLength(plan.window_m[3])}`],
        ["Land", `${shown(plan.land_km2)} km², ${shown(100 * plan.land_share, 2)} %`],
        ["Tiles", `${plan.columns} × ${plan.rows} of ${plan.size}²`],
        plan.components && ["Components", shown(plan.components.total)],
        ["Heights", `about ${shown(plan.heights_m[0], 2)} to ${shown(plan.heights_m[1], 2)} m`],
        plan.height_step_m && ["Height step", `${shown(100 * plan.height_step_m, 2)} cm`],
        plan.stretch && ["Stretch on globe", `${shown(100 * stretch, 2)} %`],
    ];
    return [facts(rows.filter((row) => !!row)), plan.clips && element("p", { className: "error" }, plan.clips) || undefined];
}

export class ExportTab {
    target = "unreal";
    /** West, south, width and height. @type {number[]} */
    window_m = [];
    spacing_m = USUAL_SPACING_M;
    /** @type {number | undefined} */
    size;
    /** @type {any} The dry run's answer. */
    plan;
    outlook = box("plan");
    sides = box("sides");
    go = button("Save and export", () => this.#export(), { className: "primary wide" });
    #isAsking = false;
    #isStale = false;

    /** @param {import("./main.js").App} app @param {HTMLElement} panel */
    constructor(app, panel) {
        this.app = app;
        this.panel = panel;
        /** @type {import("./pointer.js").Tool} */
        this.tool = { start: (place) => this.#startDrag(place), cursor: (place) => this.#cursor(place) };
        app.drafts.addEventListener("terrain", () => panel.isConnected && this.#replan());
    }

    get #extent_m() {
        return [this.app.world.width_m, this.app.world.width_m * this.app.screen.camera.aspect];
    }

    /** The saved window, or else one tile about the highest ground. */
    #firstWindow() {
        const { world: { json: { planet } }, drafts: { ground } } = this.app, [width_m, height_m] = this.#extent_m;
        const saved = planet.pipeline?.[this.target]?.window_m ?? planet.tiles?.window_m;
        this.spacing_m = planet.tiles?.cell_m ?? USUAL_SPACING_M;
        this.size = planet.pipeline?.[this.target]?.size;
        if (Array.isArray(saved)) return [...saved];
        const top = ground?.heights.reduce((best, height, cell, heights) => (height > heights[best] ? cell : best), 0) ?? 0;
        const [x, y] = ground ? [(top % ground.width) / ground.width, top / ground.width / ground.height] : [0.5, 0.5];
        const side = Math.min(USUAL_VERTICES * this.spacing_m, width_m, height_m);
        return [this.#snap(clamp(x * width_m - side / 2, 0, width_m - side)), this.#snap(clamp((1 - y) * height_m - side / 2, 0, height_m - side)), side, side];
    }

    /** To a round number of samples, about a pixel of the screen. @param {number} metres */
    #snap(metres) {
        const pixel_m = this.app.screen.camera.scale * this.app.world.width_m;
        const step = this.spacing_m * 10 ** Math.max(Math.round(Math.log10(pixel_m / this.spacing_m)), 0);
        return Number((Math.floor(metres / step) * step).toPrecision(12));
    }

    /** A place in metres, on the copy of the world that is nearest to the window, and the edges that it grips. @param {Point} place */
    #grip(place) {
        const [width_m, height_m] = this.#extent_m, [west, south, wide, high] = this.window_m, { camera } = this.app.screen;
        const turns = camera.wraps ? Math.round(place.x - (west + wide / 2) / width_m) : 0;
        const at = [(place.x - turns) * width_m, height_m - place.y * width_m];
        const reach = Math.min(GRIP_PX * camera.scale * width_m, wide / 4, high / 4);
        const isNear = at[0] > west - reach && at[0] < west + wide + reach && at[1] > south - reach && at[1] < south + high + reach;
        const edges = at.map((value, i) => (value < this.window_m[i] + reach ? -1 : value > this.window_m[i] + this.window_m[i + 2] - reach ? 1 : 0));
        return { at, isNear, edges };
    }

    /** @param {Point} place */
    #cursor(place) {
        const { isNear, edges: [x, y] } = this.#grip(place);
        return !isNear ? "crosshair" : x || y ? `${["s", "", "n"][y + 1]}${["w", "", "e"][x + 1]}-resize` : "move";
    }

    /** Inside the window a drag moves it, on its edge resizes it, and elsewhere draws a new one. @param {Point} place */
    #startDrag(place) {
        const { at, isNear, edges } = this.#grip(place), old = [...this.window_m], extent = this.#extent_m;
        const moves = isNear && !edges[0] && !edges[1], { wraps } = this.app.screen.camera;
        /** @param {Point} to */
        const move = (to) => {
            [to.x - place.x, place.y - to.y].forEach((share, i) => {
                const shift = share * extent[0], isFree = wraps && i === 0;
                const hold = (/** @type {number} */ value, room = 0) => this.#snap(isFree ? value : clamp(value, 0, Math.max(extent[i] - room, 0)));
                if (moves) this.window_m[i] = hold(old[i] + shift, old[i + 2]);
                if (moves || (isNear && !edges[i])) return;
                const anchor = isNear ? old[i] + (edges[i] < 0 ? old[i + 2] : 0) : hold(at[i]), free = hold(at[i] + shift);
                this.window_m[i] = Math.min(anchor, free);
                this.window_m[i + 2] = clamp(Number(Math.abs(free - anchor).toPrecision(12)), 16 * this.spacing_m, extent[i]);
            });
            if (wraps) this.window_m[0] -= extent[0] * Math.floor(this.window_m[0] / extent[0]);
            this.#drawSides();
            this.#replan();
        };
        return { move };
    }

    #drawSides() {
        fill(this.sides, ...SIDES.map((label, i) => numberField({ label, unit: "m", low: i < 2 ? -1e9 : 1, high: 1e9 }, this.window_m[i], (value) => {
            this.window_m[i] = value ?? 0;
            this.#replan();
        })));
    }

    #showWindows() {
        const [width_m, height_m] = this.#extent_m;
        /** @param {number[]} window_m */
        const onMap = ([west, south, wide, high]) => [west, height_m - south - high, wide, high].map((metres) => metres / width_m);
        if (!this.panel.isConnected) return;
        this.app.screen.windows = { asked: onMap(this.window_m), covered: onMap(this.plan?.window_m ?? [0, 0, 0, 0]) };
        this.app.screen.redraw();
    }

    /** One question is out at a time, and the last one is always of what the fields hold. */
    async #replan() {
        this.#isStale = this.go.disabled = true;
        this.#showWindows();
        if (this.#isAsking) return;
        for (this.#isAsking = true; this.#isStale;) {
            this.#isStale = false;
            const { elevation_m = [-1024, 2048], latitude_deg } = this.app.world.json.planet;
            const flags = Object.entries({ "window-m": this.window_m, "spacing-m": this.spacing_m, "size": this.size, "elevation-m": elevation_m, "latitude-deg": latitude_deg })
                .filter(([, value]) => value !== undefined).map(([name, value]) => `--${name}=${value}`);
            this.plan = undefined;
            try {
                if (!ENGINES.includes(this.target)) fill(this.outlook, hint("The window gets detail tiles, and the rest of the world comes from the bake."));
                else if (!this.app.drafts.ground) fill(this.outlook, hint("Waiting for the draft…"));
                else fill(this.outlook, ...describe(this.plan = await post("plan-export", { engine: this.target }, flags.join("\n"))));
            } catch (error) {
                fill(this.outlook, element("p", { className: "error" }, /** @type {Error} */ (error).message));
            }
        }
        this.#isAsking = false;
        this.go.disabled = ENGINES.includes(this.target) && !this.plan;
        this.#showWindows();
    }

    /** Detail tiles are made for all that the export covers. */
    #export() {
        const { world, builds } = this.app, { target, plan } = this;
        /** @type {import("./world.js").Changes} */
        const own = plan ? [[`/pipeline/${target}/window_m`, [...this.window_m]], [`/pipeline/${target}/size`, this.size]] : [];
        world.edit("planet", [["/tiles/window_m", plan?.window_m ?? [...this.window_m]], ["/tiles/cell_m", this.spacing_m], ...own], true);
        builds.export(target);
    }

    draw() {
        if (!this.window_m.length) this.window_m = this.#firstWindow();
        this.#drawSides();
        fill(this.panel, hint("Drag on the map to choose the ground that gets full detail."),
            menuField("For", TARGETS, this.target, (target) => {
                this.target = target;
                this.size = this.app.world.json.planet.pipeline?.[target]?.size;
                this.draw();
            }),
            this.sides,
            numberField({ label: "Spacing", unit: "m", low: 0.01, high: 1e6, about: "Between vertices." }, this.spacing_m, (value) => {
                this.spacing_m = value ?? USUAL_SPACING_M;
                this.#replan();
            }),
            ENGINES.includes(this.target) && numberField({ label: "Tile size", unit: "vertices", low: 1, high: 1e6, whole: true, usual: "to suit" }, this.size, (value) => {
                this.size = value;
                this.#replan();
            }),
            box("section", this.outlook, this.go));
        this.#replan();
    }
}
