// Reads the cavities of a glTF export with three.js.
//   seal DIR                  welds every chunk's ground and cavities, and prints counts as JSON
//   look DIR EYE TARGET PNG   draws from EYE ("east,north,height") with a lamp there, saves the
//                             picture, and prints the number of pixels in which the void shows
import { readFileSync } from "node:fs";
import { Vector3 } from "three";
import { withFolder } from "./browser.js";
import { loadNodes } from "./gltf-load.js";

// Adds 1 for each edge that runs from a lesser corner to a greater, and -1 for each that runs back.
// Gives the volume that the triangles enclose, if they face inward.
function tallyEdges(nodes, edges) {
    let volume = 0;
    for (const { geometry, matrixWorld } of nodes) {
        for (let i = 0; i < geometry.index.count; i += 3) {
            const corners = [0, 1, 2].map((k) =>
                new Vector3().fromBufferAttribute(geometry.attributes.position, geometry.index.getX(i + k)).applyMatrix4(matrixWorld),
            );
            const [a, b, c] = corners;
            volume -= (((a.y + b.y + c.y) / 3) * b.clone().sub(a).cross(c.clone().sub(a)).y) / 2;
            corners.forEach((corner, k) => {
                const [from, to] = [corner, corners[(k + 1) % 3]].map((one) => one.toArray().join());
                const key = from < to ? `${from} ${to}` : `${to} ${from}`;
                edges.set(key, (edges.get(key) ?? 0) + (from < to ? 1 : -1));
            });
        }
    }
    return volume;
}

async function seal(folder) {
    const nodes = await loadNodes(folder, 0);
    const cavities = nodes.filter((node) => node.name === "cavities");
    const edges = new Map();
    const volume = tallyEdges(cavities, edges);
    const open = [...edges.keys()].filter((key) => edges.get(key));
    tallyEdges(nodes.filter((node) => node.name === "ground"), edges);
    const cracks = open.filter((key) => edges.get(key));
    console.log(JSON.stringify({ chunks: cavities.length, open: open.length, cracks: cracks.length, first: cracks[0], volume }));
}

async function look(folder, eye, target, path) {
    const [from, to] = [eye, target].map((text) => text.split(",").map(Number));
    const files = JSON.parse(readFileSync(`${folder}/manifest.json`)).chunks.map((chunk) => chunk.levels[0].file);
    const view = { files, eye: from, target: to, fov: 70, lamp: true };
    const draw = async (page) => {
        const voids = await page.evaluate(async (one) => (await import("/tests/gltf-page.js")).draw(one), view);
        await page.screenshot({ path });
        return voids;
    };
    console.log(await withFolder(folder, "tests/gltf-page.html", draw));
}

await { seal, look }[process.argv[2]](...process.argv.slice(3));
