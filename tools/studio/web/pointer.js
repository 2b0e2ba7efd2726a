// The pointer and the wheel on the canvas: moving the camera, and handing drags to the open tab's tool.

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {{move?: (place: Point) => void, end?: () => void}} Drag */
/** @typedef {{button: number, shiftKey: boolean, altKey: boolean}} Press */
/** @typedef {{start: (place: Point, keys: Press) => Drag | undefined, radius?: () => number, cursor?: (place: Point) => string}} Tool */

const WHEEL_PIXELS_PER_LINE = 33, ZOOM_PER_PIXEL = 0.0018;

export class Pointer {
    /** @type {Tool | undefined} With none, dragging pans. */
    tool;
    /** @type {Point | undefined} */
    place;
    /** Whether the space bar is down. */
    pans = false;
    /** @type {{id: number, last: Point, place?: Point, drag?: Drag, orbits: boolean, centre: number, turns: number} | undefined} */
    #held;

    /** @param {import("./screen.js").Screen} screen */
    constructor(screen) {
        this.screen = screen;
        const { canvas } = screen;
        canvas.addEventListener("pointerdown", (event) => {
            event.preventDefault();
            canvas.focus();
            canvas.setPointerCapture(event.pointerId);
            this.press(event.pointerId, this.#onScreen(event), event);
        });
        canvas.addEventListener("pointermove", (event) => {
            const steps = event.getCoalescedEvents?.() ?? [];
            this.move(event.pointerId, (steps.length ? steps : [event]).map((step) => this.#onScreen(step)));
        });
        canvas.addEventListener("pointerup", (event) => this.release(event.pointerId));
        canvas.addEventListener("pointercancel", (event) => this.release(event.pointerId));
        canvas.addEventListener("pointerleave", () => this.hover(undefined));
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        canvas.addEventListener("wheel", (event) => {
            event.preventDefault();
            const pixels = event.deltaY * (event.deltaMode ? WHEEL_PIXELS_PER_LINE : 1);
            screen.camera.zoom(Math.exp(-ZOOM_PER_PIXEL * pixels * (event.ctrlKey ? 3 : 1)), this.#onScreen(event));
            this.hover(screen.camera.pick(this.#onScreen(event)));
        }, { passive: false });
    }

    get isDragging() {
        return this.#held !== undefined;
    }

    /** @param {MouseEvent} event */
    #onScreen(event) {
        const box = this.screen.canvas.getBoundingClientRect();
        return { x: event.clientX - box.left - box.width / 2, y: event.clientY - box.top - box.height / 2 };
    }

    /** Shows the tool at a place. @param {Point | undefined} place */
    hover(place) {
        const isMoving = this.#held && !this.#held.drag, tool = this.pans || isMoving ? undefined : this.tool;
        this.place = place;
        this.screen.brush = place && tool?.radius ? [place.x, place.y, tool.radius()] : [0, 0, 0];
        this.screen.canvas.style.cursor = isMoving ? "grabbing" : tool ? (place && tool.cursor?.(place)) || "crosshair" : "grab";
        this.screen.redraw();
    }

    /** The keyboard's cursor calls this, `move` and `release` too. @param {number} id @param {Point} at On the screen. @param {Press} keys */
    press(id, at, keys) {
        if (this.#held) return;
        const { camera } = this.screen, place = camera.pick(at);
        const drag = keys.button === 0 && !this.pans && place ? this.tool?.start(place, keys) : undefined;
        this.#held = { id, last: at, place, drag, orbits: camera.view === "3d" && keys.button === 2, centre: camera.centre.x, turns: 0 };
        this.hover(place);
    }

    /** @param {number} id @param {Point[]} path On the screen, since the last move. */
    move(id, path) {
        const { camera } = this.screen, held = this.#held, at = path[path.length - 1];
        if (held && held.id !== id) return;
        if (held?.drag) {
            if (camera.wraps) held.turns += Math.round(held.centre - (held.centre = camera.centre.x)); // the camera may have crossed the seam
            for (const step of path) {
                const place = camera.pick(step);
                if (!place || !held.place) continue;
                if (camera.view === "globe" && camera.wraps) place.x += Math.round(held.place.x - place.x); // over a pole
                else place.x += held.turns;
                held.drag.move?.(held.place = place);
            }
        } else if (held) {
            camera[held.orbits ? "orbit" : "pan"](at.x - held.last.x, at.y - held.last.y);
            held.last = at;
        }
        this.hover(camera.pick(at));
    }

    /** @param {number} id */
    release(id) {
        if (this.#held?.id !== id) return;
        const { drag } = this.#held;
        drag?.end?.();
        this.#held = undefined;
        if (!drag || !this.tool?.radius) this.hover(this.place); // a brush looks the same when it is lifted
    }
}
