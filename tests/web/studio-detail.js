// The heights that the page shows, against graben sample and an export. It needs the worlds w and globe.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { withPage } from "./browser.js";
import { choose, drafted, drag, inApp, press, resize, startStudio, tabTo, type } from "./studio.js";

const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const sampled = (ground, points) => JSON.parse(execFileSync("graben", ["sample", ground, "--json", ...points.map((at) => `--at=${at}`)])).map((row) => row.height_m);
const files = (world) => execFileSync("find", [world, "-name", ".graben-studio", "-prune", "-o", "-type", "f", "-printf", "%p %T@ %s\n"]).toString();

const shown = (page, points) => inApp(page, ({ screen, world: { width_m } }, places) =>
    places.map(([east_m, north_m]) => screen.heightAt({ x: east_m / width_m, y: screen.camera.aspect - north_m / width_m })), points);

const net = ([west_m, south_m], step_m) => Array.from({ length: 49 }, (_, i) => [west_m + (i % 7) * step_m, south_m + Math.floor(i / 7) * step_m]);
const mostApart = (ours, theirs) => Math.max(...ours.map((height_m, i) => Math.abs(height_m - theirs[i])));

function assertSame(ours, theirs, slack_m) {
    assert.ok(ours.length === theirs.length && mostApart(ours, theirs) <= slack_m, `${mostApart(ours, theirs)} m apart`);
}

// Looks at a place, with so many metres across the view, and waits for its detail.
async function zoomTo(page, place_m, across_m) {
    await inApp(page, ({ screen, screen: { camera }, world: { width_m } }, [[east_m, north_m], view_m]) => {
        camera.scale = view_m / width_m / camera.width;
        camera.moveTo(east_m / width_m, camera.aspect - north_m / width_m);
        screen.draw();
    }, [place_m, across_m]);
    await page.locator("#detail").getByText(/export|No detail/).waitFor();
    assert.doesNotMatch(await page.locator("#detail").textContent(), /No detail/);
}

async function exportByKeys(page) {
    await page.locator(".plan").getByText("Disk").waitFor();
    await tabTo(page, "Save and export");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("dialog h2").textContent(), "Exported and checked", await page.locator("dialog").textContent());
    await page.keyboard.press("Escape");
    await drafted(page);
}

// The reds along the middle of the screen, once the detail has faded in, and with none.
const rowWithAndWithout = (page) => inApp(page, ({ screen, detail, screen: { canvas, gpu: { gl } } }) => {
    const read = () => {
        const row = new Uint8Array(4 * canvas.width);
        screen.draw();
        gl.readPixels(0, canvas.height >> 1, canvas.width, 1, gl.RGBA, gl.UNSIGNED_BYTE, row);
        return [...row.filter((_, i) => i % 4 === 0)];
    };
    while ([...detail.sheet.tiles.values()].some((tile) => tile.share < 1)) read();
    return [detail, undefined, detail].map((one) => ((screen.detail = one), read()));
});

async function cylinder(page) {
    const hill = [11940, 1900], around = net([11700, 1660], 83), inland = net([4700, 2300], 131);
    assertSame(await shown(page, inland), sampled("w/out", inland), 0.001); // with a lake, and a sculpt from elsewhere
    const untouched = files("w"), [coarse_m, ...coarse] = await shown(page, [hill, ...around]);
    await zoomTo(page, [12000, 1900], 900);
    assert.equal(files("w"), untouched);
    const [before_m, ...bare] = await shown(page, [hill, ...around]);
    assert.ok(mostApart(bare, coarse) > 0.2, `the detail is only ${mostApart(bare, coarse)} m from the bake`);
    const [withDetail, without] = await rowWithAndWithout(page);
    assert.notDeepEqual(withDetail, without);
    assert.ok(mostApart(withDetail, without) < 60, "on this plain, a tile in the wrong place or a step at its edge would show");

    await press(page, "Sculpt");
    await resize(page, 8);
    await drag(page, [[hill[0] / 12000 - 1, 0.5 - hill[1] / 12000]]);
    await drafted(page);
    assert.match(await page.locator("#detail").textContent(), /^Detail/, "sculpting keeps the bake and its detail");
    assertSame(await shown(page, [hill]), [before_m + 60], 0.01);
    const fine = await shown(page, around);

    await page.locator("#export").click();
    await page.getByLabel("For").selectOption("jolt");
    await type(page, "Spacing", "0.01");
    await page.locator(".plan .error").getByText(/wider spacing/).waitFor();
    assert.ok(await page.getByText("Save and export").isDisabled());
    for (const [label, text] of Object.entries({ Spacing: "25", West: "11600", South: "1500", Width: "775", Height: "775" })) await type(page, label, text);
    await exportByKeys(page);
    assertSame(fine, sampled("w/out", around), 0.02); // the sculpt's file has steps of 3 cm
    assertSame([coarse_m + 60], sampled("w/out/world.grid", [hill]), 2); // the bake has the hill on its larger cells
    await zoomTo(page, [12000, 1900], 900);
    const { window_m: [west_m, south_m, , high_m], size, spacing_m } = json("w/out/jolt/Region.json"), exported = readFileSync("w/out/jolt/height_0_0.f32");
    const vertices = net([4, 4], 4);
    assertSame(await shown(page, vertices.map(([x, y]) => [west_m + x * spacing_m, south_m + high_m - y * spacing_m])),
        vertices.map(([x, y]) => exported.readFloatLE(4 * (y * size + x))), 0.02);

    await type(page, "South", "5000");
    await page.locator(".plan").getByText("it is all sea").waitFor();

    await press(page, "Paint");
    await choose(page, "hills");
    await drag(page, [[0, 0.34]]);
    await inApp(page, ({ world }) => world.settled());
    assert.equal(await inApp(page, ({ detail }) => detail.sheet.tiles.size), 0, "it is stale");
}

async function refusals(page) {
    const sound = { lane: "bake", west_m: 0, south_m: 0, step_m: 25, side: 9, cell_m: 25, own_sculpt: -1 };
    for (const [change, cause] of [[{ west_m: "$(X)" }, /west_m must be/], [{ side: 513 }, /side must be/], [{ lane: "../w" }, /lane must be/], [{ lane: "plan" }, /has none/]]) {
        await assert.rejects(page.evaluate(async (query) => (await import("/link.js")).post("make-detail", query), { ...sound, ...change }), cause);
    }
}

async function sphere(page) {
    await page.locator("#export").focus();
    await page.keyboard.press("Enter");
    await exportByKeys(page);
    const { centre_deg, span_m, window_m } = json("globe/planet.json").tiles;
    assert.ok(!window_m && [...centre_deg, ...span_m].every((number) => String(number).length <= 7), `${centre_deg} ${span_m}`);
    assert.equal(Number(await page.getByLabel("Latitude").inputValue()), centre_deg[1]);
    const middle = centre_deg.map((degrees, axis) => ((degrees + 180 / (1 + axis)) * 96000) / 360), around = net(middle.map((metres) => metres - 150), 50);
    const coarse = await shown(page, around);
    await zoomTo(page, middle, 700);
    const tiled = sampled("globe/out", around);
    assert.ok(mostApart(coarse, tiled) > 1);
    assertSame(await shown(page, around), tiled, 0.1); // they are sampled once more, from the chart to the map
}

const studios = [await startStudio("w"), await startStudio("globe")];
await withPage(studios[0].url, async (page) => {
    await drafted(page);
    await refusals(page);
    await cylinder(page);
    await page.goto(studios[1].url);
    await drafted(page);
    await sphere(page);
}, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 });
await Promise.all(studios.map((studio) => studio.stop()));
