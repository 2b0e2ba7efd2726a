// Keyboard shortcuts, and the sheet that lists them.
import { byId, facts, showDialog } from "./dom.js";
import { TOOLS } from "./toolbox.js";

const SIZE_STEP = 1.25, ZOOM_STEP = 1.4, PAN_PX = 80;

export function showShortcuts() {
    showDialog("Shortcuts", facts([
        ["B, G, I, H", "Brush, fill, picker, pan"], ["1 to 9, E", "Choose a class or a mark; the overlay's eraser"], ["[ and ]", "Smaller and larger brush"],
        ["Shift-click", "A straight line from the last stroke"], ["Alt-click", "Pick the class under the pointer"],
        ["Space-drag, middle-drag, arrows", "Pan"], ["Right-drag", "Pan, or turn the 3D view"], ["Wheel, + and −", "Zoom"], ["F", "Fit the world to the screen"],
        ["P, M, O, T", "Painting, map, globe, 3D terrain"], ["L, Shift-L", "Next and previous layer"],
        ["Ctrl-Z, Ctrl-Shift-Z or Ctrl-Y", "Undo and redo"], ["Ctrl-S", "Save"], ["?", "This list"]]));
}

/** Clicks one of a row's buttons, by its place or by its distance from the chosen one. @param {string} id @param {number} step @param {boolean} [isRelative] */
function clickIn(id, step, isRelative = false) {
    const buttons = [...byId(id).querySelectorAll("button")], chosen = buttons.findIndex((one) => one.getAttribute("aria-pressed") === "true");
    buttons.at(((isRelative ? chosen : 0) + step) % buttons.length)?.click();
}

/** @param {import("./main.js").App} app @param {() => import("./main.js").Tab} openTab */
export function listenToKeys({ world, screen: { camera }, pointer, toolbox }, openTab) {
    const resize = (/** @type {number} */ factor) => {
        const size = toolbox.easel?.size ?? 1;
        toolbox.resize(factor > 1 ? Math.ceil(size * factor) : Math.floor(size * factor));
    };
    /** @type {Record<string, () => unknown>} */
    const plain = {
        ...Object.fromEntries(TOOLS.map(([name, , key]) => [key.toLowerCase(), () => toolbox.easel && toolbox.choose(name)])),
        ...Object.fromEntries([..."123456789"].map((key, i) => [key, () => openTab().palette?.choose(i)])),
        ...Object.fromEntries([..."pmot"].map((key, i) => [key, () => clickIn("views", i)])),
        "e": () => toolbox.easel?.picture === "overlay" && openTab().palette?.choose(-1),
        "[": () => resize(1 / SIZE_STEP), "]": () => resize(SIZE_STEP),
        "+": () => camera.zoom(ZOOM_STEP), "=": () => camera.zoom(ZOOM_STEP), "-": () => camera.zoom(1 / ZOOM_STEP),
        "ArrowLeft": () => camera.pan(PAN_PX, 0), "ArrowRight": () => camera.pan(-PAN_PX, 0),
        "ArrowUp": () => camera.pan(0, PAN_PX), "ArrowDown": () => camera.pan(0, -PAN_PX),
        "l": () => clickIn("layers", 1, true), "L": () => clickIn("layers", -1, true),
        "f": () => camera.fit(), "?": showShortcuts, " ": () => (pointer.pans = true),
    };
    addEventListener("keydown", (event) => {
        const target = /** @type {HTMLElement} */ (event.target), isTyping = target.matches("input[type=text], select");
        const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey; // AltGr, which some layouts need for [, is Ctrl and Alt
        const isTheControls = isTyping || (target.matches("input") && event.key.startsWith("Arrow")) || (event.key === " " && target.matches(":is(button, input, summary):focus-visible"));
        const canUndo = !isTyping && !pointer.isDragging, { history } = world;
        /** @type {Record<string, (() => unknown) | false>} */
        const commands = { s: () => byId("save").click(), y: canUndo && (() => history.redo()), z: canUndo && (() => (event.shiftKey ? history.redo() : history.undo())) };
        const action = isCommand ? commands[event.key.toLowerCase()] : !isTheControls && plain[event.key];
        if (event.key === "Escape" && isTyping) target.blur();
        if (!action || document.querySelector("dialog")) return;
        event.preventDefault();
        action();
        pointer.hover(pointer.place);
    });
    const stopPanning = () => {
        pointer.pans = false;
        pointer.hover(pointer.place);
    };
    addEventListener("keyup", (event) => event.key === " " && stopPanning());
    addEventListener("blur", stopPanning);
}
