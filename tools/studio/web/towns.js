// Towns and other named places as markers, and the listing of the generated ones before the world is saved.
import { clamp } from "./camera.js";
import { hexOf } from "./colors.js";
import { announce, box, button, hint, toast } from "./dom.js";
import { textField } from "./fields.js";
import { together } from "./history.js";
import { Markers } from "./markers.js";
import { shownLength } from "./numbers.js";
import { isLand, landInView, positionFields, unusedName } from "./place-card.js";
import { adding, changing, hasGeneratedTowns, listing, placesOf, refusalOfName, removing, unlisting } from "./places.js";
import { guarded } from "./typing.js";

/** @typedef {import("./places.js").Place} Place */
/** @typedef {import("./camera.js").Point} Point */

/** @param {Place} place */
const positionOf = ({ entry, pin }) => pin?.position_m ?? entry.position_m;

/** How far a point is from a line between two others. @param {Point} at @param {Point} from @param {Point} to @param {boolean} wraps */
function distanceToLeg(at, from, to, wraps) {
    const [east, south] = [to.x - from.x, to.y - from.y];
    const x = at.x - from.x - (wraps ? Math.round(at.x - from.x - east / 2) : 0), y = at.y - from.y;
    const share = clamp((x * east + y * south) / (east * east + south * south) || 0, 0, 1);
    return Math.hypot(x - share * east, y - share * south);
}

/** The eraser takes a town whose dot it touches. */
const DOT_PX = 5;

export class Towns {
    /** @type {import("./places.js").Build | undefined} What is on the screen. */
    #build;
    #isBaked = false;
    /** @type {Map<string, string>} By name, the markers' keys that are not their names: a renamed town keeps its card. */
    #keys = new Map();
    #renamings = 0;
    /** What the markers and their cards show. A card is left alone while that stays, so that no click on it is lost. */
    #drawn = "";

    /** @param {import("./main.js").App} app */
    constructor(app) {
        const { world, drafts, screen, locks } = this.app = app;
        this.markers = new Markers(screen, "towns");
        drafts.addEventListener("status", () => this.#follow());
        locks.addEventListener("change", () => this.#draw());
        world.on("json", () => this.#draw());
        world.history.addEventListener("change", () => queueMicrotask(() => this.#keepBaked()));
        world.beforeSave.push(() => this.#list());
        this.#draw();
    }

    get places() {
        return placesOf(this.app.world.json, this.#build);
    }

    /** @param {Place} place */
    #keyOf({ entry: { name } }) {
        return this.#keys.get(name) ?? name;
    }

    #follow() {
        const { drafts, world: { json: { planet, marks } } } = this.app;
        if (drafts.isBehind || drafts.problem) return;
        this.#build = { planet, marks, pins: drafts.pins };
        this.#isBaked = drafts.lane === "bake";
        this.#draw();
    }

    /** The first change to a baked world lists the bake's towns, or its draft would put them elsewhere. */
    #keepBaked() {
        const { world } = this.app, { done, undone } = world.history;
        if (!this.#isBaked || !done.length || undone.length) return;
        this.#isBaked = false;
        const changes = listing(world.json, this.#build);
        if (changes.length) done.push(together([...done.splice(-1), world.patch("marks", changes)]));
    }

    /** Lists the towns of the draft, once it has caught up. This is no step of the history: the screen stays the same. */
    async #list() {
        const { world, drafts } = this.app;
        if (!hasGeneratedTowns(world.json)) return;
        await world.settled();
        await drafts.caughtUp();
        const changes = drafts.lane === "bake" ? [] : listing(world.json, this.#build);
        if (changes.length) world.patch("marks", changes);
    }

    /** Sites new towns in place of the generated ones. @param {number} seed */
    async generate(seed) {
        const { world } = this.app;
        // Undo takes back the whole text of the marks, and so the new list too.
        world.history.add(together([world.patch("marks", unlisting(world.json)), world.patch("planet", [["/pipeline/marks/seed", seed]])]));
        await this.#list();
    }

    /** Adds a place near the middle of the screen, and opens its card. @param {number} mark */
    add(mark) {
        const { world } = this.app, { places } = this, position_m = landInView(this.app, this.markers, places.map(positionOf));
        if (!position_m) return toast("There is no land in view to put it on.", true);
        const name = unusedName(`New ${world.json.marks.marks[mark].name}`.slice(0, 50), [...places.map(({ entry }) => entry.name), ...this.#keys.values()]);
        world.edit("marks", adding(world.json, this.#build, mark, { name, position_m }));
        this.#draw();
        return this.markers.open(this.#keys.get(name) ?? name);
    }

    /** Deletes the places that a stroke of the eraser passes over. @param {Point[]} path @param {number} radius */
    erase(path, radius) {
        const { world, screen: { camera }, locks } = this.app, reach = radius + DOT_PX * camera.scale;
        const touched = this.places.filter((place) => {
            const at = this.markers.placeOf(positionOf(place));
            return path.some((to, i) => distanceToLeg(at, path[Math.max(i - 1, 0)], to, camera.wraps) <= reach);
        });
        const locked = touched.find((place) => locks.at(positionOf(place))), free = touched.filter((place) => !locks.at(positionOf(place)));
        if (locked) toast(`${locked.entry.name} is locked, so it stays.`, true);
        return free.length ? [world.patch("marks", removing(world.json, this.#build, free))] : [];
    }

    /** A card outlives its list, so it finds its place anew. @param {string} key */
    #find(key) {
        return this.places.find((place) => this.#keyOf(place) === key);
    }

    /** @param {string} key @param {Partial<import("./places.js").Entry>} keys */
    #change(key, keys) {
        const { world } = this.app, place = this.#find(key);
        if (place) world.edit("marks", changing(world.json, this.#build, place, keys));
        queueMicrotask(() => this.#draw()); // an arrow key may come before the world's event, and must start from here
    }

    /** @param {string} key @param {string} name */
    #rename(key, name) {
        const others = this.places.filter((place) => this.#keyOf(place) !== key), old = this.#find(key)?.entry.name ?? key;
        const refusal = refusalOfName(this.app.world.json, others, name);
        if (refusal) return refusal;
        this.#change(key, { name });
        this.#keys.set(name, key).set(old, `${old}\n${++this.#renamings}`);
        return undefined;
    }

    /** @param {string} key */
    #remove(key) {
        const { world } = this.app, place = this.#find(key);
        if (!place) return;
        world.edit("marks", removing(world.json, this.#build, [place]));
        announce(`Deleted ${place.entry.name}.`);
    }

    /** @param {Place} place */
    #about(place) {
        const moved_m = place.pin?.moved_m ?? 0;
        if (this.app.drafts.ground && place.pin && !moved_m && place.index >= 0 && !isLand(this.app, place.pin)) return "It is in the water. Drag it onto land.";
        return (place.index < 0 ? "Generated. Once you move or name it, Generate spares it." : "Yours: Generate spares it.")
            + (moved_m >= 1 ? ` It stands ${shownLength(moved_m)} aside, off wet or steep ground.` : "");
    }

    /** @param {string} key @param {Place} place */
    #card(key, place) {
        const { locks } = this.app, lock = locks.at(positionOf(place)), now = () => this.#find(key) ?? place;
        if (lock) return [hint(`The lock “${lock.name}” keeps it as it was baked. To change it, remove that in the Locks tab.`)];
        const card = box("place",
            textField("Name", place.entry.name, (name) => this.#rename(key, name)),
            ...positionFields(this.app, () => now().entry.position_m, (position_m) => this.#change(key, { position_m })),
            hint(this.#about(place)),
            box("buttons", guarded(button("Lock this place", () => locks.lockRound({ name: now().entry.name, position_m: positionOf(now()) }),
                { title: "Bakes if need be, and keeps this place and the ground round it, whatever you paint" })),
            button("Delete", () => this.#remove(key))));
        card.dataset.key = key;
        return [card];
    }

    #draw() {
        const { world, locks } = this.app, { places } = this, colorOf = (/** @type {Place} */ { mark }) => hexOf(world.json.marks.marks[mark].color);
        const looks = places.map((place) => [this.#keyOf(place), place.entry, positionOf(place), colorOf(place), this.#about(place), locks.at(positionOf(place))?.name]);
        if (this.#drawn === (this.#drawn = JSON.stringify(looks))) return;
        this.markers.set(places.map((place) => {
            const key = this.#keyOf(place), position_m = positionOf(place);
            return {
                key, position_m, label: place.entry.name, color: colorOf(place), card: () => this.#card(key, place),
                ...!locks.at(position_m) && { move: (to) => this.#change(key, { position_m: to }), remove: () => this.#remove(key) },
            };
        }));
    }
}
