// An export's window, dragged on the map or typed, and the exporter's own dry run of it.
import { clamp } from "./camera.js";
import { box, button, element, facts, fill, hint } from "./dom.js";
import { menuField, numberField } from "./fields.js";
import { post } from "./link.js";
import { shown, shownLength } from "./numbers.js";
import { ENGINES } from "./options.js";
import { WindowPicker } from "./window-picker.js";
import { elevationRange } from "./world.js";

/** @type {Record<string, string>} */
const TARGETS = {
    ...Object.fromEntries(ENGINES.map((name) => [name, name[0].toUpperCase() + name.slice(1)])),
    unreal: "Unreal Engine", godot: "Godot Terrain3D", gltf: "glTF", gis: "GeoTIFF", web: "Web map", atlas: "Map art",
};
const LEAST_SAMPLES = 16, USUAL_SPACING_M = 2, USUAL_VERTICES = 2040;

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
    spacing_m = USUAL_SPACING_M;
    /** @type {number | undefined} */
    size;
    /** @type {any} The dry run's answer. */
    plan;
    outlook = box("plan");
    go = button("Save and export", () => this.#export(), { className: "primary wide" });
    #isAsking = false;
    #isStale = false;

    /** @param {import("./main.js").App} app @param {HTMLElement} panel */
    constructor(app, panel) {
        this.app = app;
        this.panel = panel;
        this.picker = new WindowPicker(app, () => this.spacing_m, LEAST_SAMPLES, () => this.#replan());
        this.tool = this.picker.tool;
        app.drafts.addEventListener("terrain", () => panel.isConnected && this.#replan());
    }

    /** The saved window, or else one tile about the highest ground. */
    #firstWindow() {
        const { world: { json: { planet } }, drafts: { ground } } = this.app, [width_m, height_m] = this.picker.extent_m;
        const saved = planet.pipeline?.[this.target]?.window_m ?? planet.tiles?.window_m;
        this.spacing_m = planet.tiles?.cell_m ?? USUAL_SPACING_M;
        this.size = planet.pipeline?.[this.target]?.size;
        if (Array.isArray(saved)) return [...saved];
        const top = ground?.heights.reduce((best, height, cell, heights) => (height > heights[best] ? cell : best), 0) ?? 0;
        const [x, y] = ground ? [(top % ground.width) / ground.width, top / ground.width / ground.height] : [0.5, 0.5];
        const side = Math.min(USUAL_VERTICES * this.spacing_m, width_m, height_m);
        return [this.picker.snap(clamp(x * width_m - side / 2, 0, width_m - side)), this.picker.snap(clamp((1 - y) * height_m - side / 2, 0, height_m - side)), side, side];
    }

    #showWindows() {
        if (this.panel.isConnected) this.picker.show(this.plan?.window_m);
    }

    /** One question is out at a time, and the last one is always of what the fields hold. */
    async #replan() {
        this.#isStale = this.go.disabled = true;
        this.#showWindows();
        if (this.#isAsking) return;
        for (this.#isAsking = true; this.#isStale;) {
            this.#isStale = false;
            const { planet } = this.app.world.json, { latitude_deg } = planet;
            const flags = Object.entries({ "window-m": this.picker.window_m, "spacing-m": this.spacing_m, "size": this.size, "elevation-m": elevationRange(planet), "latitude-deg": latitude_deg })
                .filter(([, value]) => value !== undefined).map(([name, value]) => `--${name}=${value}`);
            this.plan = undefined;
            try {
                if (!ENGINES.includes(this.target)) fill(this.outlook, hint("The window gets detail tiles, and the rest of the world comes from the bake."));
                else if (!this.app.drafts.ground || this.app.drafts.ground.sketched) fill(this.outlook, hint("Waiting for the draft…"));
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
        const own = plan ? [[`/pipeline/${target}/window_m`, [...this.picker.window_m]], [`/pipeline/${target}/size`, this.size]] : [];
        /** @type {import("./world.js").Changes} */
        const degrees = world.json.planet.tiles?.centre_deg ? [["/tiles/centre_deg", undefined], ["/tiles/span_m", undefined]] : [];
        world.edit("planet", [["/tiles/window_m", plan?.window_m ?? [...this.picker.window_m]], ["/tiles/cell_m", this.spacing_m], ...degrees, ...own], true);
        builds.export(target);
    }

    draw() {
        if (!this.picker.window_m[2]) this.picker.window_m = this.#firstWindow();
        this.picker.drawFields();
        fill(this.panel, hint("Drag on the map to choose the ground that gets full detail."),
            menuField("For", TARGETS, this.target, (target) => {
                this.target = target;
                this.size = this.app.world.json.planet.pipeline?.[target]?.size;
                this.draw();
            }),
            this.picker.fields,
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
