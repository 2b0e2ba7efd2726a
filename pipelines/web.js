// Shows the tiles of a folder that graben web wrote, in MapLibre if it can be found.

/**
 * @typedef {object} Manifest
 * @property {[number, number, number, number]} window_m west, south, width and height
 * @property {[number, number]} [origin_m] the place at 0 E, 0 N
 * @property {number} [radius_m] of a sphere, which has the next two and no origin
 * @property {[number, number, number, number]} [plane_m] its window, in the metres of EPSG:3857
 * @property {string[]} [features] its GeoJSON
 * @property {number} source_cell_m
 * @property {number} tile_px
 * @property {number} min_zoom
 * @property {number} max_zoom
 * @property {{max_zoom: number, windows_m: number[][]}} [inset] where there are finer tiles
 * @property {string} terrarium
 * @property {string} color
 * @property {string} title
 * @property {string} maplibre the folder that holds it
 */

const RADIUS_M = 6378137;
const DEGREE = Math.PI / 180;
// The map opens tilted, unless it is so wide that its relief could not be seen.
const FIRST_PITCH_DEG = 55, WIDEST_TILTED_M = 500e3;

const folder = new URL(".", import.meta.url).href;
const container = /** @type {HTMLElement} */ (document.getElementById("map"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));

/** @type {Manifest} */
const manifest = await (await fetch(`${folder}manifest.json`)).json();
const insets = manifest.inset?.windows_m ?? [];
const plane_m = manifest.plane_m ?? manifest.window_m, origin_m = manifest.origin_m ?? [0, 0];
// MapLibre takes every globe for the Earth. This many of its metres are one of the ground's.
const enlargement = RADIUS_M / (manifest.radius_m ?? RADIUS_M);

/**
 * @param {number} east_m
 * @param {number} north_m
 */
function degreesOf(east_m, north_m) {
    const [x, y] = [east_m - origin_m[0], north_m - origin_m[1]];
    return [x / RADIUS_M / DEGREE, Math.atan(Math.sinh(y / RADIUS_M)) / DEGREE];
}

/** @param {{lng: number, lat: number}} place */
function metresOf({ lng, lat }) {
    const { radius_m } = manifest;
    if (radius_m) return [(lng + 540) % 360, lat + 90].map((degrees) => degrees * DEGREE * radius_m);
    return [lng * DEGREE, Math.asinh(Math.tan(lat * DEGREE))].map((share, i) => share * RADIUS_M + origin_m[i]);
}

/** @param {number[][]} windows_m */
function boundsOf(windows_m) {
    const [west, south] = [0, 1].map((i) => windows_m.reduce((least, w) => Math.min(least, w[i]), Infinity));
    const [east, north] = [0, 1].map((i) => windows_m.reduce((most, w) => Math.max(most, w[i] + w[i + 2]), -Infinity));
    return [...degreesOf(west, south), ...degreesOf(east, north)];
}

/**
 * A window's left, top, right and bottom, in tiles. It is drawn in by more than rounding, so that
 * every tile which it touches was written.
 * @param {number[]} window_m
 * @param {number} zoom
 */
function spanOf([west, south, width, height], zoom) {
    const [x, y] = [west - origin_m[0], origin_m[1] - south];
    return [x, y - height, x + width, y].map((metres, i) => (metres / (2 * Math.PI * RADIUS_M) + 0.5) * 2 ** zoom + (i < 2 ? 1e-6 : -1e-6));
}

/** @param {number} zoom @param {number} x @param {number} y */
function hasTile(zoom, x, y) {
    return zoom <= manifest.max_zoom || insets.some((window_m) => {
        const [left, top, right, bottom] = spanOf(window_m, zoom);
        return x + 1 > left && x < right && y + 1 > top && y < bottom;
    });
}

/**
 * Part of a tile, enlarged. A height is blended as one number, where a canvas would blend its bytes apart.
 * @param {ImageBitmap} tile
 * @param {boolean} isHeights
 * @param {number} scale
 * @param {number[]} part which of the `scale` by `scale` parts
 */
function enlarge(tile, isHeights, scale, [partX, partY]) {
    const side = tile.width, canvas = new OffscreenCanvas(side, side);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
    if (!isHeights) {
        context.drawImage(tile, -partX * side, -partY * side, side * scale, side * scale);
        return createImageBitmap(canvas);
    }
    context.drawImage(tile, 0, 0);
    const from = new DataView(context.getImageData(0, 0, side, side).data.buffer);
    const image = new ImageData(side, side), to = new DataView(image.data.buffer);
    /** @param {number} x @param {number} y */
    const code = (x, y) => from.getUint32(4 * (y * side + x)) >>> 8;
    /** The pixel before a place, and the share of the next. Past the outer ones their slope goes on. @param {number} at */
    const between = (at) => {
        const place = (at + 0.5) / scale - 0.5, first = Math.min(Math.max(Math.floor(place), 0), side - 2);
        return [first, place - first];
    };
    for (let i = 0; i < side * side; i++) {
        const [x, u] = between(partX * side + i % side), [y, v] = between(partY * side + Math.floor(i / side));
        const blend = (code(x, y) * (1 - u) + code(x + 1, y) * u) * (1 - v) + (code(x, y + 1) * (1 - u) + code(x + 1, y + 1) * u) * v;
        to.setUint32(4 * i, Math.round(blend) * 256 + 255);
    }
    return createImageBitmap(image);
}

/**
 * MapLibre wants every zoom everywhere. Beside the insets it gets the finest tile that there is.
 * @param {{url: string}} request
 * @param {AbortController} control
 */
async function loadTile({ url }, { signal }) {
    const [set, ...numbers] = url.split("/").slice(2), [zoom, x, y] = numbers.map(Number);
    let up = 0;
    while (!hasTile(zoom - up, x >> up, y >> up)) up++;
    const name = manifest[set === "color" ? "color" : "terrarium"].replace("{z}/{x}/{y}", `${zoom - up}/${x >> up}/${y >> up}`);
    const response = await fetch(folder + name, { signal });
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    if (!up) return { data: await response.arrayBuffer() };
    return { data: await enlarge(await createImageBitmap(await response.blob()), set !== "color", 2 ** up, [x % 2 ** up, y % 2 ** up]) };
}

/** The layers that draw one GeoJSON file of a sphere. @param {string} source */
function featureLayers(source) {
    /** @param {...string} kinds */
    const of = (...kinds) => ["in", ["get", "kind"], ["literal", kinds]];
    /** @param {string} key */
    const is = (key) => ["==", ["get", key], true];
    const isLine = ["in", ["geometry-type"], ["literal", ["LineString", "MultiLineString"]]];
    // A river is drawn by its width on the ground, and from far off by the root of that.
    const root = ["sqrt", ["/", ["coalesce", ["get", "width_m"], 1], manifest.source_cell_m]];
    const river = {
        "line-width": ["interpolate", ["exponential", 1.6], ["zoom"], manifest.max_zoom - 3, ["*", 4, root], manifest.max_zoom + 3, ["*", 22, root]],
        "line-opacity": ["interpolate", ["linear"], ["zoom"], manifest.max_zoom + 3, 0.9, manifest.max_zoom + 6, insets.length ? 0 : 0.9],
    };
    return Object.entries({
        pans: { type: "fill", filter: of("pan"), paint: { "fill-color": "#f1ece0" } },
        lakes: { type: "fill", filter: of("lake"), paint: { "fill-color": ["case", is("salt"), "#79b8b4", "#3b78a8"], "fill-opacity": river["line-opacity"] } },
        dry: { type: "line", filter: ["all", of("river"), is("dry")], paint: { ...river, "line-color": "#8a6a44", "line-dasharray": [3, 2] } },
        rivers: { type: "line", filter: ["all", of("river"), ["!", is("dry")]], layout: { "line-cap": "round" }, paint: { ...river, "line-color": "#3b78a8" } },
        ways: { type: "line", filter: ["all", isLine, ["!", of("river")]], paint: { "line-color": "#5b3a22", "line-width": 1 } },
        places: { type: "circle", filter: ["all", ["==", ["geometry-type"], "Point"], ["!", of("forest", "zone", "coast")]], paint: { "circle-radius": 3, "circle-color": "#fff", "circle-stroke-width": 1 } },
    }).map(([name, layer]) => ({ id: `${source}#${name}`, source, ...layer }));
}

/** What a sphere adds to the style. */
function globeStyle() {
    const features = manifest.features ?? [];
    return {
        projection: { type: manifest.radius_m ? "globe" : "mercator" },
        sources: Object.fromEntries(features.map((name) => [name, { type: "geojson", data: folder + name }])),
        layers: features.flatMap(featureLayers),
    };
}

/** @param {any} map @param {{lngLat: {lng: number, lat: number}, point: object}} event */
function describe(map, { lngLat, point }) {
    const [east_m, north_m] = metresOf(lngLat), height_m = map.queryTerrainElevation(lngLat);
    const feature = map.queryRenderedFeatures(point)[0]?.properties;
    return [
        feature && (feature.name ?? (feature.dry ? "dry bed" : feature.kind === "pan" ? "salt pan" : feature.salt ? "salt lake" : feature.kind)),
        manifest.radius_m && `${Math.abs(lngLat.lat).toFixed(3)}\u00b0 ${lngLat.lat < 0 ? "S" : "N"} ${Math.abs(lngLat.lng).toFixed(3)}\u00b0 ${lngLat.lng < 0 ? "W" : "E"}`,
        `east ${east_m.toFixed(0)} m, north ${north_m.toFixed(0)} m`,
        height_m !== null && `height ${(height_m / enlargement).toFixed(1)} m`,
    ].filter(Boolean).join(", ");
}

/** @param {any} maplibre */
function showMap(maplibre) {
    const bounds = boundsOf([plane_m]);
    const pyramid = { tileSize: manifest.tile_px, minzoom: manifest.min_zoom, maxzoom: (manifest.inset ?? manifest).max_zoom, bounds };
    const terrain = { source: "terrarium", exaggeration: enlargement };
    const globe = globeStyle(), isWhole = manifest.radius_m && !insets.length && plane_m[2] > 6.28 * RADIUS_M;
    maplibre.addProtocol("graben", loadTile);
    const map = new maplibre.Map({
        container,
        ...isWhole ? { center: [0, 20], zoom: Math.log2(Math.min(innerWidth, innerHeight) / 180) } : { bounds: insets.length ? boundsOf(manifest.radius_m ? insets.slice(0, 1) : insets) : bounds },
        fitBoundsOptions: { padding: 20 },
        pitch: insets.length || plane_m[2] < WIDEST_TILTED_M ? FIRST_PITCH_DEG : 0,
        hash: true,
        minZoom: Math.max(manifest.min_zoom - 1, 0),
        maxPitch: 80,
        renderWorldCopies: Boolean(manifest.radius_m),
        attributionControl: false,
        style: {
            version: 8,
            projection: globe.projection,
            sources: {
                ...globe.sources,
                color: { type: "raster", tiles: ["graben://color/{z}/{x}/{y}"], ...pyramid },
                terrarium: { type: "raster-dem", encoding: "terrarium", tiles: ["graben://terrarium/{z}/{x}/{y}"], ...pyramid },
            },
            layers: [{ id: "color", type: "raster", source: "color" }, ...globe.layers],
            terrain,
        },
    });
    map.addControl(new maplibre.NavigationControl({ visualizePitch: true }));
    map.addControl(new maplibre.TerrainControl(terrain));
    if (manifest.radius_m) map.addControl(new maplibre.GlobeControl());
    if (Math.abs(enlargement - 1) < 0.01) map.addControl(new maplibre.ScaleControl());
    status.textContent = `${manifest.title}: drag with the right button to tilt`;
    map.on("mousemove", (/** @type {any} */ event) => {
        status.textContent = describe(map, event);
    });
    return map;
}

function showFlatTiles() {
    const zoom = Math.min(manifest.min_zoom + 3, manifest.max_zoom);
    const [left, top, right, bottom] = spanOf(plane_m, zoom).map((edge, i) => (i < 2 ? Math.floor(edge) : edge));
    for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
            const image = container.appendChild(new Image());
            image.src = manifest.color.replace("{z}/{x}/{y}", `${zoom}/${x}/${y}`);
            image.style.gridArea = `${y - top + 1} / ${x - left + 1}`;
        }
    }
    container.className = "flat";
    status.textContent = `These are flat tiles: MapLibre did not start from ${manifest.maplibre}. It needs WebGL, and its files; see README.txt.`;
}

async function start() {
    const library = new URL(manifest.maplibre.replace(/\/?$/, "/"), folder).href;
    document.title = manifest.title;
    try {
        const maplibre = await import(`${library}maplibre-gl.mjs`);
        const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${library}maplibre-gl.css` });
        document.head.prepend(sheet);
        return showMap(maplibre);
    } catch (error) {
        console.warn(error);
        showFlatTiles();
        return null;
    }
}

// For a script that adds layers of its own; null without MapLibre.
export const map = await start();
