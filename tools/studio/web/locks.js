// The world's locks, as graben lock lists them, and the ways to take one.
import { clamp } from "./camera.js";
import { toast } from "./dom.js";
import { asJson, causeOf, get } from "./link.js";

/** @typedef {{name: string, kind: "area" | "valleys" | "damaged", bytes: number, cause?: string, window_m: number[], area_m2: number, rectangles_m: number[][]}} Lock */
/** @typedef {{name: string, position_m: number[], extent_m?: number[]}} Place */

/** A village with its nearest fields, and on coarse ground enough cells to hold its valley's floor. */
const ROUND_A_PLACE = { side_m: 1000, cells: 8, margin_m: 200 };
/** Of graben lock's 64, which leaves room for a number. */
const MOST_NAME_BYTES = 60;

/** A place's name, as one that a file may have. @param {string} name */
function fileNameOf(name) {
    const letters = [...name.replace(/[/\\:*?"<>|\p{Cc}]/gu, " ").replace(/^[. ]+/, "")];
    while (new TextEncoder().encode(letters.join("")).length > MOST_NAME_BYTES) letters.pop();
    return letters.join("").trim() || "Place";
}

/** Rectangles as a picture of a window, a pixel to a cell. @param {number[][]} rectangles_m @param {number[]} window_m @param {number} cell_m @param {number} width_m The world's. */
function maskOf(rectangles_m, [west, south, wide, high], cell_m, width_m) {
    const cells = (/** @type {number} */ metres) => Math.round(metres / cell_m), canvas = new OffscreenCanvas(cells(wide), cells(high));
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.fillStyle = "white";
    for (const [x, y, width, height] of rectangles_m) {
        for (const turn of [-width_m, 0, width_m]) pen.fillRect(cells(x + turn - west), cells(south + high - y - height), cells(width), cells(height));
    }
    return canvas.convertToBlob();
}

/** Fires "change" when the list does. */
export class Locks extends EventTarget {
    /** @type {Lock[]} */
    list = [];
    problem = "";
    #listed = 0;

    /** @param {import("./world.js").World} world @param {import("./builds.js").Builds} builds @param {import("./camera.js").Camera} camera */
    constructor(world, builds, camera) {
        super();
        this.world = world;
        this.builds = builds;
        this.camera = camera;
        builds.remedyFor = (log) => {
            const cause = causeOf(log), lock = cause.includes("take the lock again") ? this.list.find(({ name }) => cause.includes(`/${name}.lock`)) : undefined;
            return lock && {
                trouble: `The lock ${lock.name} keeps detail that was made for another spacing or window. Taken again, it keeps its ground, rivers and towns, and gets new detail.`,
                label: "Take such locks again, and go on", subject: lock.name, act: () => this.retake(lock),
            };
        };
        world.on("state", () => this.#follow());
        this.#follow();
    }

    async #follow() {
        const stamp = this.world.state.locks_stamp;
        if (stamp === this.#listed) return;
        this.#listed = stamp;
        const [list, problem] = await get("locks").then((bytes) => [asJson(bytes), ""], (error) => [[], error.message]);
        if (stamp !== this.#listed) return;
        Object.assign(this, { list, problem });
        this.dispatchEvent(new Event("change"));
    }

    get #isSphere() {
        return this.world.json.planet.projection === "sphere";
    }

    /** The bake's, which divides the world's width. */
    get #cell_m() {
        const { width_m, json } = this.world;
        return width_m / Math.max(Math.round(width_m / (Number(json.planet.cell_m) || 1)), 1);
    }

    /** Names that differ only in case are one file on some systems. @param {string} name */
    named(name) {
        return this.list.find((lock) => lock.name.toLowerCase() === name.toLowerCase());
    }

    /** The lock that holds a place. @param {number[]} position_m */
    at([east, north]) {
        const { width_m } = this.world, past = (/** @type {number} */ west) => (((east - west) % width_m) + width_m) % width_m;
        return this.list.find((lock) => lock.rectangles_m?.some(([west, south, wide, high]) => past(west) <= wide && north >= south && north <= south + high));
    }

    /** Locks the ground as the work now gives it, so it bakes first if it must. Gives whether it locked.
     * @param {import("./link.js").Query} query @param {Blob} [file] */
    async take(query, file) {
        const { baked } = this.builds;
        await this.world.refresh();
        await baked.judge();
        return this.builds.lock(query, !baked.hasCurrentGround, file);
    }

    /** The window that `lockRound` takes. @param {Place} place */
    windowRound({ position_m, extent_m: [west, south, east, north] = [0, 0, 0, 0] }) {
        const { side_m, cells, margin_m } = ROUND_A_PLACE, { width_m } = this.world, extent = [width_m, width_m * this.camera.aspect];
        const sides = [east - west, north - south].map((own, i) => Math.min(Math.max(side_m, cells * this.#cell_m, own + 2 * margin_m), extent[i]));
        const corner = sides.map((side, i) => {
            const start = position_m[i] - side / 2;
            return i === 0 && this.camera.wraps ? (start + width_m) % width_m : this.#isSphere ? start : clamp(start, 0, extent[i] - side);
        });
        return [...corner.map(Math.floor), ...sides.map(Math.floor)];
    }

    /** Locks the ground round a town, under its name. @param {Place} place */
    async lockRound(place) {
        const stem = fileNameOf(place.name), holder = this.at(place.position_m);
        if (holder) {
            toast(`${place.name} is in the lock ${holder.name} already.`);
            return false;
        }
        let name = stem;
        for (let number = 2; this.named(name) || name.toLowerCase() === "valleys"; number++) name = `${stem} ${number}`;
        return this.take({ name, window_m: this.windowRound(place).join(",") });
    }

    /** Takes the same cells again, with the detail that the tiles now have. @param {Lock} lock */
    async retake({ name, window_m, area_m2, rectangles_m }) {
        const { width_m } = this.world, cell_m = this.#cell_m, query = { name, replace: "yes" };
        if (this.#isSphere) return this.take({ ...query, with: "mask" }, await maskOf(rectangles_m, [0, 0, width_m, width_m / 2], cell_m, width_m));
        const within = { ...query, window_m: window_m.join(",") }, isWhole = window_m[2] * window_m[3] - area_m2 < cell_m ** 2 / 2;
        return isWhole ? this.take(within) : this.take({ ...within, with: "mask" }, await maskOf(rectangles_m, window_m, cell_m, width_m));
    }
}
