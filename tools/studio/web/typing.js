// Text that is typed and not yet taken. It is committed whole or not at all, outlasts a redraw of its
// field, and holds back the buttons that would save or build without it.
import { element, toast } from "./dom.js";

/** What a field makes of a text: its `problem`, or else how to `take` it, which may still find one.
 * @typedef {{problem?: string, note?: string, text?: string, take?: () => unknown}} Verdict */

/** A wrong text is pointed out after such a pause, since most right ones begin as wrong ones. */
const PAUSE_MS = 500;
const CLICKABLE = "button, summary, a, .check";

/** @type {Set<Typing>} Those whose text is not their value. */
const pending = new Set();
/** @type {WeakMap<Element, Typing>} */
const ofInput = new WeakMap();
let count = 0;

const refused = () => [...pending].filter((typing) => typing.problem);

/** The `data-key` of what holds a field tells it from its namesakes. @param {HTMLElement} input */
function scopeOf(input) {
    const keys = [];
    for (let at = input.parentElement; at; at = at.parentElement) keys.push(at.dataset.key);
    return keys.filter(Boolean).join("/");
}

export class Typing {
    problem = "";
    message = element("em", { role: "alert", id: `typing-${++count}` });
    /** As it was at the last key: a field that a redraw has taken away has none. */
    scope = "";
    #pause = 0;

    /** @param {string} label @param {HTMLInputElement} input @param {(text: string) => Verdict} judge */
    constructor(label, input, judge) {
        this.label = label;
        this.input = input;
        this.judge = judge;
        this.committed = input.value;
        ofInput.set(input, this);
        input.setAttribute("aria-describedby", this.message.id);
        input.addEventListener("input", () => this.write(input.value));
        input.addEventListener("blur", (event) => this.#leave(event.relatedTarget));
        input.addEventListener("keydown", (event) => this.#press(event));
    }

    /** As if it had been typed. @param {string} text */
    write(text) {
        if (text !== this.input.value) this.input.value = text;
        this.scope = scopeOf(this.input);
        pending.add(this);
        this.#say("");
        this.#pause = window.setTimeout(() => text.trim() && this.#say(this.judge(text.trim()).problem ?? ""), PAUSE_MS);
    }

    /** Gives whether the field now shows its value. */
    commit() {
        if (!pending.delete(this)) return true;
        const { problem, note, text = this.committed, take } = this.judge(this.input.value.trim());
        const refusal = problem ?? take?.();
        if (typeof refusal === "string") {
            pending.add(this);
            this.#say(refusal);
            return false;
        }
        this.input.value = this.committed = text;
        this.#say("", note);
        for (const other of refused()) other.commit(); // this may be what stood in its way
        return true;
    }

    restore() {
        pending.delete(this);
        this.input.value = this.committed;
        this.#say("");
    }

    /** Its field is gone. The one drawn in its place takes the text; with none, the value stays. */
    handOver() {
        const heir = [...document.querySelectorAll("input")].map((input) => ofInput.get(input))
            .find((other) => other?.label === this.label && other.committed === this.committed && scopeOf(other.input) === this.scope);
        const { value, selectionStart, selectionEnd } = this.input, { problem } = this;
        this.restore();
        if (!heir) return toast(`“${value}” was not taken for ${this.label}, which stays ${this.committed || "as it was"}.`, true);
        heir.write(value);
        heir.input.setSelectionRange(selectionStart, selectionEnd);
        return problem && heir.#say(problem);
    }

    /** @param {string} problem @param {string} [note] */
    #say(problem, note = "") {
        clearTimeout(this.#pause);
        this.problem = problem;
        Object.assign(this.message, { textContent: problem || note, className: problem ? "" : "note" });
        this.input.setAttribute("aria-invalid", String(problem !== ""));
        for (const button of document.querySelectorAll("[data-guarded]")) holdBack(/** @type {HTMLElement} */ (button));
    }

    /** The next control gets the focus first, so that a redraw can keep it there. A redraw, or a switch to
     * another window, also blurs a field, and neither ends the typing. @param {EventTarget | null} next */
    #leave(next) {
        const commit = () => this.input.isConnected && document.activeElement !== this.input && this.commit();
        if (next) next.addEventListener("focus", commit, { once: true });
        else queueMicrotask(commit);
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (event.isComposing || !pending.has(this)) return;
        if (event.key === "Enter" && !this.commit()) event.preventDefault();
        if (event.key !== "Escape") return;
        event.preventDefault();
        event.stopPropagation();
        this.restore();
    }
}

/** Whether any field holds text that is refused, or not yet committed. */
export const isTyping = () => pending.size > 0;

/** Commits what is half typed. Gives whether all was taken, and otherwise shows what was not. */
export function commitTyping() {
    for (const typing of [...pending]) typing.commit();
    const [first] = refused();
    if (!first) return true;
    for (let at = first.input.closest("details"); at; at = at.parentElement?.closest("details") ?? null) at.open = true;
    first.input.focus();
    toast(reasonOf(first), true);
    return false;
}

/** @param {Typing} typing */
const reasonOf = ({ label, input, problem }) => `${label} cannot be “${input.value}”. ${problem}, or press Esc.`;

/** It is not `disabled`, so that it can still be reached and say why. @param {HTMLElement} button */
function holdBack(button) {
    const [first] = refused();
    button.setAttribute("aria-disabled", String(Boolean(first)));
    if (first) button.dataset.title ??= button.title;
    button.title = first ? reasonOf(first) : button.dataset.title ?? button.title;
    if (!first) delete button.dataset.title;
}

/** Makes a button commit what is half typed before it acts, and do nothing beside a refused field.
 * @template {HTMLElement} Button @param {Button} button */
export function guarded(button) {
    button.dataset.guarded = "";
    holdBack(button);
    return button;
}

/** @param {Event} event @param {string} selector */
const hit = ({ target }, selector) => (target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(selector)) : null);

// A commit between a press and its release could move the button from under the pointer, so a field is
// left only at the click.
addEventListener("mousedown", (event) => isTyping() && hit(event, CLICKABLE) && event.preventDefault(), true);
addEventListener("click", (event) => {
    const control = hit(event, CLICKABLE), typing = document.activeElement && ofInput.get(document.activeElement);
    if (control && typing && event.detail > 0 && isTyping()) {
        typing.input.blur();
        control.focus();
        typing.commit();
    }
    if (!hit(event, "[data-guarded]") || commitTyping()) return;
    event.preventDefault();
    event.stopPropagation();
}, true);

new MutationObserver(() => {
    for (const typing of [...pending]) if (!typing.input.isConnected) typing.handOver();
}).observe(document.body, { childList: true, subtree: true });
