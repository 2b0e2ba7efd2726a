// Labelled inputs. Numbers are typed in text fields, since a number field drops a decimal comma in
// some browsers and a point in others.
import { element } from "./dom.js";
import { readNumber, stepped, typed } from "./numbers.js";
import { Typing } from "./typing.js";

/** @typedef {{label: string, unit?: string, low: number, high: number, whole?: boolean, usual?: number | string, about?: string, words?: Record<string, unknown>}} Quantity
 * One with a `usual` value may be left empty. Each of its `words` may be typed, and stands for a value. */

/** @param {string} label @param {HTMLElement} input @param {{unit?: string | Node, about?: string}} [more] */
function row(label, input, { unit, about } = {}) {
    input.setAttribute("aria-label", label);
    return element("label", { className: "field", title: about ?? "" }, element("span", {}, label),
        element("span", { className: "entry" }, input, unit && element("small", {}, unit)));
}

/** @param {Typing} typing @param {{unit?: string, about?: string}} [more] */
function typedRow({ label, input, message }, more) {
    const made = row(label, input, more);
    made.append(message);
    return made;
}

/**
 * It reports a number in range, once it is all typed: at Enter, at an arrow key or when it is left.
 * @param {Quantity} quantity @param {unknown} value
 * @param {(value: any) => unknown} change It may refuse, by giving a string that says why.
 */
export function numberField(quantity, value, change) {
    const { usual } = quantity, words = new Map(Object.entries(quantity.words ?? {}));
    const input = element("input", {
        type: "text", inputMode: "decimal", autocomplete: "off", spellcheck: false,
        value: typeof value === "number" ? typed(value) : [...words].find(([, meant]) => meant === value)?.[0] ?? "",
        placeholder: typeof usual === "number" ? typed(usual) : usual ?? "",
    });
    /** @param {unknown} number */
    const take = (number) => {
        const refusal = number === value ? undefined : change(number);
        if (typeof refusal !== "string") value = number;
        return refusal;
    };
    const typing = new Typing(quantity.label, input, (text) => {
        if (!text) return usual === undefined ? {} : { text, take: () => take(undefined) };
        if (words.has(text)) return { text, take: () => take(words.get(text)) };
        const { value: number, ...remarks } = readNumber(text, quantity);
        if (remarks.problem && words.size) remarks.problem += `, or ${[...words.keys()].join(" or ")}`;
        return number === undefined ? remarks : { ...remarks, text: typed(number), take: () => take(number) };
    });
    input.onkeydown = (event) => {
        const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        const number = input.value === typing.committed && typeof value === "number" ? Number(typed(value, "."))
            : input.value ? readNumber(input.value, quantity).value : usual;
        if (!sign || typeof number !== "number") return;
        event.preventDefault();
        const next = typed(stepped(number, sign, quantity));
        typing.write(/^-?\d+[.,]\d{3}$/.test(next) ? `${next}0` : next); // with a fourth decimal it cannot be thousands
        typing.commit();
    };
    return typedRow(typing, quantity);
}

/**
 * It reports its text at Enter, or when it is left.
 * @param {string} label @param {string} value @param {(value: string) => unknown} change It may refuse, by giving a string that says why.
 * @param {{usual?: string, about?: string, maxLength?: number}} [more] One with a `usual` text may be left empty.
 */
export function textField(label, value, change, { usual, about, maxLength = 60 } = {}) {
    const input = element("input", { type: "text", value, maxLength, placeholder: usual ?? "", autocomplete: "off", spellcheck: false });
    /** @type {Typing} */
    const typing = new Typing(label, input, (text) => {
        if (text === typing.committed) return {};
        if (/\p{Cc}/u.test(text)) return { problem: "Type one line, with no tabs" };
        return text || usual !== undefined ? { text, take: () => change(text) } : { problem: "Type a name" };
    });
    return typedRow(typing, { about });
}

/** @param {string} label @param {string} value @param {(value: string) => void} change */
export function colorField(label, value, change) {
    const input = element("input", { type: "color", value, onchange: () => change(input.value) });
    return row(label, input);
}

/** @param {string} label @param {Record<string, string>} options @param {string} value @param {(value: string) => void} change @param {string} [about] */
export function menuField(label, options, value, change, about) {
    const menu = element("select", { onchange: () => change(menu.value) },
        ...Object.entries(options).map(([key, text]) => element("option", { value: key, selected: key === value }, text)));
    return row(label, menu, { about });
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} change @param {string} [about] */
export function checkField(label, checked, change, about = "") {
    const input = element("input", { type: "checkbox", checked, onchange: () => change(input.checked) });
    return element("label", { className: "check", title: about }, input, label);
}

/** @param {{label: string, low: number, high: number, logarithmic?: boolean, show: (value: number) => string}} range
 * @param {number} value @param {(value: number) => void} change */
export function sliderField({ label, low, high, logarithmic, show }, value, change) {
    const [to, from] = logarithmic ? [Math.log, Math.exp] : [Number, Number], output = element("output");
    const input = element("input", { type: "range", "aria-label": label, min: to(low), max: to(high), step: (to(high) - to(low)) / 240 });
    /** @param {number} next */
    const set = (next) => {
        input.value = String(to(next));
        input.ariaValueText = output.textContent = show(next);
    };
    input.oninput = () => {
        input.ariaValueText = output.textContent = show(from(input.valueAsNumber));
        change(from(input.valueAsNumber));
    };
    set(value);
    return Object.assign(element("label", { className: "slider" }, element("span", {}, label), input, output), { set });
}
