// Inks rivers.geojson into a picture finer than the terrain, since most rivers are far narrower than a cell.

/** @typedef {{width: number, height: number, cover: Uint8Array}} Ink */

const MOST_PIXELS = 4096, PIXELS_PER_CELL = 3;

/** Half a line's width in pixels: a hair for the smallest river, and wider with its basin as on a map. */
const LEAST_HALF = 0.4, MOST_HALF = 2.6, GROWTH = 0.3;

/** @param {Ink} ink @param {number[]} a @param {number[]} b @param {number} half @param {boolean} wraps */
function inkSegment({ width, height, cover }, [ax, ay], [bx, by], half, wraps) {
    const dx = bx - ax, dy = by - ay, squared = dx * dx + dy * dy || 1, reach = half + 0.5;
    const bottom = Math.min(Math.max(ay, by) + reach, height), right = Math.max(ax, bx) + reach;
    for (let y = Math.max(Math.floor(Math.min(ay, by) - reach), 0); y < bottom; y++) {
        for (let x = Math.floor(Math.min(ax, bx) - reach); x < right; x++) {
            const east = x + 0.5 - ax, south = y + 0.5 - ay, along = Math.min(Math.max((east * dx + south * dy) / squared, 0), 1);
            const share = reach - Math.sqrt((east - along * dx) ** 2 + (south - along * dy) ** 2), column = wraps ? ((x % width) + width) % width : x;
            if (share > 0 && column >= 0 && column < width) cover[y * width + column] = Math.max(cover[y * width + column], 255 * Math.min(share, 1));
        }
    }
}

/** A sphere's positions are degrees.
 * @param {any} file @param {{width: number, height: number}} ground @param {number} width_m @param {boolean} wraps @returns {Ink} */
export function inkRivers(file, ground, width_m, wraps) {
    const reaches = /** @type {any[]} */ (file.features).filter(({ properties }) => !properties.dry);
    const [west, south, across] = file.radius_m ? [-180, -90, 360] : [0, 0, width_m];
    const factor = Math.min(PIXELS_PER_CELL, MOST_PIXELS / Math.max(ground.width, ground.height));
    const width = Math.round(factor * ground.width), height = Math.round(factor * ground.height), perMetre = width / width_m;
    const ink = { width, height, cover: new Uint8Array(width * height) };
    const least_m2 = reaches.reduce((least, { properties }) => Math.min(least, properties.area_m2 || least), Infinity);
    for (const { geometry, properties } of reaches) {
        const drawn = Math.min(LEAST_HALF * (properties.area_m2 / least_m2 || 1) ** GROWTH, MOST_HALF);
        const half = Math.max(drawn, (properties.width_m * perMetre) / 2 || 0);
        const points = geometry.coordinates.map((/** @type {number[]} */ [east, north]) =>
            [((east - west) * width) / across, height - ((north - south) * width) / across]);
        for (let i = 1; i < points.length; i++) inkSegment(ink, points[i - 1], points[i], half, wraps);
    }
    return ink;
}
