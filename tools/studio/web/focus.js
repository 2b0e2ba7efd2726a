// Keeps the keyboard's place, and the sections that are open, when a part of the page is drawn again.

const CONTROLS = "button, input, select, textarea, summary, a[href], [tabindex='0']";

/** @typedef {{control: HTMLElement, name: string, index: number, ancestors: Element[]}} Place */

/** The titles of the sections that an element is in, with its own if it is one. @param {Element | null | undefined} inner @returns {string} */
function sectionsOf(inner) {
    const section = inner?.closest("details");
    return section ? `${sectionsOf(section.parentElement)}/${section.querySelector("summary")?.firstChild?.textContent}` : inner?.closest("[id]")?.id ?? "";
}

/** What a control's replacement is known by. @param {Element} control */
const nameOf = (control) => [sectionsOf(control), control.closest("[data-key]")?.getAttribute("data-key"), control.tagName,
    control.getAttribute("aria-label") ?? (control.querySelector(".name") ?? control.closest("label") ?? control).textContent].join("/");

/** @param {ParentNode} parent */
const controlsIn = (parent) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(CONTROLS)]).filter((control) => !control.matches(":disabled") && control.checkVisibility());

/** @param {HTMLElement} control @returns {Place} */
function placeOf(control) {
    const ancestors = [];
    for (let parent = control.parentElement; parent; parent = parent.parentElement) ancestors.push(parent);
    return { control, ancestors, name: nameOf(control), index: controlsIn(document).indexOf(control) };
}

/** To the same control, its namesake, or whatever now stands where it stood. @param {Place} place */
function goBack({ control, name, index, ancestors }) {
    const all = controlsIn(document), near = controlsIn(ancestors.find((parent) => parent.isConnected) ?? document);
    /** @param {HTMLElement} other */
    const distance = (other) => Math.abs(all.indexOf(other) - index);
    const namesakes = near.filter((other) => nameOf(other) === name);
    const heir = all.includes(control) ? control : (namesakes.length ? namesakes : near).sort((a, b) => distance(a) - distance(b))[0];
    heir?.focus({ preventScroll: true });
    if (heir instanceof HTMLInputElement && control instanceof HTMLInputElement && heir.type === "text" && heir.value === control.value) {
        heir.setSelectionRange(control.selectionStart, control.selectionEnd);
    }
}

const isLost = () => document.activeElement === document.body;

/** @type {Place | undefined} The last outside a dialog. */
let place;
let wasPointed = false;

/** Gives a function that takes the focus back to where it last was, though that be drawn again meanwhile. */
export function bookmark() {
    const marked = place;
    return marked && (() => goBack(marked));
}

/** Whether the focus is where a click left it, and not where the keyboard took it. */
export const isPointing = () => wasPointed;

export function keepFocus() {
    addEventListener("pointerdown", () => (wasPointed = true), { capture: true });
    addEventListener("keydown", ({ key }) => (wasPointed &&= !["Tab", "Enter", "Escape"].includes(key)), { capture: true });
    /** @type {Set<string>} */
    const opened = new Set();
    addEventListener("focusin", ({ target }) => {
        if (target instanceof HTMLElement && !target.closest("dialog")) place = placeOf(target);
    });
    addEventListener("focusout", () => setTimeout(() => isLost() && !document.querySelector("dialog") && (place = undefined)));
    // A toggle's event comes later than a redraw may, so the attribute is watched.
    new MutationObserver((changes) => {
        for (const { type, target, addedNodes } of changes) {
            if (type === "attributes" && target instanceof HTMLDetailsElement && target.isConnected) opened[target.open ? "add" : "delete"](sectionsOf(target));
            for (const added of addedNodes) {
                if (!(added instanceof Element) || added.closest("dialog")) continue;
                for (const section of [added, ...added.querySelectorAll("details")]) {
                    if (section instanceof HTMLDetailsElement && opened.has(sectionsOf(section))) section.open = true;
                }
            }
        }
        const removed = changes.flatMap((change) => [...change.removedNodes]);
        const wasTaken = removed.some((node) => node instanceof HTMLDialogElement || node === place?.control || place?.ancestors.includes(/** @type {Element} */ (node)));
        if (place && wasTaken && isLost()) goBack(place);
    }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["open"] });
}
