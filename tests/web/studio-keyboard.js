// The studio with no pointer, from an empty folder w.
import assert from "node:assert/strict";
import { withPage } from "./browser.js";
import { drafted, inApp, startStudio } from "./studio.js";

const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 };
const MOST_TABS = 90;

const focused = (page) => page.evaluate(() => {
    const control = globalThis.document.activeElement;
    return control.matches("body") ? "" : control.getAttribute("aria-label") ?? (control.querySelector(".name, b") ?? control.closest("label") ?? control).textContent;
});

async function tabTo(page, name) {
    for (let i = 0; await focused(page) !== name; i++) {
        assert.ok(i < MOST_TABS, `Tab does not reach ${name}`);
        await page.keyboard.press("Tab");
    }
}

async function keys(page, ...names) {
    for (const name of names.flat()) await page.keyboard.press(name);
}

const times = (count, key) => Array(count).fill(key);

// The class that is painted so many pixels of the screen from its middle.
const classAt = (page, x, y) => inApp(page, async ({ world, screen }, at) => {
    const { nearestEntry } = await import("/colors.js"), { painting } = world.rasters, { classes } = world.json.legend, place = screen.camera.pick(at);
    return classes[nearestEntry(classes, painting.pixels[painting.index(Math.floor(place.x * painting.width), Math.floor(place.y * painting.width))])].name;
}, { x, y });

const cameraOf = (page) => inApp(page, ({ screen: { camera } }) => ({ ...camera.centre, scale: camera.scale }));

async function start(page) {
    await page.getByText("Start a world").waitFor();
    await tabTo(page, "Width");
    await page.keyboard.type("4");
    await tabTo(page, "Empty ocean");
    await keys(page, "Enter");
    await inApp(page, ({ drafts }) => (drafts.cells = 1 << 12));
    await drafted(page);
}

async function paint(page) {
    const sea = await classAt(page, 0, 0);
    await tabTo(page, "hills");
    await keys(page, "Enter");
    assert.equal(await focused(page), "hills", "the list was drawn again");
    await tabTo(page, "The world");
    await page.keyboard.down("Enter");
    await keys(page, times(5, "ArrowRight"));
    await page.keyboard.up("Enter");
    await keys(page, times(10, "ArrowRight"));
    assert.deepEqual([await classAt(page, 0, 0), await classAt(page, 40, 0), await classAt(page, 120, 0)], ["hills", "hills", sea]);
    await keys(page, "d", times(5, "ArrowDown"), "d");
    assert.equal(await classAt(page, 120, 40), "hills");
    await keys(page, times(10, "ArrowRight"), "i", "Enter", times(10, "ArrowLeft"), "g", "Enter");
    assert.deepEqual([await classAt(page, 120, 0), await classAt(page, 0, 0)], [sea, "hills"], "the sea was picked, and one island filled with it");
    assert.equal(await page.locator("#announcer").getAttribute("aria-live"), "polite");
    await page.locator("#announcer").getByText(/km E/).waitFor();
}

async function look(page) {
    const before = await cameraOf(page), under = () => inApp(page, ({ pointer }) => pointer.place), place = await under();
    await keys(page, "+");
    assert.ok((await cameraOf(page)).scale < before.scale && Math.abs((await under()).x - place.x) < 1e-9, "it zooms about the cursor");
    await keys(page, "f", "Shift+ArrowRight");
    assert.ok((await cameraOf(page)).x > before.x);
    await keys(page, "f", "?");
    assert.equal(await focused(page), "Close");
    await keys(page, "Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.equal(await focused(page), "The world");
}

async function markOutAWindow(page) {
    await tabTo(page, "Locks");
    const before = await cameraOf(page);
    await keys(page, "Space", "ArrowRight", "c", "d", times(4, "ArrowLeft"), times(2, "ArrowUp"), "d", "Escape");
    assert.deepEqual([await focused(page), await cameraOf(page)], ["Locks", before], "a button keeps the space bar and the arrows");
    const width_m = Number((await page.getByLabel("Width", { exact: true }).inputValue()).replace(",", ""));
    assert.ok(Math.abs(width_m - 32 * before.scale * 4000) < 20, `${width_m} m`);
    await tabTo(page, "Name");
    await page.keyboard.type("comb 1");
    assert.deepEqual([await page.getByLabel("Name").inputValue(), await page.locator("#stage").getAttribute("data-view")], ["comb 1", "map"]);
}

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    page.setDefaultTimeout(45_000);
    for (const part of [start, paint, look, markOutAWindow]) await part(page);
}, SMALL);
assert.equal(await studio.stop(), 0);
