// The studio in Chromium: with no pointer in the empty folder "keys"; the World tab and the layers on the
// world w; and a start from heights.png in the empty folder "dem".
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { withPage } from "./browser.js";
import { drafted, focused, inApp, keys, press, startStudio, tabTo, times, type } from "./studio.js";

const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.125 };

// The class that is painted so many pixels of the screen from its middle.
const classAt = (page, x, y) => inApp(page, async ({ world, screen }, at) => {
    const { nearestEntry } = await import("/colors.js"), { painting } = world.rasters, { classes } = world.json.legend, place = screen.camera.pick(at);
    return classes[nearestEntry(classes, painting.pixels[painting.index(Math.floor(place.x * painting.width), Math.floor(place.y * painting.width))])].name;
}, { x, y });

// Where the terrain is not looked at, a draft after each change would only cost time.
const stopDrafting = (page) => inApp(page, ({ drafts }) => void (drafts.show = () => {}));
const draftAgain = (page) => inApp(page, ({ drafts }) => void (delete drafts.show, drafts.show()));

const cameraOf = (page) => inApp(page, ({ screen: { camera } }) => ({ ...camera.centre, scale: camera.scale }));

async function start(page) {
    await page.getByText("Start a world").waitFor();
    await tabTo(page, "Width");
    await page.keyboard.type("0.5");
    await keys(page, "Tab", "ArrowUp");
    await tabTo(page, "Empty ocean");
    await keys(page, "Enter");
    await drafted(page);
    await stopDrafting(page);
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
    await page.locator("#announcer[aria-live]").getByText(/km E/).waitFor();
    await keys(page, "Escape");
    await tabTo(page, "hills");
    await keys(page, "c", "2", "Escape");
    assert.equal(await focused(page), "hills", "its button was replaced meanwhile");
    await keys(page, "c");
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
    assert.ok(Math.abs(width_m - 32 * before.scale * 500) < 5, `${width_m} m`);
    await tabTo(page, "Name");
    await page.keyboard.type("comb 1");
    assert.deepEqual([await page.getByLabel("Name").inputValue(), await page.locator("#stage").getAttribute("data-view")], ["comb 1", "map"]);
}

const planetOf = (page) => inApp(page, async ({ world }) => (await world.settled(), world.json.planet));
const unfold = (page, title) => page.locator("summary").getByText(title, { exact: true }).click();

async function setTheWorld(page) {
    await stopDrafting(page);
    await press(page, "World");
    await unfold(page, "Climate");
    await type(page, "South edge", "30");
    await type(page, "North edge", "20");
    await page.getByText("South edge must be under North edge").waitFor();
    await type(page, "North edge", "50");
    await type(page, "Tilt of the axis", "40");
    await unfold(page, "Ice, sand and fire");
    await page.getByLabel("Scattered craters").check();
    await type(page, "Oldest", "3");
    await page.getByLabel("Scattered craters").uncheck();
    await page.getByLabel("Oldest").waitFor({ state: "detached" });
    await page.getByLabel("Scattered craters").check();
    assert.deepEqual((await planetOf(page)).pipeline, { climate: { tilt_deg: 40 }, craters: { oldest_myr: 3 } });
    await page.getByLabel("Scattered craters").uncheck();
    await press(page, "Sphere");
    await page.getByLabel("South edge").waitFor({ state: "detached" });
    await draftAgain(page);
    await drafted(page);
}

async function giveEveryKeyAControl(page) {
    const { count, bare } = await page.evaluate(async () => {
        const [{ SCHEMAS }, { schemaField }, { planetWords }, { ofType }] = await Promise.all(["options", "form", "planet-words", "schema"].map((name) => import(`/${name}.js`)));
        const below = (schema, path) => Object.entries(ofType(ofType(schema, "list")?.item ?? schema, "object")?.keys ?? {})
            .flatMap(([key, inner]) => [`${path}${key}`, ...below(inner, `${path}${key}/${ofType(inner, "list") ? "0/" : ""}`)]);
        const words = planetWords({}, () => [0, 0]), paths = below(SCHEMAS.planet, "");
        for (const wording of Object.values(words)) wording.hidden = false;
        return { count: paths.length, bare: paths.filter((path) => !schemaField(SCHEMAS.planet, { get: () => undefined }, words, path)) };
    });
    assert.ok(count > 300);
    assert.deepEqual(bare.sort(), ["craters", "peaks", "volcanoes"], "those are pins of the Overlay tab");
}

// What the page reads at the middle of the continent is what the grid holds.
async function showTheClimate(page) {
    const read = async () => (await drafted(page), inApp(page, ({ drafts, screen }) => drafts.coloring.read(screen.cellAt({ x: 61 / 160, y: 31 / 160 }))));
    const sample = (layer) => Number(execFileSync("graben", ["sample", "--layer", layer, `--at=${12000 * 61 / 160},${6000 - 12000 * 31 / 160}`, "w/.graben-studio/draft/world.grid"], { encoding: "utf8" }).split(",").at(-1));
    for (const name of ["Climate", "Ice"]) await press(page, name, "#bottom"); // which builds world.grid
    assert.match(await read(), /winter|year/);
    for (const name of ["Temperature", "Winter"]) await press(page, name, "#bottom");
    assert.ok(Math.abs(await read() - sample("temperature_winter")) < 0.5);
    await press(page, "Rain", "#bottom");
    assert.ok(Math.abs(await read() / (sample("rain_winter") * 1000 / 12) - 1) < 0.05);
    const rows = await page.locator("#bottom button:visible").evaluateAll((buttons) => new Set(buttons.map((one) => one.getBoundingClientRect().top)).size);
    assert.equal(rows, 2, "no bar wraps");
    await press(page, "Köppen", "#bottom");
    assert.match(await read(), /^[a-z].* \([A-E]\w+\)$/i);
}

async function startFromHeights(page) {
    await page.getByLabel("Heightmap", { exact: true }).setInputFiles("heights.png");
    await type(page, "Width of the map", "6", "Tab");
    await type(page, "Height of black", "-100", "Tab");
    await press(page, "Start", "dialog");
    await page.getByText("Give the height of white too").waitFor();
    await type(page, "Height of white", "700", "Tab");
    await page.getByLabel("Erosion").selectOption({ label: "none: real ground" });
    await press(page, "Start", "dialog");
    await page.locator(".guesses").getByText("6 km wide").waitFor();
    assert.doesNotMatch(await page.locator(".guesses").textContent(), /--|upload/);
    const { height_range_m, erosion } = JSON.parse(readFileSync("dem/planet.json", "utf8"));
    assert.deepEqual([height_range_m, erosion], [[-100, 700], 0]);
    await drafted(page);
    assert.ok(Math.abs(await inApp(page, ({ screen }) => screen.heightAt({ x: 45.5 / 60, y: 0.3 })) - 500) < 1, "three quarters of the way up the ramp");
}

const VISITS = { keys: [start, paint, look, markOutAWindow], w: [setTheWorld, giveEveryKeyAControl, showTheClimate], dem: [startFromHeights] };

await withPage("about:blank", async (page) => {
    page.setDefaultTimeout(45_000);
    for (const [folder, parts] of Object.entries(VISITS)) {
        const studio = await startStudio(folder);
        await page.goto(studio.url);
        for (const part of parts) await part(page);
        await page.goto("about:blank");
        assert.equal(await studio.stop(), 0);
    }
}, SMALL);
