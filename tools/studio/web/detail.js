// Brings the detail tiles of what is in view, once the view is close and still. They are made one at a
// time by the chain that makes an export's, from the ground that is shown, and go when that changes.
import { modulo } from "./bilinear.js";
import { clamp } from "./camera.js";
import { DetailSheet, SLOTS } from "./detail-sheet.js";
import { USUAL_SPACING_M } from "./export-plan.js";
import { cancel, causeOf, get, make, post, runJob } from "./link.js";
import { onOtherJson, sculptEntry } from "./own-sculpt.js";
import { shapeOf, wraps } from "./shapes.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./detail-sheet.js").Spot} Spot */

/** How long the view must stand still, and how long to wait for tiles to fade. */
const SETTLE_MS = 200;
/** Detail comes when the view is at most so many sheets wide, or so many samples to a pixel; but never for over half the world. */
const WIDEST_SHEETS = 1.4, MOST_SAMPLES_PER_PIXEL = 2, WIDEST_VIEW = 0.5;
/** It has faded away when the view is this much wider still. */
const FADED_AT = 1.3;
/** The 3D view has pixels of this share of the map's in its middle, and sees ground so many of its heights away. */
const PIXEL_IN_3D = 0.6, REACH_IN_3D = 0.6;
/** On a sphere the chart is chosen again when the view has moved by this much of the way round: a degree. */
const CHART_DRIFT = 1 / 360;

/** Fires "change" when `progress`, `problem` or `isClose` may have changed. */
export class Detail extends EventTarget {
    /** Of the tiles in view. */
    progress = { done: 0, wanted: 0 };
    problem = "";
    /** @type {number | undefined} The spacing that the Export tab has, until it is the world's. */
    trialSpacing_m;
    /** What the sheet was made of, and the view when it last moved. */
    #source = "";
    #view = "";
    #timer = 0;
    #isWorking = false;
    /** Whether the draft has all that a tile reads. */
    #isWhole = false;
    /** @type {Spot | undefined} */
    #making;
    /** @type {{place: Point, number: number, centre?: string} | undefined} */
    #chart;

    /** @param {import("./world.js").World} world @param {import("./drafts.js").Drafts} drafts
     * @param {import("./screen.js").Screen} screen @param {import("./pointer.js").Pointer} pointer */
    constructor(world, drafts, screen, pointer) {
        super();
        this.world = world;
        this.drafts = drafts;
        this.screen = screen;
        this.pointer = pointer;
        this.sheet = this.#blankSheet();
        screen.detail = this;
        const changed = (/** @type {string} */ picture) => picture === "sculpt" || this.#drop();
        world.on("sent", ({ picture }) => changed(picture));
        world.on("picture", changed);
        onOtherJson(world, () => this.#drop());
        world.on("pixels", () => this.#isPainting && this.#stop());
        world.on("state", () => this.#review());
        drafts.addEventListener("status", () => this.#review());
        screen.addEventListener("frame", () => this.#review());
        document.addEventListener("visibilitychange", () => this.#review());
    }

    get spacing_m() {
        return this.trialSpacing_m ?? (Number(this.world.json.planet.tiles?.cell_m) || USUAL_SPACING_M);
    }

    get isBehind() {
        return this.#timer !== 0 || this.#isWorking;
    }

    /** How much wider the view is than the widest that gets detail. */
    get excess() {
        const { scale, width, height, view } = this.screen.camera, longer = Math.max(width, height), { sheet } = this;
        if (!sheet.isPossible || (view !== "map" && view !== "3d")) return Infinity;
        const widest = Math.min(Math.max(WIDEST_SHEETS * SLOTS * sheet.span, (MOST_SAMPLES_PER_PIXEL * longer) / sheet.columns), WIDEST_VIEW);
        return Math.max((scale * longer * (view === "3d" ? PIXEL_IN_3D : 1)) / widest, (scale * longer) / WIDEST_VIEW);
    }

    get isClose() {
        return this.excess <= 1;
    }

    /** How much of it shows at this zoom. */
    get share() {
        return this.sheet.tiles.size && clamp((FADED_AT - this.excess) / (FADED_AT - 1), 0, 1);
    }

    get #isPainting() {
        const { painting, overlay } = this.world.rasters;
        return [painting, overlay].some((raster) => raster?.before.size);
    }

    /** Whether the ground on the screen is that of the work, and its folder is at rest. */
    get #canWork() {
        const { drafts, world } = this;
        return this.isClose && !!drafts.ground && !drafts.isBehind && !drafts.problem && !this.problem
            && !world.state.baking && !this.#isPainting && !document.hidden;
    }

    #blankSheet() {
        const { width_m, json: { planet } } = this.world;
        return new DetailSheet({ width_m, aspect: this.screen.camera.aspect, wraps: wraps(planet), isSphere: shapeOf(planet) === "sphere" }, this.spacing_m);
    }

    /** Forgets all that was made, since it is no longer true. */
    #drop() {
        this.#stop();
        if (this.sheet.tiles.size) this.screen.redraw();
        [this.sheet, this.problem, this.#isWhole, this.#chart] = [this.#blankSheet(), "", false, undefined];
        this.#review();
    }

    #stop() {
        if (this.#making) cancel("detail").catch(() => {});
        this.#making = undefined;
    }

    #wanted() {
        const { centre, scale, width, height, view } = this.screen.camera, far = REACH_IN_3D * scale * Math.max(width, height);
        return this.isClose ? this.sheet.spotsAbout(centre, view === "3d" ? { x: far, y: far } : { x: (scale * width) / 2, y: (scale * height) / 2 }) : [];
    }

    /** Looks at the work and the view as they now are, and plans accordingly. */
    #review() {
        const { drafts: { lane, cell_m }, world: { state }, screen: { camera } } = this;
        const source = [lane, lane === "bake" ? state.bake_stamp : cell_m, state.locks_stamp, this.spacing_m, camera.aspect].join();
        if (this.#source !== (this.#source = source)) return this.#drop();
        const wanted = this.#wanted(), making = this.#making, done = wanted.filter((spot) => this.sheet.find(spot)).length;
        if (!this.#canWork || !wanted.some(({ column, row }) => column === making?.column && row === making.row)) this.#stop();
        const view = [camera.centre.x, camera.centre.y, camera.scale, camera.view].join();
        if (this.#view !== (this.#view = view) || !this.#canWork) this.#timer = (clearTimeout(this.#timer), 0);
        if (this.#canWork && done < wanted.length && !this.isBehind) this.#timer = setTimeout(() => this.#work(), SETTLE_MS);
        this.progress = { done, wanted: wanted.length };
        this.dispatchEvent(new Event("change"));
    }

    async #work() {
        const { sheet, screen } = this, view = this.#view;
        const goesOn = () => sheet === this.sheet && view === this.#view && this.#canWork && !this.pointer.isDragging;
        [this.#timer, this.#isWorking] = [0, true];
        try {
            for (let spot; goesOn() && (spot = this.#wanted().find((one) => !sheet.find(one)));) {
                if (this.drafts.lane === "draft" && !this.#isWhole) await this.#finishDraft();
                else if (!sheet.moveTo(sheet.originAbout(screen.camera.centre)) || !await this.#fetch(spot)) break;
            }
        } catch (error) {
            if (sheet === this.sheet && this.#canWork) this.problem = /** @type {Error} */ (error).message;
        }
        this.#isWorking = false;
        screen.redraw();
        this.#review();
    }

    /** A draft stops short of world.grid, which only tiles read. */
    async #finishDraft() {
        const { sheet } = this, { status, log } = await make({ lane: "draft", cell_m: this.drafts.cell_m }, ["world.grid", "overlay.json"]);
        if (status > 0) throw new Error(causeOf(log));
        this.#isWhole = status === 0 && sheet === this.sheet;
    }

    /** The chart is the one that an export gets: that of its window if it is in view, or else of a window here. */
    #chartQuery() {
        const { sheet } = this, { width_m, aspect } = sheet.map, { centre } = this.screen.camera, [west, north, wide, high] = this.screen.windows.asked;
        const apart = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(modulo(a.x - b.x + 0.5, 1) - 0.5, a.y - b.y);
        const middle = { x: west + wide / 2, y: north + high / 2 }, place = wide && apart(middle, centre) < SLOTS * sheet.span ? middle : { ...centre };
        if (!this.#chart || apart(this.#chart.place, place) > CHART_DRIFT) this.#chart = { ...this.#chart, place, number: Date.now() };
        const { place: { x, y }, number } = this.#chart;
        return { chart: number, chart_east_m: modulo(x, 1) * width_m, chart_north_m: clamp(aspect - y, 0, 0.5) * width_m, chart_side_m: sheet.span * width_m };
    }

    /** Gives whether the tile came. @param {Spot} spot */
    async #fetch(spot) {
        const { sheet, world } = this, square = sheet.squareOf(spot), count = sheet.side ** 2;
        const query = {
            ...square, ...sheet.map.isSphere && this.#chartQuery(),
            lane: this.drafts.lane, cell_m: sheet.cell_m, own_sculpt: sculptEntry(world, world.width_m).index,
        };
        this.#making = spot;
        await world.settled();
        if (this.#making !== spot) return false;
        // A cancel can overtake the request that starts the job, so it is repeated as the job goes on.
        const { status, log } = await runJob("detail", () => post("make-detail", query), () => this.#making === spot || cancel("detail"));
        if (status > 0 && this.#making === spot) throw new Error(causeOf(log));
        const reply = status === 0 && this.#making === spot && await get("detail", square);
        if (!reply || this.#making !== spot) return false;
        this.#making = undefined;
        const centre = new Float32Array(reply, 0, 2).join();
        if (this.#chart && this.#chart.centre !== (this.#chart.centre = centre)) sheet.tiles.clear(); // another chart has other gullies
        sheet.put(spot, new Float32Array(reply.slice(8, 8 + 8 * count)), new Uint8Array(reply, 8 + 8 * count));
        this.screen.redraw();
        return true;
    }
}
