// Loads the nodes of one level of a glTF export's chunks, and holds each to its stated bounds.
import { readFileSync } from "node:fs";
import { MeshoptDecoder } from "meshoptimizer";
import { Box3, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export async function loadNodes(folder, level) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    const nodes = [];
    for (const chunk of JSON.parse(readFileSync(`${folder}/manifest.json`)).chunks) {
        const bytes = new Uint8Array(readFileSync(`${folder}/${chunk.levels[level].file}`));
        const { scene } = await loader.parseAsync(bytes.buffer, "");
        scene.updateMatrixWorld();
        const stated = new Box3(new Vector3(...chunk.bounds.min), new Vector3(...chunk.bounds.max));
        for (const node of scene.children) {
            if (!node.isInstancedMesh && !stated.containsBox(new Box3().setFromObject(node))) {
                throw new Error(`${node.name} of ${chunk.levels[level].file} leaves its bounds`);
            }
            nodes.push(node);
        }
    }
    return nodes;
}
