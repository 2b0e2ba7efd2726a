// The studio's locks in Chromium, on the world w, which wraps and is 12 km by 6.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { withPage } from "./browser.js";
import { drafted, drag, inApp, press, startStudio } from "./studio.js";

const SMALL = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 };
const NAME = "-x $(a) & 'b'";

const lock = (...flags) => execFileSync("graben", ["lock", "--quiet", "-C", "w", ...flags], { encoding: "utf8" });
const listed = () => JSON.parse(lock("--json"));

// Draws a frame, and says for each place, in metres, whether a line is drawn over it.
const inked = (page, places) => inApp(page, ({ screen }, given) => {
    screen.draw();
    const canvas = globalThis.document.getElementById("pins"), ratio = canvas.width / screen.camera.width;
    return given.map(([east, north]) => {
        const at = screen.camera.project({ x: east / 12000, y: (6000 - north) / 12000 });
        return !canvas.hidden && canvas.getContext("2d").getImageData(canvas.width / 2 + at.x * ratio, canvas.height / 2 + at.y * ratio, 1, 1).data[3] > 0;
    });
}, places);

async function lockAcrossTheSeam(page) {
    await inApp(page, ({ screen }) => screen.camera.moveTo(0, 0.25));
    await drag(page, [[-0.1, 0.2], [0.1, 0.3]]);
    await page.getByText("nothing is baked yet").waitFor();
    await press(page, "Bake now");
    await page.getByText("nothing is baked yet").waitFor({ state: "detached" });
    await page.getByLabel("Name").fill("../up");
    await page.keyboard.press("Enter");
    await page.locator("dialog .error").getByText("a lock's name is a file's too").waitFor();
    await page.keyboard.press("Escape");
    await page.getByLabel("Name").fill(NAME);
    await page.keyboard.press("Enter");
    await page.getByText("Locked.").waitFor();
    const [{ name, window_m }] = listed(), [west, south, wide, high] = window_m;
    assert.equal(name, NAME);
    assert.ok([10800, 2400, 2400, 1200].every((metres, i) => Math.abs(window_m[i] - metres) <= 160), String(window_m));
    await page.locator(".locks").getByText(NAME).waitFor();
    const places = [[west, 3000], [west + wide, 3000], [600, south], [11500, south + high], [0, 3000], [600, 3000]];
    assert.deepEqual(await inked(page, places), [true, true, true, true, false, false]);
    return places;
}

async function lockAnOldBake(page) {
    assert.equal(await page.locator(".notice p").count(), 0);
    await press(page, "Re-roll");
    await page.locator(".notice").getByText("changed since the last bake").waitFor();
    await page.getByLabel("Name").fill("old");
    for (const [label, value] of [["West", "4000"], ["South", "2000"], ["Width", "480"], ["Height", "400"]]) await page.getByLabel(label).fill(value);
    await press(page, "Lock the last bake");
    await page.locator(".locks").getByText("old").waitFor();
    assert.deepEqual(listed()[1].window_m, [4000, 2000, 480, 400]);
}

async function remove(page, places) {
    await press(page, `Remove ${NAME}`);
    await page.keyboard.press("Enter");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.ok(existsSync(`w/locks/${NAME}.lock`), "Enter declines");
    await press(page, `Remove ${NAME}`);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.locator(".locks").getByText(NAME).waitFor({ state: "detached" });
    assert.deepEqual([listed().map(({ name }) => name), (await inked(page, places)).includes(true)], [["old"], false]);
}

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    page.setDefaultTimeout(45_000);
    await drafted(page);
    await press(page, "Locks");
    const places = await lockAcrossTheSeam(page);
    await lockAnOldBake(page);
    await remove(page, places);
    writeFileSync("w/locks/torn.lock", "graben lock 1\n");
    lock("--remove", "old");
    await page.locator(".locks .error").getByText("the lock is damaged").waitFor();
    await page.locator(".locks").getByText("old", { exact: true }).waitFor({ state: "detached" });
}, SMALL);
assert.equal(await studio.stop(), 0);
