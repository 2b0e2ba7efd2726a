// The world's locks, as graben lock lists them, and whether the bake that a new one would keep is up to date.
import { stepsOf } from "./builds.js";
import { asJson, get, make } from "./link.js";

/** @typedef {{name: string, kind: "area" | "valleys" | "damaged", bytes: number, cause?: string, window_m: number[], area_m2: number, rectangles_m: number[][]}} Lock */
/** @typedef {"none" | "old" | "current"} Bake */

/** Fires "change" when the list does. */
export class Locks extends EventTarget {
    /** @type {Lock[]} */
    list = [];
    problem = "";
    #listed = 0;
    /** What the world was like when its bake was last found to be up to date. */
    #baked = "";

    /** @param {import("./world.js").World} world */
    constructor(world) {
        super();
        this.world = world;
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

    /** It changes with anything that the page can see a bake to depend on. */
    get mark() {
        const { files, locks_stamp, bake_stamp, baking } = this.world.state;
        return JSON.stringify([Object.values(files).map((file) => file.version + file.text), locks_stamp, bake_stamp, baking]);
    }

    /** A lock that is taken from a bake that is up to date leaves it so, though Make would run its passes again. */
    takeAsBaked() {
        this.#baked = this.mark;
    }

    /** By a dry run on the work as it is, saved or not. @returns {Promise<Bake>} */
    async judgeBake() {
        if (!this.world.state.bake_stamp) return "none";
        if (this.#baked === this.mark) return "current";
        const { status, log } = await make({ lane: "check" }, ["world"]);
        return status === 0 && !stepsOf(log).length ? "current" : "old";
    }
}
