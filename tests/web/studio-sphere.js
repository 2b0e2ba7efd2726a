// The studio's shapes, and its brush on a sphere, with no browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Raster } from "../../tools/studio/web/raster.js";
import { splitPath, valueAt } from "../../tools/studio/web/schema.js";
import { barToSphere, changesOfShape, shapeOf, SHAPES } from "../../tools/studio/web/shapes.js";
import { drawLineOnSphere } from "../../tools/studio/web/sphere-brush.js";
import { runCase } from "./studio.js";

const WIDTH = 180, HEIGHT = 90;

function direction({ x, y }) {
    const longitude = (2 * Math.PI * x) / WIDTH, colatitude = (Math.PI * y) / HEIGHT;
    return [Math.sin(colatitude) * Math.cos(longitude), Math.sin(colatitude) * Math.sin(longitude), Math.cos(colatitude)];
}

// In pixels of the equator.
function distanceToPath([x, y, z], path) {
    let cosine = -1;
    for (const point of path) cosine = Math.max(cosine, x * point[0] + y * point[1] + z * point[2]);
    return (Math.acos(Math.min(cosine, 1)) * WIDTH) / (2 * Math.PI);
}

function reshaped(planet, shape) {
    const copy = JSON.parse(JSON.stringify(planet));
    for (const [pointer, value] of changesOfShape(planet, shape)) valueAt(copy, splitPath(pointer)[0])[splitPath(pointer)[1]] = value;
    return JSON.parse(JSON.stringify(copy));
}

await runCase({
    brush() {
        const strokes = [[[90, 45], [90, 45], 9], [[178, 20], [186, 24], 6], [[10, 3], [10, 3], 12], [[20, 88], [110, 87], 4], [[-5, 70], [30, 40], 2]];
        for (const [from, to, radius] of strokes) {
            const raster = Object.assign(new Raster(WIDTH, HEIGHT), { wraps: true }), along = (t) => ({ x: from[0] + t * (to[0] - from[0]), y: from[1] + t * (to[1] - from[1]) });
            const path = Array.from({ length: 101 }, (_, i) => direction(along(i / 100)));
            drawLineOnSphere(raster, along(0), along(1), radius, 7);
            raster.pixels.forEach((pixel, i) => {
                const centre = direction({ x: (i % WIDTH) + 0.5, y: Math.floor(i / WIDTH) + 0.5 }), gap = distanceToPath(centre, path) / radius;
                assert.ok(pixel === 7 ? gap < 1.02 : gap > 0.98, `pixel ${i} is ${gap} radii from the stroke from ${from}`);
            });
        }
    },

    // The world w is 160 pixels by 80.
    shapes() {
        const start = { width_km: 12, cell_m: 300, latitude_deg: [30, 40], pipeline: { fluvial: { edge_north: "wall" } } }, sphere = reshaped(start, "sphere");
        for (const from of [start, { width_km: 12, cell_m: 300, projection: "sphere", tiles: { centre_deg: [0, 0] } }]) {
            for (const shape of Object.keys(SHAPES).filter((other) => other !== shapeOf(from))) {
                const planet = reshaped(from, shape);
                writeFileSync("w/planet.json", JSON.stringify(planet));
                const { status, stderr } = spawnSync("graben", ["make", "-C", "w", "grids/solve.grid"], { encoding: "utf8" });
                assert.deepEqual([shapeOf(planet), status], [shape, 0], stderr);
            }
        }
        assert.deepEqual(reshaped(sphere, "flat"), { ...start, wrap: false });
    },

    // Each of the files HEIGHT.png is 400 pixels wide.
    bars(...heights) {
        for (const height of heights) {
            const { status } = spawnSync("graben", ["classify", "--legend=w/legend.json", "--width-km=12", "--cell-m=300", "--projection=sphere", `${height}.png`]);
            assert.equal(barToSphere({}, { width: 400, height: Number(height) }) === "", status === 0, height);
        }
    },
});
