// The fields and the Paint tab in Chromium, on the world w, typed key by key.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { withPage } from "./browser.js";
import { choose, inApp, press, startStudio, type } from "./studio.js";

const saved = (name) => JSON.parse(readFileSync(`w/${name}.json`, "utf8"));
const held = (page, name) => inApp(page, async ({ world }, file) => (await world.settled(), world.json[file]), name);
const classOf = async (page, name) => (await held(page, "legend")).classes.find((entry) => entry.name === name);
const focused = (page) => page.evaluate(() => globalThis.document.activeElement.getAttribute("aria-label"));
const isHeldBack = (page) => Promise.all(["#save", "#bake", "#export"].map((id) => page.locator(id).isDisabled()));
const unfold = (page, title) => page.locator("details:not([open]) > summary").getByText(title, { exact: true }).click();

async function refuseWhole(page) {
    await choose(page, "hills");
    const field = await type(page, "Uplift", "5000", "");
    await page.keyboard.press("Control+s");
    await page.locator("#toasts").getByText("Uplift cannot be “5000”").waitFor();
    assert.deepEqual(await isHeldBack(page), [true, true, true]);
    assert.match(await page.locator("#bake").getAttribute("title"), /from -1000 to 1000/);
    await inApp(page, ({ world }) => world.edit("planet", [["/seed", 7]]));
    await held(page, "planet");
    assert.deepEqual([await field.inputValue(), await isHeldBack(page), saved("planet").seed], ["5000", [true, true, true], undefined], "a redraw keeps it");
    await field.press("Escape");
    assert.deepEqual([await field.inputValue(), await isHeldBack(page)], ["0.4", [false, false, false]]);

    await type(page, "Uplift", "1,500", "Tab");
    await page.getByText("That reads as 1500, not 1.5").waitFor();
    await choose(page, "plain");
    await page.locator("#toasts").getByText("“1,500” was not taken for Uplift, which stays 0.4").waitFor();
    assert.deepEqual([await field.inputValue(), await isHeldBack(page)], ["0.1", [false, false, false]]);

    await unfold(page, "Name and colour");
    await type(page, "Name", "hills");
    await page.getByText("That name is taken").waitFor();
    await page.keyboard.press("Escape");
    assert.deepEqual(await held(page, "legend"), saved("legend"));
}

async function commitWhole(page) {
    await type(page, "Uplift", "0,25", "Tab");
    assert.equal((await classOf(page, "plain")).uplift_mm_yr, 0.25);
    assert.equal(await focused(page), "Erodibility");
    await page.keyboard.type("2");
    await page.keyboard.press("ArrowUp");
    assert.equal((await classOf(page, "plain")).k_mult, 2.1);

    await choose(page, "ocean");
    assert.equal(await page.getByLabel("Depth").inputValue(), "700");
    await page.getByLabel("Depth").press("Enter");
    await choose(page, "hills");
    await type(page, "Uplift", "0.35", "");
    await choose(page, "range"); // which the commit and the choice both move
    await type(page, "Uplift", "1.25", "");
    await page.locator("#save").click();
    await page.getByText("Saved.").waitFor();
    assert.deepEqual(saved("legend").classes.map((entry) => entry.uplift_mm_yr ?? entry.depth_m), [699.989062671, 0.25, 1.25, 0.35, undefined]);
}

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    page.setDefaultTimeout(45_000);
    await refuseWhole(page);
    await commitWhole(page);
    await press(page, "World");
}, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25, locale: "en-GB" });
await studio.stop();
