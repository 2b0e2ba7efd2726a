// Starting a world in a folder that has none.
import { pixelOf } from "./colors.js";
import { box, button, byId, choices, element, fill, hint, icon, showDialog, toast } from "./dom.js";
import { menuField, numberField } from "./fields.js";
import { askAboutHeightmap } from "./heightmap-start.js";
import { post, starterText } from "./link.js";
import { freshSeed } from "./overlay-tab.js";
import { Raster } from "./raster.js";
import { ABOUT_SHAPES, SHAPES } from "./shapes.js";
import { guarded } from "./typing.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {{shape: import("./shapes.js").Shape, width_km?: number, pixels: number}} Wish */

const USUAL_KM = { flat: 64, cylinder: 64, sphere: 40000 };
/** A narrower world gets these latitudes, so that the first island has neither ice nor jungle. */
const REGION_UNDER_KM = 2000, TEMPERATE_DEG = [36, 52];
const PIXELS_PER_JITTER = 512;
/** What the server takes. */
const MOST_UPLOAD_MIB = 64;

/** @param {Wish} wish */
const queryOf = ({ shape, width_km = USUAL_KM[shape] }) => ({ width_km, wrap: shape === "flat" ? "" : "yes", projection: shape === "sphere" ? shape : "flat" });

/** @param {World} world @param {Wish} wish */
async function startOcean(world, wish) {
    const { shape, pixels } = wish, query = queryOf(wish), { planet } = await post("start", { from: "ocean", ...query, seed: freshSeed(0) });
    const isStarter = !world.state.files.legend.text, legend = isStarter ? await starterText("legend") : world.state.files.legend.text;
    const sea = JSON.parse(legend).classes.find((/** @type {any} */ entry) => entry.sea), pixel = pixelOf([sea?.color].flat()[0]);
    const raster = new Raster(pixels, shape === "flat" ? (pixels * 3) / 4 : pixels / 2);
    for (let y = 0; y < raster.height; y++) raster.write(y, 0, pixels, (start, end) => raster.pixels.fill(pixel, start, end));
    world.rasters.painting = raster;
    world.stroke("painting", raster.finish());
    world.rewrite("legend", () => legend);
    world.rewrite("planet", () => planet);
    world.patch("planet", [["/coast_jitter_px", pixels / PIXELS_PER_JITTER]]);
    if (shape !== "sphere" && query.width_km < REGION_UNDER_KM) world.patch("planet", [["/latitude_deg", TEMPERATE_DEG]]);
    if (isStarter && query.width_km >= REGION_UNDER_KM) world.patch("legend", [["/classes/0/depth_m", undefined]]); // the usual depth grows with the world
    return world.save();
}

/** A message of init's, for someone who has no command line. @param {string} line @param {string} name Of the file that was sent. */
const reworded = (line, name) => line.replace(/^graben init: (warning: )?/, "").replace(/(\.\/)?\.graben-studio\/upload/g, () => name).replace(/;[^;]*--[a-z][^;]*/g, "");

/** Shows what init made of a file, so that a wrong guess is seen at once.
 * @param {{said: string, files: {planet: {text: string}}}} started */
function showGuess({ said, files }) {
    const { _guess, heightmap } = JSON.parse(files.planet.text);
    if (!_guess && !heightmap) return;
    const lines = said.split("\n").map((line) => reworded(line, "the file")).filter((line) => line && !/^(now run|look at|each build reads)/.test(line));
    const dialog = showDialog(heightmap ? "How your heightmap was read" : "Your map, and what it was taken to mean",
        _guess && element("img", { src: `/world/${_guess}`, alt: "The map beside its sea, land and strokes" }),
        hint(heightmap ? "The World tab changes its width and its erosion, and the heights of a PNG."
            : "Sea is blue, land rises from green to brown, and ink is magenta. The Paint tab changes what a colour means."),
        element("ul", { className: "guesses" }, ...lines.map((line) => element("li", {}, line))));
    dialog.classList.toggle("question", !_guess);
}

/** Does nothing else meanwhile. @template Result @param {World} world @param {() => Promise<Result>} work */
async function busyWith(world, work) {
    const parts = [byId("welcome"), ...document.querySelectorAll("dialog")], focused = document.activeElement;
    for (const part of parts) part.inert = true;
    try {
        return await work();
    } finally {
        await world.refresh();
        for (const part of parts) part.inert = false;
        if (focused instanceof HTMLElement) focused.focus();
    }
}

/** @param {World} world @param {import("./link.js").Query} query @param {File} [file] */
async function init(world, query, file) {
    const name = file?.name ?? "painting.png";
    if (file?.size === 0) throw new Error(`${name} is empty.`);
    if (file && file.size > MOST_UPLOAD_MIB * 2 ** 20) throw new Error(`${name} is over the ${MOST_UPLOAD_MIB} MiB that this page can send. Start from it with graben init.`);
    const started = await busyWith(world, () => post("start", { ...query, seed: freshSeed(0) }, file))
        .catch((error) => Promise.reject(new Error(reworded(error.message, name))));
    showGuess(started);
}

/** It reports the same file twice, should the first try fail. @param {string} label @param {string} accept @param {(file: File) => unknown} use */
function chooser(label, accept, use) {
    const input = element("input", { type: "file", accept, hidden: true, "aria-label": label });
    input.onchange = () => {
        const file = input.files?.[0];
        input.value = "";
        if (file) use(file);
    };
    return input;
}

/** @param {Wish} wish @param {boolean} hasPainting */
function wishFields(wish, hasPainting) {
    const about = hint(), width = box("");
    const draw = () => {
        about.textContent = ABOUT_SHAPES[wish.shape];
        fill(width, numberField({ label: "Width", unit: wish.shape === "sphere" ? "km round" : "km", low: 0.1, high: 1e6, usual: USUAL_KM[wish.shape] },
            wish.width_km, (value) => void (wish.width_km = value)));
    };
    draw();
    const shape = choices({ ...SHAPES, sphere: "Planet" }, wish.shape, (chosen) => ((wish.shape = chosen), draw()));
    const sizes = Object.fromEntries([1024, 2048, 4096, 8192].map((pixels) => [pixels, `${pixels} px wide`]));
    return [box("wishes", element("div", { role: "group", "aria-label": "Shape" }, shape), width,
        !hasPainting && menuField("Empty canvas", sizes, String(wish.pixels), (pixels) => (wish.pixels = Number(pixels)))), about];
}

/** Resolves once the folder holds a world. @param {World} world @returns {Promise<void>} */
export function welcome(world) {
    /** @type {Wish} */
    const wish = { shape: "cylinder", pixels: 2048 }, page = byId("welcome"), hasPainting = Boolean(world.rasters.painting);
    const complain = (/** @type {Error} */ error) => toast(error.message, true);
    /** @param {string} from @param {File} [file] */
    const start = (from, file) => init(world, { from, ...queryOf(wish) }, file).catch(complain);
    const pictures = chooser("Picture", "image/png,image/jpeg,image/webp,image/tiff,image/bmp,image/gif", (file) => start("picture", file));
    const known = () => (wish.shape === "sphere" ? queryOf(wish) : { width_km: wish.width_km }); // the file may know better than the usual answers
    const heightmaps = chooser("Heightmap", "", (file) => askAboutHeightmap(file, known(), (query) => init(world, { from: "heightmap", ...query }, file)));
    /** @param {string} name @param {string} title @param {string} about @param {() => unknown} onclick */
    const card = (name, title, about, onclick) => guarded(element("button", { type: "button", onclick }, icon(name), element("b", {}, title), element("span", {}, about)));
    fill(page, box("sheet", element("h1", {}, icon("logo"), "Start a world"), hint("It will live in ", world.state.folder), ...wishFields(wish, hasPainting),
        hasPainting ? box("cards", card("picture", "Use painting.png", "This folder has a map. Its colours become the brushes.", () => start("picture")))
            : box("cards", card("brush", "Empty ocean", "Paint every coast and range yourself.", () => busyWith(world, () => startOcean(world, wish)).catch(complain)),
                card("dice", "Invent one", "Continents from drifting plates, to paint over.", () => start("random")),
                card("picture", "From a picture", "A map in any common format. Its colours become the brushes.", () => pictures.click()),
                card("heights", "From a heightmap", "A grey PNG, a GeoTIFF or raw heights, to keep or to erode.", () => heightmaps.click())),
        !hasPainting && button("Or look round a copy of the demo", () => start("demo"), { className: "quiet" }), pictures, heightmaps));
    page.hidden = false;
    return new Promise((done) => world.on("state", () => {
        if (!world.exists || world.unsent || page.hidden) return;
        page.hidden = true;
        fill(page);
        done();
    }));
}
