// Work that a closed tab could not send. It is taken up at once if the files are as it left them, and
// otherwise waits for a word from the author.
import { parseText } from "./changes.js";
import { explains, rebase } from "./parts.js";

/** @typedef {import("./stash.js").Stashed[]} Leftover One tab's changes, in order. */

export class Leftovers {
    /** @type {Leftover[]} */
    waiting = [];

    /** @param {import("./world.js").World} world @param {import("./stash.js").Stash} stash */
    constructor(world, stash) {
        this.world = world;
        this.stash = stash;
    }

    /** The files that are not as that tab knew them. @param {Leftover} leftover */
    movedOn([{ base }]) {
        const { files } = this.world.state;
        return /** @type {import("./world.js").Role[]} */ (Object.keys(files)).filter((role) => files[role].version !== base[role].version);
    }

    /** The tab may have closed between a request and its reply. @param {import("./parts.js").Part} part @param {Leftover} leftover */
    #hasLanded(part, [{ base }]) {
        const { rasters, state: { files } } = this.world;
        if (part.kind === "paint") return rasters[part.file]?.width === part.width && rasters[part.file]?.holds(part.patches);
        return part.kind === "revert" ? !files[part.file].unsaved : explains(part, base[part.file].text, files[part.file].text);
    }

    /** Drops the parts of the first change that the server has, and no longer counts their files as changed. @param {Leftover} leftover */
    #dropLanded(leftover) {
        const [first] = leftover;
        while (first.parts.length && this.#hasLanded(first.parts[0], leftover)) {
            const [{ file }] = first.parts.splice(0, 1);
            first.base[file] = this.world.state.files[file];
        }
    }

    async look() {
        for (const leftover of await this.stash.claimLeftovers()) {
            await this.world.refresh();
            this.#dropLanded(leftover);
            if (!leftover.some(({ parts }) => parts.length)) this.drop(leftover);
            else if (this.movedOn(leftover).length) this.waiting.push(leftover);
            else await this.takeUp(leftover);
            this.world.emit("state");
        }
    }

    /** Puts it on top of the work as it now is. @param {Leftover} leftover */
    async takeUp(leftover) {
        const { world } = this, [{ base }] = leftover, all = leftover.flatMap(({ parts }) => parts);
        this.waiting = this.waiting.filter((other) => other !== leftover);
        for (const file of /** @type {const} */ (["legend", "marks"])) rebase(all, file, parseText(base[file].text), world.json[file]);
        for (const { parts } of leftover) {
            for (const part of parts) world.outbox.add(part);
            world.outbox.seal();
        }
        for (const part of all) if (part.kind === "paint") delete world.versions[part.file];
        world.history.clear();
        world.derive();
        await Promise.all([world.outbox.keepAll(), this.drop(leftover)]);
        await world.settled();
    }

    /** @param {Leftover} leftover */
    drop(leftover) {
        this.waiting = this.waiting.filter((other) => other !== leftover);
        this.world.emit("state");
        return Promise.all(leftover.map(({ key }) => this.stash.remove(key)));
    }
}
