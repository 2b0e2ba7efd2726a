// The studio's modules that need no browser, against plain loops.
import assert from "node:assert/strict";
import { drawLine, flood } from "../../tools/studio/web/brushes.js";
import { Camera } from "../../tools/studio/web/camera.js";
import { changesOfWord, LANDSCAPES } from "../../tools/studio/web/landscapes.js";
import { Raster, TILE } from "../../tools/studio/web/raster.js";
import { SculptStroke } from "../../tools/studio/web/sculpt-brush.js";
import { World } from "../../tools/studio/web/world.js";
import { runCase } from "./studio.js";

let state = 1;
const random = (most) => ((state = (state * 48271) % 2147483647) / 2147483647) * most;
const somewhere = ({ width, height }) => ({ x: random(1.4 * width) - 0.2 * width, y: random(1.2 * height) - 0.1 * height });
const rasterOf = (width, height, wraps) => Object.assign(new Raster(width, height), { wraps });
const SHAPES = [[2 * TILE + 37, TILE + 5, true], [TILE - 1, 40, true], [TILE + 1, TILE, false]];

function paste(copy, width, patches) {
    for (const patch of patches) {
        patch.pixels.forEach((pixel, i) => (copy[(patch.y + Math.floor(i / patch.width)) * width + patch.x + (i % patch.width)] = pixel));
    }
}

function distanceToLine(x, y, a, b) {
    const along = Math.min(Math.max(((x - a.x) * (b.x - a.x) + (y - a.y) * (b.y - a.y)) / ((b.x - a.x) ** 2 + (b.y - a.y) ** 2), 0), 1);
    return Math.hypot(x - a.x - along * (b.x - a.x), y - a.y - along * (b.y - a.y));
}

await runCase({
    lines() {
        for (const [width, height, wraps] of SHAPES) {
            for (let round = 0; round < 5; round++) {
                const raster = rasterOf(width, height, wraps), [a, b] = [somewhere(raster), somewhere(raster)], radius = 1 + random(30);
                drawLine(raster, a, b, radius, 7);
                const wrong = raster.pixels.findIndex((pixel, i) => (pixel === 7) !== (wraps ? [-1, 0, 1] : [0])
                    .some((turn) => distanceToLine((i % width) + 0.5 + turn * width, Math.floor(i / width) + 0.5, a, b) <= radius));
                assert.equal(wrong, -1);
            }
        }
        const [here, round] = [0, 300].map((turn) => {
            const raster = rasterOf(300, 80, true);
            drawLine(raster, { x: turn - 20, y: 40 }, { x: turn + 20, y: 44 }, 20, 7, { isRough: true });
            return raster.pixels;
        });
        assert.deepEqual(here, round, "a ragged edge is the same from either side of the seam");
    },

    undo() {
        for (const [width, height, wraps] of SHAPES) {
            const raster = rasterOf(width, height, wraps), [screen, server] = [0, 1].map(() => raster.pixels.slice());
            const pictures = [raster.pixels.slice()], steps = [];
            const agrees = (picture, tiles) => {
                paste(screen, width, raster.takeUnshown());
                paste(server, width, raster.repaintsOf(tiles));
                for (const copy of [raster.pixels, screen, server]) assert.deepEqual(copy, picture);
            };
            for (let i = 1; i <= 12; i++) {
                if (i % 4 === 0) flood(raster, somewhere(raster), i);
                else if (i % 4 === 1) new SculptStroke(raster, { radius: 25, mode: "raise", strength_m: 10 }).moveTo(somewhere(raster));
                else drawLine(raster, somewhere(raster), somewhere(raster), random(20), i, { isRough: i > 6 });
                steps.push(raster.finish());
                pictures.push(raster.pixels.slice());
                agrees(pictures.at(-1), steps.at(-1));
            }
            for (let i = 11; i >= 0; i--) (steps[i] = raster.restore(steps[i])), agrees(pictures[i], steps[i]);
            for (let i = 0; i < 12; i++) agrees(pictures[i + 1], raster.restore(steps[i]));
        }
    },

    cost() {
        const [small, large] = [1024, 8192].map((width) => {
            const raster = rasterOf(width, width / 2, true);
            drawLine(raster, { x: -5, y: 200 }, { x: 5, y: 203 }, 10, 7);
            return [raster.takeUnshown().reduce((sum, patch) => sum + patch.pixels.length, 0), raster.finish().size];
        });
        assert.deepEqual(large, small);
        assert.ok(small[0] <= 30 * 23 && small[1] === 2);
    },

    fill() {
        for (const wraps of [true, false]) {
            const raster = rasterOf(TILE + 9, 30, wraps);
            raster.pixels.forEach((_, i) => (raster.pixels[i] = Number(i % raster.width === 60 || (i % 7 === 3 && i % 5 === 0))));
            const before = raster.pixels.slice();
            flood(raster, { x: 1, y: 0 }, 2);
            assert.deepEqual(raster.pixels, before.map((pixel, i) => pixel || (wraps || i % raster.width < 60 ? 2 : 0)));
        }
    },

    async overtaken() {
        const blank = { text: "", version: "1", width: 0, height: 0 };
        const files = { planet: blank, legend: blank, marks: blank, painting: blank, overlay: blank, sculpt: blank };
        const world = new World({ files });
        world.versions = { painting: "1", overlay: "1" };
        world.rasters.painting = rasterOf(64, 64, false);
        globalThis.fetch = async (url) => {
            if (!url.includes("pixels")) return Response.json({ files });
            new SculptStroke(world.rasterFor("sculpt"), { radius: 4, mode: "raise", strength_m: 60 }).moveTo({ x: 9, y: 9 });
            return new Response();
        };
        assert.ok(await world.refresh());
        assert.ok(world.rasters.sculpt?.floats.some((height) => height > 0));
    },

    camera() {
        for (const view of ["map", "globe", "3d"]) {
            const camera = Object.assign(new Camera(), { view, width: 800, height: 600, wraps: true, centre: { x: 0.98, y: 0.15 } });
            const place = camera.pick({ x: 130, y: 70 }), back = camera.project({ x: place.x - 1, y: place.y });
            assert.ok(place.x > 1 && Math.hypot(back.x - 130, back.y - 70) < 2, `${view}: ${JSON.stringify(back)}`);
        }
    },

    words() {
        const changed = (entry, ...rest) => JSON.parse(JSON.stringify({ ...entry, ...changesOfWord(entry, ...rest) }));
        const kept = { name: "a", color: ["#123", "#456"], _note: "mine", rock: "clay", glaciers: { depth: 2 } };
        assert.deepEqual(changed({ ...kept, uplift_mm_yr: 1, k_mult: 2 }, "dunes"), { ...kept, landscape: "dunes" });
        assert.deepEqual(changed({ ...kept, landscape: "hills", summit_m: 9 }, "dunes"), { ...kept, landscape: "dunes", summit_m: 9 });
        const rates = { uplift_mm_yr: 0.1, massif: { fraction: 0.2, floor_mm_yr: 0.05 } };
        assert.deepEqual(changed({ ...kept, landscape: "hills", k_mult: 0, age_myr: false, massif: { fraction: 0.2 } }, "", { ...kept, ...rates, k_mult: 1 }),
            { ...kept, ...rates, k_mult: 0 });
        assert.deepEqual(process.argv[3].match(/(?<= ")[a-z]+(?=")/g).slice(0, -1).sort(), [...LANDSCAPES].sort());
    },
});
