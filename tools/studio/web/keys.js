// Keyboard shortcuts, and the sheet that lists them.
import { ARROWS, Cursor, PAN_PX } from "./cursor.js";
import { announce, box, byId, element, facts, showDialog } from "./dom.js";
import { isPointing } from "./focus.js";
import { TOOLS } from "./toolbox.js";

const SIZE_STEP = 1.25, ZOOM_STEP = 1.4;

/** @type {Record<string, [string, string][]>} */
const SHORTCUTS = {
    "Tools": [["B, G, I, H", "Brush, fill, picker, pan"], ["1 to 9, E", "A class or a mark; the eraser"], ["[ and ]", "Smaller and larger brush"],
        ["Shift-click", "A line from the last stroke"], ["Alt-click", "Pick the class under the pointer"], ["Ctrl-Z, Ctrl-Y", "Undo and redo"], ["Ctrl-S", "Save"]],
    "Looking": [["Space-drag, arrows", "Pan"], ["Right-drag", "Pan, or turn the 3D view"], ["Wheel, + and −", "Zoom"], ["F", "Fit the world to the screen"],
        ["P, M, O, T", "Painting, map, globe, 3D"], ["L, Shift-L", "Next and previous layer"], ["?", "This list"]],
    "With no pointer": [["C, Esc", "To the map, and back"], ["Arrows", "Move the cursor"], ["Shift-arrows", "Pan, or turn the 3D view"],
        ["Enter", "Click; hold it to drag"], ["D", "Hold down, until the next D"]],
    "On a pin": [["Tab", "To the pins, from the map"], ["PgUp, PgDn", "Go through them"], ["Enter", "Open its card"], ["Arrows", "Move it; with Shift, further"], ["Delete", "Remove it"]],
};

export function showShortcuts() {
    showDialog("Shortcuts", box("shortcuts", ...Object.entries(SHORTCUTS).map(([title, rows]) => element("section", {}, element("h3", {}, title), facts(rows)))));
}

/** @param {number} index */
function chooseView(index) {
    const chosen = byId("views").querySelectorAll("button")[index];
    chosen.click();
    announce(chosen.textContent ?? "");
}

/** @param {Element} target */
const isTyping = (target) => target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])");

/** A button that was clicked keeps the focus, but its user expects the arrows and the space bar to pan. @param {KeyboardEvent} event */
function isTheControls({ key, target }) {
    if (!(target instanceof Element) || target.matches("body, canvas")) return false;
    if (isTyping(target) || (key in ARROWS && target.matches("input"))) return true;
    return (key in ARROWS || key === " ") && !isPointing();
}

/** @param {import("./main.js").App} app @param {() => import("./main.js").Tab} openTab @param {Cursor} cursor @returns {Record<string, () => unknown>} */
function plainKeys({ screen: { camera }, pointer, toolbox }, openTab, cursor) {
    /** @param {number} factor */
    const resize = (factor) => {
        const size = toolbox.easel?.size ?? 1;
        toolbox.resize(factor > 1 ? Math.ceil(size * factor) : Math.floor(size * factor));
        if (toolbox.easel) announce(toolbox.slider.textContent ?? "");
    };
    /** @param {number} index */
    const chooseBrush = (index) => {
        const { palette } = openTab();
        palette?.choose(index);
        if (palette) announce(String(palette.entries[palette.chosen]?.name ?? "Eraser"));
    };
    /** @param {typeof TOOLS[number][0]} name */
    const chooseTool = (name) => {
        if (!toolbox.easel) return;
        toolbox.choose(name);
        announce(TOOLS.find(([tool]) => tool === toolbox.tool)?.[1] ?? "");
    };
    const zoom = (/** @type {number} */ factor) => () => camera.zoom(factor, cursor.at);
    return {
        ...Object.fromEntries(TOOLS.map(([name, , key]) => [key.toLowerCase(), () => chooseTool(name)])),
        ...Object.fromEntries([..."123456789"].map((key, i) => [key, () => chooseBrush(i)])),
        ...Object.fromEntries([..."pmot"].map((key, i) => [key, () => chooseView(i)])),
        ...Object.fromEntries(Object.entries(ARROWS).map(([key, [right, down]]) => [key, () => camera.pan(-right * PAN_PX, -down * PAN_PX)])),
        "e": () => toolbox.easel?.picture === "overlay" && chooseBrush(-1),
        "[": () => resize(1 / SIZE_STEP), "]": () => resize(SIZE_STEP),
        "+": zoom(ZOOM_STEP), "=": zoom(ZOOM_STEP), "-": zoom(1 / ZOOM_STEP),
        "c": () => cursor.enter(), "f": () => camera.fit(), "?": showShortcuts, " ": () => (pointer.pans = true),
    };
}

/** @param {import("./main.js").App} app @param {() => import("./main.js").Tab} openTab @param {import("./layer-bar.js").LayerBar} layers */
export function listenToKeys(app, openTab, layers) {
    const { world: { history }, pointer } = app, cursor = new Cursor(pointer), plain = plainKeys(app, openTab, cursor);
    Object.assign(plain, { l: () => layers.cycle(1), L: () => layers.cycle(-1) });
    addEventListener("keydown", (event) => {
        if (event.defaultPrevented || document.querySelector("dialog")) return;
        const target = /** @type {HTMLElement} */ (event.target), canUndo = !isTyping(target) && !pointer.isDragging;
        const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey; // AltGr, which some layouts need for [, is Ctrl and Alt
        const isTheBrowsers = event.altKey && !event.ctrlKey && /^([a-z\d]|Arrow\w+)$/.test(event.key);
        /** @type {Record<string, (() => unknown) | false>} */
        const commands = { s: () => byId("save").click(), y: canUndo && (() => history.redo()), z: canUndo && (() => (event.shiftKey ? history.redo() : history.undo())) };
        const action = isCommand ? commands[event.key.toLowerCase()] : !isTheBrowsers && !isTheControls(event) && plain[event.key];
        if (event.key === "Escape" && isTyping(target)) target.blur();
        if (!action) return;
        event.preventDefault();
        action();
        pointer.hover(pointer.place);
        cursor.refresh();
    });
    const stopPanning = () => {
        pointer.pans = false;
        pointer.hover(pointer.place);
    };
    addEventListener("keyup", (event) => event.key === " " && stopPanning());
    addEventListener("blur", stopPanning);
}
