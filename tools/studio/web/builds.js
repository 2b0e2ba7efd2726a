// Plan, Bake, Lock and Export: the long runs, with their progress and their results.
import { box, button, byId, element, facts, fill, hint, showDialog, toast } from "./dom.js";
import { asJson, causeOf, follow, get, make, post } from "./link.js";
import { shown, shownLength } from "./numbers.js";

/** The files that a log, or a dry run, says are made. @param {string} log */
export const stepsOf = (log) => [...log.matchAll(/graben ([\w-]+): making ([^\s"]+)/g)].map(([, tool, file]) => ({ tool, file }));

/** @param {any} plan */
function planSheet(plan) {
    /** @type {[string, (row: any) => string][]} */
    const columns = [["Class", (row) => row.name], ["Area", (row) => `${shown((row.cells * plan.cell_m ** 2) / 1e6)} km²`],
        ["Typical slope", (row) => `${shown(row.typical_deg, 2)}°`], ["Divides", (row) => `${shown(row.divide_deg, 2)}°`],
        ["Relief", (row) => `${shown(row.relief_m, 2)} m`], ["Top", (row) => `${shown(row.top_m, 2)} m`], ["Ground", (row) => row.word]];
    const figures = [[`${shown(plan.width)} × ${shown(plan.height)}`, `cells of ${shownLength(plan.cell_m)}`],
        [`${shown(100 * plan.land_share, 2)} %`, `land, in ${shown(plan.landmass_count)} ${plan.landmass_count === 1 ? "piece" : "pieces"}`],
        [`${shown(plan.top_m ?? 0, 2)} m`, "at the highest"], [`${shown(plan.time_s, 2)} s`, "to bake on two cores"],
        [`${shown(plan.memory_mb, 2)} MB`, `memory; ${shown(plan.disk_mb, 2)} on disk`]];
    return [box("figures", ...figures.map(([value, label]) => element("p", {}, element("b", {}, value), label))),
        element("table", {}, element("tr", {}, ...columns.map(([name]) => element("th", {}, name))),
            ...(plan.classes ?? []).map((/** @type {any} */ row) => element("tr", {}, ...columns.map(([, cell]) => element("td", {}, cell(row)))))),
        ...(plan.warnings ?? []).map((/** @type {string} */ warning) => element("p", { className: "warning" }, warning))];
}

/** @param {string} title @param {string} log */
export function showLog(title, log) {
    showDialog(title, element("pre", {}, log || "Nothing was out of date."));
}

export class Builds {
    isBusy = false;
    #wasCancelled = false;

    /** @param {import("./world.js").World} world @param {import("./drafts.js").Drafts} drafts */
    constructor(world, drafts) {
        this.world = world;
        this.drafts = drafts;
        if (world.state.baking) this.#run("Building", "bake", (onLog) => follow("bake", onLog), new Set());
    }

    /**
     * Shows a job's progress through the files in `expected`, and gives its log if it succeeds.
     * @param {string} title @param {string} lane @param {(onLog: (log: string) => void) => Promise<import("./link.js").Outcome | undefined>} job @param {Set<string>} expected
     */
    async #run(title, lane, job, expected) {
        if (this.isBusy) return void toast("Wait for the build that is running, or cancel it.", true);
        const bar = element("progress"), step = element("span", { className: "outlook" }), card = byId("progress");
        const cancel = () => {
            this.#wasCancelled = true;
            post("cancel", { lane });
        };
        fill(card, element("b", {}, title), step, bar, button("Cancel", cancel));
        [this.isBusy, this.#wasCancelled, card.hidden] = [true, false, false];
        try {
            const outcome = await job((log) => {
                const steps = stepsOf(log), last = steps.at(-1);
                if (this.#wasCancelled) cancel(); // it may have started since
                for (const { file } of steps) if (expected.size) expected.add(file);
                if (expected.size) bar.value = Math.max(bar.value, (steps.length - 0.5) / expected.size);
                step.textContent = last ? `${last.tool}: ${last.file}` : "";
            });
            if (outcome?.status === 0) return outcome.log;
            if (this.#wasCancelled) toast("Cancelled. What was finished is kept for next time.");
            else if (outcome) showDialog(`${title} failed`, element("p", { className: "error" }, outcome.status < 0 ? "It was stopped." : causeOf(outcome.log)), element("pre", {}, outcome.log));
        } catch (error) {
            toast(/** @type {Error} */ (error).message, true);
        } finally {
            [this.isBusy, card.hidden] = [false, true];
        }
        return undefined;
    }

    /** Saves, and builds from the saved files. @param {string} title @param {string[]} targets */
    #build(title, targets) {
        /** @type {Set<string>} */
        const expected = new Set();
        return this.#run(title, "bake", async (onLog) => {
            if (!await this.world.save()) return undefined;
            if (this.drafts.lane === "bake") { // it may be building a layer there
                this.drafts.show("draft");
                await post("cancel", { lane: "bake" });
            }
            for (const { file } of stepsOf((await make({ lane: "bake", dry: "yes" }, targets)).log)) expected.add(file);
            return this.#wasCancelled ? undefined : make({ lane: "bake" }, targets, onLog);
        }, expected);
    }

    async plan() {
        const job = async (/** @type {(log: string) => void} */ onLog) => (await this.world.settled(), make({ lane: "plan" }, ["plan.json"], onLog));
        if (await this.#run("Planning", "plan", job, new Set()) === undefined) return;
        showDialog("What a bake will give", ...planSheet(asJson(await get("product", { lane: "plan", name: "plan.json" }))));
    }

    async bake() {
        const start = performance.now(), log = await this.#build("Baking", ["world"]);
        if (log === undefined) return;
        if (!this.world.isUnsaved) this.drafts.show("bake");
        const seconds = shown((performance.now() - start) / 1000, 2), card = byId("progress");
        const link = (/** @type {string} */ label, /** @type {string} */ file) => element("a", { href: `/world/out/${file}`, target: "_blank" }, label);
        fill(card, element("b", {}, `Baked in ${seconds} s`), link("Report", "report.html"), link("Preview", "preview.png"),
            button("Log", () => showLog("The bake", log)), button("Close", () => (card.hidden = true)));
        card.hidden = false;
    }

    /** Gives the log, if the lock was made. @param {import("./link.js").Query} query */
    lock(query) {
        return this.#run("Locking", "bake", async () => {
            while (this.drafts.lane === "bake" && this.drafts.isBehind) await follow("bake"); // it may be building a layer there
            await post("lock", query);
            return follow("bake");
        }, new Set());
    }

    /** @param {string} target */
    async export(target) {
        const log = await this.#build("Exporting", [target]);
        if (log === undefined) return;
        if (!this.world.isUnsaved) this.drafts.show("bake");
        const note = await get("product", { lane: "bake", name: `${target}/README.txt` }).then((bytes) => new TextDecoder().decode(bytes), () => "");
        showDialog("Exported and checked", facts([["Folder", `${this.world.state.folder}/out/${target}`]]),
            note ? element("pre", {}, note) : hint("It is ready to import."), element("details", {}, element("summary", {}, "Log"), element("pre", {}, log)));
    }
}
