// The changes that the server does not have yet. All that is done in one tick is one change: its
// parts are sent side by side, are kept in the browser together, and are taken back if one is refused.
import { packChanges } from "./changes.js";
import { link, pause, post } from "./link.js";
import { explains } from "./parts.js";
import { packPatches } from "./raster.js";
import { paletteOf } from "./recolor.js";

/** @typedef {import("./parts.js").Part} Part */
/** @typedef {{serial: number, parts: Part[], kept?: "asked" | "yes" | "no"}} Change */

const TILES_AT_ONCE = 192; // 12 MB, under the server's limit
/** A change that the server takes sooner than this is never written to the browser's disk. */
const KEEP_AFTER_MS = 200;
const STROKE_POLL_MS = 50;

export class Outbox {
    /** @type {Change[]} */
    changes = [];
    /** @type {import("./stash.js").Stash | undefined} */
    stash;
    /** @type {Change | undefined} The one of this tick. */
    #open;
    #serial = 0;

    /** @param {import("./world.js").World} world */
    constructor(world) {
        this.world = world;
    }

    get parts() {
        return this.changes.flatMap((change) => change.parts);
    }

    /** Whether closing the tab now would lose something. */
    get isAtRisk() {
        return this.changes.some((change) => change.kept !== "yes");
    }

    /** Whether the browser has failed to keep something, or cannot. */
    get isUnkept() {
        return !this.stash || this.changes.some((change) => change.kept === "no");
    }

    /** Strokes go last, since it is a text that may be refused. @param {Part} part */
    add(part) {
        const { parts } = this.#open ?? this.#begin(), last = parts.findLast((other) => other.file === part.file);
        if (part.kind === "patch" && last?.kind === "patch") last.changes = [...last.changes, ...part.changes];
        else parts.splice(part.kind === "paint" ? parts.length : parts.findLastIndex((other) => other.kind !== "paint") + 1, 0, part);
    }

    /** What is added next is another change. */
    seal() {
        this.#open = undefined;
    }

    #begin() {
        /** @type {Change} */
        const change = { serial: ++this.#serial, parts: [] };
        this.changes.push(change);
        queueMicrotask(() => {
            this.seal();
            if (!link.isUp || change.parts.length > 1) this.#keep(change);
            else setTimeout(() => change.kept || this.#keep(change), KEEP_AFTER_MS);
            this.world.emit("state");
        });
        this.world.inTurn(() => this.#send(change));
        return (this.#open = change);
    }

    /** @param {Change} change */
    async #keep(change) {
        if (!this.changes.includes(change)) return;
        change.kept ??= "asked";
        const isKept = await this.stash?.put({ key: this.stash.keyOf(change.serial), parts: change.parts, base: this.world.state.files });
        change.kept = isKept ? "yes" : "no";
        this.world.emit("state");
    }

    /** Resolves when the browser has all that it will keep. */
    keepAll() {
        return Promise.all(this.changes.map((change) => this.#keep(change)));
    }

    /** @param {Change} change */
    async #send(change) {
        /** @type {Map<import("./world.js").Document, string>} */
        const before = new Map();
        try {
            while (change.parts.length) {
                const [part] = change.parts, land = () => void change.parts.shift();
                if (part.kind === "paint") await this.#paint(part, land);
                else if (part.kind === "revert") await this.#revert(part, land);
                else await this.#write(part, (old) => (land(), before.has(part.file) || before.set(part.file, old)));
            }
        } catch (error) {
            await this.#takeBack(change.parts.splice(0), before);
            throw error;
        } finally {
            this.changes.shift();
            if (this.changes[0]?.kept) this.#keep(this.changes[0]); // with the files as they are now
            if (change.kept) this.stash?.remove(this.stash.keyOf(change.serial));
        }
    }

    /** @param {import("./parts.js").PatchPart | import("./parts.js").RewritePart} part @param {(old: string) => void} land */
    async #write(part, land) {
        const { world } = this, { file } = part, { name, text, version } = world.state.files[file];
        if (part.kind === "rewrite" && part.isOvertaken) throw new Error(`${name} was changed elsewhere meanwhile, so that was not undone.`);
        const reply = await post(part.kind, { file, [file]: version }, part.kind === "patch" ? packChanges(part.changes) : part.text);
        const hasLanded = !reply.stale || (reply.files[file].text !== text && explains(part, text, reply.files[file].text)); // its first reply may have been lost
        if (hasLanded) land(text);
        world.adopt(reply, hasLanded ? file : undefined);
    }

    /** @param {import("./parts.js").PaintPart} part @param {() => void} land */
    async #paint(part, land) {
        const { world } = this, { file, width, height } = part, palette = paletteOf(file), patches = part.patches.slice(0, TILES_AT_ONCE);
        const versions = { [file]: world.versions[file] ?? "unknown", ...palette && { [palette]: world.state.files[palette].version } };
        const reply = await post("paint", { file, width, height, ...versions }, packPatches(patches));
        if (reply.stale) {
            world.adopt(reply);
            await world.fetchPictures();
            if (world.versions[file] !== reply.files[file].version) await pause(STROKE_POLL_MS); // a stroke is under way
            return;
        }
        part.patches = part.patches.slice(TILES_AT_ONCE);
        if (!part.patches.length) land();
        world.versions[file] = reply.files[file].version;
        world.adopt(reply);
        world.emit("sent", { picture: file, patches });
    }

    /** @param {import("./parts.js").RevertPart} part @param {() => void} land */
    async #revert(part, land) {
        const reply = await post("revert", { file: part.file, keep: part.keep ? "yes" : "" });
        part.copy = reply.copy;
        land();
        this.world.adopt(reply, part.file);
    }

    /** @param {Part[]} refused @param {Map<import("./world.js").Document, string>} before The texts that the change has replaced so far. */
    async #takeBack(refused, before) {
        const { world } = this;
        world.history.clear();
        for (const part of refused) if (part.kind === "paint") delete world.versions[part.file];
        for (const [file, text] of before) await post("rewrite", { file }, text).then((state) => world.adopt(state, file), () => undefined);
        world.derive();
        await world.fetchPictures();
    }
}
