// Undo and redo. A step is a function that takes it back, and gives the step that takes that back.

/** @typedef {{bytes: number, reverse: () => Step, topic?: string}} Step */

const MOST_BYTES = 512 << 20;
const REPEAT_MS = 700;

export class History extends EventTarget {
    /** @type {Step[]} */
    done = [];
    /** @type {Step[]} */
    undone = [];
    #addedAt = 0;

    /** Quick steps on one topic, such as those of a held arrow key, are undone together. @param {Step} step */
    add(step) {
        const isRepeat = step.topic && step.topic === this.done.at(-1)?.topic && !this.undone.length && performance.now() - this.#addedAt < REPEAT_MS;
        if (!isRepeat) this.done.push(step);
        this.#addedAt = performance.now();
        this.undone = [];
        let bytes = this.done.reduce((sum, { bytes }) => sum + bytes, 0);
        while (bytes > MOST_BYTES && this.done.length > 1) bytes -= this.done.shift()?.bytes ?? 0;
        this.dispatchEvent(new Event("change"));
    }

    /** @param {Step[]} from @param {Step[]} to */
    #move(from, to) {
        const step = from.pop();
        if (step) to.push(step.reverse());
        this.dispatchEvent(new Event("change"));
    }

    undo() {
        this.#move(this.done, this.undone);
    }

    redo() {
        this.#move(this.undone, this.done);
    }

    clear() {
        this.done = [];
        this.undone = [];
        this.dispatchEvent(new Event("change"));
    }
}

/** Several steps as one. @param {Step[]} steps @returns {Step} */
export function together(steps) {
    return {
        bytes: steps.reduce((sum, { bytes }) => sum + bytes, 0),
        reverse: () => together(steps.toReversed().map((step) => step.reverse())),
    };
}
