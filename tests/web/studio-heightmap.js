// The studio in Chromium, on the world w, whose ground is a heightmap with no erosion.
import assert from "node:assert/strict";
import { withPage } from "./browser.js";
import { drafted, inApp, press, startStudio } from "./studio.js";

const heights = (page) => inApp(page, ({ drafts }) => [...drafts.ground.heights]);

const studio = await startStudio("w");
await withPage(studio.url, async (page) => {
    page.setDefaultTimeout(45_000);
    await drafted(page);
    await page.getByText("heightmap.png gives the ground").waitFor();
    assert.equal(await page.getByLabel("Uplift").count(), 0);
    const before = await heights(page);
    await press(page, "World");
    await page.getByLabel("Erosion").fill("1");
    await drafted(page);
    assert.ok((await heights(page)).some((height_m, i) => height_m < before[i] - 50), "valleys are cut");
}, { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.25 });
assert.equal(await studio.stop(), 0);
