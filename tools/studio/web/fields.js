// Labelled inputs. Numbers are typed in text fields, since a number field drops a decimal comma in
// some browsers and a point in others.
import { element } from "./dom.js";
import { parseDecimal, typed } from "./numbers.js";

/** @typedef {{label: string, unit?: string, low: number, high: number, whole?: boolean, usual?: number | string, about?: string}} Quantity
 * One with a `usual` value may be left empty. */

/** @param {string} label @param {HTMLElement} input @param {{unit?: string | Node, about?: string}} [more] */
function row(label, input, { unit, about } = {}) {
    input.setAttribute("aria-label", label);
    return element("label", { className: "field", title: about ?? "" }, element("span", {}, label),
        element("span", { className: "entry" }, input, unit && element("small", {}, unit)));
}

/** It reports each keystroke that leaves a number in range. @param {Quantity} quantity @param {unknown} value @param {(value: number | undefined) => void} change */
export function numberField(quantity, value, change) {
    const { low, high, whole, usual } = quantity, problem = element("em", { role: "alert" });
    const input = element("input", {
        type: "text", inputMode: "decimal", autocomplete: "off", spellcheck: false,
        value: typeof value === "number" ? typed(value) : "", placeholder: typeof usual === "number" ? typed(usual) : usual ?? "",
    });
    const check = () => {
        const number = parseDecimal(input.value), fits = number >= low && number <= high && (!whole || Number.isInteger(number));
        const isWrong = !fits && input.value.trim() !== "";
        input.setAttribute("aria-invalid", String(isWrong));
        problem.textContent = isWrong ? `${whole ? "A whole number" : "A number"} from ${typed(low)} to ${typed(high)}, with no thousands marks` : "";
        if (fits) change(value = number);
    };
    input.oninput = check;
    // A key goes only when the field is left, or clearing it to retype would move the key in its file.
    input.onblur = input.onchange = () => {
        if (input.value.trim() !== "" || typeof value !== "number") return;
        if (usual !== undefined) change(value = undefined);
        else input.value = typed(value);
    };
    input.onkeydown = (event) => {
        const number = parseDecimal(input.value || input.placeholder), sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!sign || Number.isNaN(number)) return;
        event.preventDefault();
        const step = Math.max(10 ** (Math.floor(Math.log10(Math.abs(number) || 1)) - 1), whole ? 1 : 0);
        input.value = typed(Math.min(Math.max(Number((number + sign * step).toPrecision(12)), low), high));
        check();
    };
    const made = row(quantity.label, input, quantity);
    made.append(problem);
    return made;
}

/** @param {string} label @param {string} value @param {(value: string) => string | undefined} change It may say what is wrong. */
export function textField(label, value, change) {
    const problem = element("em", { role: "alert" }), input = element("input", { type: "text", value, maxLength: 60, spellcheck: false });
    input.oninput = () => {
        problem.textContent = (input.value.trim() ? change(input.value.trim()) : "It needs a name") ?? "";
        input.setAttribute("aria-invalid", String(problem.textContent !== ""));
    };
    const made = row(label, input);
    made.append(problem);
    return made;
}

/** @param {string} label @param {string} value @param {(value: string) => void} change */
export function colorField(label, value, change) {
    const input = element("input", { type: "color", value, onchange: () => change(input.value) });
    return row(label, input);
}

/** @param {string} label @param {Record<string, string>} options @param {string} value @param {(value: string) => void} change */
export function menuField(label, options, value, change) {
    const menu = element("select", { onchange: () => change(menu.value) },
        ...Object.entries(options).map(([key, text]) => element("option", { value: key, selected: key === value }, text)));
    return row(label, menu);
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
        output.textContent = show(next);
    };
    input.oninput = () => {
        output.textContent = show(from(input.valueAsNumber));
        change(from(input.valueAsNumber));
    };
    set(value);
    return Object.assign(element("label", { className: "slider" }, element("span", {}, label), input, output), { set });
}
