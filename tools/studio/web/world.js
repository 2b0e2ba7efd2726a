// The world's files with the unsaved work on them. The server keeps that work; this is the page's
// copy, and it sends each change in turn.
import { History } from "./history.js";
import { get, getState, post } from "./link.js";
import { packPatches, Raster } from "./raster.js";

/** @typedef {"painting" | "overlay" | "sculpt"} Picture */
/** @typedef {"planet" | "legend" | "marks"} Document */
/** @typedef {{name: string, unsaved: boolean, conflict: boolean, version: string, width: number, height: number, text: string}} File */
/** @typedef {{folder: string, baking: boolean, locks_stamp: number, bake_stamp: number, trouble: string, files: Record<Picture | Document, File>}} State */
/** @typedef {[pointer: string, value: unknown][]} Changes A value that is undefined is removed. */
/** @typedef {import("./history.js").Step} Step */

/** @type {Picture[]} */
export const PICTURES = ["painting", "overlay", "sculpt"];
/** @type {Document[]} */
const DOCUMENTS = ["planet", "legend", "marks"];
const TILES_AT_ONCE = 192; // 12 MB, under the server's limit
const WATCH_MS = 1500;

/** The heights that exports hold, as a build takes them. @param {{elevation_m?: number[], width_km: number}} planet */
export const elevationRange = ({ elevation_m, width_km }) => elevation_m
    ?? (width_km <= 200 ? [-1024, 2048] : width_km <= 1000 ? [-4096, 4096] : width_km <= 3000 ? [-8192, 8192] : [-12288, 12288]);

/** JSON on one line, spaced as people write it. @param {unknown} value */
const spell = (value) => JSON.stringify(value, null, 1).replace(/\[\n */g, "[").replace(/\n *\]/g, "]").replace(/\n */g, " ");

/**
 * Events, with their `detail`: "state"; "json" (whether it was typed in a field); "picture" (which was
 * replaced); "pixels"; "sent" ({picture, patches}); "error" (a message).
 */
export class World extends EventTarget {
    history = new History();
    /** @type {Record<Document, any>} The last text of each that parsed. */
    json = { planet: {}, legend: {}, marks: {} };
    /** @type {Partial<Record<Picture, Raster>>} */
    rasters = {};
    /** @type {Partial<Record<Picture, string>>} The server's version that each raster is known to equal. */
    versions = {};
    /** How many changes the server does not have yet. */
    unsent = 0;
    /** @type {Promise<unknown>} */
    #queue = Promise.resolve();

    /** @param {State} state */
    constructor(state) {
        super();
        this.state = state;
        for (const name of DOCUMENTS) this.#parse(name);
    }

    static async open() {
        const world = new World(await getState());
        await world.#fetchPictures();
        const watch = () => setTimeout(() => world.refresh().finally(watch), WATCH_MS);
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
        const done = this.#queue.then(work).then(() => true, (error) => (this.emit("error", error.message), false));
        return (this.#queue = done.finally(() => {
            this.unsent -= changes;
            this.emit("state");
        }));
    }

    /** Resolves when the server has all that was done so far. */
    settled() {
        return this.#queue;
    }

    /** @param {Document} name */
    #parse(name) {
        try {
            this.json[name] = Object(JSON.parse(this.state.files[name].text.replace(/^\uFEFF/, "") || "{}"));
        } catch {
            return; // the draft reports it, with the line
        }
        for (const raster of Object.values(this.rasters)) raster.wraps = this.json.planet.wrap === true;
    }

    /** @param {State} state @param {Document} [own] The one that this page changed. @param {boolean} [wasTyped] */
    #adopt(state, own, wasTyped = false) {
        const changed = DOCUMENTS.filter((name) => state.files[name].text !== this.state.files[name].text);
        this.state = state;
        for (const name of changed) this.#parse(name);
        const isForeign = changed.some((name) => name !== own);
        if (isForeign) this.history.clear(); // undoing would overwrite what was done elsewhere
        if (changed.length) this.emit("json", wasTyped && !isForeign);
    }

    async #fetchPictures() {
        for (const picture of PICTURES) {
            const { width, height, version } = this.state.files[picture];
            // A first stroke may make the raster while the fetch is out.
            const isBusy = () => this.rasters[picture]?.before.size || this.rasters[picture]?.unsent.size;
            if (version === this.versions[picture] || isBusy()) continue;
            const bytes = await get("pixels", { file: picture });
            if (bytes.byteLength !== 4 * width * height || isBusy()) continue;
            const old = this.rasters[picture];
            this.versions[picture] = version;
            if (width) this.rasters[picture] = Object.assign(new Raster(width, height, bytes), { wraps: this.json.planet.wrap === true });
            else delete this.rasters[picture];
            if (old) this.history.clear();
            if (old || width) this.emit("picture", picture);
        }
    }

    /** Takes up what has changed on disk or in another tab. */
    refresh() {
        return this.inTurn(async () => {
            this.#adopt(await getState());
            await this.#fetchPictures();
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

    /** Sends a picture's finished strokes. @param {Picture} picture */
    send(picture) {
        this.emit("pixels");
        return this.inTurn(async () => {
            const raster = this.rasters[picture];
            while (raster?.unsent.size) {
                const patches = raster.takeUnsent(TILES_AT_ONCE), known = this.versions[picture];
                this.versions[picture] = ""; // if the server refuses, its picture is fetched again
                const reply = await post("paint", { file: picture, width: raster.width, height: raster.height }, packPatches(patches));
                if (reply.before === known) this.versions[picture] = reply.files[picture].version;
                this.#adopt(reply);
                this.emit("sent", { picture, patches });
            }
        });
    }

    /** Sends a finished stroke, and gives the step that undoes it. @param {Picture} picture @param {import("./raster.js").Tiles} tiles @returns {Step} */
    stroke(picture, tiles) {
        this.send(picture);
        return {
            bytes: [...tiles.values()].reduce((sum, pixels) => sum + pixels.byteLength, 0),
            reverse: () => this.stroke(picture, this.rasters[picture]?.restore(tiles) ?? new Map()),
        };
    }

    /** @param {Document} name @param {() => Promise<unknown>} work @returns {Step} */
    #textStep(name, work) {
        let before = "";
        this.inTurn(() => {
            before = this.state.files[name].text;
            return work();
        });
        return { bytes: 0, reverse: () => this.rewrite(name, () => before) };
    }

    /** Replaces a whole text. @param {Document} name @param {() => string} text Asked for in its turn. */
    rewrite(name, text) {
        return this.#textStep(name, async () => this.#adopt(await post("rewrite", { file: name }, text()), name));
    }

    /** Patches a text, and gives the step that undoes that. @param {Document} name @param {Changes} changes @param {boolean} [wasTyped] */
    patch(name, changes, wasTyped = false) {
        return this.#textStep(name, async () => {
            let state = this.state;
            try {
                for (const [at, value] of changes) state = await post("patch", { file: name, at }, value === undefined ? "" : spell(value));
            } finally {
                this.#adopt(state, name, wasTyped);
            }
        });
    }

    /** The same, as one step of the history. @param {Document} name @param {Changes} changes @param {boolean} [wasTyped] */
    edit(name, changes, wasTyped = false) {
        this.history.add({ ...this.patch(name, changes, wasTyped), topic: wasTyped ? name + changes[0][0] : undefined });
    }

    save() {
        return this.inTurn(async () => {
            const before = await getState();
            const current = PICTURES.filter((picture) => before.files[picture].version === this.versions[picture]);
            this.#adopt(before);
            this.#adopt(await post("save"));
            for (const picture of current) this.versions[picture] = this.state.files[picture].version;
        });
    }

    /** Takes up the file on disk, and gives the name of the work's copy if it is kept. @param {string} file @param {boolean} keep */
    async revert(file, keep) {
        let copy = "";
        await this.inTurn(async () => {
            const reply = await post("revert", { file, keep: keep ? "yes" : "" });
            copy = reply.copy;
            this.#adopt(reply);
            await this.#fetchPictures();
        });
        return copy;
    }
}
