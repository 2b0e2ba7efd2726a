// The dialogs that give a build's result.
import { box, button, element, facts, hint, showDialog } from "./dom.js";
import { causeOf, get } from "./link.js";
import { shown, shownLength } from "./numbers.js";

/** @param {any} plan */
export function planSheet(plan) {
    /** @type {[string, (row: any) => string][]} */
    const columns = [["Class", (row) => row.name], ["Area", (row) => `${shown((row.cells * plan.cell_m ** 2) / 1e6)} km²`],
        ["Typical slope", (row) => `${shown(row.typical_deg, 2)}°`], ["Divides", (row) => `${shown(row.divide_deg, 2)}°`],
        ["Relief", (row) => `${shown(row.relief_m, 2)} m`], ["Top", (row) => `${shown(row.top_m, 2)} m`], ["Ground", (row) => row.word]];
    const figures = [[`${shown(plan.width)} × ${shown(plan.height)}`, `cells of ${shownLength(plan.cell_m)}`],
        [`${shown(100 * plan.land_share, 2)} %`, `land, in ${shown(plan.landmass_count)} ${plan.landmass_count === 1 ? "piece" : "pieces"}`],
        [`${shown(plan.top_m ?? 0, 2)} m`, "at the highest"], [`${shown(plan.time_s, 2)} s`, "to bake on two cores"],
        [`${shown(plan.memory_mb, 2)} MB`, `memory; ${shown(plan.disk_mb, 2)} on disk`]];
    return [box("figures", ...figures.map(([value, label]) => element("p", {}, element("b", {}, value), label))),
        element("table", {}, element("tr", {}, ...columns.map(([name]) => element("th", {}, name))),
            ...(plan.classes ?? []).map((/** @type {any} */ row) => element("tr", {}, ...columns.map(([, cell]) => element("td", {}, cell(row)))))),
        ...(plan.warnings ?? []).map((/** @type {string} */ warning) => element("p", { className: "warning" }, warning))];
}

/** @param {string} title @param {string} log */
export function showLog(title, log) {
    showDialog(title, element("pre", {}, log || "Nothing was out of date."));
}

/** @param {string} log */
const folded = (log) => element("details", {}, element("summary", {}, "Log"), element("pre", {}, log));

/** @param {string} title @param {import("./link.js").Outcome} outcome @param {{trouble: string, label: string, act: () => unknown}} [remedy] */
export function showFailure(title, { status, log }, remedy) {
    const dialog = showDialog(`${title} failed`, element("p", { className: "error" }, remedy?.trouble ?? (status < 0 ? "It was stopped." : causeOf(log))),
        remedy && box("buttons", button(remedy.label, () => (dialog.close(), remedy.act()), { className: "primary" })), folded(log));
}

/** @param {string} folder The world's. @param {string} target @param {string} log */
export async function showExport(folder, target, log) {
    const note = await get("product", { lane: "bake", name: `${target}/README.txt` }).then((bytes) => new TextDecoder().decode(bytes), () => "");
    const map = target === "web" && element("a", { href: "/world/out/web/index.html", target: "_blank" }, "Open the web map");
    showDialog("Exported and checked", facts([["Folder", `${folder}/out/${target}`]]), map && element("p", { className: "buttons" }, map),
        note ? element("pre", {}, note) : hint("It is ready to import."), log !== "" && folded(log));
}

/** Asks before a step that cannot be undone. Enter and Esc both decline. @param {string} title @param {string} text @param {string} label @returns {Promise<boolean>} */
export function confirm(title, text, label) {
    return new Promise((answer) => {
        const decline = button("Cancel", () => dialog.close());
        const dialog = showDialog(title, element("p", {}, text), box("buttons", decline, button(label, () => dialog.close("yes"), { className: "primary" })));
        dialog.classList.add("question");
        dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"));
        decline.focus();
    });
}
