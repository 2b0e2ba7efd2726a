// What the page says round the canvas: trouble, the draft's state, the key, and what is under the pointer.
import { showBake } from "./bake-card.js";
import { nearestEntry } from "./colors.js";
import { button, byId, element, fill, toast } from "./dom.js";
import { link } from "./link.js";
import { shown, shownLength } from "./numbers.js";
import { shapeOf } from "./shapes.js";
import { showLog } from "./sheets.js";

/** @typedef {import("./main.js").App} App */

const RULER_ROOM_PX = 140;
/** On a sphere the ruler is true at the middle of the screen, down to this share of the equator's scale. */
const LEAST_BREADTH = 0.01;

/** @param {import("./world.js").World} world */
function aboutTheServer({ outbox, state }) {
    const kept = outbox.isUnkept ? "Keep this tab open, since the browser cannot store your work" : "This browser keeps your work, even if you close the tab";
    return link.stranger ? `The server now has another world open, ${link.stranger}; reload to see that one. ${kept}, until ${state.folder} is served here again.`
        : `The server is not answering, but you can paint on. ${kept}, until graben studio runs again on this port.`;
}

/** @param {import("./dom.js").Child[]} children */
const question = (...children) => element("p", { className: "warning", role: "alert" }, ...children);

/** @param {import("./leftovers.js").Leftovers} leftovers @param {import("./leftovers.js").Leftover} leftover */
function aboutLeftover(leftovers, leftover) {
    const names = leftovers.movedOn(leftover).map((role) => leftovers.world.state.files[role].name).join(", ") || "The world";
    return question(element("span", {}, `This browser kept ${leftover.length === 1 ? "a change" : `${leftover.length} changes`} that the server never got. Since then ${names} changed.`),
        button("Add mine on top", () => leftovers.takeUp(leftover)), button("Discard mine", () => leftovers.drop(leftover)));
}

/** @param {App} app */
function watchTrouble({ world, drafts }) {
    const { leftovers } = world;
    let said = "";
    const update = () => {
        const conflicts = Object.entries(world.state.files).filter(([, file]) => file.conflict), waiting = leftovers?.waiting ?? [];
        const troubles = link.isUp ? [world.state.trouble, drafts.problem && `No draft: ${drafts.problem}`].filter(Boolean) : [aboutTheServer(world)];
        if (said === (said = JSON.stringify([troubles, conflicts.map(([role]) => role), waiting.length]))) return;
        fill(byId("banners"), ...troubles.map((trouble) => element("p", { className: "error", role: "alert" }, trouble)),
            ...conflicts.map(([role, { name }]) => question(element("span", {}, `${name} changed on disk while you had unsaved work on it.`),
                button("Keep both", () => world.revert(role, true), { title: "Saves yours as a copy beside it, and opens the one on disk." }),
                button("Discard mine", () => world.revert(role, false)))),
            ...waiting.map((leftover) => leftovers && aboutLeftover(leftovers, leftover)));
    };
    world.on("state", update);
    world.on("note", (message) => toast(message));
    drafts.addEventListener("status", update);
    link.addEventListener("change", update);
    update();
}

/** @param {App} app */
function watchDraft({ drafts, bake }) {
    const status = byId("status");
    status.onclick = () => showLog("The last draft", drafts.log);
    const update = () => {
        const { phase, ground, lane, problem, seconds } = drafts, cells = ground ? `${shownLength(ground.cell_m)} cells` : "";
        status.dataset.phase = !link.isUp || (problem && phase === "idle") ? "failed" : phase;
        status.textContent = !link.isUp ? "Waiting for the server" : phase === "terrain" ? (lane === "bake" ? "Loading the bake…" : "Eroding…") : problem ? "No draft"
            : lane === "bake" ? `${bake.state === "current" ? "Baked" : "Last bake, with new sculpting"} · ${cells}` : `Draft · ${cells} · ${shown(seconds, 2)} s`;
    };
    drafts.addEventListener("status", update);
    for (const source of [link, bake]) source.addEventListener("change", update);
    drafts.addEventListener("terrain", () => {
        byId("invitation").hidden = drafts.ground?.wetness.includes(255) ?? true;
    });
}

/** @param {import("./camera.js").Point} place @param {import("./world.js").World} world @param {number} aspect */
function whereIs(place, world, aspect) {
    const east = place.x - Math.floor(place.x);
    /** @param {number} degrees @param {string} sides */
    const angle = (degrees, sides) => `${shown(Math.round(100 * Math.abs(degrees)) / 100, 5)}° ${sides[Number(degrees < 0)]}`;
    if (shapeOf(world.json.planet) === "sphere") return `${angle(90 - 360 * place.y, "NS")}  ${angle(360 * east - 180, "EW")}`;
    const [east_km, north_km] = [east, aspect - place.y].map((share) => shown((share * world.width_m) / 1000, 4));
    return `${east_km} km E  ${north_km} km N`;
}

/** @param {App} app */
function watchPointer({ world, drafts, screen, pointer }) {
    const readout = byId("readout"), ruler = byId("ruler");
    screen.addEventListener("frame", () => {
        const { place } = pointer, cell = place ? screen.cellAt(place) : -1, { painting } = world.rasters, classes = world.json.legend.classes;
        if (pointer.isDragging) byId("invitation").hidden = true;
        if (!place || cell < 0) return fill(readout);
        const pixel = painting?.pixels[painting.index(Math.floor(place.x * painting.width), Math.floor(place.y * painting.width))];
        const { read, key, name } = drafts.coloring, value = name === "class" ? "" : read?.(cell);
        readout.textContent = [whereIs(place, world, screen.camera.aspect), `${shown(Math.round(screen.heightAt(place)) || 0)} m`,
            pixel !== undefined && Array.isArray(classes) && classes[nearestEntry(classes, pixel)]?.name,
            typeof value === "number" ? `${shown(value)} ${key.unit}` : value].filter(Boolean).join("  ·  ");
    });
    screen.addEventListener("frame", () => {
        const { scale, view, centre } = screen.camera;
        const breadth = shapeOf(world.json.planet) === "sphere" ? Math.max(Math.sin(2 * Math.PI * centre.y), LEAST_BREADTH) : 1;
        const pixel_m = scale * world.width_m * breadth, room_m = RULER_ROOM_PX * pixel_m, decade = 10 ** Math.floor(Math.log10(room_m));
        const length_m = decade * ([5, 2].find((multiple) => multiple * decade <= room_m) ?? 1);
        ruler.hidden = view === "globe" || view === "3d";
        ruler.style.width = `${length_m / pixel_m}px`;
        ruler.textContent = shownLength(length_m);
    });
}

/** @param {App} app */
export function showNotices(app) {
    watchTrouble(app);
    watchDraft(app);
    showBake(app);
    watchPointer(app);
}
