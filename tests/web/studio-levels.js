// The levels of a draft. All but one case run the page's own Drafts in node, against a real studio.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { Drafts } from "../../tools/studio/web/drafts.js";
import { get, getState, make } from "../../tools/studio/web/link.js";
import { Underlay } from "../../tools/studio/web/sketch.js";
import { choose, drafted, drag, inApp, runCase, startStudio } from "./studio.js";

/** What first.png and second.png change in the painting of 160 x 80 pixels. */
const STROKE = { x: 110, y: 15, width: 20, height: 20 };

function reliefOf(width, height, heightAt) {
    const heights = new Float32Array(width * height).map((_, i) => heightAt(i % width, Math.floor(i / width)));
    return { width, height, cell_m: 1, heights, wetness: new Uint8Array(2 * heights.length).map((_, i) => (i % 2 === 0 && heights[i / 2] > 0 ? 255 : 0)) };
}

const pieceOf = (map, box, heightAt) => ({ ...reliefOf(box.width, box.height, (x, y) => heightAt(x + box.x, y + box.y)), ...box, map });

// Opens the world w. `seen` gets each level as it is shown, and `onBuild` hears of each target once its job has started.
async function open() {
    const session = { studio: await startStudio("w"), seen: [], paths: [] }, { url } = session.studio, send = fetch;
    globalThis.fetch = async (path, options) => {
        const response = await send(new URL(path, url), options);
        session.paths.push(path);
        if (response.ok && path.startsWith("/api/make")) await session.onBuild?.(options.body);
        return response;
    };
    const planet = JSON.parse(readFileSync("w/planet.json", "utf8")), listeners = {};
    const drafts = new Drafts({
        state: await getState(), json: { planet }, width_m: 1000 * planet.width_km, rasters: { painting: { width: 160, height: 80 } },
        settled: async () => {}, on: (type, listener) => (listeners[type] = listener),
    });
    for (const level of ["sketch", "terrain"]) {
        drafts.addEventListener(level, () => session.seen.push({ level, heights: drafts.ground.heights.slice(), isBehind: drafts.isBehind }));
    }
    session.paint = (picture) => {
        copyFileSync(picture, "w/painting.png");
        listeners.sent({ picture: "painting", patches: [STROKE] });
    };
    session.levels = async () => {
        while (drafts.isBehind) await new Promise((wake) => setTimeout(wake, 20));
        assert.equal(drafts.problem, "");
        return session.seen.splice(0);
    };
    drafts.show();
    const first = await session.levels();
    assert.deepEqual(namesOf(first), ["sketch", "terrain"]);
    return Object.assign(session, { drafts, opening: first[1].heights });
}

const namesOf = (levels) => levels.map(({ level }) => level);

// The ground on the screen is that of world.grid, for the files as they now are.
async function assertIsBuilt({ ground: { heights, lakeDepths, sketched }, cell_m }) {
    assert.equal((await make({ lane: "draft", cell_m }, ["world.grid"])).status, 0);
    const bytes = execFileSync("graben", ["export", "--quiet", "--format", "f32", "--layer", "height", "w/.graben-studio/draft/world.grid"]);
    const built = new Float32Array(new Uint8Array(bytes).buffer);
    assert.deepEqual([heights.length, sketched], [built.length, undefined]);
    assert.equal(built.findIndex((height_m, cell) => Math.abs(heights[cell] - lakeDepths[cell] - height_m) > 0.01), -1);
}

// The mean distance between two grounds, over the land under the stroke.
function gap(one, other, { width, wetness }) {
    const gaps = [...one.keys()].filter((cell) => wetness[2 * cell]
        && Math.hypot(((cell % width) * 160) / width - 120, ((cell / width) * 160) / width - 25) < 10).map((cell) => Math.abs(one[cell] - other[cell]));
    return gaps.reduce((sum, each) => sum + each) / gaps.length;
}

await runCase({
    lay() {
        const [width, height] = [403, 150], whole = { x: 0, y: 0, width, height };
        const before = (x, y) => (y < 100 ? 100 + 20 * Math.sin(x / 9) : -300), detailed = (x, y) => before(x, y) + ((x * 7 + y * 13) % 11);
        const ground = { ...reliefOf(width, height, detailed), top_m: 1000 };
        for (const [east, wraps] of [[200, false], [3, true], [3, false], [400, true]]) {
            const away = (x, y) => Math.hypot(wraps ? Math.min(Math.abs(x - east), width - Math.abs(x - east)) : x - east, y - 95);
            const after = (x, y) => (away(x, y) < 12 ? 500 + x : 1.01 * before(x, y));
            const underlay = new Underlay(ground, reliefOf(width, height, before), wraps), { laid } = underlay;
            const box = underlay.boxRound([{ x: Math.max(east - 12, 0) / width, y: 83 / height, width: 15 / width, height: 24 / height }]);
            assert.ok(wraps || box.width < width / 2);
            underlay.lay(pieceOf(ground, box, after));
            laid.heights.forEach((height_m, cell) => {
                const [x, y] = [cell % width, Math.floor(cell / width)];
                if (away(x, y) < 12) assert.deepEqual([Math.round(height_m), laid.wetness[2 * cell]], [500 + x, 255]);
                if (away(x, y) > 55) assert.deepEqual([height_m, laid.wetness[2 * cell]], [ground.heights[cell], ground.wetness[2 * cell]]);
            });
            const fromBox = laid.heights.slice();
            underlay.lay(pieceOf(ground, whole, after));
            assert.deepEqual(laid.heights, fromBox);
            assert.ok(!underlay.lay(pieceOf(ground, whole, before)).cover.includes(255), "undoing leaves no sketch");
            assert.deepEqual(laid, { heights: ground.heights, wetness: ground.wetness });
        }
    },

    async stroke() {
        const session = await open(), { drafts, opening } = session;
        session.paint("first.png");
        const levels = await session.levels(), [sketch, final] = levels, { width } = drafts.ground;
        assert.deepEqual([namesOf(levels), sketch.isBehind], [["sketch", "terrain"], true]);
        assert.ok(gap(sketch.heights, final.heights, drafts.ground) < gap(opening, final.heights, drafts.ground) / 2, "the sketch is like the final level");
        assert.ok(opening.every((height_m, cell) => cell % width > width / 2 || height_m === sketch.heights[cell]), "the rest of the map is kept");
        await assertIsBuilt(drafts);
        await session.studio.stop();
    },

    async opening() {
        const { drafts, studio } = await open();
        await assertIsBuilt(drafts);
        await assert.rejects(get("ground", { lane: "draft", level: "../final" }), /level must be/);
        await assert.rejects(get("ground", { lane: "draft", level: "final", x: 5, y: 0, width: drafts.ground.width, height: 1 }), /width must be/);
        await assert.rejects(get("ground", { lane: "plan", level: "final" }), /has not been built/);
        await studio.stop();
    },

    async interrupted() {
        const session = await open();
        const duringFinal = (act) => (session.onBuild = (targets) => targets.includes("studio-final") && ((session.onBuild = undefined), act()));
        duringFinal(() => session.paint("second.png"));
        session.paint("first.png");
        assert.deepEqual(namesOf(await session.levels()), ["sketch", "sketch", "terrain"]);
        assert.ok(session.paths.some((path) => path.startsWith("/api/cancel")));
        await assertIsBuilt(session.drafts);

        duringFinal(async () => {
            await session.studio.stop("SIGKILL");
            session.studio = await startStudio("w", `--port=${session.studio.port}`);
        });
        session.paint("first.png");
        assert.deepEqual(namesOf(await session.levels()), ["sketch", "terrain"]);
        await assertIsBuilt(session.drafts);
        await session.studio.stop();
    },

    async screen() {
        const { withPage } = await import("./browser.js"), studio = await startStudio("w"); // Playwright is slow to load
        await withPage(studio.url, async (page) => {
            await drafted(page);
            await choose(page, "range");
            await inApp(page, ({ drafts, screen }) => {
                const frame = () => (screen.draw(), screen.canvas.toDataURL());
                const reload = (ground) => {
                    drafts.ground = { ...ground, piece: undefined };
                    drafts.dispatchEvent(new CustomEvent("sketch", { detail: [] }));
                    return frame();
                };
                const old = drafts.ground;
                drafts.addEventListener("sketch", () => {
                    const { ground } = drafts;
                    globalThis.frames_ = { patched: frame(), old: reload(old), whole: reload(ground), isPart: ground.piece.width < ground.width };
                }, { once: true });
            });
            await drag(page, [[0.9, 0.15], [0.91, 0.16]]);
            await drafted(page);
            const { patched, old, whole, isPart } = await page.evaluate(() => globalThis.frames_);
            assert.deepEqual([isPart, patched === whole, patched === old], [true, true, false]);
        }, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 });
        await studio.stop();
    },
});
