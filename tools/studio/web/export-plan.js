// What an export's window and spacing come to in planet.json, and what ground lies in that window.
import { modulo } from "./bilinear.js";
import { clamp } from "./camera.js";
import { shapeOf } from "./shapes.js";

/** West, south, width and height in metres. On a sphere its middle is on the map, and its size is true.
 * @typedef {number[]} Window */
/** `covered_m` is an engine's window when it has been rounded up to a legal size, from its north-west corner.
 * @typedef {{target: string, window_m: Window, covered_m?: Window, spacing_m: number, size?: number, elevation_m?: number[]}} Order */

export const USUAL_SPACING_M = 2;
const USUAL_TILE_M = 5000;
/** Samples along a tile: with fewer its margin is most of the work, and more take gigabytes. */
const TILE_SAMPLES = { least: 500, usual: 2500, most: 4000 };
/** A sphere's chart is a whole number of these wide. */
const CHART_STEP_M = 1200;
/** Of the relief, and in metres: how far the bake's heights and the tiles' crags may stray from the draft's. */
const STRAY_SHARE = 0.15, STRAY_M = 20;
/** The samples round a tile that it reads too, and how far a spacing may have been adjusted to span the world. */
const APRON = 64, SAME_SPACING = 0.005;
const RANGE_STEP_M = 256;
const SURVEY_POINTS = 400, MOST_DECIMALS = 6;

/** To the metre, or to the centimetre where the spacing is finer. @param {number} metres @param {number} spacing_m */
export const tidy = (metres, spacing_m) => Number(metres.toFixed(spacing_m < 1 ? 2 : 0)) + 0;

/** The longitude and latitude of a window's middle, in the fewest decimals that come within `slack_m` of it.
 * @param {Window} window_m @param {number} round_m */
export function middleOf([west, south, wide, high], round_m, slack_m = 1) {
    const perDegree = round_m / 360;
    return [modulo(west + wide / 2, round_m) / perDegree - 180, (south + high / 2) / perDegree - 90].map((degrees) => {
        let decimals = 0;
        while (decimals < MOST_DECIMALS && Math.abs(Number(degrees.toFixed(decimals)) - degrees) * perDegree > slack_m) decimals++;
        return Number(degrees.toFixed(decimals)) + 0;
    });
}

/** @param {number[]} centre_deg @param {number[]} span_m @param {number} round_m @returns {Window} */
export const windowAbout = ([longitude, latitude], [wide, high], round_m) =>
    [((longitude + 180) * round_m) / 360 - wide / 2, ((latitude + 90) * round_m) / 360 - high / 2, wide, high];

/** The window that the world last had for a target, if any. The tiles' own is the last resort, since it is rounded up for an engine.
 * @param {any} planet @param {string} target @returns {Window | undefined} */
export function savedWindow({ tiles = {}, pipeline = {}, width_km }, target) {
    const side_m = tiles.size_m ?? USUAL_TILE_M;
    const tiled = Array.isArray(tiles.centre_deg) ? windowAbout(tiles.centre_deg, tiles.span_m ?? [side_m, side_m], 1000 * width_km) : tiles.window_m;
    /** @param {Window | undefined} other */
    const isTiled = (other) => other && tiled && [0, 1].every((axis) => other[axis] >= tiled[axis] && other[axis] + other[axis + 2] <= tiled[axis] + tiled[axis + 2]);
    const found = pipeline[target]?.window_m ?? Object.values(pipeline).map((keys) => keys?.window_m).find(isTiled) ?? tiled;
    return Array.isArray(found) ? [...found] : undefined;
}

/** The ground that needs tiles. On a sphere it keeps the window's middle, which chooses the chart. @param {any} planet @param {Order} order @returns {Window} */
export function tiledWindow(planet, { window_m, covered_m, spacing_m }) {
    if (!covered_m) return window_m;
    const [west, south, wide, high] = window_m, spare_m = Math.ceil(spacing_m); // the first vertex moves to the middle of a sample
    const [across, down] = [2, 3].map((side) => Math.ceil(Math.max(covered_m[side] - window_m[side], 0)) + spare_m);
    return shapeOf(planet) === "sphere" ? [west - across, south - down, wide + 2 * across, high + 2 * down] : [west, south - down, wide + across, high + down];
}

/** The author's, unless a new spacing would make it far too large or too small. @param {any} planet @param {number} spacing_m */
export function tileSide({ tiles }, spacing_m) {
    const side_m = tiles?.size_m ?? USUAL_TILE_M, samples = side_m / spacing_m;
    const suits = spacing_m === (tiles?.cell_m ?? USUAL_SPACING_M) || (samples >= TILE_SAMPLES.least && samples <= TILE_SAMPLES.most);
    return suits ? side_m : Number((TILE_SAMPLES.usual * spacing_m).toPrecision(3));
}

/** A lock that keeps tiles of another spacing, and that a tile in the box would read.
 * @param {{name: string, window_m?: Window, spacing_m?: number}[]} locks @param {Window} box_m On the map.
 * @param {number} spacing_m @param {number} round_m The width of a world that wraps, or else Infinity. */
export function lockInTheWay(locks, box_m, spacing_m, round_m) {
    /** @param {Window} other @param {number} axis */
    const meets = (other, axis) => {
        const apart_m = Math.abs(other[axis] + other[axis + 2] / 2 - box_m[axis] - box_m[axis + 2] / 2);
        return (axis ? apart_m : Math.min(apart_m, Math.abs(round_m - apart_m))) < (other[axis + 2] + box_m[axis + 2]) / 2 + APRON * spacing_m;
    };
    return locks.find(({ window_m, spacing_m: kept_m }) => window_m && kept_m && Math.abs(kept_m / spacing_m - 1) > SAME_SPACING && meets(window_m, 0) && meets(window_m, 1));
}

/** The lowest and highest ground in a box of the map, with its sculpting, and the share that is land.
 * @param {import("./ground.js").Ground} ground @param {import("./raster.js").Raster | undefined} sculpt
 * @param {number[]} box West, north, width and height, in widths of the world. @param {boolean} wraps */
export function survey(ground, sculpt, [west, north, wide, high], wraps) {
    /** @param {{width: number, height: number}} raster @param {number} x @param {number} y */
    const cellOf = ({ width, height }, x, y) => clamp(Math.floor(y * width), 0, height - 1) * width
        + clamp(Math.floor((wraps ? modulo(x, 1) : x) * width), 0, width - 1);
    let [low_m, high_m, land] = [Infinity, -Infinity, 0];
    for (let i = 0; i < SURVEY_POINTS ** 2; i++) {
        const x = west + (wide * ((i % SURVEY_POINTS) + 0.5)) / SURVEY_POINTS, y = north + (high * (Math.floor(i / SURVEY_POINTS) + 0.5)) / SURVEY_POINTS;
        const cell = cellOf(ground, x, y), raised_m = sculpt ? sculpt.floats[cellOf(sculpt, x, y)] : 0;
        const height_m = ground.heights[cell] - ground.lakeDepths[cell] + raised_m;
        [low_m, high_m] = [Math.min(low_m, height_m), Math.max(high_m, height_m)];
        land += Number(ground.wetness[2 * cell] > 0 || (raised_m > 0 && height_m > 0));
    }
    return { heights_m: [low_m, high_m], landShare: land / SURVEY_POINTS ** 2 };
}

/** A wider range, if an export of such heights might not fit this one. @param {number[]} range_m @param {number[]} heights_m */
export function widenedRange([floor_m, ceiling_m], [low_m, high_m]) {
    const stray_m = STRAY_SHARE * (high_m - low_m) + STRAY_M;
    const bottom_m = low_m - stray_m < floor_m ? RANGE_STEP_M * Math.floor((low_m - stray_m) / RANGE_STEP_M) : floor_m;
    const top_m = high_m + stray_m > ceiling_m ? RANGE_STEP_M * Math.ceil((high_m + stray_m) / RANGE_STEP_M) : ceiling_m;
    return bottom_m === floor_m && top_m === ceiling_m ? undefined : [bottom_m, top_m];
}

/** Keys that would place or space the export otherwise are removed. @param {any} planet @param {Order} order @returns {import("./world.js").Changes} */
export function changesFor(planet, order) {
    const { target, window_m, covered_m, spacing_m, size, elevation_m } = order, round_m = 1000 * planet.width_km;
    const tiled = tiledWindow(planet, order), isSphere = shapeOf(planet) === "sphere", side_m = tileSide(planet, spacing_m);
    const short = (/** @type {number[]} */ metres) => metres.map((value) => tidy(value, spacing_m));
    const samples = (isSphere ? CHART_STEP_M : round_m) / spacing_m; // unless it is whole, the tiles' own spacing is a little other
    const tiles = {
        ...isSphere ? { window_m: undefined, centre_deg: middleOf(window_m, round_m, Math.min(spacing_m, 1) / 2), span_m: short(tiled.slice(2)) } : { window_m: short(tiled) },
        cell_m: spacing_m, ...side_m !== (planet.tiles?.size_m ?? USUAL_TILE_M) && { size_m: side_m },
    };
    const own = {
        detail: undefined, ...(covered_m || target === "gltf") && { window_m: short(window_m) },
        ...covered_m && { size, spacing_m: Math.abs(samples - Math.round(samples)) > 1e-6 ? spacing_m : undefined, centre_m: undefined, find_land: undefined, tiles: undefined },
    };
    /** @param {string} path @param {any} old @param {object} keys @returns {import("./world.js").Changes} */
    const differing = (path, old, keys) => Object.entries(keys)
        .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(old?.[key])).map(([key, value]) => [`${path}/${key}`, value]);
    return [...differing("/tiles", planet.tiles, tiles), ...differing(`/pipeline/${target}`, planet.pipeline?.[target], own),
        ...differing("", planet, elevation_m ? { elevation_m } : {})];
}
