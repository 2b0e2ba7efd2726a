// The studio's page in Chromium, on the world w.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { serve, withPage } from "./browser.js";
import { choose, drafted, drag, inApp, press, resize, runCase, startStudio, type } from "./studio.js";

const HILLS = 0xff6bb2c9, OCEAN = 0xff6b3a1b, TOWN = 0xff2c34d0;
// Software WebGL costs by the pixel, and the page's layout needs no more of them than this.
const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 };
const PATIENCE_MS = 45_000;

const text = (name) => readFileSync(`w/${name}`, "utf8");
const pixelsOf = (page, picture) => inApp(page, ({ world }, name) => [...world.rasters[name].pixels], picture);
const generated = () => createHash("sha256").update(readFileSync("w/.graben-studio/draft/overlay-draft.png")).digest("hex");

// Draws a frame, and gives the colour at a place.
const colorAt = (page, [x, y]) => inApp(page, ({ screen }, place) => {
    screen.draw();
    const { gl } = screen.gpu, at = screen.camera.project(place), ratio = screen.canvas.width / screen.camera.width, pixel = new Uint8Array(4);
    gl.readPixels(screen.canvas.width / 2 + at.x * ratio, screen.canvas.height / 2 - at.y * ratio, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return [...pixel.slice(0, 3)];
}, { x, y });
const isSea = ([red, green, blue]) => blue > green && blue > red;

async function paintAcrossTheSeam(page) {
    const before = await pixelsOf(page, "painting"), row = (pixels) => [156, 159, 0, 3].map((x) => pixels[12 * 160 + x]);
    await inApp(page, ({ screen }) => screen.camera.moveTo(0, 0.25));
    assert.ok(isSea(await colorAt(page, [0, 0.078])));
    await choose(page, "hills");
    await resize(page, 10);
    await drag(page, [[-0.05, 0.078], [0.05, 0.078]]);
    const kept = await pixelsOf(page, "painting");
    assert.deepEqual([row(before), row(kept)], [Array(4).fill(OCEAN), Array(4).fill(HILLS)]);
    await drag(page, [[0.1, 0.2], [-0.1, 0.4]]);
    const undone = await pixelsOf(page, "painting");
    assert.notDeepEqual(undone, kept);
    for (const [keys, wanted] of [["Control+z", kept], ["Control+z", before], ["Control+y", kept], ["Control+Shift+z", undone], ["Control+z", kept]]) {
        await page.keyboard.press(keys);
        assert.deepEqual(await pixelsOf(page, "painting"), wanted, keys);
    }
    await drafted(page);
    assert.ok(!isSea(await colorAt(page, [0, 0.078])) && await inApp(page, ({ screen }) => screen.heightAt({ x: 0.999, y: 0.078 })) > 0);
    return kept;
}

async function editARate(page) {
    const field = page.getByLabel("Uplift", { exact: true }), outlook = page.locator(".palette [aria-pressed=true] .outlook");
    assert.deepEqual([await field.inputValue(), await page.locator("input[type=number]").count()], ["0,4", 0]);
    await type(page, "Uplift", "0,05");
    await drafted(page);
    await outlook.getByText(/^\d,\d°$/).waitFor();
}

async function generateTwice(page) {
    await press(page, "Overlay");
    await resize(page, 3);
    await drag(page, [[0.3, 0.3]]);
    const painted = await pixelsOf(page, "overlay"), drafts = [];
    assert.ok(painted.includes(TOWN));
    for (let i = 0; i < 2; i++) {
        await press(page, "Generate marks");
        await drafted(page);
        drafts.push(generated());
        const pins = await inApp(page, (app) => app.drafts.pins.map((pin) => pin.isPainted));
        assert.deepEqual(pins.sort(), [false, false, false, true], "the last draft's towns are gone");
    }
    assert.notEqual(drafts[0], drafts[1]);
    assert.deepEqual(await pixelsOf(page, "overlay"), painted);
    return painted;
}

async function session(page) {
    const [legend, planet] = [text("legend.json"), text("planet.json")];
    await drafted(page);
    assert.ok(await page.getByText("<img src=x onerror=alert(1)>", { exact: true }).isVisible());
    assert.equal(await page.locator("img").count(), 0);
    const painting = await paintAcrossTheSeam(page);
    await editARate(page);
    const overlay = await generateTwice(page), seed = await inApp(page, ({ world }) => world.json.planet.pipeline.marks.seed);
    const isBack = async () => assert.deepEqual([await pixelsOf(page, "painting"), await pixelsOf(page, "overlay")], [painting, overlay]);
    await page.reload();
    await isBack();
    assert.deepEqual([text("legend.json"), text("planet.json")], [legend, planet]);
    await press(page, /Save$/, "#actions");
    await page.getByText("Saved.").waitFor();
    assert.deepEqual([text("legend.json"), text("planet.json")], [legend.replace("0.40", "0.05"), planet.replace("777", seed)]);
    await page.reload();
    await isBack();
    await press(page, "Bake");
    await page.getByText(/^Baked in/).waitFor();
    await page.locator("#status").getByText(/^Baked/).waitFor();
}

// From an empty folder to an export, through a crash of the server.
async function newcomer(page, studio) {
    await type(page, "Width", "4");
    await page.getByLabel("Empty canvas").selectOption("1024");
    await page.getByText("Empty ocean").click();
    await press(page, "World");
    await type(page, "Cell", "25");
    await drafted(page);
    await press(page, "Paint");
    await choose(page, "hills");
    await resize(page, 260);
    await studio.stop("SIGKILL");
    await drag(page, [[0.4, 0.25], [0.6, 0.25]]);
    await page.getByText("The server is not answering").waitFor();
    Object.assign(studio, await startStudio("w", `--port=${studio.port}`));
    await drafted(page);
    assert.ok(!isSea(await colorAt(page, [0.45, 0.22])));
    await page.locator(`[aria-label=Uplift]:not([placeholder=""])`).waitFor(); // the word's own rate

    await press(page, "Sculpt");
    await resize(page, 80);
    await page.getByLabel("Strength").press("End");
    assert.ok(isSea(await colorAt(page, [0.2, 0.25])));
    await inApp(page, ({ pointer }) => { // no frame or request can come between the stroke and the look
        const stroke = pointer.tool.start({ x: 0.2, y: 0.25 }, {});
        for (const x of [0.12, 0.28]) stroke.move({ x, y: 0.25 });
        globalThis.endStroke = stroke.end;
    });
    assert.ok(!isSea(await colorAt(page, [0.2, 0.25])));
    await page.evaluate(() => globalThis.endStroke());
    await inApp(page, ({ screen: { camera } }) => (camera.zoom(0.6), camera.orbit(0, 1000)));
    for (const view of ["Globe", "3D", "Map"]) {
        await press(page, view);
        assert.ok(!isSea(await colorAt(page, [0.51, 0.23])) && isSea(await colorAt(page, [0.5, 0.06])), view);
    }

    await page.keyboard.press("f");
    await page.locator("#export").click();
    await type(page, "Spacing", "8");
    await type(page, "Tile size", "100");
    await page.locator(".plan .error").getByText(/nearest legal/).waitFor();
    await type(page, "Tile size", "");
    await type(page, "Width", "100");
    await type(page, "West", "3000"); // the seed placed it, and a drag from inside would move it
    await drag(page, [[0.15, 0.2], [0.25, 0.3]]);
    assert.ok(Math.abs(await page.getByLabel("West").inputValue() - 600) < 20 && Math.abs(await page.getByLabel("Height").inputValue() - 400) < 20);
    await press(page, "Save and export");
    assert.equal(await page.locator("dialog h2").textContent(), "Exported and checked", await page.locator("dialog").textContent());
}

// A page of ours on another port, which has even been told the token.
async function stranger(page, studio, token) {
    const attempt = (path, options) => page.evaluate(([url, how]) => fetch(url, how).then((reply) => reply.type === "opaque" ? "sent" : reply.text(), () => "refused"), [studio.url + path, options]);
    const stroke = String.fromCharCode(...new Uint8Array(Uint32Array.of(0, 0, 1, 1, 1).buffer));
    for (const [path, body] of [["api/paint?file=painting&width=160&height=80", stroke], ["api/save", ""], ["api/make?lane=bake", "world"]]) {
        assert.equal(await attempt(path, { method: "POST", body, headers: { "Graben-Token": token } }), "refused");
        await attempt(path, { method: "POST", body, mode: "no-cors" });
    }
    assert.equal(await attempt("api/state"), "refused");
    assert.equal(await attempt("world/planet.json", { headers: { "Graben-Token": token } }), "refused", "no preflight is answered");
    return attempt("world/planet.json");
}

async function withStudio(use, options, ...flags) {
    const studio = await startStudio("w", ...flags);
    await withPage(studio.url, (page) => (page.setDefaultTimeout(PATIENCE_MS), use(page, studio)), { ...SMALL, ...options });
    assert.equal(await studio.stop(), 0);
}

await runCase({
    session: () => withStudio(session, { locale: "de-DE" }),
    newcomer: () => withStudio(newcomer),

    upload: () => withStudio(async (page) => {
        await type(page, "Width", "4");
        await page.getByLabel("Picture", { exact: true }).setInputFiles("open.gif");
        await page.getByText("found no land").waitFor();
        await page.getByLabel("Picture", { exact: true }).setInputFiles("map.jpg");
        await page.locator("dialog").getByText(/took #\w+ for sea/).waitFor();
        assert.ok(await page.locator("dialog img").evaluate(async (image) => (await image.decode(), image.naturalWidth)) > 800);
    }),

    async strangers() {
        mkdirSync("other");
        for (const name of ["other/index.html", "w/page.html"]) writeFileSync(name, "<!doctype html><title>other</title>");
        const [friend, other] = [await serve("other"), await serve("other")], planet = text("planet.json");
        const studio = await startStudio("w", "--allow-origin", friend.url.slice(0, -1)), state = async () => (await fetch(`${studio.url}api/state`)).json();
        const { token } = await state();
        await fetch(`${studio.url}api/patch?file=planet&at=/seed`, { method: "POST", body: "5", headers: { "Graben-Token": token } });
        const before = await state();
        assert.ok(before.files.planet.unsaved);
        await withPage(friend.url, async (page) => {
            for (const [url, read] of [[friend.url, planet], [other.url, "refused"], [`${studio.url}world/page.html`, "refused"]]) {
                await page.goto(url);
                assert.equal(await stranger(page, studio, token), read, url);
            }
        }, SMALL);
        assert.deepEqual([await state(), text("planet.json"), existsSync("w/out")], [before, planet, false]);
        friend.close();
        other.close();
        await studio.stop();
    },
});
