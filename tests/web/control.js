// Usage: node control.js FILE.exr COLUMN,ROW...
// Reads a Terrain3D control map with three.js, and prints "base overlay blend hole" at each place.
import { readFileSync } from "node:fs";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";

const bytes = new Uint8Array(readFileSync(process.argv[2]));
// Godot takes a lone channel that is named R, and three.js one that is named Y.
const name = Buffer.from(bytes).indexOf("chlist") + "chlist".length + 5;
if (bytes[name] !== "R".charCodeAt(0)) throw new Error("the channel is not R");
bytes[name] = "Y".charCodeAt(0);
const { data, width, height } = new EXRLoader().setDataType(FloatType).parse(bytes.buffer);
const words = new Uint32Array(data.buffer);
const channels = words.length / (width * height);
for (const place of process.argv.slice(3)) {
  const [column, row] = place.split(",").map(Number);
  const word = words[((height - 1 - row) * width + column) * channels];
  console.log(word >>> 27, (word >>> 22) & 31, (word >>> 14) & 255, (word >>> 2) & 1);
}
