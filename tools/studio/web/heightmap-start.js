// Asks for what a heightmap's file may not say.
import { box, button, disclosure, element, hint, showDialog } from "./dom.js";
import { menuField, numberField } from "./fields.js";
import { guarded } from "./typing.js";

/** Raw samples are known only by their file's name, which the server is not given. @type {Record<string, string>} */
const RAW_FORMATS = { f32: "f32", r32: "f32", r16: "r16", raw: "r16" };

const EROSIONS = { "": "judge by its look", "0.0": "none: real ground", "0.6": "some: it is noise", "1.0": "full: it is a sketch" };

const CELL_UNITS = { degrees: "degrees", metres: "metres" };

/** @typedef {Record<string, number | string | undefined>} Answers */

/** @param {Answers} answers @param {string} key @param {import("./fields.js").Quantity} quantity */
const question = (answers, key, quantity) => numberField(quantity, answers[key], (value) => {
    const { low_m = 0, high_m = Infinity } = Object.assign({}, answers, { [key]: value });
    return low_m >= high_m ? "Black must be lower than white" : void (answers[key] = value);
});

/** @param {Answers} answers @returns {import("./link.js").Query} */
function queryOf(answers) {
    if (answers.low_m !== undefined && answers.high_m === undefined) throw new Error("Give the height of white too, or leave both empty.");
    const low_m = answers.high_m === undefined ? undefined : answers.low_m ?? 0;
    return Object.fromEntries(Object.entries({ ...answers, low_m }).map(([key, value]) => [key, value ?? ""]));
}

/** A failure leaves the dialog open, with its cause.
 * @param {File} file @param {Answers} given @param {(query: import("./link.js").Query) => Promise<unknown>} start */
export function askAboutHeightmap(file, given, start) {
    const suffix = file.name.split(".").at(-1)?.toLowerCase() ?? "", format = Object.hasOwn(RAW_FORMATS, suffix) ? RAW_FORMATS[suffix] : "";
    const isBare = suffix === "png" || format !== "", usual = isBare ? "a guess" : "the file's";
    /** @type {Answers} */
    const answers = { ...given, format };
    const problem = element("p", { className: "error", role: "alert", hidden: true });
    const units = Object.assign(menuField("Its cells are in", CELL_UNITS, "degrees", (unit) => (answers.cells_in = unit)), { hidden: true });
    const go = async () => {
        try {
            await start(queryOf(answers));
            dialog.close();
        } catch (error) {
            const { message } = /** @type {Error} */ (error), isInDoubt = message.includes("looks like degrees");
            Object.assign(problem, { textContent: isInDoubt ? `${message}. Say which they are, and start again.` : message, hidden: false });
            if (isInDoubt) [units.hidden, answers.cells_in] = [false, "degrees"];
        }
    };
    const heights = [question(answers, "low_m", { label: "Height of black", unit: "m", low: -1e6, high: 1e6, usual: "0" }),
        question(answers, "high_m", { label: "Height of white", unit: "m", low: -1e6, high: 1e6, usual }), hint("The sea is at 0 m, so black under 0 gives a coast.")];
    const dialog = showDialog(`Start from ${file.name}`,
        hint(isBare ? "This kind of file does not say how wide or how high its ground is. Fill in what you know."
            : "An elevation model gives its own size and heights, so you can just start."),
        format !== "" && question(answers, "columns", { label: "Samples across", low: 1, high: 2 ** 24, whole: true, usual: "it is square" }),
        question(answers, "width_km", { label: "Width of the map", unit: "km", low: 0.1, high: 1e6, usual }),
        isBare ? box("", ...heights) : disclosure("It holds greys, and not metres", ...heights),
        menuField("Erosion", EROSIONS, "", (erosion) => (answers.erosion = erosion)), problem, units,
        box("buttons", button("Cancel", () => dialog.close()), guarded(button("Start", go, { className: "primary" }))));
    dialog.classList.add("question");
    dialog.querySelector("input")?.focus();
}
