// A pixel means what its colour stands for in the legend or the marks. When colours change, the
// pixels change with them, so that each keeps its meaning.
import { pixelOf, pixelsOf } from "./colors.js";
import { together } from "./history.js";

/** Which picture each file gives the colours of, and its list of them. */
export const PALETTES = /** @type {const} */ ({ legend: { picture: "painting", list: "classes" }, marks: { picture: "overlay", list: "marks" } });

/** @typedef {keyof typeof PALETTES} PaletteFile */

/** Less opaque pixels count as blank, whatever their colour. */
const LEAST_ALPHA = 128;

/** @param {string} file @returns {file is PaletteFile} */
export const isPalette = (file) => file in PALETTES;

/** @param {string} picture */
export const paletteOf = (picture) => /** @type {PaletteFile[]} */ (Object.keys(PALETTES)).find((file) => PALETTES[file].picture === picture);

/** @param {PaletteFile} file @param {any} json @returns {any[]} */
export function entriesOf(file, json) {
    const entries = json?.[PALETTES[file].list];
    return Array.isArray(entries) ? entries.map(Object) : [];
}

/** Where each entry is in another version of its list, or -1: by its name, its colour, or else its place. @param {any[]} olds @param {any[]} news */
export function counterparts(olds, news) {
    const places = olds.map(() => -1);
    /** @type {((old: any, other: any, isSamePlace: boolean) => boolean)[]} */
    const likenesses = [(old, other) => old.name === other.name, (old, other) => pixelsOf(old)[0] === pixelsOf(other)[0],
        (_old, _other, isSamePlace) => isSamePlace && olds.length === news.length];
    for (const isLike of likenesses) {
        olds.forEach((old, i) => {
            if (places[i] < 0) places[i] = news.findIndex((other, j) => !places.includes(j) && isLike(old, other, i === j));
        });
    }
    return places;
}

/** @param {number} a @param {number} b */
const squaredDistance = (a, b) => ((a & 255) - (b & 255)) ** 2 + (((a >> 8) & 255) - ((b >> 8) & 255)) ** 2 + (((a >> 16) & 255) - ((b >> 16) & 255)) ** 2;

/** Gives for a pixel the entry that it stands for, or -1. A class takes the colours nearest to it, and a mark only its own.
 * @param {PaletteFile} file @param {any[]} entries */
export function meanings(file, entries) {
    const colors = entries.flatMap((entry, index) => pixelsOf(entry).filter(Boolean).map((color) => ({ color, index })));
    return (/** @type {number} */ pixel) => {
        let meant = -1, least = pixel >>> 24 < LEAST_ALPHA ? 0 : file === "legend" ? Infinity : 1;
        for (const { color, index } of colors) {
            const distance = squaredDistance(pixel, color);
            if (distance < least) [meant, least] = [index, distance];
        }
        return meant;
    };
}

/** Gives for a pixel the one that means the same in `news`, or undefined if no colour has moved.
 * @param {PaletteFile} file @param {any[]} olds @param {any[]} news @returns {((pixel: number) => number) | undefined} */
export function translation(file, olds, news) {
    const places = counterparts(olds, news), [oldColors, newColors] = [olds, news].map((entries) => entries.map(pixelsOf));
    if (places.every((place, i) => place < 0 || String(oldColors[i]) === String(newColors[place]))) return undefined;
    const oldMeaning = meanings(file, olds), newMeaning = meanings(file, news);
    return (pixel) => {
        const meant = oldMeaning(pixel), place = places[meant] ?? -1;
        if (place < 0) return pixel;
        const colors = newColors[place], exact = oldColors[meant].indexOf(pixel);
        if (exact >= 0 && !colors.includes(pixel)) return colors[exact] || colors[0] || pixel;
        return newMeaning(pixel) === place ? pixel : colors[0] || pixel;
    };
}

/** Repaints a palette's picture from the colours of `olds` to those that it has now.
 * @param {import("./world.js").World} world @param {PaletteFile} file @param {any[]} olds @returns {import("./history.js").Step[]} */
export function repaint(world, file, olds) {
    const { picture } = PALETTES[file], raster = world.rasters[picture], translate = translation(file, olds, entriesOf(file, world.json[file]));
    if (!raster || !translate) return [];
    raster.forEachRun((pixel, y, left, right) => {
        const wanted = translate(pixel);
        if (wanted !== pixel) raster.write(y, left, right, (start, end) => raster.pixels.fill(wanted, start, end));
    });
    return [world.stroke(picture, raster.finish())];
}

/** Gives a class or a mark another colour, as one change with its repaint. It may say why it cannot.
 * @param {import("./world.js").World} world @param {PaletteFile} file @param {number} index @param {string} color */
export function recolor(world, file, index, color) {
    const olds = entriesOf(file, world.json[file]), owner = olds.find((entry) => pixelsOf(entry).includes(pixelOf(color)));
    if (owner) return `“${owner.name}” has that colour already.`;
    const pointer = `/${PALETTES[file].list}/${index}/${Array.isArray(olds[index].color) ? "color/0" : "color"}`;
    world.history.add(together([world.patch(file, [[pointer, color]]), ...repaint(world, file, olds)]));
    return undefined;
}
