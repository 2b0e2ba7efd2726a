// gltf-cracks.js DIR EAST NORTH HEIGHT: looks down on that place from two corners, with every chunk
// at another level than its neighbours. It prints the pixels of background that show with the
// skirts and without them, and those that show through world.glb and scene.glb.
import { readFileSync } from "node:fs";
import { withFolder } from "./browser.js";

const folder = process.argv[2];
const target = process.argv.slice(3).map(Number);
const { chunks, world, scene } = JSON.parse(readFileSync(`${folder}/manifest.json`));
const files = chunks.map(({ x, y, levels }) => levels[(x + 2 * y) % 3].file);

await withFolder(folder, "tests/gltf-page.html", async (page) => {
    const draw = (view) => page.evaluate(async (given) => (await import("/tests/gltf-page.js")).draw(given), view);
    const counts = { skirts: 0, bare: 0 };
    for (const [east, north] of [[1, 1], [-1, -1]]) {
        const eye = [target[0] + 90 * east, target[1] + 90 * north, target[2] + 170];
        counts.skirts += await draw({ files, eye, target });
        counts.bare += await draw({ files, eye, target, hidden: "skirt" });
    }
    const eye = [target[0], target[1] - 50, target[2] + 300];
    counts.world = await draw({ files: [world], eye, target });
    counts.scene = await draw({ files: [scene.file], eye, target });
    console.log(JSON.stringify(counts));
}, { viewport: { width: 400, height: 300 } });
