// Starts a studio on a free port of loopback, and works its page as a person does.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

export async function startStudio(folder, ...flags) {
    const child = spawn("graben", ["studio", "--quiet", "--port=0", ...flags, folder], { stdio: ["ignore", "pipe", "inherit"] });
    const ended = once(child, "exit"), abandon = () => child.kill();
    process.on("exit", abandon);
    const [line] = await Promise.race([once(child.stdout, "data"), ended.then(() => Promise.reject(new Error("the studio did not start")))]);
    const url = String(line).trim();
    return {
        url, port: Number(new URL(url).port),
        async stop(signal = "SIGTERM") {
            process.off("exit", abandon);
            child.kill(signal);
            return (await ended)[0];
        },
    };
}

// Runs `use(app, argument)` in the page, on the parts that main.js joins.
export async function inApp(page, use, argument) {
    const app = await page.evaluateHandle(async () => (await import("/main.js")).ready);
    return app.evaluate(use, argument);
}

// Waits until the server has all the work, and the screen shows a draft of it.
export function drafted(page) {
    return inApp(page, async ({ world, drafts }) => {
        do {
            await world.settled();
            await new Promise((wake) => setTimeout(wake, 10));
        } while (world.unsent || drafts.isBehind);
        if (drafts.problem) throw new Error(drafts.problem);
    });
}

// Drags through places on the map, each [east, south] in widths of the world.
export async function drag(page, places, steps = 2, beforeLifting = () => {}) {
    const points = await inApp(page, ({ screen: { camera, canvas } }, given) => {
        const box = canvas.getBoundingClientRect();
        return given.map(([x, y]) => [box.left + box.width / 2 + (x - camera.centre.x) / camera.scale, box.top + box.height / 2 + (y - camera.centre.y) / camera.scale]);
    }, places);
    await page.mouse.move(...points[0]);
    await page.mouse.down();
    for (const point of points.slice(1)) await page.mouse.move(...point, { steps });
    await beforeLifting();
    await page.mouse.up();
}

export const press = (page, name, within = "body") => page.locator(within).getByRole("button", { name, exact: typeof name === "string" }).click();

// Types over a field's text key by key, and ends with `last` if there is one.
export async function type(page, label, text, last = "Enter") {
    const field = page.getByLabel(label, { exact: true }).locator("visible=true");
    await field.selectText();
    await (text ? page.keyboard.type(text) : page.keyboard.press("Delete"));
    if (last) await page.keyboard.press(last);
    return field;
}

export const choose = (page, name) => page.locator(".palette .name").getByText(name, { exact: true }).click();

export const resize = (page, size) => inApp(page, ({ toolbox }, pixels) => toolbox.resize(pixels), size);

// Runs the case that the command line names.
export async function runCase(cases) {
    await cases[process.argv[2]](...process.argv.slice(3));
}

const MOST_TABS = 120;

// The name of the control that has the focus.
export const focused = (page) => page.evaluate(() => {
    const control = globalThis.document.activeElement;
    return control.matches("body") ? "" : control.getAttribute("aria-label") ?? (control.querySelector(".name, b") ?? control.closest("label") ?? control).textContent;
});

export async function tabTo(page, name) {
    const isIt = (text) => (name instanceof RegExp ? name.test(text) : text === name);
    for (let i = 0; !isIt(await focused(page)); i++) {
        assert.ok(i < MOST_TABS, `Tab does not reach ${name}`);
        await page.keyboard.press("Tab");
    }
}

export async function keys(page, ...names) {
    for (const name of names.flat()) await page.keyboard.press(name);
}

export const times = (count, key) => Array(count).fill(key);
