// The world's files with the unsaved work on them. The server keeps that work. This is the page's
// copy, which takes each change at once, and sends it in turn.
import { isSameJson, parseText } from "./changes.js";
import { discard } from "./discard.js";
import { History } from "./history.js";
import { Leftovers } from "./leftovers.js";
import { get, getState, link, post } from "./link.js";
import { Outbox } from "./outbox.js";
import { after, rebase } from "./parts.js";
import { Raster } from "./raster.js";
import { isPalette, PALETTES } from "./recolor.js";
import { wraps } from "./shapes.js";
import { Stash } from "./stash.js";

/** @typedef {"painting" | "overlay" | "sculpt"} Picture */
/** @typedef {"planet" | "legend" | "marks"} Document */
/** @typedef {Picture | Document} Role */
/** @typedef {{name: string, unsaved: boolean, conflict: boolean, version: string, width: number, height: number, text: string}} File */
/** @typedef {{folder: string, baking: boolean, task: string, locks_stamp: number, bake_stamp: number, folder_stamp: number, trouble: string, files: Record<Role, File>}} State */
/** @typedef {import("./changes.js").Changes} Changes */
/** @typedef {import("./history.js").Step} Step */
/** @typedef {import("./parts.js").Part} Part */

/** @type {Picture[]} */
export const PICTURES = ["painting", "overlay", "sculpt"];
/** @type {Document[]} */
const DOCUMENTS = ["planet", "legend", "marks"];
const WATCH_MS = 1500;

/**
 * Events, with their `detail`: "state"; "json" (whether it was typed in a field); "picture" (which was
 * replaced); "pixels"; "sent" ({picture, patches}); "error" and "note" (a message).
 */
export class World extends EventTarget {
    history = new History();
    outbox = new Outbox(this);
    /** @type {Leftovers | undefined} */
    leftovers;
    /** @type {Record<Document, any>} With the changes that are not sent yet. Each is replaced, and never altered. */
    json = { planet: {}, legend: {}, marks: {} };
    /** @type {Partial<Record<Picture, Raster>>} */
    rasters = {};
    /** @type {Partial<Record<Picture, string>>} The server's version that each raster is, but for the unsent strokes. */
    versions = {};
    /** How many changes the server does not have yet. */
    unsent = 0;
    /** @type {(() => Promise<unknown>)[]} What a save waits for. Each may make changes. */
    beforeSave = [];
    /** The last of the server's texts that parsed. The draft reports one that does not, with the line. */
    #parsed = { ...this.json };
    /** @type {{wasTyped: boolean} | undefined} The "json" event that is due. */
    #news;
    /** @type {Promise<unknown>} */
    #queue = Promise.resolve();

    /** @param {State} state */
    constructor(state) {
        super();
        this.state = state;
        for (const name of DOCUMENTS) this.json[name] = this.#parsed[name] = parseText(state.files[name].text) ?? {};
    }

    static async open() {
        const world = new World(await getState());
        const [stash] = await Promise.all([Stash.open(world.state.folder), world.fetchPictures()]);
        world.outbox.stash = stash;
        world.leftovers = stash && new Leftovers(world, stash);
        await world.leftovers?.look();
        link.addEventListener("change", () => link.isUp || world.outbox.keepAll());
        const watch = () => setTimeout(() => world.refresh().then(() => world.leftovers?.look()).finally(watch), WATCH_MS);
        watch();
        return world;
    }

    get exists() {
        return this.state.files.planet.text !== "";
    }

    get isUnsaved() {
        return this.unsent > 0 || Object.values(this.state.files).some((file) => file.unsaved);
    }

    get width_m() {
        return 1000 * (Number(this.json.planet.width_km) || 100);
    }

    /** @param {string} type @param {unknown} [detail] */
    emit(type, detail) {
        this.dispatchEvent(new CustomEvent(type, { detail }));
    }

    /** @param {string} type @param {(detail: any) => void} listener */
    on(type, listener) {
        this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
    }

    /** Gives whether it worked. @param {() => Promise<unknown>} work @param {number} [changes] */
    inTurn(work, changes = 1) {
        this.unsent += changes;
        this.outbox.seal();
        const done = this.#queue.then(work).then(() => true, (error) => (this.emit("error", error.message), false));
        return (this.#queue = done.finally(() => {
            this.unsent -= changes;
            this.#announce();
            this.emit("state");
        }));
    }

    /** Resolves when the server has all that was done so far. */
    settled() {
        return this.#queue;
    }

    #announce() {
        const news = this.#news;
        this.#news = undefined;
        if (news) this.emit("json", news.wasTyped);
    }

    /** Works out `json` again. The event waits, so that no panel is redrawn under the handler that made the change. */
    derive(wasTyped = false) {
        for (const name of DOCUMENTS) {
            const json = this.outbox.parts.filter((part) => part.file === name).reduce(after, this.#parsed[name]);
            if (isSameJson(json, this.json[name])) continue;
            this.json[name] = json;
            this.#news = { wasTyped: wasTyped && (this.#news?.wasTyped ?? true) };
            setTimeout(() => this.#announce());
        }
        for (const raster of Object.values(this.rasters)) raster.wraps = wraps(this.json.planet);
    }

    /** Takes up a reply of the server's. @param {State} state @param {Role} [own] The file that this page changed. */
    adopt(state, own) {
        const changed = DOCUMENTS.filter((name) => state.files[name].text !== this.state.files[name].text), { parts } = this.outbox;
        this.state = state;
        for (const name of changed) {
            const old = this.#parsed[name];
            this.#parsed[name] = parseText(state.files[name].text) ?? old;
            if (name === own) continue;
            this.history.clear(); // undoing would overwrite what was done elsewhere
            this.#news = { wasTyped: false };
            for (const part of parts) if (part.kind === "rewrite" && part.file === name) part.isOvertaken = true;
            if (rebase(parts, name, old, this.#parsed[name]) && isPalette(name)) delete this.versions[PALETTES[name].picture];
        }
        if (changed.length || own) this.derive();
    }

    /** Fetches each picture that has changed elsewhere, and lays the unsent strokes on it. */
    async fetchPictures() {
        for (const picture of PICTURES) {
            const { width, height, version } = this.state.files[picture];
            // A first stroke may make the raster while the fetch is out.
            const isBusy = () => this.rasters[picture]?.before.size;
            if (version === this.versions[picture] || isBusy()) continue;
            const bytes = await get("pixels", { file: picture });
            if (bytes.byteLength !== 4 * width * height || isBusy()) continue;
            const strokes = this.outbox.parts.flatMap((part) => (part.kind === "paint" && part.file === picture ? [part] : []));
            const old = this.rasters[picture], raster = width ? new Raster(width, height, bytes) : strokes[0] && new Raster(strokes[0].width, strokes[0].height);
            for (const stroke of strokes) if (stroke.width === raster.width && stroke.height === raster.height) raster.merge(stroke.patches);
            this.versions[picture] = version;
            if (raster) this.rasters[picture] = Object.assign(raster, { wraps: wraps(this.json.planet) });
            else delete this.rasters[picture];
            if (old) this.history.clear();
            if (old || raster) this.emit("picture", picture);
        }
    }

    /** Takes up what has changed on disk or in another tab. */
    refresh() {
        return this.inTurn(async () => {
            this.adopt(await getState());
            await this.fetchPictures();
        }, 0);
    }

    /** A picture's raster, which starts blank and of the painting's size. @param {Picture} picture */
    rasterFor(picture) {
        const { painting } = this.rasters;
        if (!this.rasters[picture] && painting) {
            this.rasters[picture] = Object.assign(new Raster(painting.width, painting.height), { wraps: painting.wraps });
            this.emit("picture", picture);
        }
        return this.rasters[picture];
    }

    /** Sends a finished stroke, and gives the step that undoes it. @param {Picture} picture @param {import("./raster.js").Tiles} tiles @returns {Step} */
    stroke(picture, tiles) {
        const raster = this.rasters[picture];
        if (raster && tiles.size) this.outbox.add({ kind: "paint", file: picture, width: raster.width, height: raster.height, patches: raster.repaintsOf(tiles) });
        this.emit("pixels");
        return {
            bytes: [...tiles.values()].reduce((sum, pixels) => sum + pixels.byteLength, 0),
            reverse: () => this.stroke(picture, this.rasters[picture]?.restore(tiles) ?? new Map()),
        };
    }

    /** Sends changes to a text. What undoes them is the server's text, with what was unsent before them.
     * @param {Document} file @param {Part[]} parts @param {boolean} [wasTyped] @returns {Step} */
    #textStep(file, parts, wasTyped) {
        /** @type {Part[]} */
        const all = [{ kind: "rewrite", file, text: this.state.files[file].text }, ...this.outbox.parts.filter((part) => part.file === file)];
        /** @type {Part[]} */
        const back = all.slice(all.findLastIndex((part) => "text" in part)).map((part) => ("text" in part ? { kind: "rewrite", file, text: part.text } : { ...part }));
        for (const part of parts) this.outbox.add(part);
        this.derive(wasTyped);
        return { bytes: 0, reverse: () => this.#textStep(file, back) };
    }

    /** Replaces a whole text. @param {Document} file @param {() => string} text */
    rewrite(file, text) {
        return this.#textStep(file, [{ kind: "rewrite", file, text: text() }]);
    }

    /** Patches a text with all of `changes` or none, and gives the step that undoes that. @param {Document} file @param {Changes} changes @param {boolean} [wasTyped] */
    patch(file, changes, wasTyped = false) {
        return this.#textStep(file, [{ kind: "patch", file, changes: structuredClone(changes) }], wasTyped);
    }

    /** The same, as one step of the history. @param {Document} name @param {Changes} changes @param {boolean} [wasTyped] */
    edit(name, changes, wasTyped = false) {
        if (changes.length) this.history.add({ ...this.patch(name, changes, wasTyped), topic: wasTyped ? name + changes[0][0] : undefined });
    }

    /** Gives whether it worked. */
    async save() {
        try {
            for (const prepare of this.beforeSave) await prepare();
        } catch (error) {
            this.emit("error", /** @type {Error} */ (error).message);
            return false;
        }
        return this.inTurn(async () => {
            const before = await getState();
            const current = PICTURES.filter((picture) => before.files[picture].version === this.versions[picture]);
            this.adopt(before);
            this.adopt(await post("save"));
            for (const picture of current) this.versions[picture] = this.state.files[picture].version;
        });
    }

    /** Drops the work on one file, with no regard to the others. @param {Role} file @param {boolean} keep @param {string} text The saved one. */
    takeUp(file, keep, text) {
        /** @type {import("./parts.js").RevertPart} */
        const part = { kind: "revert", file, keep, text };
        this.outbox.add(part);
        this.derive();
        return part;
    }

    /** Discards the work on a file, or with `keep` saves it under another name. @param {string} file @param {boolean} keep */
    async revert(file, keep) {
        const note = await discard(this, /** @type {Role} */ (file), keep);
        if (note) this.emit("note", note);
    }
}
