// A list of brushes that are entries of a JSON file: the legend's classes, or the overlay's marks.
import { hexOf, nearestEntry, pixelOf, pixelsOf, unusedColor } from "./colors.js";
import { box, button, disclosure, element, swatch, toast } from "./dom.js";
import { colorField, numberField, textField } from "./fields.js";
import { recolor } from "./recolor.js";
import { valueAt } from "./schema.js";

export class Palette {
    chosen = 0;
    /** Called when the list must be drawn again. */
    redraw = () => {};

    /** @param {import("./world.js").World} world @param {"legend" | "marks"} file @param {string} list @param {"painting" | "overlay"} picture */
    constructor(world, file, list, picture) {
        this.world = world;
        this.file = file;
        this.list = list;
        this.picture = picture;
    }

    /** @returns {any[]} */
    get entries() {
        const entries = this.world.json[this.file][this.list];
        return Array.isArray(entries) ? entries.map(Object) : [];
    }

    /** @returns {number | undefined} */
    get pixel() {
        return pixelsOf(this.entries[this.chosen])[0];
    }

    /** @param {number} index */
    choose(index) {
        if (index >= this.entries.length) return;
        this.chosen = index;
        this.redraw();
    }

    /** @param {number} pixel */
    pick(pixel) {
        this.choose(nearestEntry(this.entries, pixel));
    }

    /** Changes keys of an entry. @param {Record<string, unknown>} values By paths such as "massif/fraction". */
    set(values, wasTyped = false, index = this.chosen) {
        this.world.edit(this.file, Object.entries(values).map(([path, value]) => [`/${this.list}/${index}/${path}`, value]), wasTyped);
    }

    /** @param {string} path @param {import("./fields.js").Quantity} quantity */
    field(path, quantity) {
        const index = this.chosen;
        return numberField(quantity, valueAt(this.entries[index], path), (value) => this.set({ [path]: value }, true, index));
    }

    /** Adds an entry, with a name and a colour that no other has. @param {string} stem @param {object} keys */
    add(stem, keys) {
        let name = stem;
        for (let number = 2; this.entries.some((entry) => entry.name === name); number++) name = `${stem} ${number}`;
        this.chosen = this.entries.length;
        this.world.edit(this.file, [[`/${this.list}/-`, { name, color: unusedColor(this.entries), ...keys }]]);
    }

    /** What was painted in the old colour takes the new one. @param {string} color */
    #recolor(color) {
        const refusal = recolor(this.world, this.file, this.chosen, color);
        if (!refusal) return;
        toast(refusal, true);
        this.redraw();
    }

    #remove() {
        const entry = this.entries[this.chosen], raster = this.world.rasters[this.picture];
        if (pixelsOf(entry).some((pixel) => raster?.pixels.includes(pixel))) {
            return toast(`“${entry.name}” is still in the ${this.picture}. Paint over it first.`, true);
        }
        this.world.edit(this.file, [[`/${this.list}/${this.chosen}`, undefined]]);
        this.chosen = Math.max(this.chosen - 1, 0);
    }

    /** Gives the problem, if there is one. @param {number} index @param {string} name */
    #rename(index, name) {
        const isTaken = this.entries.some((other, i) => i !== index && other.name === name) || (this.file === "marks" && name === "none");
        return isTaken ? "That name is taken: type another" : this.set({ name }, true, index);
    }

    /** Colours that mean the class too, beside the one that it paints with. Gives the problem, if there is one. @param {number} index @param {string} text */
    #setOtherColors(index, text) {
        const colors = text.split(/[\s,;]+/).filter(Boolean), [first] = [this.entries[index].color].flat();
        if (colors.some((color) => !/^#?([0-9a-f]{3}){1,2}$/i.test(color))) return "Type colours such as #7fb069, with spaces between them";
        const owner = this.entries.find((other, i) => i !== index && colors.some((color) => pixelsOf(other).includes(pixelOf(color))));
        return owner ? `“${owner.name}” has one of them: type others` : this.set({ color: colors.length ? [first, ...colors.map(hexOf)] : first }, true, index);
    }

    /** @param {HTMLElement} title @param {import("./dom.js").Child[]} fields */
    #details(title, fields) {
        const index = this.chosen, entry = this.entries[index], [first, ...others] = [entry.color].flat();
        const rename = (/** @type {string} */ name) => this.#rename(index, name) ?? void (title.textContent = name);
        const more = { usual: "none", about: "These colours of the painting mean this class too.", maxLength: 255 * "#rrggbb ".length };
        return box("details", ...fields, disclosure("Name and colour", textField("Name", String(entry.name), rename),
            first && colorField("Colour", hexOf(first), (color) => this.#recolor(color)),
            first && this.file === "legend" && textField("Other colours", others.join(" "), (text) => this.#setOtherColors(index, text), more),
            button("Remove", () => this.#remove(), { className: "quiet" })));
    }

    /** @param {(index: number) => HTMLElement} summary @param {(entry: any) => import("./dom.js").Child[]} fields Of the chosen entry. */
    rows(summary, fields) {
        this.chosen = Math.min(this.chosen, this.entries.length - 1);
        return element("ul", { className: "palette" }, ...this.entries.map((entry, index) => {
            const isChosen = index === this.chosen, title = element("span", { className: "name" }, String(entry.name));
            const head = element("button", { type: "button", "aria-pressed": isChosen, onclick: () => this.choose(index) },
                swatch(entry.color ? hexOf([entry.color].flat()[0]) : "none"), title, summary(index), element("kbd", {}, index < 9 ? `${index + 1}` : ""));
            return element("li", { "data-key": `${this.list} ${index}` }, head, isChosen && this.#details(title, fields(entry)));
        }));
    }
}
