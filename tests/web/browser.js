// Serves a folder on loopback, and opens pages in the Chromium on the PATH with software WebGL2.
import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

export const MODULES = join(import.meta.dirname, "node_modules");

const TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".wasm": "application/wasm",
};

// Serves `folder` at /, the packages at /node_modules/ and this folder at /tests/.
export async function serve(folder) {
    const mounts = [["/node_modules/", MODULES], ["/tests/", import.meta.dirname], ["/", folder]];
    const server = createServer(async (request, response) => {
        try {
            const path = join(decodeURIComponent(request.url.split("?")[0])).replace(/\/$/, "/index.html");
            const [prefix, root] = mounts.find(([start]) => path.startsWith(start));
            const body = await readFile(join(root, path.slice(prefix.length)));
            response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
            response.end(body);
        } catch {
            response.writeHead(404).end();
        }
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    return {
        url: `http://127.0.0.1:${server.address().port}/`,
        close: () => server.close().closeAllConnections(),
    };
}

function findChromium() {
    for (const folder of process.env.PATH.split(delimiter)) {
        try {
            accessSync(join(folder, "chromium"), constants.X_OK);
            return join(folder, "chromium");
        } catch {
            continue;
        }
    }
    throw new Error("there is no chromium on the PATH");
}

// No name resolves, so a page reaches nothing but loopback.
export function launch() {
    return chromium.launch({
        executablePath: findChromium(),
        args: [
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-quic",
            "--disable-gpu-compositing", // which is slow through software WebGL
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        ],
    });
}

// Gives what `use(page)` gives, and fails if the page throws. `options` are those of a Playwright
// context, such as viewport and locale.
export async function withPage(url, use, options = {}) {
    const browser = await launch();
    try {
        const page = await browser.newPage({ viewport: { width: 640, height: 480 }, ...options });
        page.setDefaultTimeout(120_000);
        const thrown = new Promise((_, reject) => page.on("pageerror", reject));
        return await Promise.race([thrown, page.goto(url).then(() => use(page))]);
    } finally {
        await browser.close();
    }
}

// The same, for a page of a folder.
export async function withFolder(folder, path, use, options = {}) {
    const server = await serve(folder);
    try {
        return await withPage(server.url + path, use, options);
    } finally {
        server.close();
    }
}
