// The pure parts of detail tiles, sculpting and exports.
import assert from "node:assert/strict";
import { DetailSheet, SLOTS } from "../../tools/studio/web/detail-sheet.js";
import { changesFor, lockInTheWay, savedWindow, tileSide, widenedRange } from "../../tools/studio/web/export-plan.js";
import { Raster } from "../../tools/studio/web/raster.js";
import { SculptStroke } from "../../tools/studio/web/sculpt-brush.js";
import { sampleRaster } from "../../tools/studio/web/bilinear.js";
import { runCase } from "./studio.js";

const near = (value, wanted, slack = 1e-3) => assert.ok(Math.abs(value - wanted) <= slack, `${value} is not ${wanted}`);

function stroke(raster, points, brush) {
    const made = new SculptStroke(raster, { mode: "raise", strength_m: 60, ...brush });
    for (const [x, y] of points) made.moveTo({ x, y });
}

// Fills the sheet about a place from a smooth ground that goes round the world, and lets it fade in.
function fillSheet(sheet, centre, ground) {
    for (let now = 1; !sheet.moveTo(sheet.originAbout(centre)); now += 100) sheet.fade(now);
    const spots = sheet.spotsAbout(centre, { x: 1, y: 1 });
    for (const spot of spots.filter((one) => !sheet.find(one))) {
        const { west_m, south_m, step_m, side } = sheet.squareOf(spot);
        sheet.put(spot, new Float32Array(2 * side * side).map((_, i) => (i % 2 ? 0
            : ground(west_m + (((i / 2) % side) + 0.5) * step_m, south_m + (side - Math.floor(i / 2 / side) - 0.5) * step_m))));
    }
    for (let now = 1; sheet.fade(now); now += 100);
    return spots;
}

await runCase({
    strength() {
        for (const radius of [0.5, 2, 7.3, 40]) {
            for (const points of [[[199.7, 50.2]], [[199.7, 50.2], [260, 31], [140, 70], [199.7, 50.2]]]) {
                const raster = Object.assign(new Raster(200, 100), { wraps: true }), under = () => sampleRaster(raster, raster.floats, true, 199.7, 50.2);
                stroke(raster, points, { radius });
                near(under(), 60);
                near(Math.max(...raster.floats), 60);
                stroke(raster, points, { radius, mode: "lower", strength_m: 25 });
                near(under(), 35);
            }
        }
        const raster = Object.assign(new Raster(200, 100), { wraps: true }), volume = () => raster.floats.reduce((sum, metres) => sum + metres);
        stroke(raster, [[0, 50]], { radius: 12 });
        const before = volume();
        stroke(raster, [[0, 50]], { radius: 40, mode: "smooth" });
        assert.ok(raster.floats[raster.index(0, 50)] < 50);
        near(volume() / before, 1, 0.1);
        stroke(raster, [[0, 50]], { radius: 40, mode: "restore" });
        near(raster.floats[raster.index(0, 50)], 0);

        // At 60 degrees a round hill is twice as wide on the map as it is high.
        const globe = Object.assign(new Raster(1200, 600), { wraps: true });
        stroke(globe, [[600, 100]], { radius: 20, isSphere: true });
        near(sampleRaster(globe, globe.floats, true, 620, 100), sampleRaster(globe, globe.floats, true, 600, 110), 0.5);
    },

    sheet() {
        const width_m = 10001, sheet = new DetailSheet({ width_m, aspect: 1, wraps: true, isSphere: false }, 30);
        const ground = (east_m, north_m) => 100 * Math.sin((2 * Math.PI * east_m) / width_m) + north_m / 100;
        for (let x = 0.7; x < 2.4; x += 0.13) {
            const centre = { x: x % 1, y: 0.5 }, [first] = fillSheet(sheet, centre, ground), { west_m, side, step_m } = sheet.squareOf(first);
            assert.ok((centre.x * width_m - west_m + width_m) % width_m < side * step_m, "the tile under the middle comes first");
            assert.equal(sheet.tiles.size, SLOTS * SLOTS);
            for (let east = -0.25; east < 0.25; east += 0.0017) {
                near(sheet.metresAt({ x: centre.x + east, y: 0.5 + east }).height_m, ground((centre.x + east) * width_m, (0.5 - east) * width_m), 0.01);
            }
        }
        sheet.tiles.delete(`${sheet.origin.column + 2} ${sheet.origin.row + 3}`);
        const { width, cover } = sheet.shares, parts = (width - 1) / SLOTS;
        cover.forEach((share, i) => {
            const [x, y] = [(i % width) / parts, Math.floor(i / width) / parts], isBare = x % SLOTS === 0 || y % SLOTS === 0 || (x >= 2 && x <= 3 && y >= 3 && y <= 4);
            assert.equal(share, isBare ? 0 : 255, `${x}, ${y}`);
        });
        const flat = new DetailSheet({ width_m: 8000, aspect: 0.25, wraps: false, isSphere: false }, 10);
        assert.deepEqual(flat.spotsAbout({ x: 0.01, y: 0.01 }, { x: 1, y: 1 }).map((spot) => flat.squareOf(spot)).map(({ west_m, south_m }) => `${west_m},${south_m}`).sort(),
            ["0,0", "0,1000", "1000,0", "1000,1000", "2000,0", "2000,1000"]);
    },

    orders() {
        const planet = { width_km: 64, tiles: { size_m: 2000 }, pipeline: { unity: { find_land: true, spacing_m: 9, max_layers: 4 } } };
        const order = { target: "unity", window_m: [100, 200, 1000, 1000], covered_m: [100, 176, 1024, 1024], spacing_m: 2 };
        assert.deepEqual(Object.fromEntries(changesFor(planet, order)), {
            "/tiles/window_m": [100, 174, 1026, 1026], "/tiles/cell_m": 2, "/pipeline/unity/window_m": [100, 200, 1000, 1000],
            "/pipeline/unity/find_land": undefined, "/pipeline/unity/spacing_m": undefined,
        });
        assert.equal(Object.fromEntries(changesFor(planet, { ...order, spacing_m: 3 }))["/pipeline/unity/spacing_m"], 3);
        const globe = { width_km: 700, projection: "sphere", tiles: { centre_deg: [12.3, -45], span_m: [900, 600] } };
        const changes = Object.fromEntries(changesFor(globe, { target: "gis", window_m: savedWindow(globe, "gis"), spacing_m: 2 }));
        assert.deepEqual(changes, { "/tiles/cell_m": 2 });
        const exported = { tiles: { window_m: [0, 0, 900, 900] }, pipeline: { jolt: { window_m: [5000, 0, 9, 9] }, unity: { window_m: [0, 99, 800, 800] } } };
        assert.deepEqual(savedWindow(exported, "godot"), [0, 99, 800, 800]);
        assert.deepEqual([2, 1, 0.1, 50].map((spacing_m) => tileSide(planet, spacing_m)), [2000, 2000, 250, 125000]);
        assert.equal(widenedRange([-1024, 2048], [-300, 1500]), undefined);
        assert.deepEqual(widenedRange([-1024, 2048], [0, 2000]), [-1024, 2560]);
        const locks = [{ name: "bare", window_m: [0, 0, 900, 900], spacing_m: 0 }, { name: "port", window_m: [63900, 0, 400, 400], spacing_m: 2 }];
        assert.deepEqual([[2, 100], [1, 100], [1, 500]].map(([spacing_m, west_m]) => lockInTheWay(locks, [west_m, 0, 99, 99], spacing_m, 64000)?.name), [undefined, "port", undefined]);
    },
});
