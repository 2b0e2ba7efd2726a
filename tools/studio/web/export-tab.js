// An export's window, dragged on the map or typed, with the exporter's own dry run of it and what it will cost.
import { clamp } from "./camera.js";
import { box, button, element, facts, fill, hint } from "./dom.js";
import { changesFor, lockInTheWay, savedWindow, survey, tiledWindow, tileSide, USUAL_SPACING_M, widenedRange } from "./export-plan.js";
import { menuField, numberField } from "./fields.js";
import { asJson, get, post } from "./link.js";
import { shown, shownLength } from "./numbers.js";
import { elevationRange, ENGINES } from "./options.js";
import { guarded } from "./typing.js";
import { WindowPicker } from "./window-picker.js";

/** @typedef {import("./export-plan.js").Order} Order */
/** `plan` is an engine's dry run. @typedef {{order: Order, plan?: any, ground: ReturnType<typeof survey>, cost: any}} Outlook */

/** @type {Record<string, string>} */
const TARGETS = {
    ...Object.fromEntries(ENGINES.map((name) => [name, name[0].toUpperCase() + name.slice(1)])),
    unreal: "Unreal Engine", godot: "Godot Terrain3D", gltf: "glTF", gis: "GeoTIFF", web: "Web map", atlas: "Map art",
};
/** These hold the whole world. Map art has no use for a window. @type {Record<string, string>} */
const WHOLE = {
    gis: "The whole world, with detail in the window.", web: "The whole world, with detail in the window.", atlas: "Drawn maps of the whole world.",
};
/** In all, as in any grid. */
const MOST_SAMPLES = 2 ** 32;
const LEAST_SAMPLES = 16, USUAL_VERTICES = 2040;
/** Of a sphere's circumference: a first window that lies flat, even when an engine rounds it up. */
const FLAT_SHARE = 1 / 50;
/** As in graben tiles: cells this large, in metres and in samples, give nearly flat tiles. */
const BLANK_CELL_M = 2000, BLANK_SAMPLES = 100;

/** @param {number} seconds */
const shownTime = (seconds) => (seconds < 100 ? `${shown(seconds, seconds < 10 ? 1 : 2)} s` : seconds < 6000 ? `${shown(seconds / 60, 2)} min` : `${shown(seconds / 3600, 2)} h`);
/** @param {number} mb */
const shownSize = (mb) => (mb < 1000 ? `${shown(mb, 2)} MB` : `${shown(mb / 1000, 2)} GB`);

/** @param {Outlook} outlook @param {any} planet */
function describe({ order, plan, ground: { heights_m, landShare }, cost }, planet) {
    const [, , wide, high] = order.covered_m ?? order.window_m, { target } = order;
    const stretch = planet.projection === "sphere" && plan?.stretch && Math.max(...plan.stretch.map((/** @type {number} */ scale) => Math.abs(scale - 1)));
    const isFlat = target !== "atlas" && planet.cell_m > Math.max(BLANK_CELL_M, BLANK_SAMPLES * order.spacing_m);
    /** @type {([string, string] | undefined | false)[]} */
    const rows = [
        ["Time", `about ${shownTime(cost.time_s)} on two cores`],
        ["Disk", `about ${shownSize(cost.disk_mb)}`],
        !WHOLE[target] && ["Covers", `${shownLength(wide)} × ${shownLength(high)}`],
        !WHOLE[target] && ["Land", landShare ? `${shown(100 * landShare, 2)} %` : "none: it is all sea"],
        plan && ["Tiles", `${plan.columns} × ${plan.rows} of ${plan.size}²`],
        plan?.components && ["Components", shown(plan.components.total)],
        !WHOLE[target] && ["Heights", `about ${shown(heights_m[0], 2)} to ${shown(heights_m[1], 2)} m`],
        plan?.height_step_m && ["Height step", `${shown(100 * plan.height_step_m, 2)} cm`],
        stretch > 0 && ["Flattened", `lengths true to ${shown(100 * stretch, 1)} %`],
    ];
    return [
        isFlat && element("p", { className: "warning" }, `Cells of ${shownLength(planet.cell_m)} hold no small hills, so ground this fine is nearly flat. `
            + `Try a spacing of ${shownLength(Number((planet.cell_m / BLANK_SAMPLES).toPrecision(1)))} and a larger window.`),
        WHOLE[target] ? hint(WHOLE[target]) : undefined, facts(rows.filter((row) => !!row)),
        order.elevation_m && hint(`To hold this ground, the world's range of heights becomes ${shown(order.elevation_m[0])} to ${shown(order.elevation_m[1])} m.`),
    ];
}

/** An exporter's message, in the words of the page. @param {string} message */
function inPlainWords(message) {
    const words = message.replace(/--spacing-m (\S+)/g, "a spacing of $1 m").replace(/--window-m/g, "the window").replace(/--size/g, "the tile size");
    return `${words[0].toUpperCase()}${words.slice(1)}.`;
}

export class ExportTab {
    target = "unreal";
    spacing_m = USUAL_SPACING_M;
    /** @type {number | undefined} */
    size;
    /** @type {Outlook | undefined} None while it is refused. */
    outlook;
    sheet = box("plan");
    go = guarded(button("Save and export", () => this.#export(), { className: "primary wide" }));
    /** @type {Promise<void> | undefined} */
    #asking;
    #isStale = false;

    /** @param {import("./main.js").App} app @param {HTMLElement} panel */
    constructor(app, panel) {
        this.app = app;
        this.panel = panel;
        this.picker = new WindowPicker(app, () => this.spacing_m, LEAST_SAMPLES, () => this.#replan());
        this.tool = this.picker.tool;
        this.sheet.setAttribute("aria-live", "polite");
        app.drafts.addEventListener("terrain", () => panel.isConnected && (this.picker.window_m[2] ? this.#replan() : this.draw()));
    }

    /** What is in view if that is close, or else the highest ground that is not at a pole. @param {import("./ground.js").Ground} ground */
    #likelyPlace({ width, height, heights }) {
        const { screen: { camera }, detail } = this.app;
        if (detail.isClose) return camera.centre;
        let [best, most] = [0, -Infinity];
        for (let cell = 0; cell < heights.length; cell++) {
            const merit = heights[cell] > 0 && this.picker.isSphere ? heights[cell] * Math.sin((Math.PI * cell) / heights.length) ** 2 : heights[cell];
            if (merit > most) [best, most] = [cell, merit];
        }
        return most > 0 ? { x: ((best % width) + 0.5) / width, y: (Math.floor(best / width) + 0.5) / width } : { x: 0.5, y: height / width / 2 };
    }

    /** The saved window, or else one tile of the engine's. */
    #offerWindow() {
        const { world: { json: { planet } }, drafts: { ground } } = this.app, { picker } = this, [width_m, height_m] = picker.extent_m;
        const saved = savedWindow(planet, this.target);
        this.spacing_m = planet.tiles?.cell_m ?? USUAL_SPACING_M;
        this.size = planet.pipeline?.[this.target]?.size;
        if (saved) return void (picker.window_m = saved);
        if (!ground || ground.sketched) return;
        const most_m = picker.isSphere ? Number((FLAT_SHARE * width_m).toPrecision(1)) : Math.min(width_m, height_m);
        const side_m = clamp(USUAL_VERTICES * this.spacing_m, 0, Math.floor(most_m));
        picker.window_m = [0, 0, side_m, side_m];
        picker.centreOn(this.#likelyPlace(ground));
    }

    #showWindows() {
        if (this.panel.isConnected && this.target !== "atlas") this.picker.show(this.outlook?.order.covered_m);
        else if (this.panel.isConnected) this.picker.hide();
    }

    /** @param {Order} order */
    #dryRun({ target, window_m, spacing_m, size, elevation_m = elevationRange(this.app.world.json.planet) }) {
        const flags = Object.entries({ "window-m": window_m, "spacing-m": spacing_m, "size": size, "elevation-m": elevation_m })
            .filter(([, value]) => value !== undefined).map(([name, value]) => `--${name}=${value}`);
        return post("plan-export", { engine: target, lane: this.app.drafts.lane }, flags.join("\n"));
    }

    /** @param {number[]} window_m */
    #requireNoLock(window_m) {
        const { locks, world, screen } = this.app, round_m = screen.camera.wraps ? world.width_m : Infinity;
        const lock = lockInTheWay(locks.list, this.picker.asDrawn(window_m), this.spacing_m, round_m);
        if (lock) throw new Error(`the lock “${lock.name}” keeps its ground at a spacing of ${shown(lock.spacing_m ?? 0)} m; take that spacing, or a window away from it`);
    }

    /** It throws the reason why the export cannot be made. @param {import("./ground.js").Ground} shownGround @returns {Promise<Outlook>} */
    async #ask(shownGround) {
        const { world, drafts: { lane }, screen } = this.app, { planet } = world.json, { target, spacing_m, size } = this;
        /** @type {Order} */
        const order = { target, window_m: [...this.picker.window_m], spacing_m, size }, isEngine = ENGINES.includes(target);
        const samples = (order.window_m[2] * order.window_m[3]) / spacing_m ** 2;
        if (samples > MOST_SAMPLES && target !== "atlas") {
            throw new Error(`that is ${shown(samples / 1e9, 2)} billion heights, and an export holds at most ${shown(MOST_SAMPLES / 1e9, 2)} billion; take a wider spacing or a smaller window`);
        }
        let plan = isEngine ? await this.#dryRun(order) : undefined;
        order.covered_m = plan?.window_m;
        const [west_m, south_m, width_m, height_m] = tiledWindow(planet, order);
        if (target !== "atlas") this.#requireNoLock([west_m, south_m, width_m, height_m]);
        const area = WHOLE[target] ? [0, 0, 1, screen.camera.aspect] : this.picker.onMap(order.covered_m ?? order.window_m);
        const ground = survey(shownGround, world.rasters.sculpt, area, screen.camera.wraps);
        if (target !== "gis" && target !== "atlas") order.elevation_m = widenedRange(elevationRange(planet), ground.heights_m);
        if (isEngine && order.elevation_m) plan = await this.#dryRun(order);
        if (plan?.clips) throw new Error(plan.clips);
        const cost = await get("forecast-export", {
            target, lane, west_m, south_m, width_m, height_m, spacing_m, tile_m: tileSide(planet, spacing_m), cell_m: planet.cell_m,
        });
        return { order, plan, ground, cost: asJson(cost) };
    }

    /** One question is out at a time, and the last one is always of what the fields hold. */
    #replan() {
        [this.#isStale, this.go.disabled] = [true, false];
        this.#showWindows();
        this.#asking ??= this.#keepAsking().finally(() => (this.#asking = undefined));
    }

    async #keepAsking() {
        const { drafts, world } = this.app;
        while (this.#isStale) {
            [this.#isStale, this.outlook] = [false, undefined];
            try {
                if (!drafts.ground || drafts.ground.sketched || !this.picker.window_m[2]) fill(this.sheet, hint("Waiting for the draft…"));
                else fill(this.sheet, ...describe(this.outlook = await this.#ask(drafts.ground), world.json.planet));
            } catch (error) {
                fill(this.sheet, element("p", { className: "error" }, inPlainWords(/** @type {Error} */ (error).message)));
            }
        }
        this.go.disabled = !this.outlook;
        this.#showWindows();
    }

    async #export() {
        while (this.#asking) await this.#asking;
        const { world, builds } = this.app, order = this.outlook?.order;
        if (!order) return;
        const changes = order.target === "atlas" ? [] : changesFor(world.json.planet, order);
        if (changes.length) world.edit("planet", changes, true);
        this.app.detail.trialSpacing_m = undefined;
        builds.export(order.target);
    }

    #windowFields() {
        const { picker, app } = this;
        const centre = () => {
            picker.centreOn(app.screen.camera.centre);
            picker.drawFields();
            this.#replan();
        };
        return [picker.fields, button("Move it to the middle of the view", centre, { className: "quiet" }),
            numberField({ label: "Spacing", unit: "m", low: 0.01, high: 1e6, about: "Between vertices." }, this.spacing_m, (value) => {
                app.detail.trialSpacing_m = this.spacing_m = value;
                this.#replan();
            }),
            ENGINES.includes(this.target) && numberField({ label: "Tile size", unit: "vertices", low: 1, high: 1e6, whole: true, usual: "to suit" }, this.size, (value) => {
                this.size = value;
                this.#replan();
            })];
    }

    draw() {
        if (!this.picker.window_m[2]) this.#offerWindow();
        this.picker.drawFields();
        const hasWindow = this.target !== "atlas";
        fill(this.panel, hint(hasWindow ? "Drag on the map, or type, to choose the ground that gets full detail." : "Choose what to export for."),
            menuField("For", TARGETS, this.target, (target) => {
                this.target = target;
                this.size = this.app.world.json.planet.pipeline?.[target]?.size;
                this.draw();
            }),
            ...hasWindow ? this.#windowFields() : [], box("section", this.sheet, this.go));
        this.#replan();
    }
}
