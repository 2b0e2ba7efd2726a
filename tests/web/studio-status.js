// What the page says of builds and of unsent work while the server and the tab come and go, on the world w.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { launch } from "./browser.js";
import { drafted, drag, inApp, press, startStudio } from "./studio.js";

const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 };

const isBuilt = (target) => spawnSync("graben", ["make", "-C", "w", "-q", target]).status === 0;
const saved = (name) => JSON.parse(readFileSync(`w/${name}`, "utf8"));
const painting = (page) => inApp(page, ({ world }) => world.rasters.painting.pixels.join());

let studio = await startStudio("w");
const browser = await launch(), context = await browser.newContext(SMALL);
context.setDefaultTimeout(90_000);
context.on("weberror", (problem) => assert.fail(problem.error()));
const serveAgain = async () => (studio = await startStudio("w", `--port=${studio.port}`));

async function openTab() {
    const page = await context.newPage();
    await page.goto(studio.url);
    await inApp(page, () => {});
    return page;
}

// Runs `act` as soon as the server has started a job, before the page hears of that.
function atStart(page, url, act) {
    return new Promise((done, fail) => page.route(url, async (route) => {
        const response = await route.fetch();
        await act().then(done, fail);
        await route.fulfill({ response }).catch(() => {}); // the page may be gone
    }, { times: 1 }));
}

const BUILD = /api\/make\?lane=bake$/;
const restart = (signal) => () => studio.stop(signal).then(serveAgain);

async function bakeThroughACrash(page) {
    await Promise.all([atStart(page, BUILD, restart("SIGKILL")), press(page, "Bake")]);
    await page.getByText(/^Baked in/).waitFor();
    assert.ok(isBuilt("world"));
    await page.reload();
    await page.locator("#status").getByText(/^Baked/).waitFor();
    assert.equal(await page.locator("#baked .said").textContent(), `Baked${saved("out/stats.json").verdict?.text ?? ""}`);
}

async function followLinks(page) {
    const [report] = await Promise.all([context.waitForEvent("page"), page.getByRole("link", { name: "Report" }).click()]);
    await report.waitForLoadState();
    const read = (url) => report.evaluate((given) => fetch(given).then((reply) => reply.status, () => "refused"), url);
    assert.deepEqual([await read("stats.json"), await read("../../../world/planet.json"), await read("/api/state"), await read(`/view/${"0".repeat(32)}/stats.json`)],
        [200, "refused", "refused", "refused"]);
    await Promise.all([report.waitForURL(/preview\.png$/), report.evaluate(() => globalThis.location.assign("preview.png"))]);
    assert.ok(await report.evaluate(() => globalThis.document.images[0].naturalWidth) > 0);
    await report.close();
}

async function goStale(page) {
    const card = page.locator("#baked"), planet = readFileSync("w/planet.json", "utf8");
    await drag(page, [[0.1, 0.1]]);
    await card.waitFor({ state: "hidden" });
    await page.keyboard.press("Control+z");
    await card.waitFor();
    await drafted(page);
    assert.equal(await page.title(), "w – graben studio");
    const restarted = atStart(page, /api\/make\?lane=draft/, restart("SIGTERM"));
    writeFileSync("w/planet.json", planet.replace("{", '{ "seed": 4,'));
    await card.waitFor({ state: "hidden" });
    await restarted;
    await drafted(page);
    assert.match(await page.locator("#status").textContent(), /^Draft/);
    assert.equal(saved(".graben-studio/draft/state/planet.source").seed, 4);
}

async function lockATown(page) {
    await press(page, "Locks");
    await page.getByRole("button", { name: "Lock this town" }).focus();
    const name = await page.getByLabel("Town", { exact: true }).inputValue();
    await Promise.all([atStart(page, /api\/lock\?/, restart("SIGTERM")), page.keyboard.press("Enter")]);
    await page.locator(".locks").getByText(name).waitFor();
    await page.locator("#progress").waitFor({ state: "hidden" });
    const [{ window_m: [west, south, wide, high] }] = JSON.parse(execFileSync("graben", ["lock", "-C", "w", "--json"]));
    const [east, north] = saved("out/overlay.json").blobs.find((blob) => blob.name === name).centre_m;
    assert.ok((east - west + 12000) % 12000 < wide && north > south && north < south + high && wide < 1500);
    assert.deepEqual([saved("out/state/planet.source").seed, await page.locator("#baked").isVisible()], [4, false], "it baked first, and the lock is not in that bake");
}

async function exportThroughReloads(page) {
    const start = () => inApp(page, ({ builds }) => void builds.export("jolt"));
    await Promise.all([atStart(page, BUILD, async () => (await studio.stop("SIGKILL"), page.close())), start()]);
    await serveAgain();
    page = await openTab();
    await page.getByText("Exporting did not finish").waitFor();
    await Promise.all([atStart(page, BUILD, () => page.reload()), press(page, "Resume")]);
    await page.locator("dialog").getByText("Exported and checked").waitFor();
    assert.ok(isBuilt("jolt"));
    return page.close();
}

// Gives the painting as the closed tab had it.
async function workAlone(page, place) {
    await studio.stop("SIGKILL");
    await drag(page, [place]);
    await press(page, "Re-roll");
    await page.getByText("This browser keeps your work").waitFor();
    while (await inApp(page, ({ world }) => world.outbox.isAtRisk)) await page.waitForTimeout(20);
    const work = [await painting(page), await inApp(page, ({ world }) => world.json.planet.seed)];
    await page.close();
    return work;
}

async function outliveTheTab() {
    const workOf = async (page) => [await painting(page), await inApp(page, async ({ world }) => (await world.settled(), JSON.parse(world.state.files.planet.text).seed))];
    let page = await openTab();
    const before = await workOf(page), first = await workAlone(page, [0.1, 0.1]);
    assert.ok(first[0] !== before[0] && first[1] !== before[1]);
    await serveAgain();
    assert.deepEqual(await workOf(page = await openTab()), first);

    const second = await workAlone(page, [0.9, 0.1]);
    writeFileSync("w/legend.json", readFileSync("w/legend.json", "utf8").replace("300", "301"));
    await serveAgain();
    await (page = await openTab()).getByText("Since then legend.json changed").waitFor();
    assert.deepEqual(await workOf(page), first);
    await press(page, "Add mine on top");
    await drafted(page);
    assert.deepEqual(await workOf(page), second);
}

try {
    const page = await openTab();
    for (const step of [bakeThroughACrash, followLinks, goStale, lockATown, exportThroughReloads, outliveTheTab]) {
        console.log(step.name);
        await step(page);
    }
} finally {
    await browser.close();
}
assert.equal(await studio.stop(), 0);
