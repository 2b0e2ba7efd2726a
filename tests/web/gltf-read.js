// Reads a glTF export with gltf-validator and three.js.
//   validate FILE...          fails on any error or warning
//   drop DIR LEVEL NODE       for each "east north" on stdin, prints "height east north up r g b" of
//                             what a falling ray meets on the nodes of that name, or "none"
//   copies DIR                prints "east north height yaw scale name" for each scattered thing
import { readFileSync } from "node:fs";
import { validateBytes } from "gltf-validator";
import { Color, Matrix4, Quaternion, Raycaster, Triangle, Vector3 } from "three";
import { loadNodes } from "./gltf-load.js";

async function validate(...paths) {
    for (const path of paths) {
        const { issues } = await validateBytes(new Uint8Array(readFileSync(path)));
        if (issues.numErrors || issues.numWarnings) {
            throw new Error(`${path}: ${JSON.stringify(issues.messages.filter((one) => one.severity < 2))}`);
        }
    }
    console.log(`${paths.length} valid`);
}

function describe({ point, normal, face, barycoord, object }) {
    const colors = object.geometry.attributes.color;
    const linear = colors ? Triangle.getInterpolatedAttribute(colors, face.a, face.b, face.c, barycoord, new Vector3()) : [0, 0, 0];
    const rgb = new Color(...linear).convertLinearToSRGB().toArray();
    return [point.y, normal.x, -normal.z, normal.y, ...rgb.map((share) => 255 * share)];
}

async function drop(folder, level, name) {
    const nodes = (await loadNodes(folder, Number(level))).filter((node) => node.name === name);
    for (const line of readFileSync(0, "utf8").trim().split("\n")) {
        const [east, north] = line.split(/[ ,]/).map(Number);
        const [hit] = new Raycaster(new Vector3(east, 9000, -north), new Vector3(0, -1, 0)).intersectObjects(nodes);
        console.log(hit ? describe(hit).map((number) => number.toFixed(4)).join(" ") : "none");
    }
}

async function copies(folder) {
    const [matrix, foot, turn, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];
    for (const node of await loadNodes(folder, 0)) {
        for (let i = 0; i < (node.isInstancedMesh ? node.count : node.children.length); i++) {
            if (node.isInstancedMesh) {
                node.getMatrixAt(i, matrix);
            } else {
                matrix.copy(node.children[i].matrix);
            }
            matrix.premultiply(node.matrixWorld).decompose(foot, turn, scale);
            const facing = new Vector3(0, 0, -1).applyQuaternion(turn);
            const yaw = ((Math.atan2(facing.x, -facing.z) * 180) / Math.PI + 360) % 360;
            console.log(...[foot.x, -foot.z, foot.y, yaw, scale.x].map((number) => number.toFixed(2)), node.userData.name);
        }
    }
}

await { validate, drop, copies }[process.argv[2]](...process.argv.slice(3));
