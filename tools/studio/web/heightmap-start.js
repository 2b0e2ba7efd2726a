// Asks for what a heightmap's file may not say.
import { box, button, element, hint, showDialog } from "./dom.js";
import { menuField, numberField } from "./fields.js";
import { guarded } from "./typing.js";

/** Raw samples are known only by their file's name, which the server is not given. @type {Record<string, string>} */
const RAW_FORMATS = { f32: "f32", r32: "f32", r16: "r16", raw: "r16" };

const EROSIONS = { "": "Judge by its look", "0": "None: real ground", "0.6": "Some: it is noise", "1": "Full: it is a sketch" };

/** A failure leaves the dialog open, with its cause.
 * @param {File} file @param {(query: import("./link.js").Query) => Promise<unknown>} start */
export function askAboutHeightmap(file, start) {
    const suffix = file.name.split(".").at(-1)?.toLowerCase() ?? "", format = Object.hasOwn(RAW_FORMATS, suffix) ? RAW_FORMATS[suffix] : "";
    const isBare = suffix === "png" || format !== "", usual = isBare ? "a guess" : "the file's", problem = element("p", { className: "error", role: "alert", hidden: true });
    /** @type {Record<string, number | undefined>} */
    const told = {};
    let erosion = "";
    /** @param {string} key @param {string} label @param {string} otherwise */
    const height = (key, label, otherwise) => numberField({ label, unit: "m", low: -1e6, high: 1e6, usual: otherwise }, undefined, (value) => {
        const { low_m = 0, high_m = Infinity } = Object.assign({}, told, { [key]: value });
        if (low_m >= high_m) return "Black must be lower than white";
        return void (told[key] = value);
    });
    const go = async () => {
        const { width_km = "", high_m = "", low_m = high_m === "" ? "" : 0 } = told;
        try {
            if (low_m !== "" && high_m === "") throw new Error("Give the height of white too, or leave both empty.");
            await start({ width_km, low_m, high_m, erosion, format });
            dialog.close();
        } catch (error) {
            Object.assign(problem, { textContent: /** @type {Error} */ (error).message, hidden: false });
        }
    };
    const dialog = showDialog(`Start from ${file.name}`,
        hint(isBare ? "This kind of file does not say how wide or how high its ground is. Fill in what you know; the World tab can change it later."
            : "An elevation model gives its own size and heights, so you can leave these empty."),
        numberField({ label: "Width of the map", unit: "km", low: 0.1, high: 1e6, usual }, undefined, (value) => void (told.width_km = value)),
        isBare && box("", height("low_m", "Height of black", "0"), height("high_m", "Height of white", usual), hint("The sea is at 0 m, so black under 0 gives a coast.")),
        menuField("Erosion", EROSIONS, erosion, (value) => (erosion = value)), problem,
        box("buttons", button("Cancel", () => dialog.close()), guarded(button("Start", go, { className: "primary" }))));
    dialog.classList.add("question");
    dialog.querySelector("input")?.focus();
}
