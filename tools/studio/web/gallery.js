// The landscapes as brushes. Each picture is a small crop of the manual's, in man/.
import { channelsOf, unusedColor } from "./colors.js";
import { button, element } from "./dom.js";
import { LANDSCAPES, LOOKS, overrulingKeys } from "./landscapes.js";

/** Between two colours, so that a soft edge or an eye takes neither for the other. */
const LEAST_DISTANCE = 30;
const SHIFTS = [0, -32, 32];

/** The word's usual colour, or the nearest to it that no class is near. @param {string} word @param {any[]} entries */
function colorFor(word, entries) {
    const used = entries.flatMap((entry) => [entry.color ?? []].flat().map(channelsOf)), usual = channelsOf(LOOKS[word].color);
    const distance = (/** @type {number[]} */ one, /** @type {number[]} */ other) => Math.hypot(...one.map((value, i) => value - other[i]));
    const [free] = SHIFTS.flatMap((red) => SHIFTS.flatMap((green) => SHIFTS.map((blue) => [red, green, blue].map((shift, i) => usual[i] + shift))))
        .filter((color) => color.every((value) => value >= 0 && value < 256) && used.every((other) => distance(color, other) >= LEAST_DISTANCE))
        .sort((a, b) => distance(a, usual) - distance(b, usual));
    return free ? `#${free.map((value) => value.toString(16).padStart(2, "0")).join("")}` : unusedColor(entries);
}

/** Chooses the class that is most nearly the word alone, or adds one. @param {import("./palette.js").Palette} palette @param {string} word */
function chooseWord(palette, word) {
    const { entries, chosen } = palette;
    const [index] = [...entries.keys()].filter((i) => entries[i].landscape === word).sort((a, b) => overrulingKeys(entries[a]).length - overrulingKeys(entries[b]).length);
    if (index === undefined) palette.add(word, { color: colorFor(word, entries), landscape: word });
    else if (entries[chosen]?.landscape !== word) palette.choose(index);
}

/** @param {import("./palette.js").Palette} palette @param {() => void} onChoice */
export function gallery(palette, onChoice) {
    const chosen = palette.entries[palette.chosen]?.landscape;
    return element("div", { className: "gallery", role: "group", "aria-label": "Landscapes" }, ...LANDSCAPES.map((word) => {
        const choose = () => {
            chooseWord(palette, word);
            onChoice();
        };
        const tile = button(word, choose, { title: LOOKS[word].about, "aria-pressed": word === chosen });
        tile.style.setProperty("--picture", `url(landscape-${word}.jpg)`);
        return tile;
    }));
}
