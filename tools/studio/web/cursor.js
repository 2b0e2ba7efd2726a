// The keyboard's pointer: a cross on the map that the arrows move, and that Enter presses.
import { clamp } from "./camera.js";
import { announce, byId } from "./dom.js";
import { bookmark, isPointing } from "./focus.js";

/** @typedef {import("./camera.js").Point} Point */

/** @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const PAN_PX = 80;

/** A tap is fine enough to place a town, and a key that is held gathers speed. */
const TAP_PX = 8, FASTEST_PX = 28;
/** The cross stays clear of the bars above and below, and pushes the map along instead. */
const MARGIN_PX = { x: 24, y: 72 };
const REST_MS = 500;
/** No real pointer has this number. */
const ID = -2;

export class Cursor {
    /** @type {Point | undefined} On the screen, while the keyboard has the map. */
    at;
    #last = { x: 0, y: 0 };
    #step_px = TAP_PX;
    /** @type {Set<string>} Two at once go diagonally. */
    #arrows = new Set();
    /** For Esc. */
    #goBack = () => byId("tabs").querySelector("button")?.focus();
    #timer = 0;

    /** @param {import("./pointer.js").Pointer} pointer */
    constructor(pointer) {
        this.pointer = pointer;
        const { canvas } = pointer.screen;
        canvas.addEventListener("focus", (event) => {
            if (event.relatedTarget) this.#goBack = bookmark() ?? this.#goBack;
            if (!isPointing()) this.#moveTo(this.#last);
        });
        canvas.addEventListener("blur", () => this.#hide());
        canvas.addEventListener("pointerdown", () => this.#hide(), { capture: true });
        canvas.addEventListener("keydown", (event) => !event.ctrlKey && !event.metaKey && this.#take(event) && event.preventDefault());
        canvas.addEventListener("keyup", ({ key }) => {
            this.#arrows.delete(key);
            if (key === "Enter") this.#lift();
        });
    }

    /** Gives the keyboard the map. */
    enter() {
        this.pointer.screen.canvas.focus();
        this.#moveTo(this.#last);
    }

    /** After the camera has moved, another place is under the cross. */
    refresh() {
        if (this.at) this.#moveTo(this.at);
    }

    #hide() {
        if (!this.at) return;
        this.#lift();
        this.at = undefined;
        this.#arrows.clear();
        byId("cursor").hidden = byId("cursor-keys").hidden = true;
        this.pointer.hover(undefined);
    }

    /** Gives whether the key was the cursor's. @param {KeyboardEvent} event */
    #take(event) {
        const { key } = event;
        if (!this.at) return key === "Enter" && (this.enter(), true);
        if (key in ARROWS) this.#steer(event);
        else if (key === "Enter") this.#press(this.at, event);
        else if (key.toLowerCase() === "d") this.#latch(this.at, event);
        else if (key !== "Escape") return false;
        else if (this.pointer.isDragging) this.#lift();
        else this.#goBack();
        return true;
    }

    /** @param {Point} at @param {KeyboardEvent} event */
    #press(at, { repeat, shiftKey, altKey }) {
        if (repeat) return;
        this.pointer.press(ID, at, { button: 0, shiftKey, altKey });
        byId("cursor").classList.toggle("down", this.pointer.isDragging);
    }

    /** For those who cannot hold one key while they press another. @param {Point} at @param {KeyboardEvent} event */
    #latch(at, event) {
        if (event.repeat) return;
        if (this.pointer.isDragging) this.#lift();
        else this.#press(at, event);
        announce(this.pointer.isDragging ? "Held down" : "Let go");
    }

    #lift() {
        this.pointer.release(ID);
        byId("cursor").classList.remove("down");
    }

    /** @param {KeyboardEvent} event */
    #steer({ key, repeat, shiftKey }) {
        const { pointer } = this, { camera } = pointer.screen, from = this.#last;
        this.#arrows.add(key);
        const [right, down] = [0, 1].map((axis) => [...this.#arrows].reduce((sum, arrow) => sum + ARROWS[arrow][axis], 0));
        if ((shiftKey || pointer.pans) && !pointer.isDragging) {
            camera[camera.view === "3d" && shiftKey ? "orbit" : "pan"](-right * PAN_PX, -down * PAN_PX);
            return this.refresh();
        }
        this.#step_px = repeat ? Math.min(this.#step_px + 1, FASTEST_PX) : TAP_PX;
        const wanted = { x: from.x + right * this.#step_px, y: from.y + down * this.#step_px }, to = this.#within(wanted);
        camera.pan(to.x - wanted.x, to.y - wanted.y);
        return this.#moveTo(to);
    }

    /** @param {Point} point */
    #within({ x, y }) {
        const { width, height } = this.pointer.screen.camera, [across, down] = [width / 2 - MARGIN_PX.x, height / 2 - MARGIN_PX.y];
        return { x: clamp(x, -across, across), y: clamp(y, -down, down) };
    }

    /** @param {Point} point */
    #moveTo(point) {
        const at = (this.at = this.#last = this.#within(point)), cross = byId("cursor");
        cross.hidden = byId("cursor-keys").hidden = false;
        cross.style.translate = `${at.x}px ${at.y}px`;
        this.pointer.move(ID, [at]);
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.at && announce(byId("readout").textContent || "Off the map"), REST_MS);
    }
}
