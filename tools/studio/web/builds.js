// Plan, Bake, Lock and Export: the long runs. What was asked for is noted on the server's disk, so a
// reload finds it; how it ended is only ever learnt from a job that was seen to end, or from the files.
import { isBuilt } from "./bake.js";
import { parseText } from "./changes.js";
import { element, showDialog, toast } from "./dom.js";
import { asJson, cancel, follow, get, make, post, runJob } from "./link.js";
import { Progress } from "./progress.js";
import { planSheet, showExport, showFailure } from "./sheets.js";

/** @typedef {import("./link.js").Outcome} Outcome */
/** @typedef {import("./link.js").Query} Query */
/**
 * A build of `targets` from the saved files, and then a lock if there is one.
 * @typedef {object} Task
 * @property {string[]} targets
 * @property {Query} [lock]
 * @property {number} [locks_stamp] As it was before the lock.
 * @property {string[]} [mended] The subjects of the remedies so far.
 */
/** What would mend a failed build: the trouble in the page's words, a button's label, and what it does to which `subject`.
 * @typedef {{trouble: string, label: string, subject: string, act: () => Promise<boolean>}} Remedy */

const STOPPED = { status: -1, log: "" };

/** @param {Task} task */
const titleOf = ({ targets, lock }) => (lock ? "Locking" : targets.length > 1 ? "Exporting" : "Baking");

/** Fires "change" when `isBusy` or `lastBake` does. */
export class Builds extends EventTarget {
    isBusy = false;
    /** @type {{mark: string, seconds?: number, log: string} | undefined} This page's, and the files' mark just after it. */
    lastBake;
    /** @type {(log: string) => Remedy | undefined} */
    remedyFor = () => undefined;
    #progress = new Progress();
    #wasCancelled = false;

    /** @param {import("./world.js").World} world @param {import("./drafts.js").Drafts} drafts @param {import("./bake.js").Bake} baked */
    constructor(world, drafts, baked) {
        super();
        this.world = world;
        this.drafts = drafts;
        this.baked = baked;
        world.on("state", () => this.isBusy || world.state.task || this.#progress.close());
    }

    /** Shows progress while `job` runs. With no outcome, what went wrong has been said.
     * @param {string} title @param {string} lane @param {() => Promise<Outcome | undefined>} job */
    async #run(title, lane, job) {
        if (this.isBusy) return void toast("Wait for the build that is running, or cancel it.", true);
        [this.isBusy, this.#wasCancelled] = [true, false];
        this.#progress.open(() => ((this.#wasCancelled = true), cancel(lane)));
        this.#progress.begin(title);
        this.dispatchEvent(new Event("change"));
        try {
            const outcome = await job();
            if (outcome?.status === 0 || !this.#wasCancelled) return outcome;
            toast("Cancelled. What was finished is kept for next time.");
        } catch (error) {
            toast(/** @type {Error} */ (error).message, true);
        } finally {
            this.isBusy = false;
            this.#progress.close();
            this.dispatchEvent(new Event("change"));
        }
        return undefined;
    }

    /** @param {string} lane */
    #watcher(lane) {
        return (/** @type {string} */ log) => {
            if (this.#wasCancelled) cancel(lane); // it may have started since
            this.#progress.advance(log);
        };
    }

    /** @param {Task} [task] */
    async #note(task) {
        await post("task", {}, task ? JSON.stringify(task) : "");
    }

    /** @param {Task} task */
    async #make(task) {
        const dry = await make({ lane: "bake", dry: "yes" }, task.targets);
        this.#progress.begin(task.lock ? "Baking, to lock" : titleOf(task), dry.log);
        return this.#wasCancelled ? STOPPED : make({ lane: "bake" }, task.targets, this.#watcher("bake"));
    }

    /** A job that was lost may have written its lock, which the next then replaces. @param {Query} query @param {Blob} [file] */
    #lock(query, file) {
        let isAgain = false;
        const start = async () => {
            const job = await post("lock", isAgain ? { ...query, replace: "yes" } : query, file);
            isAgain = true;
            return job;
        };
        this.#progress.begin("Locking");
        return runJob("bake", start, this.#watcher("bake"));
    }

    /** @param {Task} task @param {Blob} [file] @returns {Promise<Outcome>} */
    async #work(task, file) {
        if (this.drafts.lane === "bake") this.drafts.show("draft"); // it would build its layers there
        const built = task.targets.length ? await this.#make(task) : { status: 0, log: "" };
        if (built.status !== 0 || !task.lock) return built;
        const hadGround = task.targets.length ? await isBuilt("check", task.targets) : this.baked.hasCurrentGround;
        const locked = this.#wasCancelled ? STOPPED : await this.#lock(task.lock, file);
        await this.world.refresh();
        if (locked.status === 0 && hadGround && task.lock.with !== "heightmap") this.baked.noteLockTaken();
        return locked;
    }

    /** Gives whether it was done. @param {Task} task @param {() => Promise<Outcome | undefined>} job */
    async #perform(task, job, isPickedUp = false) {
        const start = performance.now();
        const outcome = await this.#run(titleOf(task), "bake", () => this.baked.hold(() => job().finally(() => this.#note())));
        if (outcome?.status === 0) await this.#conclude(task, outcome.log, isPickedUp ? undefined : (performance.now() - start) / 1000);
        else if (outcome) this.#fail(task, outcome);
        return outcome?.status === 0;
    }

    /** A build names one trouble at a time, so a remedy that was agreed to is given to each in turn. @param {Task} task @param {Outcome} outcome */
    #fail(task, outcome) {
        const { mended = [] } = task, remedy = task.lock ? undefined : this.remedyFor(outcome.log);
        if (!remedy || mended.includes(remedy.subject)) return showFailure(titleOf(task), outcome);
        const act = async () => await remedy.act() && this.#start({ ...task, mended: [...mended, remedy.subject] });
        return mended.length ? act() : showFailure(titleOf(task), outcome, { ...remedy, act });
    }

    /** @param {Task} task @param {string} log @param {number} [seconds] */
    async #conclude({ targets, lock }, log, seconds) {
        const warnings = [...log.matchAll(/warning: (.*)/g)].map(([, text]) => element("p", { className: "warning" }, text));
        if (lock && warnings.length) showDialog("Locked, with a warning", ...warnings);
        else if (lock) toast("Locked.");
        else if (targets.length > 1) await showExport(this.world.state.folder, targets[1], log);
        else this.lastBake = { mark: this.baked.mark, seconds, log };
        this.dispatchEvent(new Event("change"));
    }

    /** @param {Task} task @param {Blob} [file] */
    #start(task, file) {
        return this.#perform(task, async () => {
            if (task.targets.length && !await this.world.save()) return undefined;
            await this.#note(task);
            return this.#work(task, file);
        });
    }

    /** By the files alone. @param {Task} task */
    async #isDone({ targets, lock, locks_stamp }) {
        if (!lock) return isBuilt("bake", targets);
        await this.world.refresh();
        const names = asJson(await get("locks")).map((/** @type {{name: string}} */ { name }) => name);
        return this.world.state.locks_stamp !== locks_stamp && names.includes(lock.valleys ? "valleys" : lock.name);
    }

    /** Follows a task that an earlier page began, or gives its result, or offers to resume it. */
    async pickUp() {
        const { state } = this.world, /** @type {Task | undefined} */ task = parseText(state.task);
        if (!Array.isArray(task?.targets)) return;
        if (!state.baking && !await this.#isDone(task).catch(() => false)) {
            const dismiss = () => this.#note().then(() => this.world.refresh());
            this.#progress.offer(titleOf(task), () => this.#start(task), dismiss);
            return;
        }
        await this.#perform(task, async () => {
            const found = await follow("bake", this.#watcher("bake")); // which may be any stage of it
            if (await this.#isDone(task)) return { status: 0, log: found.log };
            return found.status === 0 || found.isLost ? this.#work(task) : found;
        }, true);
    }

    async plan() {
        const job = async () => (await this.world.settled(), make({ lane: "plan" }, ["plan.json"], this.#watcher("plan")));
        const outcome = await this.#run("Planning", "plan", job);
        if (outcome?.status !== 0) return outcome && showFailure("Planning", outcome);
        const plan = asJson(await get("product", { lane: "plan", name: "plan.json" }));
        this.world.emit("plan", plan);
        return void showDialog("What a bake will give", ...planSheet(plan));
    }

    bake() {
        return this.#start({ targets: ["world"] });
    }

    /** Gives whether it was made. @param {Query} lock @param {boolean} bakesFirst @param {Blob} [file] Its mask or its heightmap. */
    lock(lock, bakesFirst, file) {
        return this.#start({ targets: bakesFirst ? ["world"] : [], lock, locks_stamp: this.world.state.locks_stamp }, file);
    }

    /** @param {string} target */
    export(target) {
        return this.#start({ targets: ["world", target] });
    }
}
