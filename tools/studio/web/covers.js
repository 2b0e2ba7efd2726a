// What lies on the ground, over the colours of height: a desert is not green, nor a glacier brown.
import { channelsOf, pixelOfChannels } from "./colors.js";
import { fetchField } from "./ground.js";
import { get } from "./link.js";

/** Its colour is multiplied by its opacity. @param {string} color @param {number} opacity */
const wash = (color, opacity) => ((pixelOfChannels(channelsOf(color).map((value) => Math.round(value * opacity))) & 0xffffff) | (Math.round(255 * opacity) << 24)) >>> 0;

const ICE = wash("#eef6fc", 1), DESERT = wash("#d6b983", 0.75);
/** @type {Record<string, number>} */
const BIOMES = { desert: DESERT, cold_desert: DESERT, ice: ICE };
/** Layers of depth, from the lowest. They show as in lib/draw/relief/tint.c. */
const DEPOSITS = { lava: wash("#3d3634", 0.75), dune: wash("#ecc984", 0.9), ice: ICE };
const SHOWS_FROM_M = 1;

/** Gives no pixels if nothing lies on the ground. @param {string} lane @returns {Promise<Uint32Array | undefined>} */
export async function fetchCovers(lane) {
    const level = new TextDecoder().decode(await get("product", { lane, name: "state/final.level" }));
    const grids = Object.fromEntries(level.trim().split(/\s+/).map((pair) => pair.split("=")));
    const fetch = (/** @type {string} */ layer) => (grids[layer] ? fetchField(lane, `grids/${grids[layer]}.grid`, layer) : undefined);
    const [biome, ...depths] = await Promise.all(["biome", ...Object.keys(DEPOSITS)].map(fetch));
    if (!biome) return undefined;
    const palette = Uint32Array.from(biome.labels, ({ name }) => BIOMES[name] ?? 0), pixels = new Uint32Array(biome.values.length);
    for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = palette[biome.values[cell]];
    Object.values(DEPOSITS).forEach((pixel, i) => {
        const values = depths[i]?.values ?? [];
        for (let cell = 0; cell < values.length; cell++) if (values[cell] > SHOWS_FROM_M) pixels[cell] = pixel;
    });
    return pixels.some(Boolean) ? pixels : undefined;
}
