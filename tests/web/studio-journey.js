// A new user's whole job, in the empty folder w, with the keyboard alone.
// Usage: studio-journey.js WIDTH_KM CELL_M WINDOW_M [SCREEN_PX], where a screen's width asks for screenshots.
import assert from "node:assert/strict";
import { withPage } from "./browser.js";
import { drafted, keys, startStudio, tabTo, times } from "./studio.js";

const [width_km, cell_m, window_m, screen_px] = process.argv.slice(2);
const SCREEN = { viewport: { width: Number(screen_px ?? 1000), height: screen_px > 1000 ? 1080 : 620 }, deviceScaleFactor: screen_px ? 1 : 0.125 };

async function use(page, name) {
    await tabTo(page, name);
    await keys(page, "Enter");
}

async function enter(page, name, text) {
    await tabTo(page, name);
    await page.keyboard.type(text);
    await keys(page, "Enter");
}

// One stroke, from so many taps east of the cursor.
async function paint(page, landscape, growth, east, taps) {
    await use(page, landscape);
    await keys(page, "c", times(Math.abs(growth), growth > 0 ? "]" : "["), times(Math.abs(east), east > 0 ? "ArrowRight" : "ArrowLeft"));
    await keys(page, "d", times(taps, "ArrowRight"), "d", "Escape");
}

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    const look = (name) => screen_px && page.screenshot({ path: `${name}.png` });
    await page.getByText("Start a world").waitFor();
    await page.evaluate(() => { // the seed, and the ragged brush
        let state = 1;
        Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    });
    await look("0-welcome");
    await enter(page, "Width", width_km);
    await use(page, "Empty ocean");
    await drafted(page);
    await look("1-first");
    if (cell_m) {
        await use(page, "World");
        await enter(page, "Cell", cell_m);
        await use(page, "Paint");
    }
    await paint(page, "hills", 8, -12, 24);
    await paint(page, "alpine", -2, -24, 4);
    await paint(page, "dunes", 0, 18, 2);
    await drafted(page);
    await look("2-painted");

    await use(page, "Overlay");
    await use(page, "Add marks to this world");
    await page.locator(".towns .marker").first().waitFor({ state: "attached" });
    await drafted(page);
    await look("3-towns");
    await use(page, "Locks");
    await page.getByRole("button", { name: "Lock this town" }).waitFor();
    await use(page, "Lock this town");
    await page.locator("#toasts").getByText("Locked.").waitFor();
    await look("4-locked");

    await use(page, /^(Save and b|B)ake$/);
    await page.locator("#baked").getByRole("link", { name: "Report" }).waitFor();
    await drafted(page);
    await look("5-baked");
    assert.match(await page.locator("#baked").innerText(), /is sound: no faults or problems/);

    await use(page, "Export");
    for (const side of window_m ? ["Width", "Height"] : []) await enter(page, side, window_m);
    await page.locator(".plan dd").first().waitFor();
    await look("6-export");
    await use(page, "Save and export");
    assert.equal(await page.locator("dialog h2").textContent(), "Exported and checked", await page.locator("dialog").textContent());
    await look("7-exported");
}, SCREEN);
await studio.stop();
