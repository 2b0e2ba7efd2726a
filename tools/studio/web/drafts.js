// Keeps the terrain on the screen up with the work. A draft is the bake's own DAG on larger cells,
// so it solves again only the landmasses that changed. It comes in levels, one after another, so
// that none can overtake a newer one: the sketch, the final ground, and the marks.
import { asJson, cancel, causeOf, get, make } from "./link.js";
import { asGround, asRelief, fetchGround, fetchSketch, topOf } from "./ground.js";
import { fetchColoring, LAYERS } from "./layers.js";
import { onOtherJson } from "./own-sculpt.js";
import { pinsOf } from "./pins.js";
import { wraps } from "./shapes.js";
import { Underlay } from "./sketch.js";

/** @typedef {import("./ground.js").Ground} Ground */
/** @typedef {import("./raster.js").Box} Box */
/** @typedef {import("./raster.js").Patch} Patch */
/** @typedef {import("./layers.js").Coloring & {name: string}} Coloring */

/** The most cells in a draft. */
export const DETAILS = { quick: 1 << 18, usual: 1 << 20, fine: 1 << 22 };
/** What a change that is no stroke may have touched. */
const WHOLE_MAP = { x: 0, y: 0, width: 1, height: 1 };

/**
 * Events: "status" when `phase` or `problem` changes; "sketch" when a first level is on the screen, and "terrain" when
 * the final one is, each with the patches that it has caught up with; "marks".
 */
export class Drafts extends EventTarget {
    layer = "terrain";
    cells = DETAILS.usual;
    /** @type {"draft" | "bake"} What is shown. */
    lane = "draft";
    /** @type {"idle" | "terrain" | "marks"} */
    phase = "idle";
    problem = "";
    log = "";
    seconds = 0;
    /** @type {Ground | undefined} What is on the screen. */
    ground;
    /** @type {Coloring} */
    coloring = { name: "terrain", key: {} };
    /** @type {ImageBitmap | undefined} The generated marks. */
    marks;
    /** @type {import("./pins.js").Pin[]} */
    pins = [];
    /** @type {any[]} The marks that were used, which a world of zones has in no file of its own. */
    legend = [];
    /** @type {import("./problems.js").Problem[]} Those of the build that is shown. */
    problems = [];
    #isStale = false;
    /** Whether the draft's job is one that a change makes worthless. A sketch is left to end, or steady painting would show nothing. */
    #isCancellable = false;
    /** @type {Promise<unknown>} */
    #cancelled = Promise.resolve();
    /** @type {{ground: Ground, coloring: Coloring, underlay?: Underlay} | undefined} The last final draft. */
    #settled;
    /** @type {Box[]} What has been touched since, in shares of the map. */
    #touched = [];
    /** @type {Patch[]} Of the painting, which no level has shown yet. */
    #wet = [];

    /** @param {import("./world.js").World} world */
    constructor(world) {
        super();
        this.world = world;
        world.on("sent", ({ picture, patches }) => {
            if (picture === "painting") this.#wet.push(...patches);
            const { width = 1, height = 1 } = world.rasters.painting ?? {};
            const inShares = (/** @type {Box} */ box) => ({ x: box.x / width, y: box.y / height, width: box.width / width, height: box.height / height });
            if (picture !== "sculpt") this.show("draft", picture === "painting" ? patches.map(inShares) : undefined);
        });
        world.on("picture", (picture) => {
            if (picture === "painting") this.#wet = [];
            if (picture !== "sculpt") this.show("draft");
        });
        onOtherJson(world, () => this.show("draft"));
    }

    get isBehind() {
        return this.phase !== "idle";
    }

    async caughtUp() {
        while (this.isBehind) await new Promise((wake) => this.addEventListener("status", wake, { once: true }));
    }

    /** The bake's, doubled as often as it takes, so that the draft is like one of the solver's own levels. */
    get cell_m() {
        const { rasters: { painting }, json: { planet }, width_m } = this.world;
        let cell_m = Math.max(Number(planet.cell_m) || 1, 1e-6);
        while ((width_m / cell_m) ** 2 * (painting ? painting.height / painting.width : 1) > this.cells) cell_m *= 2;
        return cell_m;
    }

    /** Brings the screen up to date with the draft or the bake. @param {"draft" | "bake"} [lane] @param {Box[]} [touched] */
    show(lane = this.lane, touched = [WHOLE_MAP]) {
        this.#touched.push(...touched);
        this.lane = lane;
        this.#isStale = true;
        if (this.phase === "idle") this.#catchUp();
        else this.#cancelStale();
    }

    #cancelStale() {
        if (this.#isStale && this.#isCancellable) this.#cancelled = cancel("draft").catch(() => {});
    }

    /** @param {Drafts["phase"]} phase */
    #enter(phase) {
        this.phase = phase;
        this.dispatchEvent(new Event("status"));
    }

    async #catchUp() {
        while (this.#isStale) {
            this.#enter("terrain");
            await Promise.all([this.world.settled(), this.#cancelled]);
            this.#isStale = false;
            try {
                await this.#drawLevels(this.lane);
                if (!this.#isStale) this.problem = "";
            } catch (error) {
                this.problem = /** @type {Error} */ (error).message;
            }
        }
        this.#enter("idle");
    }

    /** @param {string} lane */
    async #drawLevels(lane) {
        const round = { start: performance.now(), wet: new Set(this.#wet) }, touched = [...this.#touched], before = this.ground;
        this.log = "";
        // What is wrong with the world is for the final level to say.
        const isSketched = lane === "draft" && await this.#takeSketch(touched).catch(() => false);
        if (this.ground !== before) this.#announce("sketch", round);
        if (this.#isStale) return;
        const [sketch, final] = await Promise.all([isSketched && fetchSketch().catch(() => undefined), this.#buildFinal(lane)]);
        if (!final) return;
        if (lane === "draft") {
            const underlay = sketch ? new Underlay(final.ground, asRelief(sketch), wraps(this.world.json.planet)) : undefined;
            this.#settled = { ...final, underlay };
            this.#touched.splice(0, touched.length);
        }
        Object.assign(this, final, { problem: "" });
        this.#announce("terrain", round);
        if (!this.#isStale) await this.#drawMarks(lane);
    }

    /** A sketch changes no layer that has a grid, so there the paint stays for the final level.
     * @param {"sketch" | "terrain"} level @param {{start: number, wet: Set<Patch>}} round When it began, and the paint that it had. */
    #announce(level, { start, wet }) {
        const isDrawn = (/** @type {Patch} */ patch) => wet.has(patch) && (level === "terrain" || !LAYERS[this.coloring.name].grid);
        const detail = this.#wet.filter(isDrawn);
        this.#wet = this.#wet.filter((patch) => !isDrawn(patch));
        this.seconds = (performance.now() - start) / 1000;
        this.dispatchEvent(new CustomEvent(level, { detail }));
    }

    /** Gives whether it ran to its end. @param {string} lane @param {string[]} targets @param {boolean} [isCancellable] */
    async #build(lane, targets, isCancellable = lane === "draft") {
        this.#isCancellable = isCancellable;
        // A cancel can overtake the request that starts the job, so it is repeated as the job goes on.
        const { status, log } = await make({ lane, cell_m: this.cell_m }, targets, () => this.#cancelStale())
            .finally(() => (this.#isCancellable = false));
        this.log += log;
        if (status > 0) throw new Error(causeOf(log));
        this.#isStale ||= status < 0 && lane === "draft";
        return status === 0;
    }

    /** Makes the sketch, and sets `ground` if that has anything new to show. Gives whether it was made. @param {Box[]} touched */
    async #takeSketch(touched) {
        if (!await this.#build("draft", ["studio-sketch"], false)) return false;
        const { planet } = this.world.json, settled = this.#settled, underlay = settled?.underlay;
        const isWhole = !underlay || !touched.length || touched.includes(WHOLE_MAP);
        const piece = await fetchSketch(isWhole ? undefined : underlay.boxRound(touched));
        if (settled && underlay?.fits(piece)) {
            const sketched = underlay.lay(piece);
            if (this.ground === settled.ground && !sketched.cover.includes(255)) return true;
            this.ground = { ...settled.ground, ...underlay.laid, sketched, piece, top_m: topOf(underlay.laid, planet) };
            this.coloring = settled.coloring;
        } else if (isWhole && !LAYERS[this.coloring.name].grid) {
            this.ground = asGround(piece, planet);
            this.coloring = { ...this.coloring, pixels: undefined };
        }
        return true;
    }

    /** Gives nothing if a change has overtaken it. @param {string} lane */
    async #buildFinal(lane) {
        const name = this.layer, { grid } = LAYERS[name];
        if (!await this.#build(lane, ["studio-final", "rivers.geojson", ...(grid ? [grid] : [])]) || this.#isStale) return undefined;
        const ground = await fetchGround(lane, this.world);
        return { ground, coloring: { name, ...await fetchColoring(lane, name, ground) } };
    }

    /** @param {string} lane */
    async #drawMarks(lane) {
        const { planet } = this.world.json, hasMarks = planet.zones || planet.marks;
        const fetchJson = (/** @type {string} */ name) => get("product", { lane, name }).then(asJson);
        this.#enter("marks");
        if (!await this.#build(lane, ["stats.json", ...(hasMarks ? ["overlay.json"] : [])])) return;
        const file = hasMarks && new Blob([await get("product", { lane, name: "overlay-draft.png" })]);
        const picture = file ? await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" }) : undefined;
        const [stats, overlay] = await Promise.all([fetchJson("stats.json"), hasMarks && fetchJson("overlay.json")]);
        this.problems = stats.problems;
        this.pins = overlay ? pinsOf(overlay) : [];
        this.legend = overlay ? overlay.marks ?? [] : [];
        this.marks?.close();
        this.marks = picture;
        this.dispatchEvent(new Event("marks"));
    }
}
