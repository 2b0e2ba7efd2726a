// The peaks, volcanoes and craters that planet.json places, as markers.
import { announce, box, button, disclosure, hint, toast } from "./dom.js";
import { schemaField } from "./form.js";
import { Markers } from "./markers.js";
import { shown } from "./numbers.js";
import { SCHEMAS, schemaAt } from "./options.js";
import { isLand, landInView, positionFields } from "./place-card.js";
import { isPosition, listOf } from "./places.js";
import { valueAt } from "./schema.js";

/** @typedef {import("./markers.js").Position} Position */
/** @typedef {{ground_m: number, top_m: number, width_m: number}} Site The height there, and the height and the width of the world. */
/**
 * @typedef {object} Kind
 * @property {string} noun
 * @property {string} sign
 * @property {string} about
 * @property {Record<string, import("./form.js").Wording>} first The keys that its card opens with.
 * @property {(site: Site) => object} start
 * @property {boolean} [needsLand]
 */

/** @param {number} metres */
const roundly = (metres) => Math.max(Number(metres.toPrecision(2)), 1);

/** By their keys in planet.json. A new one is large enough to see on the whole map. @type {Record<string, Kind>} */
const KINDS = {
    peaks: {
        noun: "Peak", sign: "▲", about: "The land round it rises until the summit has this height.", needsLand: true,
        first: { height_m: { about: "Above the sea." } },
        start: ({ ground_m, top_m }) => ({ height_m: roundly(ground_m + Math.max(ground_m / 2, top_m / 4)) }),
    },
    volcanoes: {
        noun: "Volcano", sign: "▲", about: "It is built on the finished ground, and lava runs down it.",
        first: { kind: {}, height_m: { usual: "to suit" }, radius_m: { usual: "to suit" } },
        start: ({ width_m }) => ({ radius_m: roundly(width_m / 30) }),
    },
    craters: {
        noun: "Crater", sign: "○", about: "It is dug into the finished ground, and wears with age.",
        first: { diameter_m: {}, age_myr: { usual: 0 } },
        start: ({ width_m }) => ({ diameter_m: roundly(width_m / 30) }),
    },
};

/** Those of one kind. */
class Landforms {
    /** @param {import("./main.js").App} app @param {string} key */
    constructor(app, key) {
        this.app = app;
        this.key = key;
        this.kind = KINDS[key];
        this.schema = schemaAt(SCHEMAS.planet, key);
        this.markers = new Markers(app.screen, key);
        app.world.on("json", () => this.#draw());
        this.#draw();
    }

    get list() {
        return listOf(this.app.world.json.planet[this.key]);
    }

    /** Adds one near the middle of the screen, and opens its card. */
    add() {
        const { world, screen, drafts } = this.app, { list, key, markers } = this;
        const taken = Object.keys(KINDS).flatMap((other) => listOf(world.json.planet[other])).map((one) => one.position_m).filter(isPosition);
        const position_m = landInView(this.app, markers, taken);
        if (!position_m) return toast("There is no land in view to put it on.", true);
        if (list.length === this.schema.max) return toast(`A world has at most ${shown(list.length)} ${key}.`, true);
        const site = { ground_m: Math.max(screen.heightAt(markers.placeOf(position_m)), 0), top_m: drafts.ground?.top_m ?? 0, width_m: world.width_m };
        const entry = { position_m, ...this.kind.start(site) };
        world.edit("planet", [list.length ? [`/${key}/-`, entry] : [`/${key}`, [entry]]]);
        this.#draw();
        return markers.open(String(list.length));
    }

    /** Gives why not, if it cannot stand there. @param {number} index @param {Position} position_m */
    #move(index, position_m) {
        const { app, kind } = this;
        if (kind.needsLand && app.drafts.ground && !isLand(app, this.markers.placeOf(position_m))) return `A ${kind.noun.toLowerCase()} must be on land`;
        queueMicrotask(() => this.#draw()); // an arrow key may come before the world's event, and must start from here
        return app.world.edit("planet", [[`/${this.key}/${index}/position_m`, position_m]]);
    }

    /** @param {number} index @param {Position} position_m */
    #drop(index, position_m) {
        const refusal = this.#move(index, position_m);
        if (refusal) toast(`${refusal}.`, true);
        this.#draw();
    }

    /** @param {number} index */
    #remove(index) {
        this.markers.close(); // the next one takes its number, and must not take its card
        this.app.world.edit("planet", [[this.list.length > 1 ? `/${this.key}/${index}` : `/${this.key}`, undefined]]);
        announce(`Deleted the ${this.kind.noun.toLowerCase()}.`);
    }

    /** @param {number} index */
    #card(index) {
        const { world } = this.app, { first, about } = this.kind, item = schemaAt(this.schema, "0"), keys = Object.keys(item.keys ?? {});
        /** @type {import("./form.js").Source} */
        const source = {
            get: (path) => valueAt(this.list[index], path),
            set: (path, value, wasTyped) => world.edit("planet", [[`/${this.key}/${index}/${path}`, value]], wasTyped),
        };
        const field = (/** @type {string} */ key) => schemaField(item, source, { name: { usual: "none" }, ...first }, key);
        const rest = keys.filter((key) => !(key in first) && key !== "position_m" && key !== "name");
        const card = box("place", ...Object.keys(first).map(field), keys.includes("name") && field("name"),
            ...positionFields(this.app, () => this.list[index].position_m, (position_m) => this.#move(index, position_m)),
            rest.length > 0 && disclosure("More", ...rest.map(field)), hint(about), box("buttons", button("Delete", () => this.#remove(index))));
        card.dataset.key = `${this.key} ${index}`;
        return [card];
    }

    #draw() {
        const { noun, sign } = this.kind;
        this.markers.set(this.list.flatMap(({ name = noun, position_m, height_m }, index) => (isPosition(position_m) ? [{
            key: String(index), position_m, sign, label: height_m === undefined ? String(name) : `${name}, ${shown(Number(height_m), 7)} m`,
            card: () => this.#card(index), move: (to) => this.#drop(index, to), remove: () => this.#remove(index),
        }] : [])));
    }
}

/** Gives their layers of markers, and what draws the section that adds them. @param {import("./main.js").App} app */
export function placedLandforms(app) {
    const all = Object.keys(KINDS).map((key) => new Landforms(app, key));
    /** A heightmap has no uplift to fit. @param {Landforms} one */
    const canBePlaced = ({ key }) => key !== "peaks" || !app.world.json.planet.heightmap;
    const section = () => box("section", disclosure("Peaks, volcanoes and craters", hint("Add one, then drag it to its place. Click it to set its size."),
        box("buttons", ...all.filter(canBePlaced).map((one) => button(one.kind.noun, () => one.add(), { "aria-label": `Add a ${one.kind.noun.toLowerCase()}` })))));
    return { layers: all.map(({ markers }) => markers.layer), section };
}
