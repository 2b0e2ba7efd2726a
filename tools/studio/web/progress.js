// The card that shows how far a long build has come, or that it was cut short.
import { button, byId, element, fill } from "./dom.js";
import { link, stepsOf } from "./link.js";

export class Progress {
    card = Object.assign(byId("progress"), { role: "status" });
    title = element("b");
    step = element("span", { className: "outlook", "aria-hidden": true });
    bar = element("progress");
    /** @type {Set<string>} The files that the build will make, if that is known. */
    #expected = new Set();
    /** @type {Set<string>} A build that is started again has a new log. */
    #begun = new Set();
    /** @type {Element | null} */
    #hadFocus = null;

    constructor() {
        link.addEventListener("change", () => (this.step.textContent = link.isUp ? "Going on from where it stopped" : "Stopped until the server is back"));
    }

    /** @param {() => unknown} cancel */
    open(cancel) {
        this.#hadFocus = document.activeElement;
        fill(this.card, this.title, this.step, this.bar, button("Cancel", cancel));
        this.card.hidden = false;
    }

    /** Begins a stage. @param {string} title */
    begin(title, dryLog = "") {
        this.#expected = new Set(stepsOf(dryLog).map(({ file }) => file));
        this.#begun.clear();
        this.title.textContent = this.bar.ariaLabel = title;
        this.step.textContent = link.isUp ? "" : "Waiting for the server";
        this.bar.removeAttribute("value");
    }

    /** @param {string} log */
    advance(log) {
        const steps = stepsOf(log), last = steps.at(-1);
        for (const { file } of steps) this.#begun.add(file);
        if (this.#expected.size) this.bar.value = Math.max(this.bar.value, (this.#begun.size - 0.5) / new Set([...this.#expected, ...this.#begun]).size);
        if (last) this.step.textContent = `${last.tool}: ${last.file}`;
    }

    /** @param {string} title @param {() => unknown} resume @param {() => unknown} dismiss */
    offer(title, resume, dismiss) {
        fill(this.card, element("b", {}, `${title} did not finish`), button("Resume", resume, { className: "primary" }), button("Dismiss", dismiss));
        this.card.hidden = false;
    }

    close() {
        if (this.card.contains(document.activeElement) && this.#hadFocus instanceof HTMLElement) this.#hadFocus.focus();
        this.card.hidden = true;
    }
}
