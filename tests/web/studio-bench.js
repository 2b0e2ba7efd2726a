// Timings of the studio's page for make bench, in seconds, as JSON.
import { withPage } from "./browser.js";
import { choose, drafted, drag, inApp, resize, runCase, startStudio } from "./studio.js";

// Few pixels, so that software WebGL hides neither a stroke's cost nor takes the draft's cores.
const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 };
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(folder, measure) {
    const studio = await startStudio(folder);
    console.log(JSON.stringify(await withPage(studio.url, (page) => drafted(page).then(() => measure(page)), SMALL)));
    await studio.stop();
}

// The events of one long stroke, until the graphics card has their pixels; and then with a frame too.
function timeEvents({ screen, world }) {
    const { canvas, camera, gpu: { gl } } = screen, box = canvas.getBoundingClientRect(), pixel = new Uint8Array(4), EVENTS = 40;
    camera.scale = 1 / world.rasters.painting.width;
    let angle = 0;
    const round = (draws) => {
        const start = performance.now();
        for (let i = 0; i < EVENTS; i++, angle += 0.04) {
            const reach = 60 + 3 * angle, clientX = box.left + box.width / 2 + reach * Math.cos(angle);
            canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY: box.top + box.height / 2 + reach * Math.sin(angle) }));
            if (draws) screen.draw();
        }
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        return (performance.now() - start) / 1000 / EVENTS;
    };
    round(true);
    const [event, frame] = [15, 3].map((rounds, draws) => Array.from({ length: rounds }, () => round(draws)));
    return { event, frame, tiles: world.rasters.painting.before.size };
}

// Draws a frame, and waits until the graphics card has finished it.
function showFrame({ screen }) {
    const { gl } = screen.gpu, start = performance.now();
    screen.draw();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return (performance.now() - start) / 1000;
}

// From the next lifting of the brush until each level is drawn.
function timeLevels({ screen, drafts }) {
    const { gl } = screen.gpu, next = (target, type, act) => new Promise((done) => target.addEventListener(type, (event) => done(act(event)), { once: true }));
    const lifted = next(screen.canvas, "pointerup", (event) => event.timeStamp), shown = {};
    const note = (level) => next(drafts, level, () => {
        screen.draw();
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        shown[level] = performance.now();
    });
    note("sketch");
    globalThis.waited = Promise.all([lifted, note("terrain")]).then(([start]) =>
        ({ first_s: (shown.sketch - start) / 1000, final_s: (shown.terrain - start) / 1000 }));
}

await runCase({
    pointer: (folder) => timed(folder, async (page) => {
        await resize(page, 48);
        await page.mouse.move(650, 330);
        await page.mouse.down();
        const { event, frame, tiles } = await inApp(page, timeEvents);
        if (tiles < 4) throw new Error("the events painted nothing");
        return { event_s: median(event), frame_s: median(frame) };
    }),

    // Strokes on the demo's largest landmass. Software WebGL falls behind a stroke, as a graphics
    // card does not, so it catches up before the brush is lifted.
    draft: (folder) => timed(folder, async (page) => {
        const strokes = [];
        await choose(page, "mountains");
        for (let i = 0; i < 5; i++) {
            let frame_s;
            await inApp(page, timeLevels);
            await drag(page, [[0.42 + 0.02 * i, 0.25], [0.43 + 0.02 * i, 0.23]], 2, async () => {
                await inApp(page, showFrame);
                frame_s = await inApp(page, showFrame);
            });
            strokes.push({ ...await page.evaluate(() => globalThis.waited), frame_s });
            if (!(strokes[i].first_s > 0)) throw new Error("a stroke showed no sketch");
            await drafted(page);
        }
        return Object.fromEntries(["first_s", "final_s", "frame_s"].map((key) => [key, median(strokes.map((stroke) => stroke[key]))]));
    }),
});
