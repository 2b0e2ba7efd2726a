// The build's problems: a pin on each that has a place, and a list of them all.
import { button, byId, element, showDialog } from "./dom.js";
import { plainly } from "./link.js";
import { Markers } from "./markers.js";

/** @typedef {{text: string, remedy?: string, position_m?: [number, number]}} Problem As stats.json has it. */

/** @param {string} clause */
const asSentence = (clause) => `${plainly(clause).replace(/^[a-z](?![\w-]*[._]\w)/, (letter) => letter.toUpperCase())}.`;

/** @param {Problem} problem */
function describe({ text, remedy }) {
    const fault = remedy ? text.slice(0, -remedy.length - "; ".length) : text;
    return [element("p", {}, asSentence(fault)), remedy && element("p", { className: "remedy" }, asSentence(remedy))];
}

/** @param {import("./main.js").App} app */
export function showProblems({ world, drafts, screen }) {
    const markers = new Markers(screen, "problems"), count = button("", showList, { id: "problems", hidden: true });
    /** @type {Problem[]} */
    let problems = [];

    function showList() {
        const rows = problems.map((problem, i) => element("li", {}, element("b", {}, String(i + 1)), element("div", {}, ...describe(problem)),
            problem.position_m && button("Show", () => {
                dialog.close();
                markers.open(problem.text);
            }, { ariaLabel: `Show problem ${i + 1}` })));
        const dialog = showDialog(drafts.lane === "bake" ? "Problems of the bake" : "Problems of the draft", element("ul", { className: "problem-list" }, ...rows));
    }

    drafts.addEventListener("marks", () => {
        // What smaller cells would cure may be true of the draft alone.
        const isCoarser = drafts.lane === "draft" && drafts.cell_m > Number(world.json.planet.cell_m);
        problems = drafts.problems.filter(({ remedy }) => !(isCoarser && remedy?.includes("cell_m")));
        count.hidden = !problems.length;
        count.textContent = `${problems.length} ${problems.length === 1 ? "problem" : "problems"}`;
        markers.set(problems.flatMap((problem, i) => (problem.position_m
            ? [{ key: problem.text, position_m: problem.position_m, label: `Problem ${i + 1}`, sign: String(i + 1), card: () => describe(problem) }] : [])));
    });
    byId("status").after(count);
}
