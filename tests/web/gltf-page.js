// Draws a glTF export in three.js, over a background that no ground has.
import * as three from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const renderer = new three.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

// Places are [east, north, height]. It gives the number of pixels in which the background shows.
export async function draw({ files, eye, target, hidden = "", fov = 30, lamp = false }) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    const scene = new three.Scene();
    scene.background = new three.Color(0xff00ff);
    for (const file of files) {
        scene.add((await loader.loadAsync(`/${file}`)).scene);
    }
    scene.traverse((node) => (node.visible = !hidden || node.name !== hidden));
    const sun = new three.DirectionalLight(0xffffff, 3);
    sun.position.set(-1, 1.2, -0.4);
    scene.add(sun, new three.HemisphereLight(0xcfe0ff, 0x605040, 1.4));
    const place = ([east, north, height]) => new three.Vector3(east, height, -north);
    const reach = place(eye).distanceTo(place(target));
    const camera = new three.PerspectiveCamera(fov, innerWidth / innerHeight, reach / 50, reach * 20);
    camera.position.copy(place(eye));
    if (lamp) {
        sun.intensity = 0.4;
        scene.add(new three.PointLight(0xffe8c8, 14, 0, 0.8).translateOnAxis(camera.position, 1));
    }
    camera.lookAt(place(target));
    renderer.render(scene, camera);
    const gl = renderer.getContext();
    const pixels = new Uint32Array(innerWidth * innerHeight);
    gl.readPixels(0, 0, innerWidth, innerHeight, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
    return pixels.filter((pixel) => pixel === 0xffff00ff).length;
}
