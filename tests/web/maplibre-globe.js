// maplibre-globe.js DIR LONGITUDE,LATITUDE...: opens a sphere's web export, and says which of its
// layers of features is drawn at each place. It prints JSON.
import { withFolder } from "./browser.js";

async function inspect(places) {
    const { map } = await import("/map.js");
    const errors = [];
    map.on("error", ({ error }) => errors.push(error.message));
    map.triggerRepaint();
    await map.once("idle");
    const drawn = places.map((place) => map.queryRenderedFeatures(map.project(place))[0]?.layer.id.split("#")[1] ?? null);
    return { projection: map.getProjection().type, errors, drawn };
}

const [folder, ...words] = process.argv.slice(2), places = words.map((word) => word.split(",").map(Number));
const options = { viewport: { width: 200, height: 200 } };
console.log(JSON.stringify(await withFolder(folder, "", (page) => page.evaluate(inspect, places), options)));
