// The bar that chooses a layer, and the key to its colours.
import { announce, box, byId, choices, element, fill, swatch } from "./dom.js";
import { shown } from "./numbers.js";

/** The bar has a button for each group. The layers of the chosen one come above it. @type {Record<string, Record<string, string>>} */
const GROUPS = {
    Terrain: { terrain: "Terrain" },
    Satellite: { satellite: "Satellite" },
    Slope: { slope: "Slope" },
    Geology: { class: "Class", uplift: "Uplift", erodibility: "Erodibility" },
    Water: { drainage: "Drainage", basin: "Basin" },
    Climate: { climate: "Biomes", koppen: "Köppen", temperature: "Temperature", rain: "Rain", ice: "Ice" },
};
const SEASONS = { "": "Year", "_summer": "Summer", "_winter": "Winter" };
const SEASONAL = ["temperature", "rain"];

export class LayerBar {
    layer = "terrain";
    season = "";
    /** @type {Record<string, string>} The layer that each group last showed. */
    #last = {};

    /** @param {import("./drafts.js").Drafts} drafts @param {() => void} onChoice */
    constructor(drafts, onChoice) {
        this.drafts = drafts;
        this.onChoice = onChoice;
        drafts.addEventListener("terrain", () => this.#drawKey());
        this.#draw();
    }

    /** A heightmap has no uplift to show, and a grey map of uplift has no classes. @param {string} group */
    #layersOf(group) {
        const { heightmap, uplift_range_mm_yr } = this.drafts.world.json.planet, absent = heightmap ? ["uplift"] : uplift_range_mm_yr ? ["class", "erodibility"] : [];
        return Object.entries(GROUPS[group]).filter(([name]) => !absent.includes(name));
    }

    /** To the next layer, or with -1 to the one before. @param {number} step */
    cycle(step) {
        const all = Object.keys(GROUPS).flatMap((group) => this.#layersOf(group));
        const [layer, label] = all[(all.findIndex(([name]) => name === this.layer) + step + all.length) % all.length];
        this.#choose({ layer });
        announce(label);
    }

    /** @param {{layer?: string, season?: string}} choice */
    #choose(choice) {
        Object.assign(this, choice);
        this.#draw();
        this.drafts.layer = this.layer + (SEASONAL.includes(this.layer) ? this.season : "");
        this.onChoice();
        this.drafts.show();
    }

    #draw() {
        const names = Object.keys(GROUPS), group = names.find((name) => this.layer in GROUPS[name]) ?? names[0], variants = byId("variants");
        this.#last[group] = this.layer;
        fill(byId("layers"), choices(Object.fromEntries(names.map((name) => [name, name])), group,
            (name) => this.#choose({ layer: this.#last[name] ?? this.#layersOf(name)[0][0] })));
        variants.hidden = Object.keys(GROUPS[group]).length === 1;
        fill(variants, !variants.hidden && choices(Object.fromEntries(this.#layersOf(group)), this.layer, (layer) => this.#choose({ layer })),
            SEASONAL.includes(this.layer) && choices(/** @type {Record<string, string>} */ (SEASONS), this.season, (season) => this.#choose({ season })));
    }

    #drawKey() {
        const { ramp, low = 0, high = 0, unit = "", labels = [], families = [], note } = this.drafts.coloring.key;
        fill(byId("key"), note, ramp && box("ramp", shown(low, 2), swatch(`linear-gradient(to right, ${ramp})`), `${shown(high, 2)} ${unit}`),
            ...labels.map(({ name, color }) => element("span", {}, swatch(color), name)),
            ...families.map(({ name, members }) => element("span", {},
                box("family", ...members.map((member) => Object.assign(swatch(member.color), { title: member.name }))), name)));
    }
}
