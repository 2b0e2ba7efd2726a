// Requests to the server. One that finds it gone waits for it to come back.

/** @typedef {Record<string, string | number>} Query */

const RETRY_MS = 700;
let token = "";

/** Fires "change" when `isUp` does. */
export const link = Object.assign(new EventTarget(), { isUp: true });

/** @param {boolean} isUp */
function report(isUp) {
    if (link.isUp === isUp) return;
    link.isUp = isUp;
    link.dispatchEvent(new Event("change"));
}

/** @param {string} path @param {Query} query @param {RequestInit} [options] */
async function send(path, query, options) {
    const words = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
    for (;;) {
        try {
            const response = await fetch(`/api/${path}?${words}`, { ...options, headers: { "Graben-Token": token } });
            const bytes = await response.arrayBuffer();
            report(true);
            return { status: response.status, bytes };
        } catch {
            report(false);
            await new Promise((wake) => setTimeout(wake, RETRY_MS));
        }
    }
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
    const state = asJson(await get("state"));
    token = state.token;
    return state;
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

/** @typedef {{status: number, log: string}} Outcome A status of -1 means that it was cancelled. */

/** Waits for a lane's job. @param {string} lane @param {(log: string) => void} [onLog] @returns {Promise<Outcome>} */
export async function follow(lane, onLog) {
    for (let from = 0, log = ""; ;) {
        const job = asJson(await get("job", { lane, from }));
        from = job.next;
        log += job.log;
        onLog?.(log);
        if (!job.running) return { status: job.status, log };
    }
}

/** Runs graben make. @param {Query} query @param {string[]} targets @param {(log: string) => void} [onLog] */
export async function make(query, targets, onLog) {
    await post("make", query, targets.join("\n"));
    return follow(String(query.lane), onLog);
}

/** The line of a failed job's log that gives the cause. @param {string} log */
export function causeOf(log) {
    const lines = log.split("\n").filter((line) => line && !/^make(\[\d+\])?: |: making \S+$/.test(line));
    return plainly(lines.at(-1) ?? log.trim());
}

/** What a new file starts as. @param {"legend" | "marks"} name */
export async function starterText(name) {
    return (await fetch(`starter-${name}.json`)).text();
}
