// Prints a legend whose classes have been through random changes of the kinds that the page allows.
// The arguments are the page's schemas, and a legend whose classes come first.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ROCKS } from "../../tools/studio/web/class-words.js";
import { changed, changesOfKey, changesOfKind, keysOfNew, kindOf, problemOf } from "../../tools/studio/web/classes.js";
import { schemaAt, valueAt } from "../../tools/studio/web/schema.js";

const [{ legend }, { classes }] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")));
let state = 1;
const any = (list) => list[(state = (state * 48271) % 2147483647) % list.length];
const wordsOf = (path) => schemaAt(legend, `classes/0/${path}`).words;

const LAND = {
    "uplift_mm_yr": [0, 0.5], "summit_m": [300], "k_mult": [2], "lithology_mix": [0, 0.5], "age_myr": [1], "rock": ROCKS, "glaciers": [true], "volcano": [true],
    "massif": [{ floor_mm_yr: 0.1, fraction: 0.2 }], "surface/biome": wordsOf("surface/biome"), "surface/koppen": wordsOf("surface/koppen"),
    "surface/bedding": [{ thickness_m: 22 }], "surface/bedding/dip_deg": [10], "surface/bedding/strike_deg": [0, 90], "surface/bedding/thickness_m": [5],
};
const KEYS = { land: { ...LAND, landscape: wordsOf("landscape") }, lake: { ...LAND, level_m: [5] }, sea: { lake: [false], depth_m: [50] }, outline: { transparent: [true] } };

const refusals = new Set();
for (let i = 0; i < 40; i++) {
    let entry = { name: `class ${i}`, color: `#ff00${(4 * i).toString(16).padStart(2, "0")}`, uplift_mm_yr: 1 };
    for (let step = 0; step < 30; step++) {
        const [path, values] = any(Object.entries(KEYS[kindOf(entry)]));
        const changes = step === 10 ? changesOfKind(entry, keysOfNew(any(["land", "land", "lake", "lake", "sea", "outline"]), false)) : changesOfKey(entry, path, any([any(values), undefined]));
        const next = changed(entry, changes), problem = problemOf(next, classes, false);
        if (problem) refusals.add(problem);
        else entry = next;
        assert.ok(!valueAt(entry, "surface/biome") || !valueAt(entry, "surface/koppen"));
    }
    classes.push(entry);
}
assert.equal(refusals.size, 5, [...refusals].join("\n"));
assert.deepEqual(changesOfKey({ glaciers: { depth: 2 } }, "glaciers/depth", undefined), { glaciers: true });
classes.push(...ROCKS.map((rock, i) => ({ name: rock, color: `#00ff0${i}`, uplift_mm_yr: 1, rock })));
console.log(JSON.stringify({ classes }));
