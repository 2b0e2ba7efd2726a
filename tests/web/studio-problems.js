// The pins of the build's problems, on the world of studio-problems.bats.
import assert from "node:assert/strict";
import { withPage } from "./browser.js";
import { drafted, inApp, press, startStudio } from "./studio.js";

const PIXEL_M = 75;

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    await drafted(page);
    const problems = await inApp(page, ({ drafts }) => drafts.problems);
    const near = (pattern, column, row, pixels) => problems.findIndex(({ text, position_m: [east_m, north_m] = [] }) =>
        pattern.test(text) && Math.hypot(east_m / PIXEL_M - column, 80 - north_m / PIXEL_M - row) < pixels);
    const found = [near(/cannot drain/, 48, 26, 7), near(/cannot drain/, 48, 50, 7), near(/sea|water/, 102, 62, 3)];
    assert(!found.includes(-1) && problems.every(({ remedy }) => remedy), JSON.stringify(problems));
    assert.equal(await page.locator(".problems .marker").count(), problems.length);

    const pin = await page.getByRole("button", { name: `Problem ${found[2] + 1}`, exact: true }).boundingBox(), map = await page.locator("#canvas").boundingBox();
    assert(Math.abs((pin.x - map.x) / map.width - 102.5 / 160) < 0.015, "the pin stands on the town");

    await press(page, `${problems.length} problems`);
    await press(page, `Show problem ${found[0] + 1}`);
    const card = page.getByRole("dialog", { name: `Problem ${found[0] + 1}` });
    assert.match(await card.innerText(), /overlay\.png: a line cannot drain[^]*Draw it to within/);
    await page.keyboard.press("Escape");
    await page.keyboard.press("PageDown");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog", { name: `Problem ${((found[0] + 1) % problems.length) + 1}` }).waitFor();

    await inApp(page, ({ world }) => world.edit("planet", [["/overlay", undefined]]));
    await page.locator("#problems").waitFor({ state: "hidden" });
    assert.equal(await page.locator(".problems :is(.marker, .marker-card):visible").count(), 0);
}, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 });
await studio.stop();
