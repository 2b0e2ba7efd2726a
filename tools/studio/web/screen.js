// Draws the world, at most once a frame and only when something has changed.
import { sampleRaster } from "./bilinear.js";
import { Camera, clamp } from "./camera.js";
import { channelsOf, RAMPS, rampPixels } from "./colors.js";
import { DetailTextures } from "./detail-textures.js";
import { byId } from "./dom.js";
import { Gpu } from "./gpu.js";
import { drawOutlines } from "./lock-outlines.js";
import { drawPins, isArea } from "./pins.js";
import { COLORINGS, GLOBE, MAP, MESH, MOST_WASHES, SKY, TERRAIN, WHOLE_SCREEN } from "./shaders.js";
import { shapeOf, wraps } from "./shapes.js";
import { PICTURES } from "./world.js";

/** @typedef {import("./camera.js").Point} Point */

/** Along a side of the 3D view's mesh. */
const PIXELS_PER_VERTEX = 2.5, MOST_VERTICES = 768;

/** On cells this large, summits are drawn so many cells high. */
const LARGE_CELL_M = 500, VISIBLE_SUMMIT_CELLS = 35;

/** The 3D view turns about this share of the summits' height, until the map's view is under so many times that high. */
const FAR_PIVOT = 0.15, CLOSE_SUMMITS = 12;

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
    /** @type {import("./detail.js").Detail | undefined} */
    detail;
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
        this.detailTextures = new DetailTextures(this.gpu);
        this.camera.heightAt = (place) => this.#asDrawn(this.soundingAt(place));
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
            this.detailTextures = new DetailTextures(this.gpu);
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
        if (picture === "sculpt") this.#loadLakes();
        this.redraw();
    }

    /** Only sculpting needs their depths. */
    #loadLakes() {
        const { ground } = this.drafts;
        this.gpu.load("lakes", "metres", ground, this.world.rasters.sculpt && ground?.lakeDepths);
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
        this.#loadLakes();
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
        for (const picture of PICTURES) {
            const patches = this.world.rasters[picture]?.takeUnshown() ?? [];
            this.gpu.patch(picture, patches);
            if (patches.length) this.redraw();
        }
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

    /** As graben sample gives it: the ground with its sculpting, which under water is the bed. @param {Point} place */
    heightAt(place) {
        return this.soundingAt(place).height_m;
    }

    /** That height, and the depth of fresh water on it. @param {Point} place */
    soundingAt(place) {
        const { sculpt } = this.world.rasters, { detail } = this;
        if (this.cellAt(place) < 0) return { height_m: 0, depth_m: 0 };
        const { height_m, depth_m } = (detail?.share && detail.sheet.metresAt(place)) || this.#coarseAt(place);
        const raised_m = sculpt ? sampleRaster(sculpt, sculpt.floats, this.camera.wraps, place.x * sculpt.width, place.y * sculpt.width) : 0;
        return { height_m: height_m + raised_m, depth_m: depth_m && Math.max(depth_m - raised_m, 0) };
    }

    /** The grid and the painting share their south edge. @param {Point} place */
    #coarseAt({ x, y }) {
        const { ground } = this.drafts, { aspect, wraps } = this.camera;
        if (!ground) return { height_m: 0, depth_m: 0 };
        const [surface_m, depth_m] = [ground.heights, ground.lakeDepths]
            .map((values) => sampleRaster(ground, values, wraps, x * ground.width, ground.height - (aspect - y) * ground.width));
        return { height_m: surface_m - depth_m, depth_m };
    }

    /** The top of the ground or the water, in widths of the world. @param {{height_m: number, depth_m: number}} sounding */
    #asDrawn({ height_m, depth_m }) {
        return (Math.max(height_m + depth_m, 0) * this.#stretch) / this.world.width_m;
    }

    /** From afar the 3D view turns about a steady height. Close to, that would lie deep under a mountain. */
    get #pivot() {
        const { centre, scale, height } = this.camera, top = this.#asDrawn({ height_m: this.drafts.ground?.top_m ?? 0, depth_m: 0 });
        const closeness = clamp((CLOSE_SUMMITS - (scale * height) / top) / (CLOSE_SUMMITS / 2), 0, 1);
        return (1 - closeness) * FAR_PIVOT * top + closeness * this.#asDrawn(this.#coarseAt(centre));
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
            aspect: shape ? shape.height / shape.width : 0.5, wraps: wraps(this.world.json.planet),
        });
        this.camera.pivot = this.#pivot;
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
            brush: this.brush, ...this.windows, isSphere: Number(shapeOf(this.world.json.planet) === "sphere"),
            coversSea: Number(this.drafts.coloring.coversSea ?? false), ...this.detail?.sheet.uniforms, detailShare: this.detail?.share ?? 0,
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
        if (this.detail && this.detailTextures.follow(this.detail.sheet)) this.redraw();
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
