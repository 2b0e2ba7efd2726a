// Shows the tiles of a folder that graben web wrote, in MapLibre if it can be found.

/**
 * @typedef {object} Manifest
 * @property {[number, number, number, number]} window_m west, south, width and height
 * @property {number} tile_px
 * @property {number} min_zoom
 * @property {number} max_zoom
 * @property {string} terrarium
 * @property {string} color
 * @property {string} title
 * @property {string} maplibre the folder that holds it
 */

const RADIUS_M = 6378137;
const DEGREE = Math.PI / 180;

const folder = new URL(".", import.meta.url).href;
const container = /** @type {HTMLElement} */ (document.getElementById("map"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));

/**
 * @param {number} east_m
 * @param {number} north_m
 */
function degreesOf(east_m, north_m) {
    return [east_m / RADIUS_M / DEGREE, Math.atan(Math.sinh(north_m / RADIUS_M)) / DEGREE];
}

/** @param {{lng: number, lat: number}} place */
function metresOf({ lng, lat }) {
    return [lng * DEGREE * RADIUS_M, Math.asinh(Math.tan(lat * DEGREE)) * RADIUS_M];
}

/**
 * @param {Manifest} manifest
 * @param {any} maplibre
 */
function showMap(manifest, maplibre) {
    const [west, south, width, height] = manifest.window_m;
    const bounds = [...degreesOf(west, south), ...degreesOf(west + width, south + height)];
    const pyramid = { tileSize: manifest.tile_px, minzoom: manifest.min_zoom, maxzoom: manifest.max_zoom, bounds };
    const terrain = { source: "terrarium", exaggeration: 1 };
    const map = new maplibre.Map({
        container,
        bounds,
        fitBoundsOptions: { padding: 20 },
        hash: true,
        minZoom: Math.max(manifest.min_zoom - 1, 0),
        maxPitch: 80,
        attributionControl: false,
        style: {
            version: 8,
            sources: {
                color: { type: "raster", tiles: [folder + manifest.color], ...pyramid },
                terrarium: { type: "raster-dem", encoding: "terrarium", tiles: [folder + manifest.terrarium], ...pyramid },
            },
            layers: [{ id: "color", type: "raster", source: "color" }],
            terrain,
        },
    });
    map.addControl(new maplibre.NavigationControl({ visualizePitch: true }));
    map.addControl(new maplibre.TerrainControl(terrain));
    map.addControl(new maplibre.ScaleControl());
    status.textContent = `${manifest.title}: drag with the right button to tilt`;
    map.on("mousemove", (/** @type {{lngLat: {lng: number, lat: number}}} */ event) => {
        const [east_m, north_m] = metresOf(event.lngLat);
        const height_m = map.queryTerrainElevation(event.lngLat);
        const place = `east ${east_m.toFixed(0)} m, north ${north_m.toFixed(0)} m`;
        status.textContent = height_m === null ? place : `${place}, height ${height_m.toFixed(1)} m`;
    });
    return map;
}

/** @param {Manifest} manifest */
function showFlatTiles(manifest) {
    const [west, south, width, height] = manifest.window_m;
    const zoom = Math.min(manifest.min_zoom + 3, manifest.max_zoom);
    /** @param {number} metres east or south */
    const tiles = (metres) => (metres / (2 * Math.PI * RADIUS_M) + 0.5) * 2 ** zoom;
    const left = Math.floor(tiles(west));
    const top = Math.floor(tiles(-south - height));
    for (let y = top; y < tiles(-south); y++) {
        for (let x = left; x < tiles(west + width); x++) {
            const image = container.appendChild(new Image());
            image.src = manifest.color.replace("{z}/{x}/{y}", `${zoom}/${x}/${y}`);
            image.style.gridArea = `${y - top + 1} / ${x - left + 1}`;
        }
    }
    container.className = "flat";
    status.textContent = `MapLibre did not start from ${manifest.maplibre}, so these are flat tiles. README.txt says how to add it.`;
}

async function start() {
    /** @type {Manifest} */
    const manifest = await (await fetch(`${folder}manifest.json`)).json();
    const library = new URL(manifest.maplibre.replace(/\/?$/, "/"), folder).href;
    document.title = manifest.title;
    try {
        const maplibre = await import(`${library}maplibre-gl.mjs`);
        const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${library}maplibre-gl.css` });
        document.head.prepend(sheet);
        return showMap(manifest, maplibre);
    } catch (error) {
        console.warn(error);
        showFlatTiles(manifest);
        return null;
    }
}

// For a script that adds layers of its own; null without MapLibre.
export const map = await start();
