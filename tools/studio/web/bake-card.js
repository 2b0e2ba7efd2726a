// What the page says of a bake that is up to date: its verdict, and the way to its report.
import { box, button, byId, element, fill, iconButton } from "./dom.js";
import { shown } from "./numbers.js";
import { showLog } from "./sheets.js";

/** @param {string} label @param {string} file */
const linkTo = (label, file) => element("a", { href: `/world/out/${file}`, target: "_blank" }, label);

/** The card can be closed; the link beside the status line stays. @param {import("./main.js").App} app */
export function showBake({ bake, builds }) {
    const card = element("div", { id: "baked", className: "card", role: "status", hidden: true });
    const standing = Object.assign(linkTo("Report", "report.html"), { id: "report", hidden: true });
    let drawn = "", closed = "";
    byId("progress").before(card);
    byId("status").after(standing);
    const update = () => {
        const { mark, verdict } = bake, last = builds.lastBake?.mark === mark ? builds.lastBake : undefined;
        const key = `${mark} ${last?.seconds}`, isCurrent = bake.state === "current" && !bake.isHeld;
        const close = () => {
            closed = key;
            standing.hidden = false;
            standing.focus();
            update();
        };
        card.hidden = !isCurrent || builds.isBusy || closed === key;
        standing.hidden = !isCurrent || !card.hidden;
        if (card.hidden || drawn === (drawn = key + verdict?.text)) return;
        card.dataset.grade = verdict?.grade ?? "";
        fill(card, box("said", element("b", {}, last?.seconds ? `Baked in ${shown(last.seconds, 2)} s` : "Baked"), verdict && element("span", {}, verdict.text)),
            linkTo("Report", "report.html"), linkTo("Preview", "preview.png"),
            last && button("Log", () => showLog("The bake", last.log), { className: "quiet" }), iconButton("close", "Close", "", close));
    };
    bake.addEventListener("change", update);
    builds.addEventListener("change", update);
}
