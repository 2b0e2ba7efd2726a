// The page's copy of the world w against a real server, with no browser: what lands, and what it means.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { drawLine } from "../../tools/studio/web/brushes.js";
import { packChanges, withChanges } from "../../tools/studio/web/changes.js";
import { nearestEntry, pixelOf } from "../../tools/studio/web/colors.js";
import { together } from "../../tools/studio/web/history.js";
import { getState, link, make, pause, post } from "../../tools/studio/web/link.js";
import { recolor } from "../../tools/studio/web/recolor.js";
import { World } from "../../tools/studio/web/world.js";
import { runCase, startStudio } from "./studio.js";

const PLAIN = 1, HILLS = 3, PINK = "#ff40c0";
const plainFetch = globalThis.fetch;
let studio = await startStudio("w");
// Called with each reply. If it throws, the page never gets that reply.
let onReply = () => {};
globalThis.fetch = async (path, options) => {
    const reply = await plainFetch(studio.url + path.slice(1), options), bytes = await reply.arrayBuffer();
    await onReply(path);
    return new Response(bytes, { status: reply.status });
};

const saved = (name) => JSON.parse(readFileSync(`w/${name}`, "utf8"));

async function openTab() {
    const world = Object.assign(new World(await getState()), { errors: [] });
    world.on("error", (message) => world.errors.push(message));
    await world.fetchPictures();
    return world;
}

function dab(world, x, y, pixel, picture = "painting") {
    const raster = world.rasterFor(picture);
    drawLine(raster, { x, y }, { x, y }, 3, pixel);
    return world.stroke(picture, raster.finish());
}

const paint = (world, x, y, index) => world.history.add(dab(world, x, y, pixelOf(world.json.legend.classes[index].color)));

function meanings({ rasters: { painting }, json: { legend: { classes } } }) {
    const names = new Map([...new Set(painting.pixels)].map((pixel) => [pixel, classes[nearestEntry(classes, pixel)].name]));
    return [...painting.pixels].map((pixel) => names.get(pixel));
}

// Both this tab and a new one give each pixel that class.
async function means(world, wanted) {
    await world.refresh();
    assert.deepEqual([meanings(world), meanings(await openTab()), world.errors], [wanted, wanted, []]);
}

function once(part, act) {
    onReply = (path) => {
        if (!path.includes(part)) return undefined;
        onReply = () => {};
        return act();
    };
}

async function restart(signal, folder = "w") {
    await studio.stop(signal);
    studio = await startStudio(folder);
}

const cases = {
    async changes() {
        const world = await openTab(), { legend } = world.json;
        let seed = 7;
        const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
        for (let round = 0, json = legend; round < 60; round++) {
            const pointer = pick(["/classes/1", "/classes/-", "/a", "/a/b", "/a/-", "/classes/2/faults", "/c~1d"]) + pick(["", "", "/x", "/-", "/0"]);
            const changes = [[pointer, pick([undefined, 1.5, "é\n", [1, 2], { k: [{}, {}, { z: null }] }])]];
            const state = await post("patch", { file: "legend" }, packChanges(changes)).catch(() => getState());
            assert.deepEqual(JSON.parse(state.files.legend.text), (json = withChanges(json, changes)), JSON.stringify(changes));
        }
        await world.refresh();
        await world.revert("legend", false);

        const pixels = world.rasters.painting.pixels.slice();
        world.edit("planet", [["/seed", 5]]);
        world.edit("legend", [["/classes/1/uplift_mm_yr", 9], ["/classes/1/name/x", 1]]);
        paint(world, 5, 5, HILLS);
        await world.settled();
        assert.deepEqual([world.errors.length, world.isUnsaved, world.json.legend, world.json.planet.seed], [1, false, legend, undefined], "one refusal takes all back");
        assert.deepEqual(world.rasters.painting.pixels, pixels);

        once("patch", () => Promise.reject(new Error("the reply is lost")));
        world.edit("legend", [["/classes/1", undefined]]);
        await world.settled();
        assert.deepEqual((await openTab()).json.legend.classes, legend.classes.toSpliced(1, 1), "a change that is sent twice lands once");
    },

    async undone() {
        const world = await openTab();
        paint(world, 5, 5, HILLS);
        await world.settled();
        world.history.add(together([dab(world, 9, 9, pixelOf(PINK), "overlay"), world.patch("planet", [["/overlay", "overlay.png"]])]));
        for (const seed of [1, 2]) world.edit("planet", [["/seed", seed]]);
        world.history.undo();
        assert.equal(world.json.planet.seed, 1);
        await world.settled();
        assert.equal((await openTab()).json.planet.seed, 1);
        while (world.history.done.length) world.history.undo();
        await world.settled();
        assert.deepEqual([world.isUnsaved, world.errors], [false, []]);
        while (world.history.undone.length) world.history.redo();
        await world.save();
        assert.deepEqual([saved("planet.json").seed, existsSync("w/overlay.png")], [2, true]);
    },

    async colors() {
        const world = await openTab();
        dab(world, 20, 10, pixelOf("#7db267")); // nearly the plain's
        await world.save();
        const first = meanings(world);
        recolor(world, "legend", PLAIN, PINK);
        paint(world, 5, 5, PLAIN); // before the server has heard of the colour
        const wanted = meanings(world);
        assert.deepEqual([wanted[5 * 160 + 5], wanted[10 * 160 + 20]], ["plain", "plain"]);
        await means(world, wanted);
        await world.revert("legend", false);
        assert.deepEqual(world.json.legend, saved("legend.json"));
        await means(world, wanted);

        recolor(world, "legend", PLAIN, "#1b3a80");
        world.edit("legend", [["/classes/-", { name: "new", color: PINK }], ["/classes/-", { name: "unused", color: "#ffffff" }]]);
        paint(world, 15, 70, 5);
        const withNew = meanings(world);
        await world.revert("legend", false);
        assert.deepEqual(world.json.legend.classes.slice(5).map(({ name }) => name), ["new"]);
        await means(world, withNew);

        recolor(world, "legend", PLAIN, "#102030");
        world.edit("legend", [["/classes/2", undefined]]);
        await world.revert("painting", false);
        await means(world, first);
    },

    async tabs() {
        const [one, other] = [await openTab(), await openTab()];
        paint(one, 5, 5, HILLS);
        recolor(one, "legend", PLAIN, PINK);
        one.edit("legend", [["/classes/-", one.json.legend.classes[0]], ["/classes/0", undefined]]);
        await one.settled();
        paint(other, 15, 5, PLAIN);
        other.edit("legend", [[`/classes/${HILLS}/uplift_mm_yr`, 0.7]]);
        const ones = meanings(one), wanted = meanings(other).map((name, i) => (ones[i] === "hills" ? "hills" : name));
        await means(other, wanted);
        assert.equal(other.json.legend.classes.find(({ name }) => name === "hills").uplift_mm_yr, 0.7);
        one.history.undo();
        await one.settled();
        assert.match(one.errors[0], /changed elsewhere/);
    },

    async stranger() {
        const world = await openTab();
        execFileSync("cp", ["-r", "w", "other"]);
        await restart("SIGTERM", "other");
        world.edit("planet", [["/seed", 5]]);
        while (!link.stranger) await pause(20);
        assert.ok(!existsSync("other/.graben-studio/planet.work"));
        await restart("SIGTERM");
        await world.save();
        assert.equal(saved("planet.json").seed, 5);
    },

    async killed() {
        await getState();
        once("make", async () => {
            while (!existsSync("w/out/grids")) await pause(5);
            await restart("SIGKILL");
            execFileSync("flock", ["w/out/state/lock", "true"]);
            assert.ok(!existsSync("w/out/report.html"), "the build ends with the server");
            writeFileSync("seen", "");
        });
        assert.equal((await make({ lane: "bake" }, ["world"])).status, 0);
        assert.ok(existsSync("seen"));
        execFileSync("graben", ["make", "-C", "w", "-q"]);
    },
};

await runCase(cases);
assert.equal(await studio.stop(), 0);
