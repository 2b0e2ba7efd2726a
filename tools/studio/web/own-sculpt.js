// The studio's own entry in planet.json's "sculpt". The page adds that layer to whatever ground it shows.

/** The entry, which spans the world, and its place in the list or -1. @param {import("./world.js").World} world @param {number} width_m */
export function sculptEntry(world, width_m) {
    const file = world.state.files.sculpt.name, raster = world.rasters.sculpt, list = world.json.planet.sculpt;
    return {
        index: Array.isArray(list) ? list.findIndex((entry) => (entry?.file ?? entry) === file) : -1,
        value: { file, window_m: [0, 0, width_m, raster ? (width_m * raster.height) / raster.width : 0] },
    };
}

/** As the event "json", but not when that entry alone came or went, which leaves the ground under it as it is.
 * @param {import("./world.js").World} world @param {() => void} listener */
export function onOtherJson(world, listener) {
    const read = () => {
        const { sculpt, ...planet } = world.json.planet, { index } = sculptEntry(world, 0);
        return { index, rest: JSON.stringify({ ...world.json, planet, sculpt: [sculpt ?? []].flat().filter((_, i) => i !== index) }) };
    };
    let known = read();
    world.on("json", () => {
        const was = known;
        known = read();
        if (known.index === was.index || known.rest !== was.rest) listener();
    });
}
