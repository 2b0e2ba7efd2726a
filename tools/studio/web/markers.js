// Buttons that stay on a place of the map in every view. Each opens a card, and some can be moved.
import { clamp } from "./camera.js";
import { ARROWS } from "./cursor.js";
import { byId, element, fill, iconButton } from "./dom.js";

/** @typedef {[east: number, north: number]} Position In world metres. */
/**
 * @typedef {object} Marker
 * @property {string} key The same from one list to the next, so that its focus and its card stay.
 * @property {Position} position_m
 * @property {string} label Its name, and its card's heading.
 * @property {string} [sign] A character or two, drawn in it.
 * @property {string} [color]
 * @property {() => import("./dom.js").Child[]} card
 * @property {(position_m: Position) => void} [move] Called once, when a drag or a held arrow key ends.
 * @property {() => void} [remove] For the Delete key.
 */

const DRAG_PX = 4, STEP_PX = 4, LONG_STEP_PX = 32, CARD_GAP_PX = 16;

/** One kind of marker. They are a single stop of the Tab key, and Page Up and Page Down go through them. */
export class Markers {
    /** @type {Markers | undefined} One card is open at a time. */
    static #opened;
    /** @type {Map<string, {marker: Marker, button: HTMLButtonElement, moved_m?: Position}>} */
    #shown = new Map();
    #openKey = "";
    #card = element("div", { className: "marker-card", role: "dialog", hidden: true });

    /** @param {import("./screen.js").Screen} screen @param {string} kind Such as "towns": their name, and their class in markers.css. */
    constructor(screen, kind) {
        this.screen = screen;
        /** Set `inert` to paint through the markers, or `hidden`. */
        this.layer = element("div", { className: `markers ${kind}`, role: "group", "aria-label": `The ${kind} on the map` }, this.#card);
        byId("top").before(this.layer);
        screen.addEventListener("frame", () => this.#place());
        screen.canvas.addEventListener("pointerdown", () => this.close());
        this.#card.addEventListener("keydown", (event) => {
            if (event.key === "Escape") this.close();
        });
    }

    /** @param {Marker[]} markers */
    set(markers) {
        const keys = new Set(markers.map(({ key }) => key));
        for (const [key, { button }] of this.#shown) {
            if (keys.has(key)) continue;
            if (key === this.#openKey) this.close();
            if (button === document.activeElement) this.screen.canvas.focus();
            button.remove();
            this.#shown.delete(key);
        }
        for (const marker of markers) {
            const shown = this.#shown.get(marker.key) ?? { marker, button: this.#makeButton(marker.key) };
            this.#shown.set(marker.key, Object.assign(shown, { marker }));
            Object.assign(shown.button, { title: marker.label, ariaLabel: marker.label, textContent: marker.sign ?? "" });
            shown.button.style.background = marker.color ?? "";
        }
        const buttons = [...this.#shown.values()].map(({ button }) => button);
        if (buttons.length && buttons.every((button) => button.tabIndex < 0)) buttons[0].tabIndex = 0;
        this.#fillCard();
        this.#place();
    }

    /** Brings a marker into view, and opens its card. @param {string} key */
    open(key) {
        if (!this.#shown.has(key)) return;
        Markers.#opened?.close();
        Markers.#opened = this;
        this.#reveal(key);
        this.#openKey = key;
        this.#fillCard();
        this.#place();
        /** @type {HTMLElement | null} */ (this.#card.querySelector(":scope > :not(header) input") ?? this.#card.querySelector("button"))?.focus();
    }

    close() {
        if (this.#card.contains(document.activeElement)) this.#shown.get(this.#openKey)?.button.focus();
        this.#openKey = "";
        this.#card.hidden = true;
    }

    /** @param {Position} position_m */
    placeOf([east_m, north_m]) {
        const { camera, world } = this.screen;
        return { x: east_m / world.width_m, y: camera.aspect - north_m / world.width_m };
    }

    /** To the metre, and on the map. @param {import("./camera.js").Point} place @returns {Position} */
    positionOf({ x, y }) {
        const { camera: { aspect, wraps }, world: { width_m } } = this.screen;
        const east = wraps ? x - Math.floor(x) : clamp(x, 0, 1);
        return [Math.floor(east * width_m), Math.floor(clamp(aspect - y, 0, aspect) * width_m)];
    }

    /** Where a marker is on the screen, from its middle, if it is there. @param {string} key */
    #onScreen(key) {
        const shown = this.#shown.get(key), { camera } = this.screen;
        const at = shown && camera.project(this.placeOf(shown.moved_m ?? shown.marker.position_m));
        return at && Math.abs(at.x) < camera.width / 2 && Math.abs(at.y) < camera.height / 2 ? at : undefined;
    }

    /** @param {string} key */
    #reveal(key) {
        const shown = this.#shown.get(key);
        if (!shown || this.#onScreen(key)) return;
        const { x, y } = this.placeOf(shown.marker.position_m);
        this.screen.camera.moveTo(x, y);
        this.screen.redraw();
    }

    #fillCard() {
        const marker = this.#shown.get(this.#openKey)?.marker;
        if (!marker) return;
        this.#card.ariaLabel = marker.label;
        fill(this.#card, element("header", {}, element("b", {}, marker.label), iconButton("close", "Close", "Esc", () => this.close())), ...marker.card());
    }

    #place() {
        const { width, height } = this.screen.camera, card = this.#card;
        for (const [key, { button }] of this.#shown) {
            const at = this.#onScreen(key);
            button.classList.toggle("unseen", !at); // it can still take the focus, which brings it into view
            if (at) button.style.translate = `${width / 2 + at.x}px ${height / 2 + at.y}px`;
        }
        card.hidden = !this.#openKey;
        if (card.hidden) return;
        const { x, y } = this.#onScreen(this.#openKey) ?? { x: 0, y: 0 };
        const left = width / 2 + x + (x > 0 ? -card.offsetWidth - CARD_GAP_PX : CARD_GAP_PX);
        card.style.translate = `${left}px ${clamp(height / 2 + y - card.offsetHeight / 2, 0, Math.max(height - card.offsetHeight, 0))}px`;
    }

    /** Shows a marker at a point of the screen, until it is dropped. @param {string} key @param {import("./camera.js").Point} at */
    #carry(key, at) {
        const shown = this.#shown.get(key), place = this.screen.camera.pick(at);
        if (shown && place) shown.moved_m = this.positionOf(place);
        this.#place();
    }

    /** Gives whether it had been carried. @param {string} key */
    #drop(key) {
        const shown = this.#shown.get(key), moved_m = shown?.moved_m;
        if (!moved_m) return false;
        Object.assign(shown, { moved_m: undefined, marker: { ...shown.marker, position_m: moved_m } }).marker.move?.(moved_m);
        return true;
    }

    /** Gives whether the key was for the marker. @param {string} key @param {KeyboardEvent} event */
    #takeKey(key, event) {
        const marker = this.#shown.get(key)?.marker, arrow = ARROWS[event.key], at = this.#onScreen(key);
        const turn = { PageDown: 1, PageUp: -1 }[event.key];
        if (turn) {
            const keys = [...this.#shown.keys()];
            this.#shown.get(keys.at((keys.indexOf(key) + turn) % keys.length) ?? key)?.button.focus();
        } else if (arrow && at && marker?.move) {
            const step = event.shiftKey ? LONG_STEP_PX : STEP_PX;
            this.#carry(key, { x: at.x + step * arrow[0], y: at.y + step * arrow[1] });
        } else if (marker?.remove && (event.key === "Delete" || event.key === "Backspace")) {
            marker.remove();
        } else {
            return false;
        }
        return true;
    }

    /** @param {string} key */
    #makeButton(key) {
        const button = element("button", { type: "button", className: "marker", tabIndex: -1 });
        /** @type {PointerEvent | undefined} */
        let pressed;
        let wasDragged = false;
        button.onpointerdown = (event) => {
            wasDragged = false;
            if (event.button !== 0 || !this.#shown.get(key)?.marker.move) return;
            button.setPointerCapture((pressed = event).pointerId);
        };
        button.onpointermove = ({ clientX, clientY }) => {
            wasDragged ||= pressed !== undefined && Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > DRAG_PX;
            if (!pressed || !wasDragged) return;
            const box = this.screen.canvas.getBoundingClientRect();
            this.#carry(key, { x: clientX - box.left - box.width / 2, y: clientY - box.top - box.height / 2 });
        };
        button.onlostpointercapture = () => {
            pressed = undefined;
            this.#drop(key);
        };
        button.onclick = ({ detail: clicks }) => (clicks && wasDragged) || this.open(key);
        button.onkeydown = (event) => {
            if (!this.#takeKey(key, event)) return;
            event.preventDefault();
            event.stopPropagation();
        };
        button.onkeyup = ({ key: released }) => released in ARROWS && this.#drop(key);
        button.onblur = () => this.#drop(key);
        button.onfocus = () => {
            for (const { button: other } of this.#shown.values()) other.tabIndex = other === button ? 0 : -1;
            this.#reveal(key);
        };
        button.onwheel = (event) => this.screen.canvas.dispatchEvent(new WheelEvent("wheel", event)) || event.preventDefault();
        this.#card.before(button);
        return button;
    }
}
