// Discarding the unsaved work on one file. Some changes span two files, so the other half is taken
// back too, and what the work that stays depends on is kept.
import { parseText } from "./changes.js";
import { savedText } from "./link.js";
import { counterparts, entriesOf, isPalette, meanings, paletteOf, PALETTES, repaint } from "./recolor.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {import("./changes.js").Changes} Changes */
/** @typedef {import("./recolor.js").PaletteFile} PaletteFile */

/** The files that count only if planet.json names them, each under its own key. */
const OPTIONAL = /** @type {const} */ (["overlay", "marks", "sculpt"]);

/** Where planet.json names such a file, if it does. @param {any} planet @param {string} role @param {string} name */
function pointerTo(planet, role, name) {
    if (role !== "sculpt") return planet[role] === name ? `/${role}` : undefined;
    const index = Array.isArray(planet.sculpt) ? planet.sculpt.findIndex((/** @type {any} */ entry) => (entry?.file ?? entry) === name) : -1;
    return index < 0 ? undefined : planet.sculpt.length > 1 ? `/sculpt/${index}` : "/sculpt";
}

/** The entries of `olds` that are painted, and that the palette no longer has. @param {World} world @param {PaletteFile} file @param {any[]} olds */
function orphansOf(world, file, olds) {
    const places = counterparts(olds, entriesOf(file, world.json[file])), meaningOf = meanings(file, olds), painted = new Set();
    if (places.includes(-1)) world.rasters[PALETTES[file].picture]?.forEachRun((pixel) => painted.add(meaningOf(pixel)));
    return olds.filter((_, i) => places[i] < 0 && painted.has(i));
}

/** After its palette has gone back, the picture follows. Gives the names of the entries that it still needs.
 * @param {World} world @param {PaletteFile} file @param {any[]} olds */
function followPalette(world, file, olds) {
    const orphans = orphansOf(world, file, olds);
    if (orphans.length) world.patch(file, orphans.map((entry) => [`/${PALETTES[file].list}/-`, entry]));
    repaint(world, file, olds);
    return orphans.map((entry) => `“${entry.name}”`);
}

/** What a palette needs so as to suit the saved picture: the saved colours, and the entries that were removed.
 * @param {PaletteFile} file @param {any[]} saved @param {any[]} entries @returns {Changes} */
function savedColors(file, saved, entries) {
    const { list } = PALETTES[file];
    return counterparts(saved, entries).flatMap((place, i) => {
        if (place < 0) return [[`/${list}/-`, saved[i]]];
        return /** @type {Changes} */ (String(saved[i].color) === String(entries[place].color) ? [] : [[`/${list}/${place}/color`, saved[i].color]]);
    });
}

/** After planet.json has gone back, it still names the files with work on them. Gives their names. @param {World} world @param {any} old */
function keepNames(world, old) {
    const { files } = world.state;
    const lost = OPTIONAL.filter((role) => files[role].unsaved && pointerTo(old, role, files[role].name) && !pointerTo(world.json.planet, role, files[role].name));
    for (const role of lost) {
        const entry = role === "sculpt" && old.sculpt.find((/** @type {any} */ one) => (one?.file ?? one) === files.sculpt.name);
        world.patch("planet", [entry ? ["/sculpt/-", entry] : [`/${role}`, old[role]]]);
    }
    return lost.map((role) => files[role].name);
}

/** Takes up the file on disk, and says what else came of it. With `keep`, the work is first saved beside it.
 * @param {World} world @param {import("./world.js").Role} file @param {boolean} keep */
export async function discard(world, file, keep) {
    const palette = paletteOf(file), { files } = world.state;
    const [text, paletteText] = await Promise.all([file, palette].map((role) => role && savedText(files[role].name)));
    await world.settled();
    const old = { ...world.json }, isUnsaved = (/** @type {import("./world.js").Role} */ role) => world.state.files[role].unsaved;
    const part = world.takeUp(file, keep, text ?? ""), pointer = OPTIONAL.some((role) => role === file) && pointerTo(old.planet, file, files[file].name);
    const kept = file === "planet" ? keepNames(world, old.planet)
        : isPalette(file) && isUnsaved(PALETTES[file].picture) ? followPalette(world, file, entriesOf(file, old[file])) : [];
    const colors = palette && text !== undefined && isUnsaved(palette) ? savedColors(palette, entriesOf(palette, parseText(paletteText ?? "")), entriesOf(palette, old[palette])) : [];
    if (palette && colors.length) world.patch(palette, colors);
    if (pointer && text === undefined && !kept.length) world.patch("planet", [[pointer, undefined]]);
    world.history.clear();
    await world.refresh();
    return [part.copy && `Your version is in ${part.copy}.`, kept.length && `${files[file].name} keeps ${kept.join(" and ")}, which your other work uses.`,
        palette && colors.length && `${files[palette].name} has its saved colours again.`].filter(Boolean).join(" ");
}
