// maplibre.js DIR: opens a web export's page. For each "east north" on stdin it gives the height
// that MapLibre has there, and the colour that it draws. It prints JSON.
import { readFileSync } from "node:fs";
import { withFolder } from "./browser.js";

async function inspect(points) {
    const { map } = await import("/map.js");
    if (!map) {
        const images = [...document.images];
        await Promise.all(images.map((image) => image.decode()));
        return { images: images.length, status: document.getElementById("status").textContent };
    }
    const errors = [];
    map.on("error", ({ error }) => errors.push(error.message));
    map.triggerRepaint();
    await map.once("idle");
    const places = points.map(([east, north]) => [
        (east / 6378137) * (180 / Math.PI),
        Math.atan(Math.sinh(north / 6378137)) * (180 / Math.PI),
    ]);
    const canvas = map.getCanvas();
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    map.redraw();
    copy.drawImage(canvas, 0, 0);
    const colors = places.map((place) => map.project(place)).map(({ x, y }) => [...copy.getImageData(x, y, 1, 1).data]);
    return { title: document.title, pitch: map.getPitch(), errors, colors, heights: places.map((place) => map.queryTerrainElevation(place)) };
}

const points = readFileSync(0, "utf8").trim().split("\n").map((line) => line.split(/[ ,]/).map(Number));
console.log(JSON.stringify(await withFolder(process.argv[2], "", (page) => page.evaluate(inspect, points))));
