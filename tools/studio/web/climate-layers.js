// The layers of the climate, with keys in plain words.
import { pixelOf, RAMPS, rampPixels } from "./colors.js";
import { quantiles } from "./ground.js";

/** @typedef {import("./layers.js").Colorist} Colorist */

/** @type {Record<string, string>} */
const KOPPEN_WORDS = {
    Af: "rainforest", Am: "monsoon", Aw: "savanna", BWh: "hot desert", BWk: "cold desert", BSh: "hot steppe", BSk: "cold steppe",
    Csa: "hot Mediterranean", Csb: "warm Mediterranean", Csc: "cool Mediterranean", Cwa: "subtropical, dry winter", Cwb: "highland, dry winter",
    Cwc: "cool highland", Cfa: "humid subtropical", Cfb: "oceanic", Cfc: "cool oceanic", Dsa: "hot dry summer, snow", Dsb: "warm dry summer, snow",
    Dsc: "subarctic, dry summer", Dsd: "bitter, dry summer", Dwa: "hot summer, dry cold", Dwb: "warm summer, dry cold", Dwc: "subarctic, dry winter",
    Dwd: "bitter, dry winter", Dfa: "hot continental", Dfb: "warm continental", Dfc: "subarctic", Dfd: "bitter subarctic", ET: "tundra", EF: "ice cap",
};

/** Thirty lines would hide the map, so the key has one for each family. Its codes start so. */
const KOPPEN_FAMILIES = {
    Af: "rainforest", Am: "monsoon", Aw: "savanna", BW: "desert", BS: "steppe", Cs: "Mediterranean", Cw: "mild, dry winter", Cf: "mild and wet",
    Ds: "cold, dry summer", Dw: "cold, dry winter", Df: "cold and wet", ET: "tundra", EF: "ice cap",
};

/** @param {string} code */
export const koppenInWords = (code) => (code in KOPPEN_WORDS ? `${KOPPEN_WORDS[code]} (${code})` : "");

/** @param {import("./ground.js").Label[]} labels As koppenInWords names them. */
export const koppenFamilies = (labels) => Object.entries(KOPPEN_FAMILIES)
    .map(([start, name]) => ({ name, members: labels.filter((label) => label.name.includes(`(${start}`)) })).filter(({ members }) => members.length);

const MM_A_MONTH_PER_M_YR = 1000 / 12;
/** The winter of one ice sheet would leave the rest of a planet two or three colours. */
const WIDEST_SCALE_C = 65;
/** Drier than this is all one colour. */
const DRIEST_MM_A_MONTH = 4;
/** As graben-climate(1) has the biome of sea ice. */
const PACK_ICE_MONTHS = 7;

/** A quantity in one season, on a scale that holds for all, so that they can be compared.
 * @param {import("./layers.js").Fetch} fetch @param {string} quantity @param {string} season @param {Uint8Array} wetness */
async function fetchSeason(fetch, quantity, season, wetness) {
    const [summer, winter, year] = await Promise.all([fetch(`${quantity}_summer`), fetch(`${quantity}_winter`), season ? undefined : fetch(quantity)]);
    const ends = [summer, winter].flatMap(({ values }) => quantiles(values, wetness, [0.01, 0.99]));
    return { values: (year ?? (season === "summer" ? summer : winter)).values, least: Math.min(...ends), most: Math.max(...ends) };
}

/** @param {ArrayLike<number>} values @param {string[]} ramp @param {(value: number) => number} shareOf */
function alongRamp(values, ramp, shareOf) {
    const palette = rampPixels(ramp);
    return new Uint32Array(values.length).map((_, cell) => palette[Math.min(Math.max(255 * shareOf(values[cell]), 0), 255) | 0]);
}

/** @param {string} season @returns {Colorist} */
export const byTemperature = (season) => async (fetch, { wetness }) => {
    const { values, least, most } = await fetchSeason(fetch, "temperature", season, wetness), high = Math.ceil(most);
    const low = Math.min(Math.max(Math.floor(least), high - WIDEST_SCALE_C), high - 1);
    return {
        pixels: alongRamp(values, RAMPS.warmth, (value) => (value - low) / (high - low)), coversSea: true, read: (cell) => values[cell],
        key: { ramp: RAMPS.warmth, low, high, unit: "°C", note: { summer: "Warmest month", winter: "Coldest month" }[season] ?? "Mean of the year" },
    };
};

/** @param {string} season @returns {Colorist} */
export const byRain = (season) => async (fetch, { wetness }) => {
    const { values, least, most } = await fetchSeason(fetch, "rain", season, wetness);
    const low = Math.max(least * MM_A_MONTH_PER_M_YR, DRIEST_MM_A_MONTH), high = Math.max(most * MM_A_MONTH_PER_M_YR, 2 * low);
    return {
        pixels: alongRamp(values, RAMPS.rain, (value) => Math.log((value * MM_A_MONTH_PER_M_YR) / low) / Math.log(high / low)),
        read: (cell) => values[cell] * MM_A_MONTH_PER_M_YR,
        key: { ramp: RAMPS.rain, low, high, unit: "mm a month", note: { summer: "Warm half of the year", winter: "Cold half of the year" }[season] ?? "Mean of the year" },
    };
};

const ICE_LABELS = [["open sea", "#22384f"], ["sea ice in winter", "#4f7fa3"], ["sea ice most of the year", "#b5d3e6"], ["mild winter", "#7d8c68"],
    ["frozen in winter", "#b9c0c4"], ["frozen all year", "#ffffff"], ["glacier or ice sheet", "#7fdcf5"]].map(([name, color]) => ({ name, color }));

/** @type {Colorist} */
export async function byIce(fetch, { wetness }) {
    const [{ values: months }, { values: summer_c }, { values: winter_c }, ice] = await Promise.all([fetch("sea_ice"), fetch("temperature_summer"), fetch("temperature_winter"),
        fetch("ice").catch((error) => (/no layer/.test(error.message) ? undefined : Promise.reject(error)))]); // only a world with glaciers or sheets has it
    const kinds = new Uint8Array(months.length).map((_, cell) => {
        if (ice && ice.values[cell] > 0) return 6;
        if (!wetness[2 * cell]) return months[cell] >= PACK_ICE_MONTHS ? 2 : months[cell] > 0 ? 1 : 0;
        return summer_c[cell] < 0 ? 5 : winter_c[cell] < 0 ? 4 : 3;
    });
    const palette = ICE_LABELS.map(({ color }) => pixelOf(color));
    return {
        pixels: new Uint32Array(kinds.length).map((_, cell) => palette[kinds[cell]]), coversSea: true,
        key: { labels: ICE_LABELS.filter((_, kind) => kinds.includes(kind)) },
        read: (cell) => (ice && ice.values[cell] > 0 ? `${Math.ceil(ice.values[cell])} m of ice` : ICE_LABELS[kinds[cell]].name),
    };
}
