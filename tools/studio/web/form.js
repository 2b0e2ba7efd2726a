// Controls made from a schema, so that a new key of a file needs no new code here.
import { box, button, disclosure, toast } from "./dom.js";
import { checkField, colorField, menuField, numberField, textField } from "./fields.js";
import { readNumber, typed } from "./numbers.js";
import { ofType, rangeAt, schemaAt, splitPath } from "./schema.js";

/** @typedef {import("./schema.js").Schema} Schema */

/**
 * @typedef {object} Source
 * @property {(path: string) => any} get
 * @property {(path: string, value: unknown, wasTyped: boolean) => unknown} set Undefined removes the key. It may refuse, by giving a string that says why.
 * @property {(path: string) => any} [inherited] What an absent key stands for, where that is known.
 */

/**
 * @typedef {object} Wording What the schema does not say of a key.
 * @property {string} [label]
 * @property {string} [unit]
 * @property {string} [about]
 * @property {unknown} [usual] What an empty field shows.
 * @property {Record<string, string>} [options] A menu's words and their texts.
 * @property {unknown} [start] What ticking it sets. An object that has this gets a box to tick.
 * @property {boolean} [canBeFalse] False takes away what is inherited.
 * @property {string} [automatic] What an absent flag does, where that is neither on nor off.
 * @property {(count: number) => object} [newItem] A list of objects that has this can be edited. The words of its items have * for their number.
 * @property {boolean} [hidden]
 */

/** The endings of keys. Longer ones come before those that end them. */
const UNITS = Object.entries({ mm_yr: "mm/yr", m2_yr: "m²/yr", m_yr: "m/yr", c_km: "°C/km", m3_s: "m³/s", m_s: "m/s", km2: "km²", m2: "m²",
    km: "km", m: "m", deg: "°", myr: "Myr", yr: "yr", px: "px", c: "°C", mb: "MB" });

/** A label and a unit, from a key such as "fold_wavelength_m". @param {string} key */
function wordingOfKey(key) {
    const [ending, unit] = UNITS.find(([name]) => key.endsWith(`_${name}`)) ?? [];
    const name = (ending ? key.slice(0, -ending.length - 1) : key).replaceAll("_", " ");
    return { label: name[0].toUpperCase() + name.slice(1), unit };
}

/** One key of a source, and the control that suits its type. */
class Key {
    /** @param {Schema} root @param {Source} source @param {Record<string, Wording>} words @param {string} path */
    constructor(root, source, words, path) {
        const [parent, key] = splitPath(path), schema = schemaAt(root, path);
        this.source = source;
        this.path = path;
        this.schema = schema;
        this.wording = { ...wordingOfKey(key), about: schema.about, usual: schema.usual, ...words[path.replace(/\/\d+(?=\/|$)/g, "/*")], ...words[path] };
        this.value = source.get(path);
        this.inherited = source.inherited?.(path);
        /** @type {any} */
        this.usual = this.inherited ?? this.wording.usual;
        this.isRequired = Boolean(ofType(schemaAt(root, parent), "object")?.required?.includes(key)) && this.usual === undefined;
        this.canBeFalse = Boolean(this.wording.canBeFalse) && (this.inherited !== undefined || this.value === false);
        this.inner = (at = path) => schemaFields(root, source, words, at);
    }

    /** A key of what is only `true` makes an object of that. @param {unknown} value @param {boolean} wasTyped */
    #set(value, wasTyped) {
        const [parent, key] = splitPath(this.path), { source } = this;
        return parent && source.get(parent) === true ? source.set(parent, { [key]: value }, wasTyped) : source.set(this.path, value, wasTyped);
    }

    /** A menu or a box has no place for a refusal, so it is put back. @param {HTMLElement} control @param {unknown} value */
    #choose(control, value) {
        const refusal = this.#set(value, false);
        if (typeof refusal !== "string") return;
        toast(`${refusal}.`, true);
        control.replaceWith(this.control() ?? "");
    }

    #number() {
        const { wording, usual } = this, choices = ofType(this.schema, "choice")?.words ?? [];
        const words = { ...Object.fromEntries(choices.map((word) => [word, word])), ...(this.canBeFalse && { none: false }) };
        return numberField({ ...wording, ...rangeAt(this.schema), words, usual: this.isRequired ? undefined : usual ?? "usual" }, this.value, (value) => this.#set(value, true));
    }

    /** @param {string[]} words */
    #menu(words) {
        const { label, about, options = Object.fromEntries(words.map((word) => [word, word.replaceAll("_", " ")])) } = this.wording;
        const chosen = this.value === false ? "false" : String(this.value ?? ""), usual = String(options[this.usual] ?? this.usual ?? "usual");
        const all = { ...(!this.isRequired && { "": this.usual in options ? `(${usual})` : usual }), ...(this.canBeFalse && { false: "none" }), ...options };
        /** @type {HTMLElement} */
        const menu = menuField(label, { ...all, [chosen]: Reflect.get(all, chosen) ?? chosen }, chosen, (word) => this.#choose(menu, word === "false" ? false : word || undefined), about);
        return menu;
    }

    /** A flag, or an object that is on or off, with its keys while it is on. */
    #switch() {
        const { label, about, start = true } = this.wording, isOn = Boolean(this.value ?? this.usual);
        const off = this.usual || this.canBeFalse ? false : undefined, on = this.usual ? undefined : start;
        /** @type {HTMLElement} */
        const control = box("switch", checkField(label, isOn, (checked) => this.#choose(control, checked ? on : off), about),
            isOn && ofType(this.schema, "object") && box("inner", ...this.inner()));
        control.dataset.key = this.path;
        return control;
    }

    /** A flag that is on, off or left to the build. */
    #threeWay() {
        const { label, about, automatic = "" } = this.wording, chosen = this.value === undefined ? "" : String(Boolean(this.value));
        /** @type {HTMLElement} */
        const control = box("switch", menuField(label, { "": automatic, true: "yes", false: "no" }, chosen, (word) => this.#choose(control, word ? word === "true" : undefined), about),
            chosen === "true" && ofType(this.schema, "object") && box("inner", ...this.inner()));
        control.dataset.key = this.path;
        return control;
    }

    /** A list in one field, with ; between its items. @param {(text: string) => {value?: unknown, problem?: string}} read @param {number} least */
    #parts(read, least) {
        const { label, about } = this.wording, spell = (/** @type {unknown} */ item) => (Array.isArray(item) ? item.map((number) => typed(number)).join(" ") : item);
        return textField(label, [this.value ?? []].flat().map(spell).join("; "), (text) => {
            const items = text.split(";").map((part) => part.trim()).filter(Boolean).map(read);
            if (items.length && items.length < least) return `Type ${least} or more, with ; between them`;
            return items.find(({ problem }) => problem)?.problem ?? this.#set(items.length ? items.map(({ value }) => value) : undefined, true);
        }, { usual: "one; another", about, maxLength: 1000 });
    }

    /** @param {Schema} point @param {number} least */
    #points(point, least) {
        return this.#parts((text) => {
            const read = text.split(/,?\s+/).map((part) => readNumber(part, rangeAt(point, "0")));
            return read.length === point.min ? read.find(({ problem }) => problem) ?? { value: read.map(({ value }) => value) } : { problem: "Type east and north, as in 0 500; 900 500" };
        }, least);
    }

    /** @param {Schema} list @param {(count: number) => object} newItem */
    #items({ max = Infinity }, newItem) {
        const { path, source } = this, items = Array.isArray(this.value) ? this.value : [];
        const rows = items.map((item, i) => {
            const remove = () => source.set(items.length > 1 ? `${path}/${i}` : path, undefined, false);
            const row = disclosure(`${i + 1}. ${item?.name ?? item?.file ?? (typeof item === "string" ? item : "")}`,
                ...typeof item === "object" ? this.inner(`${path}/${i}`) : [], button("Remove", remove, { className: "quiet" }));
            row.dataset.key = `${path}/${i}`;
            return row;
        });
        const add = () => (items.length ? source.set(`${path}/-`, newItem(items.length), false) : this.#set([newItem(0)], false));
        const section = disclosure(this.wording.label, ...rows, items.length < max && button("Add one", add, { className: "quiet" }));
        section.dataset.key = path;
        return section;
    }

    #text() {
        const { label, about } = this.wording, usual = this.isRequired ? undefined : String(this.usual ?? "");
        return textField(label, String(this.value ?? ""), (text) => this.#set(text || undefined, true), { usual, about, maxLength: ofType(this.schema, "string")?.max });
    }

    /** Numbers in one field, so that the list is committed whole. A comma may be a decimal mark. @param {Schema} list @param {Schema} item */
    #numbers({ min = 1, max = min }, item) {
        const { label, unit, about } = this.wording, spell = (/** @type {unknown} */ value) => [value ?? []].flat().map((number) => typed(Number(number))).join("; ");
        return textField(unit ? `${label} (${unit})` : label, spell(this.value), (text) => {
            if (!text) return this.#set(undefined, true);
            const read = text.split(/;|,\s/).map((part) => readNumber(part, { ...rangeAt(item), unit }));
            if (read.length < min || read.length > max) return `Type ${max > min ? `${min} to ${max}` : min} numbers, with ; between them`;
            return read.find(({ problem }) => problem)?.problem ?? this.#set(read.map(({ value }) => value), true);
        }, { usual: this.isRequired ? undefined : typeof this.usual === "string" ? this.usual : spell(this.usual), about, maxLength: 1000 });
    }

    #section() {
        const controls = this.inner();
        if (!controls.length) return undefined;
        const section = disclosure(this.wording.label, ...controls);
        section.dataset.key = this.path;
        return section;
    }

    /** @returns {HTMLElement | undefined} */
    control() {
        const { schema, wording } = this, has = (/** @type {string[]} */ ...types) => ofType(schema, ...types), list = has("list");
        if (wording.hidden) return undefined;
        if (wording.automatic) return this.#threeWay();
        if (list && wording.newItem) return this.#items(list, wording.newItem);
        if (list?.item?.type === "string") return this.#parts((value) => ({ value }), 1);
        if (list?.item?.type === "list") return this.#points(list.item, list.min ?? 1);
        if (has("boolean") || wording.start !== undefined) return this.#switch();
        if (list?.item && ofType(list.item, "number", "integer")) return this.#numbers(list, list.item);
        if (has("number", "integer")) return this.#number();
        if (has("choice") || wording.options) return this.#menu(has("choice")?.words ?? []);
        if (has("string")) return this.#text();
        if (schema.type === "color") return colorField(wording.label, String(this.value ?? this.usual ?? "#808080"), (color) => this.#set(color, false));
        return has("object") && this.#section();
    }
}

/** The control of one key. @param {Schema} schema @param {Source} source @param {Record<string, Wording>} words By path. @param {string} path */
export const schemaField = (schema, source, words, path) => new Key(schema, source, words, path).control();

/** The controls of all the keys of an object. @param {Schema} schema @param {Source} source @param {Record<string, Wording>} [words] By path.
 * @param {string} [path] Of the object. @returns {HTMLElement[]} */
export function schemaFields(schema, source, words = {}, path = "") {
    const keys = Object.keys(ofType(schemaAt(schema, path), "object")?.keys ?? {});
    return keys.flatMap((key) => schemaField(schema, source, words, path ? `${path}/${key}` : key) ?? []);
}
