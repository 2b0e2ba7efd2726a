// Draws the world, at most once a frame and only when something has changed.
import { Camera, clamp } from "./camera.js";
import { channelsOf, RAMPS, rampPixels } from "./colors.js";
import { byId } from "./dom.js";
import { Gpu } from "./gpu.js";
import { drawOutlines } from "./lock-outlines.js";
import { drawPins, isArea } from "./pins.js";
import { COLORINGS, GLOBE, MAP, MESH, MOST_WASHES, SKY, TERRAIN, WHOLE_SCREEN } from "./shaders.js";
import { PICTURES } from "./world.js";

/** @typedef {import("./camera.js").Point} Point */

/** Along a side of the 3D view's mesh. */
const PIXELS_PER_VERTEX = 2.5, MOST_VERTICES = 768;

/** On cells this large, summits are drawn so many cells high. */
const LARGE_CELL_M = 500, VISIBLE_SUMMIT_CELLS = 35;

/** Fires "frame" after each. */
export class Screen extends EventTarget {
    camera = new Camera();
    hour = 16.25;
    exaggeration = 1.3;
    showsMarks = true;
    /** The brush's place and radius. */
    brush = [0, 0, 0];
    /** The export's window and what it will cover, each as west, north, width and height. */
    windows = { asked: [0, 0, 0, 0], covered: [0, 0, 0, 0] };
    /** @type {import("./lock-outlines.js").Outline[]} Of the locks. */
    outlines = [];
    #frame = 0;
    /** @type {import("./rivers.js").Ink | undefined} Those that the graphics card has. A sketch keeps them. */
    #rivers;

    /** @param {HTMLCanvasElement} canvas @param {import("./world.js").World} world @param {import("./drafts.js").Drafts} drafts */
    constructor(canvas, world, drafts) {
        super();
        this.canvas = canvas;
        this.world = world;
        this.drafts = drafts;
        this.gpu = new Gpu(canvas);
        this.camera.heightAt = (place) => (Math.max(this.heightAt(place), 0) * this.#stretch) / world.width_m;
        this.#loadAll();
        this.#measure();
        this.camera.fit();
        world.on("picture", (picture) => this.#loadPicture(picture));
        world.on("pixels", () => this.upload());
        world.on("json", () => this.redraw());
        for (const level of ["sketch", "terrain"]) {
            drafts.addEventListener(level, (event) => {
                this.gpu.patch("drafted", /** @type {CustomEvent} */ (event).detail);
                this.#loadTerrain();
            });
        }
        drafts.addEventListener("marks", () => this.#loadMarks());
        new ResizeObserver(() => this.redraw()).observe(canvas);
        canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
        canvas.addEventListener("webglcontextrestored", () => {
            this.gpu = new Gpu(canvas);
            this.#loadAll();
        });
    }

    #loadAll() {
        this.#rivers = undefined;
        for (const picture of PICTURES) this.#loadPicture(picture);
        this.#loadTerrain();
        this.#loadMarks();
    }

    /** @param {import("./world.js").Picture} picture */
    #loadPicture(picture) {
        const raster = this.world.rasters[picture];
        this.gpu.load(picture, picture === "sculpt" ? "metres" : "pixels", raster, raster?.pixels);
        if (picture === "painting") this.gpu.load("drafted", "pixels", raster, raster?.pixels);
        this.redraw();
    }

    #loadTerrain() {
        const { ground, coloring } = this.drafts;
        this.gpu.load("sketched", "lines", ground?.sketched, ground?.sketched?.cover);
        if (ground?.piece && ground.rivers === this.#rivers) {
            this.gpu.patch("heights", [{ ...ground.piece, pixels: ground.piece.heights }]);
            this.gpu.patch("wetness", [{ ...ground.piece, pixels: ground.piece.wetness }]);
            return this.redraw();
        }
        this.#rivers = ground?.rivers;
        this.gpu.load("heights", "metres", ground, ground?.heights);
        this.gpu.load("wetness", "pairs", ground, ground?.wetness);
        this.gpu.load("rivers", "lines", ground?.rivers, ground?.rivers.cover);
        this.gpu.load("layer", "colors", ground, coloring.pixels);
        this.gpu.load("ramp", "colors", { width: 256, height: 1 }, rampPixels(coloring.key.ramp ?? RAMPS.terrain));
        this.redraw();
    }

    #loadMarks() {
        this.gpu.load("generated", "pixels", this.drafts.marks, this.drafts.marks);
        this.redraw();
    }

    /** Hands the graphics card the rectangles that were just painted. */
    upload() {
        for (const picture of PICTURES) this.gpu.patch(picture, this.world.rasters[picture]?.takeUnshown() ?? []);
        this.redraw();
    }

    redraw() {
        this.#frame ||= requestAnimationFrame(() => this.draw());
    }

    /** The number of the terrain's cell at a place; -1 off the map. @param {Point} place */
    cellAt({ x, y }) {
        const { ground } = this.drafts, { aspect, wraps } = this.camera;
        if (!ground || y < 0 || y >= aspect || (!wraps && (x < 0 || x >= 1))) return -1;
        return Math.floor((y / aspect) * ground.height) * ground.width + Math.floor((x - Math.floor(x)) * ground.width);
    }

    /** In metres, with the sculpt. @param {Point} place */
    heightAt(place) {
        const cell = this.cellAt(place), { sculpt } = this.world.rasters;
        if (cell < 0) return 0;
        const delta_m = sculpt?.floats[sculpt.index(Math.floor(place.x * sculpt.width), Math.floor(place.y * sculpt.width))] ?? 0;
        return (this.drafts.ground?.heights[cell] ?? 0) + delta_m;
    }

    /** A world whose palette exaggerates its relief would look flat without that, and so would one of large cells. */
    get #stretch() {
        const { palette, cell_m } = this.world.json.planet, top_m = this.drafts.ground?.top_m;
        const visible = top_m && Number(cell_m) >= LARGE_CELL_M ? Math.max((VISIBLE_SUMMIT_CELLS * Number(cell_m)) / top_m, 1) : 1;
        return (Number(palette?.exaggeration) || visible) * (this.camera.view === "3d" ? this.exaggeration : 1);
    }

    #measure() {
        const shape = this.world.rasters.painting ?? this.drafts.ground;
        Object.assign(this.camera, {
            width: Math.max(this.canvas.clientWidth, 1), height: Math.max(this.canvas.clientHeight, 1),
            aspect: shape ? shape.height / shape.width : 0.5, wraps: this.world.json.planet.wrap === true,
            pivot: (0.15 * (this.drafts.ground?.top_m ?? 0) * this.#stretch) / this.world.width_m,
        });
        this.gpu.setWraps(this.camera.wraps);
    }

    /** Toward the sun at an equinox, from the latitude of the middle of the view. */
    get #sun() {
        const given = this.world.json.planet.latitude_deg, [south, north] = Array.isArray(given) ? given : [45, 45];
        const latitude = (clamp(north + ((south - north) * this.camera.centre.y) / this.camera.aspect || 0, -60, 60) * Math.PI) / 180;
        const angle = ((this.hour - 12) * Math.PI) / 12;
        return [-Math.sin(angle), Math.sin(latitude) * Math.cos(angle), Math.cos(latitude) * Math.cos(angle)];
    }

    /** @param {number} ratio Of the screen's own pixels to CSS's. @returns {import("./gpu.js").Uniforms} */
    #uniforms(ratio) {
        const { camera, drafts: { ground, coloring: { name } } } = this, { at, distance, ahead, right, up } = camera.eye;
        const marks = this.world.json.marks.marks, washes = (Array.isArray(marks) ? marks : this.drafts.legend)
            .filter((mark) => isArea(mark?.kind)).slice(0, MOST_WASHES).map((mark) => channelsOf(mark.color));
        const colorings = /** @type {Record<string, number>} */ (COLORINGS);
        return {
            screen: [this.canvas.width, this.canvas.height], ratio, centre: [camera.centre.x, camera.centre.y],
            aspect: camera.aspect, wraps: Number(camera.wraps), width_m: this.world.width_m, top_m: ground?.top_m ?? 1,
            scale: camera.scale / ratio, radius: camera.globeRadius * ratio, span: [camera.globeSpan.x, camera.globeSpan.y],
            eye: at, distance_: distance, ahead, right, up, sun: this.#sun, exaggeration: this.#stretch,
            coloring: camera.view === "painting" || !ground ? COLORINGS.painting : colorings[name] ?? COLORINGS.layer,
            showsMarks: Number(this.showsMarks), washCount: washes.length, washes: [...washes.flat(), 0, 0, 0].slice(0, 3 * MOST_WASHES).map((value) => value / 255),
            brush: this.brush, ...this.windows,
        };
    }

    draw() {
        cancelAnimationFrame(this.#frame);
        this.#frame = 0;
        this.#measure();
        const { canvas, camera, gpu, gpu: { gl } } = this, ratio = Math.min(devicePixelRatio, 2);
        const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        gl.viewport(0, 0, width, height);
        const uniforms = this.#uniforms(ratio);
        gpu.use(WHOLE_SCREEN, camera.view === "globe" ? GLOBE : camera.view === "3d" ? SKY : MAP, uniforms);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        if (camera.view === "3d") {
            const side = clamp(Math.round(width / PIXELS_PER_VERTEX), 32, MOST_VERTICES);
            gpu.use(MESH, TERRAIN, { ...uniforms, side });
            gpu.drawMesh(side);
        }
        this.#drawOnTop(width, height, ratio);
        this.dispatchEvent(new Event("frame"));
    }

    /** @param {number} width @param {number} height @param {number} ratio */
    #drawOnTop(width, height, ratio) {
        const canvas = /** @type {HTMLCanvasElement} */ (byId("pins")), pins = this.showsMarks ? this.drafts.pins : [];
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        canvas.hidden = !pins.length && !this.outlines.length;
        if (canvas.hidden) return;
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        pen.reset();
        pen.setTransform(ratio, 0, 0, ratio, width / 2, height / 2);
        drawOutlines(pen, this.camera, this.outlines);
        drawPins(pen, this.camera, pins);
    }
}
