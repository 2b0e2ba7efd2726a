// Keeps the terrain on the screen up with the work. A draft is the bake's own DAG on larger cells,
// so it solves again only the landmasses that changed.
import { asJson, causeOf, get, make, post } from "./link.js";
import { fetchGround, GROUND_TARGET } from "./ground.js";
import { fetchColoring, LAYERS } from "./layers.js";
import { pinsOf } from "./pins.js";

/** The most cells in a draft. */
export const DETAILS = { quick: 1 << 18, usual: 1 << 20, fine: 1 << 22 };
const TYPING_PAUSE_MS = 350;
/** Of the heights that the world allows for. The first plain that is painted then gets no snow. */
const LEAST_TOP_SHARE = 0.25;

/** Events: "status" when `phase` or `problem` changes, "terrain" (the patches that it has caught up with), "marks". */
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
    /** @type {import("./ground.js").Ground | undefined} */
    ground;
    /** @type {import("./layers.js").Coloring & {name: string}} */
    coloring = { name: "terrain", key: {} };
    /** @type {ImageBitmap | undefined} The generated marks. */
    marks;
    /** @type {import("./pins.js").Pin[]} */
    pins = [];
    /** @type {any[]} The marks that were used, which a world of zones has in no file of its own. */
    legend = [];
    #isStale = false;
    #timer = 0;
    /** @type {import("./raster.js").Patch[]} Of the painting, since the last draft began. */
    #wet = [];

    /** @param {import("./world.js").World} world */
    constructor(world) {
        super();
        this.world = world;
        world.on("sent", ({ picture, patches }) => {
            if (picture === "painting") this.#wet.push(...patches);
            if (picture !== "sculpt") this.show("draft");
        });
        world.on("picture", (picture) => {
            if (picture === "painting") this.#wet = [];
            if (picture !== "sculpt") this.show("draft");
        });
        world.on("json", (wasTyped) => {
            clearTimeout(this.#timer);
            this.#timer = setTimeout(() => {
                this.#timer = 0;
                this.show("draft");
            }, wasTyped ? TYPING_PAUSE_MS : 0);
        });
    }

    get isBehind() {
        return this.phase !== "idle" || this.#timer !== 0;
    }

    /** The bake's, doubled as often as it takes, so that the draft is like one of the solver's own levels. */
    get cell_m() {
        const { rasters: { painting }, json: { planet }, width_m } = this.world;
        let cell_m = Math.max(Number(planet.cell_m) || 1, 1e-6);
        while ((width_m / cell_m) ** 2 * (painting ? painting.height / painting.width : 1) > this.cells) cell_m *= 2;
        return cell_m;
    }

    /** Brings the screen up to date with the draft or the bake. @param {"draft" | "bake"} [lane] */
    show(lane = this.lane) {
        this.lane = lane;
        this.#isStale = true;
        if (this.phase === "idle") this.#catchUp();
        else if (this.phase === "marks") post("cancel", { lane: "draft" });
    }

    /** @param {Drafts["phase"]} phase */
    #enter(phase) {
        this.phase = phase;
        this.dispatchEvent(new Event("status"));
    }

    async #catchUp() {
        while (this.#isStale) {
            this.#enter("terrain");
            await this.world.settled();
            this.#isStale = false;
            try {
                await this.#drawTerrain(this.lane);
                if (!this.#isStale) await this.#drawMarks(this.lane);
                this.problem = "";
            } catch (error) {
                this.problem = /** @type {Error} */ (error).message;
            }
        }
        this.#enter("idle");
    }

    /** Gives whether it ran to its end. @param {string} lane @param {string[]} targets */
    async #build(lane, targets) {
        const { status, log } = await make({ lane, cell_m: this.cell_m }, targets);
        this.log = (this.phase === "terrain" ? "" : this.log) + log;
        if (status > 0) throw new Error(causeOf(log));
        this.#isStale ||= status < 0 && lane === "draft" && this.phase === "terrain";
        return status === 0;
    }

    /** @param {string} lane */
    async #drawTerrain(lane) {
        const start = performance.now(), name = this.layer, wet = this.#wet, drafted = wet.length;
        if (!await this.#build(lane, [GROUND_TARGET, LAYERS[name].grid ?? GROUND_TARGET])) return;
        const ground = await fetchGround(lane, this.world.width_m, this.world.json.planet.wrap === true);
        const { palette, elevation_m } = this.world.json.planet;
        ground.top_m = Number(palette?.land_top_m) || Math.max(ground.top_m, LEAST_TOP_SHARE * (elevation_m?.[1] ?? 0));
        this.coloring = { name, ...await fetchColoring(lane, name, ground) };
        this.ground = ground;
        this.problem = "";
        this.seconds = (performance.now() - start) / 1000;
        this.dispatchEvent(new CustomEvent("terrain", { detail: wet === this.#wet ? wet.splice(0, drafted) : [] }));
    }

    /** @param {string} lane */
    async #drawMarks(lane) {
        const { planet } = this.world.json;
        let picture;
        if (planet.zones || planet.marks) {
            this.#enter("marks");
            if (!await this.#build(lane, ["overlay.json"])) return;
            const file = new Blob([await get("product", { lane, name: "overlay-draft.png" })]);
            picture = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
        }
        const overlay = picture && asJson(await get("product", { lane, name: "overlay.json" }));
        this.pins = overlay ? pinsOf(overlay) : [];
        this.legend = overlay?.marks ?? [];
        this.marks?.close();
        this.marks = picture;
        this.dispatchEvent(new Event("marks"));
    }
}
