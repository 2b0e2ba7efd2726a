// Says, in a close view, what ground is on the screen, and how to get the ground of an export.
import { button, byId, element } from "./dom.js";
import { shownLength } from "./numbers.js";
import { guarded } from "./typing.js";

/** Cells of so many pixels look blurred, and the author may wonder where the detail is. */
const BLURRED_PX = 5;

/** A heading and a sentence, or nothing. @param {import("./main.js").App} app */
function describe({ world, drafts, screen: { camera }, detail }) {
    const { ground, lane } = drafts, { done, wanted } = detail.progress;
    if (!ground || camera.view === "painting" || camera.view === "globe") return undefined;
    const coarse = `${lane === "bake" ? "Bake" : "Draft"}, ${shownLength(ground.cell_m)} cells`;
    if (!detail.isClose) {
        if (ground.cell_m < BLURRED_PX * camera.scale * world.width_m || camera.scale * camera.width > 0.5) return undefined;
        return [coarse, detail.sheet.isPossible ? "Zoom in for detail." : "Detail comes with an export."];
    }
    if (detail.problem) return [coarse, `No detail: ${detail.problem}`];
    if (!done) return [coarse, world.state.baking ? "Detail comes after the build." : drafts.problem ? "" : "Detail is coming…"];
    const fine = `${lane === "bake" ? "Detail" : "Draft detail"}, ${shownLength(detail.spacing_m)}`;
    if (done < wanted) return [fine, `${done} of ${wanted} tiles…`];
    return [fine, lane === "bake" ? "The heights that an export here has." : "An export will differ."];
}

/** @param {import("./main.js").App} app */
export function showDetailNote(app) {
    const { world, drafts, builds, detail } = app, heading = element("b"), sentence = element("span");
    const bake = guarded(button("", () => builds.bake(), { className: "quiet" }));
    const card = element("div", { id: "detail", className: "card", hidden: true }, heading, sentence, bake);
    byId("margin").before(card);
    /** @param {HTMLElement} part @param {string} text */
    const say = (part, text) => part.textContent === text || (part.textContent = text);
    detail.addEventListener("change", () => {
        const words = describe(app);
        card.hidden = !words;
        bake.hidden = !detail.isClose || drafts.lane === "bake" || builds.isBusy;
        say(heading, words?.[0] ?? "");
        say(sentence, words?.[1] ?? "");
        say(bake, world.isUnsaved ? "Save and bake for true detail" : "Bake for true detail");
    });
}
