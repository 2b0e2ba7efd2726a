// The studio's server, on the world w, with no browser. Each case starts its own on loopback.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { runCase, startStudio } from "./studio.js";

const HILLS = 0xff6bb2c9, READER = "http://localhost:5173";
const text = (name) => readFileSync(`w/${name}`, "utf8");
const authors = () => readdirSync("w").filter((name) => name.includes(".") && name[0] !== ".").map((name) => [name, readFileSync(`w/${name}`)]);

// The path goes out as it is written, which fetch would not allow.
async function open(...flags) {
    const studio = await startStudio("w", ...flags);
    const ask = (method, path, headers = {}, body = undefined) => new Promise((done, fail) => {
        request({ host: "127.0.0.1", port: studio.port, method, path, headers, agent: false }, async (response) => {
            const bytes = Buffer.concat(await response.toArray());
            done({ status: response.statusCode, headers: response.headers, bytes, text: String(bytes), json: () => JSON.parse(bytes) });
        }).on("error", fail).end(body);
    });
    const state = async () => (await ask("GET", "/api/state")).json(), { token } = await state();
    const post = (path, body, headers) => ask("POST", `/api/${path}`, { "Graben-Token": token, ...headers }, body);
    const must = async (path, body) => {
        const reply = await post(path, body);
        assert.equal(reply.status, 200, reply.text);
        return reply.json();
    };
    const follow = async (lane) => {
        for (;;) {
            const job = (await ask("GET", `/api/job?lane=${lane}&from=0`)).json();
            if (!job.running) return job;
        }
    };
    return {
        ...studio, ask, state, token, post, must, follow,
        paint: (file, x, y, side, pixel) => must(`paint?file=${file}&width=160&height=80`, square(x, y, side, pixel)),
        pixels: async (file) => (await ask("GET", `/api/pixels?file=${file}`)).bytes,
        close: async () => assert.equal(await studio.stop(), 0),
    };
}

const square = (x, y, side, pixel) => Buffer.from(Uint32Array.of(x, y, side, side, ...Array(side * side).fill(pixel)).buffer);

const CHANGES = ["paint?file=painting&width=160&height=80", "patch?file=planet&at=/seed", "rewrite?file=legend", "save", "revert?file=planet",
    "make?lane=bake", "cancel?lane=bake", "task", "make-detail?lane=bake", "predict", "plan-export?engine=unreal", "start?from=demo&width_km=1&seed=1",
    "lock?valleys=yes", "unlock?name=valleys"];

await runCase({
    async accounts() {
        const s = await open(), before = await s.state();
        const ask = (uid, host, method, path) => execFileSync("/usr/bin/python3", ["-c", `
import http.client, sys
link = http.client.HTTPConnection(sys.argv[1], ${s.port})
link.request(*sys.argv[2:], headers={"Host": "127.0.0.1:${s.port}", "Graben-Token": "${s.token}"})
print(link.getresponse().status)`, host, method, path], { uid, cwd: "/", encoding: "utf8" }).trim();
        const NOBODY = 65534, hosts = ["127.0.0.1", ...existsSync("/proc/net/tcp6") ? ["::ffff:127.0.0.1"] : []];
        for (const host of hosts) {
            for (const [method, path] of [["GET", "/"], ["GET", "/world/planet.json"], ["GET", "/api/state"], ["POST", "/api/save"]]) {
                assert.deepEqual([ask(0, host, method, path), ask(NOBODY, host, method, path)], ["200", "403"], `${host} ${path}`);
            }
        }
        assert.deepEqual(await s.state(), before);
        assert.equal(statSync("w/.graben-studio").mode & 0o77, 0);
        await s.close();
    },

    async guards() {
        const s = await open("--allow-origin", READER), before = await s.state();
        for (const path of CHANGES) {
            for (const headers of [{ "Graben-Token": "" }, { "Graben-Token": "0".repeat(32) }, { Origin: READER }, { Origin: "null" },
                { Origin: `http://127.0.0.1:${s.port + 1}` }, { "Sec-Fetch-Site": "same-site" }, { Host: `studio.example:${s.port}` }]) {
                assert.equal((await s.post(path, undefined, headers)).status, 403, `${path} ${JSON.stringify(headers)}`);
            }
            assert.equal((await s.ask("GET", `/api/${path}`)).status, 404);
        }
        for (const [method, path, headers, status] of [
            ["GET", "/world/planet.json", { Origin: READER }, 200], ["HEAD", "/world/planet.json", { Origin: READER }, 200],
            ["OPTIONS", "/world/planet.json", { Origin: READER, "Access-Control-Request-Method": "GET" }, 403],
            ["PUT", "/world/planet.json", { Origin: READER }, 403], ["GET", "/api/state", { Origin: READER }, 403],
            ["GET", "/world/planet.json", { Origin: `${READER}0` }, 403], ["GET", "/world/painting.png", { "Sec-Fetch-Site": "cross-site" }, 403],
            ["GET", "/api/state", { Host: `studio.example:${s.port}` }, 403], ["GET", "/api/state", { Host: "127.0.0.1" }, 403]]) {
            const reply = await s.ask(method, path, headers);
            assert.deepEqual([reply.status, reply.headers["access-control-allow-origin"]], [status, status === 200 ? READER : undefined], `${method} ${path}`);
        }
        assert.deepEqual(await s.state(), before);
        const port = s.port.toString(16).toUpperCase().padStart(4, "0");
        assert.match(readFileSync("/proc/net/tcp", "utf8"), new RegExp(`0100007F:${port} 00000000:0000 0A`), "it listens on loopback alone");
        await s.close();
        const again = await open();
        assert.notEqual(again.token, s.token);
        assert.equal((await again.ask("GET", "/world/planet.json", { Origin: READER })).status, 403);
        await again.close();
    },

    async paths() {
        mkdirSync("w2");
        for (const name of ["outside.txt", "w2/outside.txt", "w/.hidden"]) writeFileSync(name, "private");
        for (const [target, name] of [["../outside.txt", "w/link.txt"], ["../w2", "w/out"]]) symlinkSync(target, name);
        const s = await open();
        assert.equal((await s.ask("GET", "/world/legend.json")).text, text("legend.json"));
        for (const path of ["/world/../outside.txt", "/world/%2e%2e/outside.txt", "/world/..%2foutside.txt", "/world/../w/planet.json",
            "/world/..\\outside.txt", `/world/${process.cwd()}/outside.txt`, "/world/link.txt", "/world/out/outside.txt", "/world/.hidden",
            "/world/.graben-studio/.gitignore", "/world/", "/../planet.jq", "/%2e%2e/planet.jq", `/world/${"a".repeat(5000)}`,
            "/api/product?lane=bake&name=outside.txt", "/api/product?lane=draft&name=../../planet.json", "/api/layer?lane=plan&name=../../../outside.txt"]) {
            const reply = await s.ask("GET", path);
            assert.deepEqual([reply.status, reply.text], [404, "there is no such file"], path);
        }
        const { trouble, files } = await s.must("patch?file=planet&at=/legend", '"../outside.txt"');
        assert.match(trouble, /not in the world folder/);
        assert.doesNotMatch(files.legend.text, /private/);
        await s.close();
    },

    async refusals() {
        const s = await open(), before = await s.state(), paint = CHANGES[0];
        for (const [path, body, headers, status] of [
            [paint, undefined, { "Content-Length": (1 << 24) + 1 }, 413], ["rewrite?file=legend", undefined, { "Content-Length": (1 << 20) + 1 }, 413],
            ["save", undefined, { "Transfer-Encoding": "chunked" }, 411],
            [paint, Buffer.concat([square(0, 0, 2, HILLS), square(159, 0, 2, HILLS)]), {}, 400], [paint, square(0, 0, 2, HILLS).subarray(0, 31), {}, 400],
            [paint, square(2 ** 32 - 1, 0, 2, HILLS), {}, 400], ["paint?file=overlay&width=16385&height=1", square(0, 0, 1, HILLS), {}, 400],
            ["patch?file=planet&at=/seed", '1, "wrap": false', {}, 400], ["patch?file=painting&at=/seed", "1", {}, 400],
            ["make?lane=bake", "OUT=elsewhere", {}, 400], ["make?lane=bake", "-B", {}, 400], ["make?lane=other", "world", {}, 400],
            ["predict", "--out=1", {}, 400], ["plan-export?engine=init", "", {}, 400], [CHANGES.at(-1), "", {}, 400]]) {
            assert.equal((await s.post(path, body, headers)).status, status, `${path} ${body}`);
        }
        assert.deepEqual(await s.state(), before);
        await s.close();
    },

    async crash() {
        const saved = authors(), s = await open();
        await s.paint("painting", 155, 75, 5, HILLS);
        await s.paint("overlay", 3, 4, 2, 0xff0000ff);
        await s.paint("sculpt", 9, 9, 3, 0x41480000); // 12.5 m
        await s.must("patch?file=legend&at=/classes/1/uplift_mm_yr", "0.3");
        const work = async (one) => [(await one.state()).files, ...await Promise.all(["painting", "overlay", "sculpt"].map(one.pixels))], before = await work(s);
        await s.stop("SIGKILL");
        appendFileSync("w/.graben-studio/painting.work", Buffer.from([40, 0, 0, 0, 20, 0, 0, 0, 120])); // a stroke that the crash cut
        const second = await open();
        assert.deepEqual(await work(second), before);
        await second.paint("painting", 0, 0, 1, HILLS);
        await second.stop("SIGKILL");
        assert.deepEqual(authors(), saved);
        const third = await open(), painting = await third.pixels("painting");
        assert.deepEqual([0, 160 * 80 - 1].map((i) => painting.readUInt32LE(4 * i)), [HILLS, HILLS]);
        await third.must("save");
        await third.close();
        const last = await open(), sculpt = await last.pixels("sculpt");
        assert.deepEqual(await last.pixels("painting"), painting);
        assert.ok(sculpt.readFloatLE(0) === 0 && Math.abs(sculpt.readFloatLE(4 * (160 * 10 + 10)) - 12.5) < 0.016);
        assert.ok(Object.values((await last.state()).files).every((file) => !file.unsaved));
        await last.close();
    },

    async conflict() {
        const s = await open(), legend = text("legend.json"), planet = text("planet.json").replace("12", "13");
        await s.paint("painting", 0, 0, 2, HILLS);
        await s.must("patch?file=legend&at=/classes/1/uplift_mm_yr", "0.3");
        writeFileSync("w/legend.json", legend.replace("300", "301"));
        writeFileSync("w/planet.json", planet);
        const saved = authors(), refusal = await s.post("save"), { files } = await s.state();
        assert.deepEqual([refusal.status, files.legend.conflict, files.planet.conflict, files.planet.text], [409, true, false, planet]);
        assert.deepEqual(authors(), saved);
        await s.close();
        const again = await open();
        assert.equal((await again.post("save")).status, 409);
        assert.equal((await again.must("revert?file=legend&keep=yes")).copy, "legend.mine.json");
        await again.must("save");
        assert.deepEqual([text("legend.json"), text("legend.mine.json")], [legend.replace("300", "301"), legend.replace("0.1", "0.3")]);
        await again.close();
    },

    async untouched() {
        const s = await open(), saved = authors(), old = (await s.pixels("painting")).readUInt32LE(0), { ino } = statSync("w/painting.png");
        await s.paint("painting", 0, 0, 1, HILLS);
        await s.paint("painting", 0, 0, 1, old);
        await s.must("save");
        assert.deepEqual([authors(), statSync("w/painting.png").ino], [saved, ino]);
        await s.paint("painting", 0, 0, 1, 0xffffffff);
        await s.must("save");
        await s.close();
    },

    async draft() {
        const saved = authors(), s = await open();
        const solved = async () => {
            await s.must("make?lane=draft&cell_m=50", "grids/rivers.grid");
            const { status, log } = await s.follow("draft");
            assert.equal(status, 0, log);
            return log.match(/solve: making \S+/g);
        };
        assert.ok((await solved()).length >= 2);
        await s.paint("painting", 117, 22, 6, HILLS);
        assert.equal((await solved()).length, 1);
        assert.ok(!existsSync("w/out"));
        assert.deepEqual(authors(), saved);
        const { bytes } = await s.ask("GET", "/api/layer?lane=draft&name=grids/coast.grid&layer=height");
        const heights = execFileSync("graben", ["export", "--format", "f32", "--layer", "height", "w/.graben-studio/draft/grids/coast.grid"], { maxBuffer: 1 << 24 });
        assert.deepEqual(bytes.subarray(bytes.indexOf(10) + 1), heights);
        await s.must("save");
        await s.must("make?lane=bake", "world");
        assert.equal((await s.post("make?lane=bake", "world")).status, 400);
        await s.must("cancel?lane=bake");
        assert.deepEqual([(await s.follow("bake")).status, existsSync("w/out/report.html")], [-1, false]);
        await s.close();
    },
});
