// Keeping baked ground: round a town, in a window or the valleys, and the list to remove from.
import { box, button, disclosure, element, fill, hint, iconButton, toast } from "./dom.js";
import { checkField, menuField, numberField, textField } from "./fields.js";
import { asJson, get, post } from "./link.js";
import { shown } from "./numbers.js";
import { confirm } from "./sheets.js";
import { guarded } from "./typing.js";
import { WindowPicker } from "./window-picker.js";

/** @typedef {import("./locks.js").Lock} Lock */
/** @typedef {import("./link.js").Query} Query */

const ABOUT_THE_BAKE = {
    none: "A lock keeps baked ground, and nothing is baked yet, so locking bakes first.",
    old: "The world has changed since the last bake, so locking bakes first.",
};
const KEEPS = { window: "All of it", mask: "A mask", heightmap: "A heightmap" };
const ABOUT_THE_FILE = {
    mask: "A picture of the window, or of the whole map if there is no window. What is painted on it, or light, is kept.",
    heightmap: "A GeoTIFF, ASCII grid or graben grid of the window's shape. It takes the place of the baked ground.",
};

export class LocksTab {
    name = "";
    /** @type {keyof typeof KEEPS} */
    keeps = "window";
    /** @type {File | undefined} */
    file;
    raise_m = 0;
    keepsDetail = true;
    /** @type {import("./locks.js").Place[]} Those on the map. */
    towns = [];
    town = "";
    notice = box("notice");
    townPart = box("town");
    naming = box("naming");
    more = box("more");
    list = element("ul", { className: "locks", "aria-label": "Locks" });
    go = guarded(element("button", { className: "primary wide" }, "Lock"));
    valleys = guarded(button("Keep the valleys", () => this.#keepValleys(), { className: "wide" }));
    #noticed = "";

    /** @param {import("./main.js").App} app @param {HTMLElement} panel */
    constructor(app, panel) {
        this.app = app;
        this.panel = panel;
        this.picker = new WindowPicker(app, () => Number(app.world.json.planet.cell_m) || 1, 1, () => this.#update());
        this.tool = this.picker.tool;
        const onsubmit = (/** @type {Event} */ event) => {
            event.preventDefault();
            this.#lockWindow(false);
        };
        this.#clear();
        fill(panel, hint("Locked ground stays as it was baked, whatever you paint."), this.notice, this.townPart, this.list,
            element("form", { className: "section", onsubmit }, element("h3", {}, "A window, dragged or typed"), this.naming, this.picker.fields, disclosure("More", this.more), this.go),
            box("section", this.valleys, hint("With the valleys kept, an edit changes only the ground near it.")));
        app.locks.addEventListener("change", () => this.#drawList());
        app.bake.addEventListener("change", () => this.#update());
        app.drafts.addEventListener("status", () => panel.isConnected && this.#findTowns());
        this.#drawList();
    }

    #clear() {
        Object.assign(this, { name: "", keeps: "window", file: undefined, raise_m: 0 });
        this.picker.window_m = [0, 0, 0, 0];
        this.picker.drawFields();
        fill(this.naming, textField("Name", "", (name) => void (this.name = name), { usual: "" }));
        this.#drawMore();
    }

    #drawMore() {
        const { keeps } = this, redraw = (/** @type {Partial<LocksTab>} */ settings) => Object.assign(this, settings).#drawMore();
        const chooser = element("input", { type: "file", hidden: true, accept: keeps === "mask" ? "image/png" : "", onchange: () => redraw({ file: chooser.files?.[0] }) });
        fill(this.more, menuField("Keep", KEEPS, keeps, (chosen) => redraw({ keeps: /** @type {keyof typeof KEEPS} */ (chosen), file: undefined })),
            keeps !== "window" && box("chooser", button("Choose a file", () => chooser.click()), element("span", { className: "name outlook" }, this.file?.name), chooser),
            keeps !== "window" && hint(ABOUT_THE_FILE[keeps]),
            keeps === "heightmap" ? numberField({ label: "Raise by", unit: "m", low: -1e5, high: 1e5, usual: 0 }, this.raise_m || undefined, (value) => void (this.raise_m = value ?? 0))
                : checkField("Keep the detail too", this.keepsDetail, (on) => (this.keepsDetail = on), "Without its tiles and trees, a lock is far smaller, and quicker to take."));
        this.#update();
    }

    #update() {
        const { bake, locks, builds } = this.app, [, , wide, high] = this.picker.window_m, state = bake.hasCurrentGround ? undefined : bake.state;
        this.go.disabled = this.keeps !== "window" && !this.file;
        this.go.classList.toggle("primary", (wide > 0 && high > 0) || Boolean(this.file));
        this.valleys.textContent = locks.named("valleys") ? "Keep the valleys as they now are" : "Keep the valleys";
        if (this.panel.isConnected) this.picker.show();
        if (bake.isHeld || this.#noticed === (this.#noticed = String(state))) return;
        fill(this.notice, (state === "none" || state === "old") && element("p", { className: "warning", role: "status" }, ABOUT_THE_BAKE[state],
            box("buttons", guarded(button("Bake now", () => builds.bake(), { title: "A draft's valleys are not quite the bake's, so you may want to look first." })),
                state === "old" && guarded(button("Lock the last bake", () => this.#lockWindow(true), { title: "Keeps the window as it was before your changes." })))));
    }

    async #findTowns() {
        const { drafts, world: { json: { planet } } } = this.app;
        if (drafts.isBehind) return;
        const { blobs = [] } = planet.marks || planet.zones ? await get("product", { lane: drafts.lane, name: "overlay.json" }).then(asJson, () => ({})) : {};
        this.towns = blobs.filter((/** @type {any} */ blob) => blob.kind === "settlement")
            .map((/** @type {any} */ { name, centre_m, extent_m }) => ({ name, position_m: centre_m, extent_m }));
        this.#drawTowns();
    }

    /** A draft that is under way may move it. @param {string} name */
    async #lockTown(name) {
        const { drafts, locks } = this.app;
        await drafts.caughtUp();
        await this.#findTowns();
        const town = this.towns.find((other) => other.name === name);
        if (town) await locks.lockRound(town);
        else toast(`${name} is no longer on the map.`, true);
    }

    #drawTowns() {
        const { locks } = this.app, free = this.towns.filter((town) => !locks.at(town.position_m));
        const chosen = () => free.find(({ name }) => name === this.town) ?? free[0];
        const choose = (/** @type {string} */ name) => {
            this.town = name;
            this.#goTo(locks.windowRound(chosen()));
        };
        fill(this.townPart, ...free.length ? [menuField("Town", Object.fromEntries(free.map(({ name }) => [name, name])), chosen().name, choose),
            guarded(button("Lock this town", () => this.#lockTown(chosen().name), { className: "primary wide" }))]
            : [hint(this.towns.length ? "Every town is locked." : "A town is locked in one step. The Overlay tab makes towns.")]);
    }

    /** What the form asks of graben lock, or nothing if it lacks something, which is then said. @returns {Query | undefined} */
    #request() {
        const { name, keeps, picker: { window_m } } = this, hasWindow = window_m[2] > 0 && window_m[3] > 0;
        const [lack, field] = !hasWindow && keeps !== "mask" ? ["Drag a window on the map, or type one.", this.picker.fields]
            : keeps !== "window" && !this.file ? ["Choose the file first.", this.more] : !name ? ["Give the lock a name.", this.naming] : [];
        if (lack) {
            toast(lack, true);
            return void field?.querySelector("input")?.focus();
        }
        return {
            name, ...hasWindow && { window_m: window_m.join(",") }, ...keeps !== "window" && { with: keeps },
            ...keeps === "heightmap" ? { raise_m: this.raise_m } : !this.keepsDetail && { no_tiles: "yes" },
        };
    }

    /** @param {boolean} isOfLastBake */
    async #lockWindow(isOfLastBake) {
        const { locks, builds } = this.app, query = this.#request(), twin = locks.named(this.name);
        if (!query) return;
        if (twin && !await confirm(`Replace the lock ${twin.name}?`, "Ground that only the old one keeps may move at the next bake. Undo will not bring it back.", "Replace")) return;
        if (twin) Object.assign(query, { name: twin.name, replace: "yes" });
        if (await (isOfLastBake ? builds.lock(query, false, this.file) : locks.take(query, this.file))) this.#clear();
    }

    async #keepValleys() {
        const { locks } = this.app, isKept = locks.named("valleys");
        if (isKept && !await confirm("Keep the valleys as they now are?", "Your edits so far are then approved, and taking one back no longer brings back the old valleys.", "Keep these")) return;
        await locks.take({ valleys: "yes", replace: isKept ? "yes" : "" });
    }

    /** @param {Lock} lock */
    async #remove({ name }) {
        const text = "The next bake may move the ground that it keeps. Undo will not bring it back, and locking the place again keeps only what is there by then.";
        if (!await confirm(`Remove the lock ${name}?`, text, "Remove")) return;
        await this.app.world.inTurn(() => post("unlock", { name }), 0);
        await this.app.world.refresh();
        this.naming.querySelector("input")?.focus(); // the button that had it is gone
    }

    /** @param {number[]} window_m */
    #goTo([west, south, wide, high]) {
        const { screen, world: { width_m } } = this.app, { camera } = screen;
        camera.zoom(camera.scale / ((3 * Math.max(wide / camera.width, high / camera.height)) / width_m));
        camera.moveTo((west + wide / 2) / width_m, camera.aspect - (south + high / 2) / width_m);
        screen.redraw();
    }

    /** @param {Lock} lock */
    #row(lock) {
        const isArea = lock.kind === "area", about = "Keeps the same ground, with the detail of the present export window and spacing.";
        return element("li", { "data-key": lock.name },
            isArea ? button(lock.name, () => this.#goTo(lock.window_m), { className: "name quiet", title: "Show it on the map" }) : element("span", { className: "name" }, lock.name),
            element("span", { className: "outlook" }, isArea ? `${shown(lock.area_m2 / 1e6)} km²` : lock.kind === "valleys" ? "the whole world" : "damaged"),
            isArea && iconButton("redo", `Take ${lock.name} again`, "", async () => await confirm(`Take the lock ${lock.name} again?`, about, "Take again") && this.app.locks.retake(lock)),
            iconButton("close", `Remove ${lock.name}`, "", () => this.#remove(lock)),
            lock.cause !== undefined && element("p", { className: "error" }, lock.cause));
    }

    #drawList() {
        const { list, problem } = this.app.locks;
        fill(this.list, problem !== "" && element("li", { className: "error" }, problem), ...list.map((lock) => this.#row(lock)));
        this.#drawTowns();
        this.#update();
    }

    draw() {
        this.#update();
        this.#findTowns();
    }
}
