// The pointer and the wheel on the canvas: moving the camera, and handing drags to the open tab's tool.

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {{move?: (place: Point) => void, end?: () => void}} Drag */
/** @typedef {{start: (place: Point, event: PointerEvent) => Drag | undefined, radius?: () => number, cursor?: (place: Point) => string}} Tool */

const WHEEL_PIXELS_PER_LINE = 33, ZOOM_PER_PIXEL = 0.0018;

export class Pointer {
    /** @type {Tool | undefined} With none, dragging pans. */
    tool;
    /** @type {Point | undefined} */
    place;
    /** Whether the space bar is down. */
    pans = false;
    /** @type {{id: number, last: Point, place?: Point, drag?: Drag, orbits: boolean} | undefined} */
    #held;

    /** @param {import("./screen.js").Screen} screen */
    constructor(screen) {
        this.screen = screen;
        const { canvas } = screen;
        canvas.addEventListener("pointerdown", (event) => this.#press(event));
        canvas.addEventListener("pointermove", (event) => this.#move(event));
        canvas.addEventListener("pointerup", (event) => this.#release(event));
        canvas.addEventListener("pointercancel", (event) => this.#release(event));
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

    /** @param {PointerEvent} event */
    #press(event) {
        if (this.#held) return;
        event.preventDefault();
        this.screen.canvas.focus();
        this.screen.canvas.setPointerCapture(event.pointerId);
        const { camera } = this.screen, last = this.#onScreen(event), place = camera.pick(last);
        const drag = event.button === 0 && !this.pans && place ? this.tool?.start(place, event) : undefined;
        this.#held = { id: event.pointerId, last, place, drag, orbits: camera.view === "3d" && event.button === 2 };
        this.hover(place);
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const { camera } = this.screen, held = this.#held, at = this.#onScreen(event);
        if (held && held.id !== event.pointerId) return;
        if (held?.drag) {
            const steps = event.getCoalescedEvents?.() ?? [];
            for (const step of steps.length ? steps : [event]) {
                const place = camera.pick(this.#onScreen(step));
                if (!place || !held.place) continue;
                if (camera.wraps && camera.view === "globe") place.x += Math.round(held.place.x - place.x); // over a pole
                held.drag.move?.(held.place = place);
            }
        } else if (held) {
            camera[held.orbits ? "orbit" : "pan"](at.x - held.last.x, at.y - held.last.y);
            held.last = at;
        }
        this.hover(camera.pick(at));
    }

    /** @param {PointerEvent} event */
    #release(event) {
        if (this.#held?.id !== event.pointerId) return;
        this.#held.drag?.end?.();
        this.#held = undefined;
        this.hover(this.place);
    }
}
