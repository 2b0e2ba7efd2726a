// Requests to the server. One that finds it gone waits for it to come back.

/** @typedef {Record<string, string | number>} Query */

const RETRY_MS = 700;
let token = "", folder = "";
/** @type {Promise<void> | undefined} */
let reconnection;

/** Fires "change" when `isUp` does, or `stranger`: the folder of another world that is served here in place of the page's. */
export const link = Object.assign(new EventTarget(), { isUp: true, stranger: "" });

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @param {boolean} isUp */
function report(isUp, stranger = "") {
    if (link.isUp === isUp && link.stranger === stranger) return;
    Object.assign(link, { isUp, stranger }).dispatchEvent(new Event("change"));
}

/** Gives whether a state is of the page's own world. Only then is its token taken. @param {{folder: string, token: string}} state */
function recognise(state) {
    folder ||= state.folder;
    if (state.folder === folder) token = state.token;
    return state.folder === folder;
}

/** No request goes out until the page's own world is served again. */
async function reconnect() {
    report(false);
    for (;;) {
        await pause(RETRY_MS);
        const state = await fetch("/api/state").then((response) => response.json()).catch(() => undefined);
        if (state && recognise(state)) break;
        report(false, state?.folder);
    }
    reconnection = undefined;
    report(true);
}

/** @param {string} url @param {RequestInit} [options] */
async function request(url, options) {
    for (;;) {
        await reconnection;
        try {
            const response = await fetch(url, { ...options, headers: { "Graben-Token": token } });
            return { status: response.status, bytes: await response.arrayBuffer() };
        } catch {
            reconnection ??= reconnect();
        }
    }
}

/** @param {string} path @param {Query} query @param {RequestInit} [options] */
function send(path, query, options) {
    return request(`/api/${path}?${new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]))}`, options);
}

/** @param {ArrayBuffer | Uint8Array} bytes */
const asText = (bytes) => new TextDecoder().decode(bytes);

/** @param {ArrayBuffer | Uint8Array} bytes */
export const asJson = (bytes) => JSON.parse(asText(bytes));

/** @param {{status: number, bytes: ArrayBuffer}} reply */
function accept({ status, bytes }) {
    if (status !== 200) throw new Error(plainly(asText(bytes)));
    return bytes;
}

/** A tool's message, with the author's names for files in place of their stand-ins'. @param {string} message */
export function plainly(message) {
    return message.replace(/^graben \w+: /, "").replace(/(\.\/)?\.graben-studio\/(\w+)\.\w+/g, "the $2")
        .replace(/^\.\//, "");
}

/** @param {string} path @param {Query} [query] */
export async function get(path, query = {}) {
    return accept(await send(path, query));
}

export async function getState() {
    for (;;) {
        const state = asJson(await get("state"));
        if (recognise(state)) return state;
        reconnection ??= reconnect();
    }
}

/** A file of the world as it is on disk, if there is one. @param {string} name */
export async function savedText(name) {
    const { status, bytes } = await request(`/world/${name.replace(/^(\.\/)+/, "").split("/").map(encodeURIComponent).join("/")}`);
    const [first, second] = new Uint8Array(bytes), encoding = first + second !== 0xff + 0xfe ? "utf-8" : first === 0xff ? "utf-16le" : "utf-16be";
    return status === 200 ? new TextDecoder(encoding).decode(bytes) : undefined;
}

/** @param {string} path @param {Query} [query] @param {BodyInit} [body] */
export async function post(path, query = {}, body = "") {
    let reply = await send(path, query, { method: "POST", body });
    if (reply.status === 403) { // a server that was restarted has another token
        await getState();
        reply = await send(path, query, { method: "POST", body });
    }
    return asJson(accept(reply));
}

/** @typedef {{status: number, log: string, isLost?: boolean}} Outcome
 * A status of -1 means that it did not finish. One that is lost was not seen to end: the server was
 * restarted, or another job took its lane. */

/**
 * Waits until a lane is idle, and gives how a job ended there: the one named, or else the one found.
 * @param {string} lane @param {(log: string) => void} [onLog] @param {string} [name] @returns {Promise<Outcome>}
 */
export async function follow(lane, onLog, name) {
    for (let from = 0, log = ""; ;) {
        const job = asJson(await get("job", { lane, from }));
        name ??= job.name;
        if (job.name !== name || job.status === null) {
            if (!job.running) return { status: -1, log, isLost: true };
            continue;
        }
        from = job.next;
        log += job.log;
        onLog?.(log);
        if (!job.running) return { status: job.status, log };
    }
}

/** @type {Map<string, object>} What this page last asked of each lane. */
const wishes = new Map();

/** Stops a lane's job, which is then not started again. @param {string} lane */
export function cancel(lane) {
    wishes.delete(lane);
    return post("cancel", { lane });
}

/**
 * Runs a job to its end. It waits while the lane is taken, and is started again if it is lost,
 * unless the page has since asked something else of the lane.
 * @param {string} lane @param {() => Promise<{name?: string}>} start @param {(log: string) => void} [onLog] @returns {Promise<Outcome>}
 */
export async function runJob(lane, start, onLog) {
    const wish = {};
    wishes.set(lane, wish);
    while (wishes.get(lane) === wish) {
        const name = await start().then((job) => job.name, (error) => (/still running/.test(error.message) ? "" : Promise.reject(error)));
        const outcome = await follow(lane, onLog, name);
        if (!outcome.isLost) return outcome;
    }
    return { status: -1, log: "" };
}

/** Runs graben make. @param {Query} query @param {string[]} targets @param {(log: string) => void} [onLog] */
export function make(query, targets, onLog) {
    return runJob(String(query.lane), () => post("make", query, targets.join("\n")), onLog);
}

/** The files that a log, or a dry run, says are made. @param {string} log */
export const stepsOf = (log) => [...log.matchAll(/graben ([\w-]+): making ([^\s"]+)/g)].map(([, tool, file]) => ({ tool, file }));

/** The line of a failed job's log that gives the cause. @param {string} log */
export function causeOf(log) {
    const lines = log.split("\n").filter((line) => line && !/^make(\[\d+\])?: |: making \S+$/.test(line));
    return plainly(lines.at(-1) ?? log.trim());
}

/** What a new file starts as. @param {"legend" | "marks"} name */
export async function starterText(name) {
    return (await fetch(`starter-${name}.json`)).text();
}
