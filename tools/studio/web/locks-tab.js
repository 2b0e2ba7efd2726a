// Keeping baked ground: a new lock's window and name, the valleys, and the list to remove from.
import { box, button, element, fill, hint, iconButton, showDialog, toast } from "./dom.js";
import { textField } from "./fields.js";
import { post } from "./link.js";
import { shown } from "./numbers.js";
import { WindowPicker } from "./window-picker.js";

/** @typedef {import("./locks.js").Lock} Lock */

const ABOUT_THE_BAKE = {
    none: "A lock keeps baked ground, and nothing is baked yet. A draft's valleys are not the bake's, so bake and look first.",
    old: "The world has changed since the last bake. A lock would keep the ground of that bake, which may not be what the map shows.",
};

/** Asks before a step that cannot be undone. Enter and Esc both decline. @param {string} title @param {string} text @param {string} label @returns {Promise<boolean>} */
function confirm(title, text, label) {
    return new Promise((answer) => {
        const decline = button("Cancel", () => dialog.close());
        const dialog = showDialog(title, element("p", {}, text), box("buttons", decline, button(label, () => dialog.close("yes"), { className: "primary" })));
        dialog.classList.add("question");
        dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"));
        decline.focus();
    });
}

export class LocksTab {
    /** @type {import("./locks.js").Bake | undefined} */
    bake;
    notice = box("notice");
    naming = box("naming");
    list = element("ul", { className: "locks", "aria-label": "Locks" });
    go = element("button", { className: "primary wide" }, "Lock");
    valleys = button("Keep the valleys", () => this.#lock({ valleys: "yes" }), { className: "wide" });
    #judged = "";
    #isJudging = false;

    /** @param {import("./main.js").App} app @param {HTMLElement} panel */
    constructor(app, panel) {
        this.app = app;
        this.panel = panel;
        this.picker = new WindowPicker(app, () => Number(app.world.json.planet.cell_m) || 1, 1, () => this.#update());
        this.tool = this.picker.tool;
        const onsubmit = (/** @type {Event} */ event) => {
            event.preventDefault();
            this.#lockWindow();
        };
        this.#clear();
        fill(panel, hint("Drag over ground that you approve of. It then stays as it was baked, whatever you paint."), this.notice,
            element("form", { onsubmit }, this.naming, this.picker.fields, this.go),
            box("section", this.valleys, hint("With the valleys kept, an edit changes only the ground near it.")), this.list);
        app.locks.addEventListener("change", () => this.#drawList());
        app.world.on("state", () => this.#judge());
        this.#drawList();
    }

    #clear() {
        this.picker.window_m = [0, 0, 0, 0];
        this.picker.drawFields();
        fill(this.naming, textField("Name", "", () => undefined));
    }

    #update() {
        const { bake } = this, [, , wide, high] = this.picker.window_m, canLock = bake === "current" || bake === "old";
        this.go.disabled = !canLock || !wide || !high;
        this.valleys.disabled = !canLock || this.app.locks.list.some((lock) => lock.kind === "valleys");
        if (this.panel.isConnected) this.picker.show();
    }

    /** Shows the bake that a lock would keep, or says that it is not of the work as it is. One question is out at a time. */
    async #judge() {
        const { locks, builds, world, drafts } = this.app;
        if (this.#isJudging) return;
        for (this.#isJudging = true; this.panel.isConnected && this.#judged !== locks.mark && !world.state.baking;) {
            this.#judged = locks.mark;
            const bake = await locks.judgeBake().catch(() => /** @type {const} */ ("old"));
            if (bake === "current" && drafts.lane !== "bake" && this.#judged === locks.mark && !world.isUnsaved && !builds.isBusy) drafts.show("bake");
            if (bake === this.bake) continue;
            this.bake = bake;
            fill(this.notice, bake !== "current" && element("p", { className: "warning", role: "status" }, ABOUT_THE_BAKE[bake], button("Bake now", () => builds.bake())));
            this.#update();
        }
        this.#isJudging = false;
    }

    async #lockWindow() {
        const input = /** @type {HTMLInputElement} */ (this.naming.querySelector("input")), name = input.value.trim();
        if (!name || this.app.locks.list.some((lock) => lock.name.toLowerCase() === name.toLowerCase())) {
            toast(name ? `There is a lock called ${name} already.` : "Give the lock a name.", true);
            return input.focus();
        }
        if (await this.#lock({ name, window_m: this.picker.window_m.join(",") })) this.#clear();
        return this.#update();
    }

    /** Gives whether it was made. @param {import("./link.js").Query} query */
    async #lock(query) {
        const { world, locks, builds } = this.app;
        await world.refresh();
        const isCurrent = await locks.judgeBake() === "current";
        if (!isCurrent && !await confirm("Lock the last bake?", ABOUT_THE_BAKE.old, "Lock the last bake")) return false;
        const log = await builds.lock(query);
        await world.refresh();
        if (log === undefined) return false;
        if (isCurrent) locks.takeAsBaked();
        this.#judged = "";
        this.#judge();
        const warnings = [...log.matchAll(/warning: (.*)/g)].map(([, text]) => text);
        if (warnings.length) showDialog("Locked, with a warning", ...warnings.map((text) => element("p", { className: "warning" }, text)));
        else toast("Locked.");
        return true;
    }

    /** @param {Lock} lock */
    async #remove({ name }) {
        const text = "The next bake may move the ground that it keeps. Undo will not bring it back, and locking the place again keeps only what is there by then.";
        if (!await confirm(`Remove the lock ${name}?`, text, "Remove")) return;
        await this.app.world.inTurn(() => post("unlock", { name }), 0);
        await this.app.world.refresh();
        this.naming.querySelector("input")?.focus(); // the button that had it is gone
    }

    /** @param {Lock} lock */
    #goTo({ window_m: [west, south, wide, high] }) {
        const { screen, world: { width_m } } = this.app, { camera } = screen;
        camera.zoom(camera.scale / ((3 * Math.max(wide / camera.width, high / camera.height)) / width_m));
        camera.moveTo((west + wide / 2) / width_m, camera.aspect - (south + high / 2) / width_m);
        screen.redraw();
    }

    #drawList() {
        const { list, problem } = this.app.locks;
        fill(this.list, problem !== "" && element("li", { className: "error" }, problem), ...list.map((lock) => element("li", {},
            lock.kind === "area" ? button(lock.name, () => this.#goTo(lock), { className: "name quiet", title: "Show it on the map" }) : element("span", { className: "name" }, lock.name),
            element("span", { className: "outlook" }, lock.kind === "area" ? `${shown(lock.area_m2 / 1e6)} km²` : lock.kind === "valleys" ? "the whole world" : "damaged"),
            iconButton("close", `Remove ${lock.name}`, "", () => this.#remove(lock)),
            lock.cause !== undefined && element("p", { className: "error" }, lock.cause))));
        this.#update();
    }

    draw() {
        this.#update();
        this.#judge();
    }
}
