// Towns and peaks in the studio: the changes to marks.json in node alone, and then the page in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { changing, listing, placesOf, refusalOfName, removing } from "../../tools/studio/web/places.js";
import { withPage } from "./browser.js";
import { choose, drafted, drag, inApp, press, resize, runCase, startStudio } from "./studio.js";

const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 };
const NAME = "<b>Å & \"Sons\"";
/** The world w wraps, and is this wide and half as high. */
const WIDTH_M = 12000;

function lists() {
    const town = { name: "town", kind: "settlement", generate: { count: 2, _why: "few" } }, planet = { marks: "marks.json", width_km: 12 };
    const [a, b] = [{ name: "A", position_m: [1, 2] }, { name: "B", position_m: [3, 4] }];
    const pins = [a, b].map((entry) => ({ ...entry, mark: "town", isPainted: false }));
    const files = (mark, keys) => ({ planet: { ...planet, ...keys }, marks: { marks: [mark] } }), fresh = files(town), build = { ...fresh, pins };
    const generated = { recipe: { count: 2 }, width_km: 12, places: [a, b] }, listed = files({ ...town, generated });
    assert.deepEqual(listing(fresh, build), [["/marks/0/generated", generated]]);
    assert.deepEqual(listing(listed, build), []);
    assert.deepEqual(listing(fresh, { ...fresh, pins: [] }), [], "a world with no land yet is free to have towns");
    assert.deepEqual(listing(listed, { ...listed, pins: pins.slice(1) }), [["/marks/0/generated/places", [b]]], "the drowned go");
    for (const other of [files({ ...town, generated }, { pipeline: { marks: { seed: 5 } } }), files({ ...town, generated }, { width_km: 13 }),
        files({ ...town, generated, generate: { count: 3 } }), files({ ...town, generated, generate: undefined })]) {
        assert.deepEqual([placesOf(other, build), listing(other, build)], [[], []], "the last draft's towns are not these");
    }
    assert.deepEqual(changing(fresh, build, placesOf(fresh, build)[0], { name: "C" }),
        [["/marks/0/generated", { ...generated, places: [b] }], ["/marks/0/places", [{ ...a, name: "C" }]]]);
    const own = files({ name: "town", kind: "settlement", places: [a, null, b] }), places = placesOf(own, undefined);
    assert.deepEqual(removing(own, undefined, places), [["/marks/0/places/2", undefined], ["/marks/0/places/0", undefined]]);
    assert.deepEqual(["A", "town", "town 7", "é".repeat(101), "town hall"].map((name) => !refusalOfName(own, places, name)), [false, false, false, false, true]);
}

const read = (name) => JSON.parse(readFileSync(`w/${name}`, "utf8"));
const markOf = (page) => inApp(page, ({ world }) => world.json.marks.marks[0]);
const marker = (page, name) => page.locator(".markers").getByRole("button", { name, exact: true });
const undo = (page) => press(page, "Undo");

/** The drafted towns' positions, by name. */
async function shown(page) {
    await drafted(page);
    return Object.fromEntries(await inApp(page, ({ drafts }) => drafts.pins.map((pin) => [pin.name, pin.position_m])));
}

const onMap = ([east, north]) => [east / WIDTH_M, 0.5 - north / WIDTH_M];

async function bakeWhatIsShown(page) {
    const towns = await shown(page);
    await page.locator("#bake").click();
    await page.locator("#status").getByText(/^Baked/).waitFor();
    const baked = read("out/overlay.json").blobs;
    assert.deepEqual(baked.map(({ name }) => name).sort(), Object.keys(towns).sort());
    for (const { name, centre_m: [east, north] } of baked) assert.ok(Math.hypot(east - towns[name][0], north - towns[name][1]) < 250, name);
    return Object.keys(towns);
}

async function keepTheRecipe(page) {
    const before = await markOf(page), box = page.getByLabel("Generate these too");
    await box.uncheck();
    assert.deepEqual(await shown(page), {});
    await box.check();
    assert.deepEqual(await markOf(page), before);
}

/** Over the text of the field that has the focus. */
async function retype(page, text) {
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(`${text}\n`);
}

/** Gives the names of the two that are now the author's. */
async function editTowns(page, [named, moved, erased, deleted]) {
    const before = await shown(page), to = [3700, 3400];
    assert.equal(await page.locator(".markers.towns .marker[tabindex='0']").count(), 1);
    await marker(page, named).click();
    await retype(page, moved);
    await page.getByText("That name is taken").waitFor();
    await retype(page, NAME);
    await page.keyboard.press("Escape");
    await drag(page, [onMap(before[moved]), onMap(to)]);
    await marker(page, deleted).press("Delete");
    await choose(page, "Eraser");
    await resize(page, 1);
    await drag(page, [onMap(before[erased])]);
    const after = await shown(page), others = Object.keys(before).filter((name) => ![named, moved, erased, deleted].includes(name));
    assert.deepEqual(Object.keys(after).sort(), [NAME, moved, ...others].sort());
    assert.deepEqual([after[NAME], ...others.map((name) => after[name])], [before[named], ...others.map((name) => before[name])]);
    assert.ok(Math.hypot(after[moved][0] - to[0], after[moved][1] - to[1]) < 400);
    await undo(page);
    await marker(page, erased).waitFor();
    await press(page, "Redo");
    await choose(page, "town");
    return [NAME, moved];
}

async function generateAgain(page, spared) {
    const before = await shown(page), mark = await markOf(page);
    await press(page, "Generate marks");
    await page.waitForFunction(async () => (await (await import("/main.js")).ready).world.json.marks.marks[0].generated?.seed);
    const after = await shown(page);
    assert.equal(Object.keys(after).length, mark.generate.count);
    assert.deepEqual(spared.map((name) => after[name]), spared.map((name) => before[name]));
    await undo(page);
    assert.deepEqual(await markOf(page), mark);
}

async function addByKeys(page) {
    await page.getByRole("button", { name: "Add a named town" }).press("Enter");
    for (const metres of ["11950", "1900"]) {
        await page.keyboard.press("Tab");
        await page.keyboard.type(`${metres}\n`);
    }
    await page.keyboard.press("Escape");
    await page.keyboard.press("Shift+ArrowRight");
    const { name, position_m: [east, north] } = (await markOf(page)).places.at(-1);
    assert.ok(name === "New town" && east < 1000 && Math.abs(north - 1900) < 5, `${name} is not over the seam: ${east}, ${north}`);
}

async function placeAPeak(page) {
    const peaks = () => inApp(page, ({ world }) => world.json.planet.peaks);
    await page.getByText("Peaks, volcanoes and craters").click();
    await press(page, "Add a peak");
    await retype(page, "250");
    await page.keyboard.press("Escape");
    const [{ position_m: first }] = await peaks();
    await drag(page, [onMap(first), onMap([7500, 500])]);
    await page.getByText("A peak must be on land.").waitFor();
    await drag(page, [onMap(first), onMap([4500, 3200])]);
    await drafted(page);
    const [{ position_m }] = await peaks();
    const height_m = await inApp(page, ({ screen }, [x, y]) => screen.heightAt({ x, y }), onMap(position_m));
    assert.ok(Math.abs(position_m[0] - 4500) < 40 && Math.abs(height_m - 250) < 25, `${position_m}: ${height_m} m`);
    await marker(page, "Peak, 250 m").press("Delete");
    assert.equal(await peaks(), undefined);
}

async function session(page) {
    await inApp(page, ({ drafts }) => Object.assign(drafts, { cells: 5000 }).show());
    await press(page, "Overlay");
    await drafted(page);
    assert.ok(await inApp(page, ({ world, drafts }) => !world.isUnsaved && drafts.ground.cell_m > world.json.planet.cell_m));
    const names = await bakeWhatIsShown(page);
    await keepTheRecipe(page);
    const spared = await editTowns(page, names);
    await generateAgain(page, spared);
    await placeAPeak(page);
    await addByKeys(page);
    assert.ok((await bakeWhatIsShown(page)).includes(NAME));
}

async function towns() {
    const studio = await startStudio("w");
    await withPage(studio.url, session, SMALL);
    await studio.stop();
}

await runCase({ lists, towns });
