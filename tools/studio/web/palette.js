// A list of brushes that are entries of a JSON file: the legend's classes, or the overlay's marks.
import { recolor } from "./brushes.js";
import { hexOf, nearestEntry, pixelOf, pixelsOf, unusedColor } from "./colors.js";
import { box, button, element, swatch, toast } from "./dom.js";
import { colorField, numberField, textField } from "./fields.js";
import { together } from "./history.js";

export class Palette {
    chosen = 0;
    /** Called when the list must be drawn again. */
    redraw = () => {};
    /** Called when a number is committed, which is in `typing` until the server has it. */
    onTyping = () => {};
    /** @type {Record<string, number | undefined>} By pointer. */
    typing = {};

    /** @param {import("./world.js").World} world @param {"legend" | "marks"} file @param {string} list @param {"painting" | "overlay"} picture */
    constructor(world, file, list, picture) {
        this.world = world;
        this.file = file;
        this.list = list;
        this.picture = picture;
        world.on("json", (wasTyped) => wasTyped || (this.typing = {}));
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

    /** @param {number} index @param {string} key Such as "massif/fraction". */
    value(index, key) {
        const pointer = `/${this.list}/${index}/${key}`;
        return pointer in this.typing ? this.typing[pointer] : key.split("/").reduce((parent, step) => parent?.[step], this.entries[index]);
    }

    /** Changes keys of the chosen entry. @param {Record<string, unknown>} values @param {boolean} [wasTyped] */
    set(values, wasTyped = false) {
        this.world.edit(this.file, Object.entries(values).map(([key, value]) => [`/${this.list}/${this.chosen}/${key}`, value]), wasTyped);
    }

    /** @param {string} key @param {import("./fields.js").Quantity} quantity */
    field(key, quantity) {
        const index = this.chosen, pointer = `/${this.list}/${index}/${key}`;
        return numberField(quantity, this.value(index, key), (value) => {
            this.typing[pointer] = value;
            this.world.edit(this.file, [[pointer, value]], true);
            this.onTyping();
        });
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
        const { world, picture } = this, raster = world.rasters[picture], old = this.pixel;
        const owner = this.entries.find((entry) => pixelsOf(entry).includes(pixelOf(color)));
        if (owner) {
            toast(`“${owner.name}” has that colour already.`, true);
            return this.redraw();
        }
        const key = Array.isArray(this.entries[this.chosen].color) ? "color/0" : "color";
        const steps = [world.patch(this.file, [[`/${this.list}/${this.chosen}/${key}`, color]])];
        if (raster && old) {
            recolor(raster, old, pixelOf(color));
            steps.push(world.stroke(picture, raster.finish()));
        }
        world.history.add(together(steps));
    }

    #remove() {
        const entry = this.entries[this.chosen], raster = this.world.rasters[this.picture];
        if (pixelsOf(entry).some((pixel) => raster?.pixels.includes(pixel))) {
            return toast(`“${entry.name}” is still in the ${this.picture}. Paint over it first.`, true);
        }
        this.world.edit(this.file, [[`/${this.list}/${this.chosen}`, undefined]]);
        this.chosen = Math.max(this.chosen - 1, 0);
    }

    /** @param {HTMLElement} title @param {import("./dom.js").Child[]} fields */
    #details(title, fields) {
        const entry = this.entries[this.chosen];
        return box("details", ...fields, element("details", {}, element("summary", {}, "Name and colour"),
            textField("Name", String(entry.name), (name) => {
                if (this.entries.some((other, i) => i !== this.chosen && other.name === name)) return "That name is taken: type another";
                title.textContent = name;
                this.set({ name }, true);
                return undefined;
            }),
            entry.color && colorField("Colour", hexOf([entry.color].flat()[0]), (color) => this.#recolor(color)),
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
