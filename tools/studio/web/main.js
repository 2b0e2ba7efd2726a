// Opens the world, and joins the parts of the page.
import { Bake } from "./bake.js";
import { Builds } from "./builds.js";
import { Detail } from "./detail.js";
import { showDetailNote } from "./detail-note.js";
import { button, byId, choices, element, fill, icon, iconButton, toast } from "./dom.js";
import { Drafts } from "./drafts.js";
import { ExportTab } from "./export-tab.js";
import { checkField, sliderField } from "./fields.js";
import { keepFocus } from "./focus.js";
import { listenToKeys, showShortcuts } from "./keys.js";
import { LayerBar } from "./layer-bar.js";
import { outlineOf } from "./lock-outlines.js";
import { Locks } from "./locks.js";
import { LocksTab } from "./locks-tab.js";
import { showNotices } from "./notices.js";
import { shown } from "./numbers.js";
import { freshSeed, overlayTab } from "./overlay-tab.js";
import { paintTab } from "./paint-tab.js";
import { Pointer } from "./pointer.js";
import { showProblems } from "./problems.js";
import { Screen } from "./screen.js";
import { sculptTab } from "./sculpt-tab.js";
import { Toolbox } from "./toolbox.js";
import { guarded } from "./typing.js";
import { welcome } from "./welcome.js";
import { World } from "./world.js";
import { worldTab } from "./world-tab.js";

/** @typedef {{world: World, drafts: Drafts, screen: Screen, pointer: Pointer, detail: Detail, toolbox: Toolbox, bake: Bake, builds: Builds, locks: Locks}} App */
/** @typedef {{draw: () => void, easel?: import("./toolbox.js").Easel, tool?: import("./pointer.js").Tool, palette?: import("./palette.js").Palette}} Tab */

/** @param {string} row @param {string} value */
const click = (row, value) => /** @type {HTMLElement} */ (byId(row).querySelector(`[value="${value}"]`)).click();

/** Gives a function that gives the open tab. @param {App} app */
function makeTabs(app) {
    const { world, screen, pointer, toolbox } = app;
    const labels = { paint: "Paint", overlay: "Overlay", sculpt: "Sculpt", locks: "Locks", world: "World", export: "Export" };
    const panels = Object.fromEntries(Object.keys(labels).map((name) => [name, element("div", { id: `${name}-panel` })]));
    /** @type {Record<string, Tab>} */
    const tabs = {
        paint: paintTab(app, panels.paint), overlay: overlayTab(app, panels.overlay), sculpt: sculptTab(app, panels.sculpt),
        locks: new LocksTab(app, panels.locks), world: worldTab(app, panels.world), export: new ExportTab(app, panels.export),
    };
    let open = "paint";
    const draw = () => {
        screen.windows = { asked: [0, 0, 0, 0], covered: [0, 0, 0, 0] };
        if (!panels[open].isConnected) fill(byId("panel"), panels[open]);
        tabs[open].draw();
        toolbox.open(tabs[open].easel);
        pointer.tool = tabs[open].tool ?? pointer.tool;
    };
    fill(byId("tabs"), choices(labels, "paint", (/** @type {keyof typeof labels} */ name) => {
        open = name;
        byId("panel").scrollTop = 0;
        if (name === "overlay" && !screen.showsMarks) byId("marks").querySelector("input")?.click();
        if (name === "sculpt" && screen.camera.view === "painting") click("views", "map");
        draw();
    }));
    world.on("json", (wasTyped) => wasTyped || draw());
    world.on("picture", (picture) => picture === "painting" && draw());
    draw();
    return () => tabs[open];
}

/** @param {App} app */
function makeViewControls({ screen }) {
    const { camera } = screen;
    fill(byId("views"), choices({ painting: "Painting", map: "Map", globe: "Globe", "3d": "3D" }, camera.view, (view) => {
        camera.view = view;
        byId("stage").dataset.view = view;
        screen.redraw();
    }));
    /** @param {Partial<Screen>} settings */
    const set = (settings) => Object.assign(screen, settings).redraw();
    fill(byId("marks"), checkField("Marks", screen.showsMarks, (showsMarks) => set({ showsMarks })));
    const clock = (/** @type {number} */ hour) => new Date(2000, 0, 1, 0, Math.round(60 * hour)).toLocaleTimeString(undefined, { timeStyle: "short" });
    fill(byId("light"), sliderField({ label: "Sun", low: 4, high: 20, show: clock }, screen.hour, (hour) => set({ hour })),
        sliderField({ label: "Relief", low: 0.5, high: 8, logarithmic: true, show: (value) => `× ${shown(value, 2)}` }, screen.exaggeration, (exaggeration) => set({ exaggeration })),
        element("small", {}, "Right-drag turns the view"));
}

/** @param {App} app */
function makeActions({ world, builds }) {
    const { history } = world, name = world.state.folder.split("/").at(-1);
    const undo = iconButton("undo", "Undo", "Ctrl-Z", () => history.undo()), redo = iconButton("redo", "Redo", "Ctrl-Shift-Z", () => history.redo());
    const save = button("Save", async () => (await world.save()) && toast("Saved."), { id: "save", title: "Write the world's files (Ctrl-S)" });
    const bake = button("Bake", () => builds.bake(), { id: "bake", title: "Build the saved world at its full size" });
    fill(byId("actions"), undo, redo, iconButton("help", "Shortcuts", "?", showShortcuts), element("hr"),
        button("Re-roll", () => world.edit("planet", [["/seed", freshSeed(world.json.planet.seed)]]), { title: "Other valleys for the same painting. Undo brings these back." }),
        guarded(button("Plan", () => builds.plan(), { title: "What a bake will cost, and what it will give" })), guarded(save), guarded(bake),
        guarded(button("Export", () => click("tabs", "export"), { id: "export", className: "primary" })));
    fill(byId("title"), icon("logo"), element("b", {}, "graben"), element("span", { title: world.state.folder }, name));
    const update = () => {
        undo.disabled = !history.done.length;
        redo.disabled = !history.undone.length;
        save.classList.toggle("unsaved", world.isUnsaved);
        bake.textContent = world.isUnsaved ? "Save and bake" : "Bake";
        document.title = `${world.isUnsaved ? "• " : ""}${name} – graben studio`;
    };
    history.addEventListener("change", update);
    world.on("state", update);
    update();
}

/** Outlines the locks in every tab, and drafts again when they change. @param {App} app */
function showLocks({ world, drafts, screen, locks }) {
    const outline = () => {
        screen.outlines = locks.list.filter((lock) => lock.kind === "area").map((lock) => outlineOf(lock, world.width_m, screen.camera));
        screen.redraw();
    };
    let known = world.state.locks_stamp;
    drafts.addEventListener("terrain", () => screen.addEventListener("frame", outline, { once: true })); // the map's shape may be new
    locks.addEventListener("change", () => {
        outline();
        if (known !== (known = world.state.locks_stamp) && drafts.lane === "draft") drafts.show();
    });
}

async function start() {
    keepFocus();
    const world = await World.open();
    world.on("error", (message) => toast(message, true));
    addEventListener("beforeunload", (event) => world.outbox.isAtRisk && event.preventDefault());
    if (!world.exists) await welcome(world);
    else if (world.isUnsaved) toast("Your unsaved work is back.");
    byId("studio").hidden = false;
    const drafts = new Drafts(world), screen = new Screen(/** @type {HTMLCanvasElement} */ (byId("canvas")), world, drafts), pointer = new Pointer(screen);
    const bake = new Bake(world, drafts), builds = new Builds(world, drafts, bake);
    const app = { world, drafts, screen, pointer, detail: new Detail(world, drafts, screen, pointer), toolbox: new Toolbox(world, pointer), bake, builds, locks: new Locks(world, builds, screen.camera) };
    makeActions(app);
    makeViewControls(app);
    listenToKeys(app, makeTabs(app), new LayerBar(drafts, () => screen.camera.view === "painting" && click("views", "map")));
    showNotices(app);
    showDetailNote(app);
    showLocks(app);
    showProblems(app);
    screen.draw();
    screen.camera.fit();
    if (!world.rasters.painting) drafts.addEventListener("terrain", () => (screen.draw(), screen.camera.fit(), screen.redraw()), { once: true });
    builds.pickUp();
    await bake.showFirst();
    return app;
}

export const ready = start();
ready.catch((error) => fill(document.body, element("p", { className: "error fatal", role: "alert" }, error.message)));
