// Whether the bake in out/ is of the work as it is. Only the files say so: a dry run is asked whenever they change.
import { asJson, get, make, pause, stepsOf } from "./link.js";

/** @typedef {{grade: "sound" | "flawed" | "unsound", text: string}} Verdict */

/** A dry run waits for a build on the command line, which a new page does not. */
const FIRST_WAIT_MS = 2000;

/** The files that `targets` still need, or undefined if that cannot be told. @param {"check" | "bake"} lane @param {string[]} targets */
async function staleFiles(lane, targets) {
    const { status, log } = await make({ lane, dry: "yes" }, targets).catch(() => ({ status: -1, log: "" }));
    return status === 0 ? stepsOf(log).map(({ file }) => file) : undefined;
}

/** Whether nothing of `targets` is left to make. @param {"check" | "bake"} lane @param {string[]} targets */
export const isBuilt = async (lane, targets) => (await staleFiles(lane, targets))?.length === 0;

/** The screen adds the sculpting itself, so the bake's ground still serves. @param {string[] | undefined} stale */
const lacksOnlySculpting = (stale) => stale?.includes("grids/sculpt.grid") && !stale.includes("grids/rivers.grid") && !stale.includes("overlay.json");

/** Fires "change". It has the bake shown when that becomes current, and the draft when it no longer is. */
export class Bake extends EventTarget {
    /** @type {"none" | "old" | "current" | undefined} */
    state;
    /** @type {Verdict | undefined} The report's. */
    verdict;
    /** While a build of this page's is rewriting the files. */
    isHeld = false;
    /** @type {{mark: string, stale?: string[]}} The last `mark` that a dry run was asked of, and its answer. */
    #judged = { mark: "" };
    #told = this.#judged;
    /** The `mark` just after a lock was taken from a current bake. */
    #locked = "";
    /** @type {Promise<void> | undefined} */
    #judging;

    /** @param {import("./world.js").World} world @param {import("./drafts.js").Drafts} drafts */
    constructor(world, drafts) {
        super();
        this.world = world;
        this.drafts = drafts;
        world.on("state", () => this.judge());
    }

    /** It changes with anything that the page can see a bake to depend on. */
    get mark() {
        const { files, locks_stamp, folder_stamp } = this.world.state;
        return JSON.stringify([Object.values(files).map((file) => file.version), locks_stamp, folder_stamp]);
    }

    /** Taking a lock moves no ground, though Make will run its passes again. */
    get hasCurrentGround() {
        return this.state === "current" || (this.#locked === this.mark && !this.world.isUnsaved);
    }

    noteLockTaken() {
        this.#locked = this.mark;
    }

    /** Starts a new page on the bake if that is current, and otherwise on the draft. */
    async showFirst() {
        await Promise.race([this.judge(), pause(FIRST_WAIT_MS)]);
        if (this.state !== "current") this.drafts.show("draft");
    }

    /** Resolves when `state` is of the files as the page last heard of them. */
    judge() {
        return (this.#judging ??= this.#catchUp().finally(() => (this.#judging = undefined)));
    }

    async #catchUp() {
        const { world } = this;
        while (!this.isHeld && world.state.bake_stamp && !world.isUnsaved && this.#judged.mark !== this.mark) {
            const { mark } = this, stale = await staleFiles("check", ["world"]);
            this.verdict = stale?.length === 0 ? await get("product", { lane: "bake", name: "stats.json" }).then(asJson).then((stats) => stats.verdict, () => undefined) : undefined;
            this.#judged = { mark, stale };
        }
        if (!this.isHeld) this.#become(!world.state.bake_stamp ? "none" : this.#judged.stale?.length === 0 && !world.isUnsaved ? "current" : "old");
    }

    /** @param {Bake["state"]} state */
    #become(state) {
        const { drafts, world } = this, isNews = state !== this.state || this.#told !== this.#judged;
        [this.state, this.#told] = [state, this.#judged];
        const serves = state === "current" || (state === "old" && lacksOnlySculpting(this.#judged.stale));
        if (state === "current" && isNews) drafts.show("bake");
        else if (drafts.lane === "bake" && !serves && !world.isUnsaved) drafts.show("draft"); // unsaved work sees to that itself
        this.dispatchEvent(new Event("change"));
    }

    /** Nothing is said of the bake while `work` runs. @template Result @param {() => Promise<Result>} work */
    async hold(work) {
        this.isHeld = true;
        try {
            return await work();
        } finally {
            await this.world.refresh();
            this.isHeld = false;
            this.state = undefined;
            await this.#judging;
            await this.judge();
        }
    }
}
