// What the page says round the canvas: trouble, the draft's state, the key, and what is under the pointer.
import { showLog } from "./builds.js";
import { nearestEntry } from "./colors.js";
import { button, byId, element, fill, toast } from "./dom.js";
import { link } from "./link.js";
import { shown, shownLength } from "./numbers.js";

/** @typedef {import("./main.js").App} App */

/** @param {App} app */
function watchTrouble({ world, drafts }) {
    let said = "";
    const update = () => {
        const conflicts = Object.entries(world.state.files).filter(([, file]) => file.conflict);
        const troubles = link.isUp ? [world.state.trouble, drafts.problem && `No draft: ${drafts.problem}`].filter(Boolean)
            : ["The server is not answering. Keep painting, and keep this tab open: your work is sent when graben studio runs again."];
        if (said === (said = JSON.stringify([troubles, conflicts.map(([role]) => role)]))) return;
        /** @param {string} role */
        const keepBoth = (role) => world.revert(role, true).then((copy) => copy && toast(`Your version is in ${copy}.`));
        fill(byId("banners"), ...troubles.map((trouble) => element("p", { className: "error", role: "alert" }, trouble)),
            ...conflicts.map(([role, { name }]) => element("p", { className: "warning", role: "alert" },
                element("span", {}, `${name} changed on disk while you had unsaved work on it.`),
                button("Keep both", () => keepBoth(role), { title: "Saves yours as a copy beside it, and opens the one on disk." }),
                button("Discard mine", () => world.revert(role, false)))));
    };
    world.on("state", update);
    drafts.addEventListener("status", update);
    link.addEventListener("change", update);
}

/** @param {App} app */
function watchDraft({ drafts }) {
    const status = byId("status");
    status.onclick = () => showLog("The last draft", drafts.log);
    drafts.addEventListener("status", () => {
        const { phase, ground, lane, problem, seconds } = drafts, cells = ground ? `${shownLength(ground.cell_m)} cells` : "";
        status.dataset.phase = problem && phase === "idle" ? "failed" : phase;
        status.textContent = phase === "terrain" ? (lane === "bake" ? "Loading the bake…" : "Eroding…") : problem ? "No draft"
            : lane === "bake" ? `Baked · ${cells}` : `Draft · ${cells} · ${shown(seconds, 2)} s`;
    });
    drafts.addEventListener("terrain", () => {
        byId("invitation").hidden = drafts.ground?.wetness.includes(255) ?? true;
    });
}

/** @param {App} app */
function watchPointer({ world, drafts, screen, pointer }) {
    const readout = byId("readout"), ruler = byId("ruler");
    screen.addEventListener("frame", () => {
        const { place } = pointer, cell = place ? screen.cellAt(place) : -1, { painting } = world.rasters, classes = world.json.legend.classes;
        if (pointer.isDragging) byId("invitation").hidden = true;
        if (!place || cell < 0) return fill(readout);
        const [east_km, north_km] = [place.x - Math.floor(place.x), screen.camera.aspect - place.y].map((share) => shown((share * world.width_m) / 1000, 4));
        const pixel = painting?.pixels[painting.index(Math.floor(place.x * painting.width), Math.floor(place.y * painting.width))];
        const { read, key, name } = drafts.coloring, value = name === "class" ? "" : read?.(cell);
        readout.textContent = [`${east_km} km E  ${north_km} km N`, `${shown(Math.round(screen.heightAt(place)) || 0)} m`,
            pixel !== undefined && Array.isArray(classes) && classes[nearestEntry(classes, pixel)]?.name,
            typeof value === "number" ? `${shown(value)} ${key.unit}` : value].filter(Boolean).join("  ·  ");
    });
    screen.addEventListener("frame", () => {
        const { scale, view } = screen.camera, room_m = 140 * scale * world.width_m, decade = 10 ** Math.floor(Math.log10(room_m));
        const length_m = decade * ([5, 2].find((multiple) => multiple * decade <= room_m) ?? 1);
        ruler.hidden = view === "globe" || view === "3d";
        ruler.style.width = `${length_m / (scale * world.width_m)}px`;
        ruler.textContent = shownLength(length_m);
    });
}

/** @param {App} app */
export function showNotices(app) {
    watchTrouble(app);
    watchDraft(app);
    watchPointer(app);
}
