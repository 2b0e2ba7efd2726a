// Colours as the legend writes them and as a raster holds them, and ramps for layers.

/** "#rrggbb", from any form that a legend allows. @param {unknown} color */
export function hexOf(color) {
    const digits = String(color).replace("#", "").toLowerCase();
    if (!/^([0-9a-f]{3}){1,2}$/.test(digits)) return "#000000";
    return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}

/** @param {unknown} color */
export const channelsOf = (color) => [1, 3, 5].map((at) => parseInt(hexOf(color).slice(at, at + 2), 16));

/** An opaque RGBA pixel, as a little-endian word. @param {number[]} channels */
export const pixelOfChannels = ([red, green, blue]) => (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;

/** @param {unknown} color */
export const pixelOf = (color) => pixelOfChannels(channelsOf(color));

/** The pixels of a class or a mark; it paints with the first. @param {any} entry @returns {number[]} */
export function pixelsOf(entry) {
    return [...[entry?.color ?? []].flat().map(pixelOf), ...(entry?.transparent ? [0] : [])];
}

/** The number of the entry whose colour is nearest to a pixel's. @param {any[]} entries @param {number} pixel */
export function nearestEntry(entries, pixel) {
    /** @param {number} other */
    const distance = (other) => [0, 8, 16, 24].reduce((sum, bit) => sum + (((pixel >>> bit) & 255) - ((other >>> bit) & 255)) ** 2, 0);
    const distances = entries.map((entry) => Math.min(...pixelsOf(entry).map(distance)));
    return distances.indexOf(Math.min(...distances));
}

/** A colour far from those of `entries`, so that soft edges are never taken for it. @param {any[]} entries */
export function unusedColor(entries) {
    const used = entries.flatMap((entry) => [entry.color ?? []].flat().map(channelsOf)), levels = ["40", "70", "a0", "d0"];
    /** @param {string} color */
    const room = (color) => Math.min(...used.map((other) => Math.hypot(...channelsOf(color).map((value, i) => value - other[i]))));
    const colors = levels.flatMap((red) => levels.flatMap((green) => levels.map((blue) => `#${red}${green}${blue}`)));
    return colors.reduce((best, color) => (room(color) > room(best) ? color : best));
}

/** Evenly spaced stops. */
export const RAMPS = {
    terrain: ["#649459", "#8aab68", "#afb77e", "#c0b486", "#b5a07e", "#a59482", "#b9b3ae", "#e9e9ec", "#fbfbfd"],
    heat: ["#1c1638", "#4f2a7f", "#b03a6e", "#f08a3c", "#fdf3b4"],
    rock: ["#4b3d52", "#8b6f77", "#c9ab8f", "#efe3bf"],
    water: ["#f1ecdc", "#cfe6d8", "#5fb0cf", "#1f5ca6", "#081a4a"],
    warmth: ["#3a3f8f", "#4f86c0", "#9fd0dd", "#f3efc0", "#f6b565", "#e0603a", "#96172b"],
    rain: ["#b9824a", "#e3c98a", "#e9edc0", "#8fcfae", "#3a9bb0", "#22509a"],
    slope: ["#e9f1dc", "#f3dc82", "#ee9a4a", "#c8433a", "#4d1633"],
};

/** 256 pixels along a ramp. @param {string[]} stops */
export function rampPixels(stops) {
    const colors = stops.map(channelsOf);
    return new Uint32Array(256).map((_, step) => {
        const at = (step / 255) * (colors.length - 1), low = Math.min(Math.floor(at), colors.length - 2);
        return pixelOfChannels(colors[low].map((value, i) => Math.round(value + (at - low) * (colors[low + 1][i] - value))));
    });
}
