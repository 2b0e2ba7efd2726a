// The parts of a change, and what becomes of them when the files have moved on since they were made.
import { isSameJson, parseText, withChanges } from "./changes.js";
import { counterparts, entriesOf, isPalette, PALETTES, translation } from "./recolor.js";

/** @typedef {import("./world.js").Document} Document */
/** @typedef {{kind: "patch", file: Document, changes: import("./changes.js").Changes}} PatchPart */
/** @typedef {{kind: "rewrite", file: Document, text: string, isOvertaken?: boolean}} RewritePart */
/** @typedef {{kind: "paint", file: import("./world.js").Picture, width: number, height: number, patches: import("./raster.js").Repaint[]}} PaintPart */
/** @typedef {{kind: "revert", file: import("./world.js").Role, keep: boolean, text: string, copy?: string}} RevertPart `text` is the saved one. */
/** @typedef {PatchPart | RewritePart | PaintPart | RevertPart} Part */

/** A file's JSON once a part has landed. @param {any} json @param {Part} part */
export function after(json, part) {
    return part.kind === "patch" ? withChanges(json, part.changes) : part.kind === "paint" ? json : parseText(part.text) ?? json;
}

/** Whether a part is just what made one text into the other. @param {PatchPart | RewritePart} part @param {string} old @param {string} text */
export function explains(part, old, text) {
    return part.kind === "rewrite" ? part.text === text : isSameJson(after(parseText(old), part), parseText(text));
}

/** The same changes, for a list whose entries have moved. Those of an entry that is gone are left out.
 * @param {PatchPart["changes"]} changes @param {string} list @param {any[]} olds @param {any[]} news @returns {PatchPart["changes"]} */
function retargeted(changes, list, olds, news) {
    const places = counterparts(olds, news);
    return changes.flatMap(([pointer, value]) => {
        const [, key, index, rest] = /^\/(\w+)\/(\d+)(.*)$/.exec(pointer) ?? [];
        const place = places[Number(index)] ?? Number(index) + news.length - olds.length;
        return key !== list ? [[pointer, value]] : place < 0 ? [] : [[`/${list}/${place}${rest}`, value]];
    });
}

/** Makes parts that were made on one version of a file mean the same on another. Gives whether any stroke changed colour.
 * @param {Part[]} parts @param {Document} file @param {any} old @param {any} json */
export function rebase(parts, file, old, json) {
    if (!isPalette(file)) return false;
    const olds = entriesOf(file, old), news = entriesOf(file, json), translate = translation(file, olds, news);
    let isRepainted = false;
    for (const part of parts) {
        if (part.kind === "patch" && part.file === file) part.changes = retargeted(part.changes, PALETTES[file].list, olds, news);
        if (part.kind !== "paint" || part.file !== PALETTES[file].picture || !translate) continue;
        for (const patch of part.patches) [patch.before, patch.pixels] = [patch.before.map(translate), patch.pixels.map(translate)];
        isRepainted = true;
    }
    return isRepainted;
}
