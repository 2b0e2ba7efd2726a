// The fields and the Paint tab in Chromium, on the world w, typed key by key.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { withPage } from "./browser.js";
import { choose, drafted, drag, inApp, press, resize, startStudio, type } from "./studio.js";

const saved = (name) => JSON.parse(readFileSync(`w/${name}.json`, "utf8"));
const held = (page, name) => inApp(page, async ({ world }, file) => (await world.settled(), world.json[file]), name);
const classOf = async (page, name) => (await held(page, "legend")).classes.find((entry) => entry.name === name);
const focused = (page) => page.evaluate(() => globalThis.document.activeElement.getAttribute("aria-label"));
const isHeldBack = (page) => Promise.all(["#save", "#bake", "#export"].map((id) => page.locator(id).isDisabled()));
const unfold = (page, title) => page.locator("details:not([open]) > summary").getByText(title, { exact: true }).click();

// A draft after each edit would be most of this test's time.
async function withoutDrafts(page, work) {
    await inApp(page, ({ drafts }) => void (drafts.show = () => {}));
    await work();
    await inApp(page, ({ drafts }) => void (delete drafts.show, drafts.show("draft")));
}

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

async function refuseAcrossFields(page) {
    await press(page, "World");
    await unfold(page, "Exports");
    await type(page, "Lowest", "3000");
    assert.deepEqual([(await held(page, "planet")).elevation_m, await isHeldBack(page)], [undefined, [true, true, true]]);
    await type(page, "Highest", "4,000"); // which lets Lowest through
    await page.getByText("Taken as 4000, not 4").waitFor();
    assert.deepEqual([(await held(page, "planet")).elevation_m, await isHeldBack(page)], [[3000, 4000], [false, false, false]]);
    await type(page, "Lowest", "-1000");
    await type(page, "Width", "1.000");
    await page.getByText("That could be 1 or 1000").waitFor();
    await press(page, "Paint");
    assert.equal((await held(page, "planet")).width_km, 12);
}

async function agreeWithPlan(page) {
    const outlook = page.locator(".palette li > button", { hasText: /^plain/ }).locator(".outlook");
    await outlook.and(page.locator("[title*='As Plan gives']")).waitFor();
    const [slope, word] = (await outlook.textContent()).split(" ");
    await press(page, "Plan");
    assert.equal(await page.locator("dialog tr", { hasText: /^plain/ }).locator("td").nth(2).textContent(), slope);
    assert.match(word, /flat|gentle|rolling/);
    await page.keyboard.press("Escape");
}

async function changeKinds(page) {
    await choose(page, "range");
    const { name, color } = await classOf(page, "range"), before = await classOf(page, "range");
    for (const [kind, wanted] of [["sea", { name, color, sea: true, depth_m: 200 }], ["lake", { name, color, lake: true, depth_m: 30 }], ["land", before]]) {
        await page.getByLabel("Kind").selectOption(kind);
        assert.deepEqual(await classOf(page, "range"), wanted);
    }
    await type(page, "Uplift", "-1");
    await page.locator(".palette .warning").getByText("A negative uplift").waitFor();
    await type(page, "Uplift", "");
    await page.getByText("Land needs an uplift").waitFor();
    await type(page, "Uplift", "1");
}

// The keys that hold a number, a word or a text, and the objects that are switched on and off.
function countKeys({ keys, alternatives }) {
    const inner = keys ?? alternatives?.find((one) => one.keys)?.keys;
    return 1 + Object.values(inner ?? {}).reduce((sum, schema) => sum + countKeys(schema), 0);
}

async function addLandscapes(page) {
    for (const word of ["dunes", "alpine", "dunes", "alpine"]) await press(page, word, ".gallery");
    assert.deepEqual((await held(page, "legend")).classes.slice(5).map((entry) => entry.landscape), ["dunes", "alpine"]);
}

async function sayEverything(page) {
    await unfold(page, "More");
    await page.locator("[aria-label='Snowline share']:not([placeholder^=by])").waitFor(); // the word's own
    await type(page, "Trough depth", "2");
    await page.getByLabel("Glaciers").uncheck();
    assert.equal((await classOf(page, "alpine")).glaciers, false);
    await page.getByLabel("Glaciers").check();
    await page.getByLabel("Köppen").selectOption("ET");
    const { glaciers, surface } = await classOf(page, "alpine");
    assert.deepEqual([glaciers, surface], [{ depth: 2 }, { koppen: "ET" }]);

    for (const label of ["Beds of rock", "Dunes", "Volcano", "Bands of cliffs", "Rises in separate massifs", "Broken by faults"]) await page.getByLabel(label, { exact: true }).check();
    await page.getByLabel("Their throw").waitFor();
    const { keys } = await page.evaluate(async () => (await import("/options.js")).SCHEMAS.legend.keys.classes.item);
    const lacking = ["the class", "surface", "depth_m", "level_m", "lake", "stroke"], beside = ["Other colours"]; // Kind stands for sea, lake and stroke
    assert.equal(await page.locator(".details :is(input, select)").count(), countKeys({ keys }) - lacking.length + beside.length);
    await press(page, "Back to the word alone");
}

async function paintIceAndSand(page) {
    await resize(page, 30);
    await drag(page, [[0.33, 0.2], [0.36, 0.22]]);
    await press(page, "dunes", ".gallery");
    await drag(page, [[0.72, 0.3], [0.8, 0.35]]);
    await drafted(page);
    const covers = await inApp(page, ({ drafts: { coloring, ground } }) => [[0.25, 0.45], [0.65, 0.9]].map(([west, east]) =>
        [...new Set(coloring.pixels.filter((_, cell) => cell % ground.width > west * ground.width && cell % ground.width < east * ground.width))]));
    const isIce = (pixel) => (pixel >>> 16 & 255) > 240, isSand = (pixel) => (pixel & 255) > (pixel >>> 16 & 255) + 50;
    assert.deepEqual(covers.map((pixels) => [pixels.some(isIce), pixels.some(isSand)]), [[true, false], [false, true]]);
}

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    page.setDefaultTimeout(45_000);
    await withoutDrafts(page, async () => {
        for (const part of [refuseWhole, commitWhole, refuseAcrossFields, changeKinds, addLandscapes]) await part(page);
    });
    await agreeWithPlan(page);
    await withoutDrafts(page, () => sayEverything(page));
    await paintIceAndSand(page);
}, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25, locale: "en-GB" });
await studio.stop();
