// Usage: node jolt.js FOLDER [BITS] < POINTS
// Builds a Jolt export's height fields as its note says, and casts a ray down at each "east,north".
// It prints the height of each hit, or "miss".
import { readFileSync } from "node:fs";
import initJolt from "jolt-physics";

const Jolt = await initJolt();
const folder = process.argv[2];
const region = JSON.parse(readFileSync(`${folder}/Region.json`, "utf8"));
const [low, high] = region.elevation_m;

const shapes = region.tiles.map((tile) => {
  const settings = new Jolt.HeightFieldShapeSettings();
  settings.mOffset = new Jolt.Vec3(...tile.location);
  settings.mScale = new Jolt.Vec3(...region.scale);
  settings.mSampleCount = region.size;
  settings.mBlockSize = region.block_size;
  settings.mBitsPerSample = Number(process.argv[3] ?? region.bits_per_sample);
  settings.mMinHeightValue = low;
  settings.mMaxHeightValue = high;
  settings.mHeightSamples.resize(region.size ** 2);
  Jolt.HEAPU8.set(readFileSync(`${folder}/${tile.height}`), Jolt.getPointer(settings.mHeightSamples.data()));
  const made = settings.Create();
  if (made.HasError()) throw new Error(made.GetError().c_str());
  const shape = new Jolt.TransformedShape();
  shape.mShape = made.Get();
  made.Get().AddRef();
  shape.mShapePositionCOM = new Jolt.RVec3(0, 0, 0);
  shape.mShapeRotation = Jolt.Quat.prototype.sIdentity();
  return shape;
});

const { east_m: toEast, north_m: toNorth } = region.world_to_map;
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [east, north] = line.split(",").map(Number);
  const from = new Jolt.RVec3((east - toEast[2]) / toEast[0], high, (north - toNorth[2]) / toNorth[1]);
  const ray = new Jolt.RRayCast(from, new Jolt.Vec3(0, low - high, 0));
  const hit = new Jolt.RayCastResult();
  for (const shape of shapes) shape.CastRay(ray, hit);
  console.log(hit.mFraction <= 1 ? high + hit.mFraction * (low - high) : "miss");
}
