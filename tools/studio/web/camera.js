// Where the screen looks, and what lies under the pointer. A place is in widths of the world, east
// and south from its north-west corner; the screen is in CSS pixels from its middle.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {"painting" | "map" | "globe" | "3d"} View */

/** Half the height of the 3D view, one unit ahead of the eye. */
export const LENS = 0.36;
const GLOBE_SIZE = 0.28; // its radius over the map's width, at one zoom
const BARS_PX = 62; // that the controls take above and below
const RAY_STEPS = 400;
/** Where along a line of sight the ground is looked for. */
const SIGHT_SHARES = Array.from({ length: 16 }, (_, i) => 1 - 0.02 * 1.25 ** i);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
    /** @type {View} */
    view = "map";
    centre = { x: 0.5, y: 0.25 };
    /** Widths of the world to a pixel. */
    scale = 1e-3;
    yaw = 0.35;
    pitch = 0.44;
    width = 1;
    height = 1;
    aspect = 0.5;
    wraps = false;
    /** The ground's height in widths of the world, as it is drawn. @type {(place: Point) => number} */
    heightAt = () => 0;
    /** The height that the 3D view turns about. */
    pivot = 0;

    fit() {
        this.centre = { x: 0.5, y: this.aspect / 2 };
        this.scale = Math.max((this.wraps ? 1 : 1.06) / this.width, this.aspect / Math.max(this.height - 2 * BARS_PX, this.height / 2));
        if (this.view === "globe") this.scale = GLOBE_SIZE / (0.42 * Math.min(this.width, this.height));
    }

    get globeRadius() {
        return GLOBE_SIZE / this.scale;
    }

    /** The radians of longitude, and of latitude, in a width of the world. A map that does not wrap covers one face. */
    get globeSpan() {
        const longitude = this.wraps ? 2 * Math.PI : 2.4 / Math.max(this.aspect, 1);
        return { x: longitude, y: Math.min(longitude, Math.PI / this.aspect) };
    }

    /** The eye of the 3D view and its axes, each as [east, south, up]. */
    get eye() {
        const distance = (0.2 * this.scale * this.height) / LENS, [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
        const level = Math.cos(this.pitch), down = Math.sin(this.pitch), ahead = [sin * level, -cos * level, -down];
        const at = [this.centre.x, this.centre.y, this.pivot].map((value, i) => value - distance * ahead[i]);
        at[2] = Math.max(at[2], this.heightAt({ x: at[0], y: at[1] }) + 0.05 * distance);
        return { at, distance, ahead, right: [cos, sin, 0], up: [sin * down, -cos * down, level] };
    }

    /** @param {Point} screen @returns {Point | undefined} */
    #pickGlobe(screen) {
        const x = screen.x / this.globeRadius, y = -screen.y / this.globeRadius, z = Math.sqrt(1 - x * x - y * y);
        if (!(z >= 0)) return undefined;
        const span = this.globeSpan, tilt = (this.aspect / 2 - this.centre.y) * span.y;
        const north = y * Math.cos(tilt) + z * Math.sin(tilt), out = z * Math.cos(tilt) - y * Math.sin(tilt);
        return { x: this.centre.x + Math.atan2(x, out) / span.x, y: this.aspect / 2 - Math.asin(north) / span.y };
    }

    /** @param {Point} screen @returns {Point | undefined} */
    #pickGround(screen) {
        const { at, distance, ahead, right, up } = this.eye, unit = (2 * LENS) / this.height;
        const ray = ahead.map((value, i) => value + unit * (screen.x * right[i] - screen.y * up[i]));
        for (let step = 0, t = 0; step < RAY_STEPS && t < 12 * distance; step++) {
            const place = { x: at[0] + t * ray[0], y: at[1] + t * ray[1] }, gap = at[2] + t * ray[2] - this.heightAt(place);
            if (gap < 1e-3 * t) return place;
            t += Math.max(0.4 * gap, 2e-3 * t);
        }
        return undefined;
    }

    /** The place under a point of the screen, which may be past the seam or off the map. @param {Point} screen */
    pick(screen) {
        if (this.view === "globe") return this.#pickGlobe(screen);
        if (this.view === "3d") return this.#pickGround(screen);
        return { x: this.centre.x + screen.x * this.scale, y: this.centre.y + screen.y * this.scale };
    }

    /** Where the nearest copy of a place is on the screen, unless it is hidden. @param {Point} place @returns {Point | undefined} */
    project(place) {
        const east = place.x - this.centre.x - (this.wraps ? Math.round(place.x - this.centre.x) : 0), south = place.y - this.centre.y;
        if (this.view === "globe") {
            const span = this.globeSpan, tilt = (this.aspect / 2 - this.centre.y) * span.y, latitude = (this.aspect / 2 - place.y) * span.y;
            const out = Math.cos(latitude) * Math.cos(east * span.x), north = Math.sin(latitude), radius = this.globeRadius;
            if (out * Math.cos(tilt) + north * Math.sin(tilt) < 0.1) return undefined;
            return { x: radius * Math.cos(latitude) * Math.sin(east * span.x), y: radius * (out * Math.sin(tilt) - north * Math.cos(tilt)) };
        }
        if (this.view !== "3d") return { x: east / this.scale, y: south / this.scale };
        const { at, distance, ahead, right, up } = this.eye, ray = [this.centre.x + east - at[0], place.y - at[1], this.heightAt(place) - at[2]];
        const [depth, across, above] = [ahead, right, up].map((axis) => axis.reduce((sum, value, i) => sum + value * ray[i], 0));
        const isSeen = depth > 0 && depth < 3 * distance
            && SIGHT_SHARES.every((t) => at[2] + t * ray[2] >= this.heightAt({ x: at[0] + t * ray[0], y: at[1] + t * ray[1] }));
        return isSeen ? { x: (across * this.height) / (2 * LENS * depth), y: (-above * this.height) / (2 * LENS * depth) } : undefined;
    }

    /** @param {number} x @param {number} y */
    moveTo(x, y) {
        this.centre = { x: this.wraps ? x - Math.floor(x) : clamp(x, 0, 1), y: clamp(y, 0, this.aspect) };
    }

    /** Drags the world by so many pixels. @param {number} right @param {number} down */
    pan(right, down) {
        let [east, south] = [right * this.scale, down * this.scale];
        if (this.view === "globe") {
            [east, south] = [right / this.globeRadius / this.globeSpan.x, down / this.globeRadius / this.globeSpan.y];
        } else if (this.view === "3d") {
            const across = 0.4 * east, back = (0.4 * south) / Math.max(Math.sin(this.pitch), 0.3);
            [east, south] = [across * Math.cos(this.yaw) - back * Math.sin(this.yaw), across * Math.sin(this.yaw) + back * Math.cos(this.yaw)];
        }
        this.moveTo(this.centre.x - east, this.centre.y - south);
    }

    /** @param {number} right @param {number} down */
    orbit(right, down) {
        this.yaw += 0.006 * right;
        this.pitch = clamp(this.pitch + 0.005 * down, 0.06, 1.5);
    }

    /** Zooms in by `factor`, about a point of the screen. @param {number} factor @param {Point} [screen] */
    zoom(factor, screen = { x: 0, y: 0 }) {
        const before = this.pick(screen);
        this.scale = clamp(this.scale / factor, 2e-6, (4 * Math.max(1, this.aspect)) / Math.min(this.width, this.height));
        const after = this.pick(screen);
        if (before && after) this.moveTo(this.centre.x + before.x - after.x, this.centre.y + before.y - after.y);
    }
}
