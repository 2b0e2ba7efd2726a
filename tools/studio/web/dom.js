// Elements, icons and messages. Strings become text nodes, so no name is ever read as markup.

/** @typedef {Node | string | undefined | false} Child */

/**
 * Keys with a hyphen, and "role", are attributes; the others are properties.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} [properties] @param {Child[]} children
 */
export function element(tag, properties = {}, ...children) {
    const made = document.createElement(tag);
    for (const [key, value] of Object.entries(properties)) {
        if (key.includes("-") || key === "role") made.setAttribute(key, String(value));
        else Object.assign(made, { [key]: value });
    }
    fill(made, ...children);
    return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
    parent.replaceChildren(...children.filter((child) => child !== undefined && child !== false));
}

/** @param {string} className @param {Child[]} children */
export const box = (className, ...children) => element("div", { className }, ...children);

/** @param {Child[]} children */
export const hint = (...children) => element("p", { className: "hint" }, ...children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name One of icons.svg. */
export function icon(name) {
    const [picture, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
    use.setAttribute("href", `icons.svg#${name}`);
    picture.setAttribute("aria-hidden", "true");
    picture.append(use);
    return picture;
}

/** @param {string} label @param {() => unknown} onclick @param {Record<string, unknown>} [properties] */
export function button(label, onclick, properties = {}) {
    return element("button", { type: "button", onclick, ...properties }, label);
}

/** @param {string} name @param {string} label @param {string} keys @param {() => unknown} onclick */
export function iconButton(name, label, keys, onclick) {
    const title = keys ? `${label} (${keys})` : label;
    return element("button", { type: "button", className: "icon", title, "aria-label": label, onclick }, icon(name));
}

/** @param {string} color */
export function swatch(color) {
    const made = element("span", { className: "swatch" });
    made.style.background = color;
    return made;
}

/** Marks one of several buttons as chosen. @param {Iterable<Element>} buttons @param {number} index */
export function press(buttons, index) {
    [...buttons].forEach((one, i) => one.setAttribute("aria-pressed", String(i === index)));
}

/** A row of buttons of which one is chosen.
 * @template {string} Value @param {Record<Value, string>} labels @param {Value} chosen @param {(value: Value) => void} choose */
export function choices(labels, chosen, choose) {
    const values = /** @type {Value[]} */ (Object.keys(labels));
    const row = box("choices", ...values.map((value, i) => button(labels[value], () => {
        press(row.children, i);
        choose(value);
    }, { value })));
    press(row.children, values.indexOf(chosen));
    return row;
}

/** A section that starts closed. focus.js keeps it open across a redraw. @param {string} title @param {Child[]} children */
export const disclosure = (title, ...children) => element("details", {}, element("summary", {}, title), ...children);

/** Has a screen reader say what the eye sees at once. @param {string} message */
export function announce(message) {
    fill(byId("announcer"), message);
}

const TOAST_MS = 3000, ERROR_MS = 9000;

/** A message that goes by itself. @param {string} message @param {boolean} [isError] */
export function toast(message, isError = false) {
    const made = element("p", { className: isError ? "error" : "", role: isError ? "alert" : "status", onclick: () => made.remove() }, message);
    fill(byId("toasts"), made);
    setTimeout(() => made.remove(), isError ? ERROR_MS : TOAST_MS);
}

/** @param {string} title @param {Child[]} children */
export function showDialog(title, ...children) {
    /** @type {HTMLDialogElement} */
    const dialog = element("dialog", { "aria-label": title, onclose: () => dialog.remove() },
        element("header", {}, element("h2", {}, title), iconButton("close", "Close", "Esc", () => dialog.close())), ...children);
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
}

/** A table of names and values. @param {[string, Child][]} rows */
export function facts(rows) {
    return element("dl", {}, ...rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}
