// Numbers as they are typed and pasted, in the locale that LC_ALL gives node.
import assert from "node:assert/strict";
import { DECIMAL_MARK, readNumber, shown, shownLength, stepped, typed } from "../../tools/studio/web/numbers.js";
import { runCase } from "./studio.js";

const ANY = { low: -1e12, high: 1e12 };
let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

await runCase({
    printed(mark) {
        assert.equal(DECIMAL_MARK, mark);
        for (let i = 0; i < 500; i++) {
            const value = Number(((random() - 0.3) * 10 ** Math.floor(12 * random() - 4)).toPrecision(1 + i % 3)), size = Math.abs(value);
            for (const text of [shown(value), typed(value)]) assert.equal(readNumber(text, ANY).value, value, text);
            assert.equal(readNumber(shownLength(size), { ...ANY, unit: "m" }).value, size, shownLength(size));
            const long = Number((1000 * random()).toFixed(3));
            assert.equal(readNumber(typed(long), ANY).value, long);
        }
    },

    read() {
        const sure = { "0,25": 0.25, "0.125": 0.125, " −1,5 ": -1.5, ",5": 0.5, "2e-3": 0.002, "1.000,5": 1000.5, "1,000.5": 1000.5, "1,500,000": 1.5e6,
            "1 500": 1500, "1\u202f500,25": 1500.25, "1’500": 1500, "12,34,567": 1234567, "1.1 km": 1100, "30m": 30, "1234,567": 1234.567 };
        for (const mark of ".,") {
            for (const [text, value] of Object.entries(sure)) assert.deepEqual(readNumber(text, { ...ANY, unit: "m" }, mark), { value }, text);
            for (const text of ["1,2,3", "1 2", "1,000,5", "0x10", "Infinity", "1e999", "-", "5 ft", "5 constructor", "1..2", "1e"]) {
                assert.match(readNumber(text, { ...ANY, unit: "m" }, mark).problem, /^Type a number from/, text);
            }
            const group = mark === "." ? "," : ".";
            assert.deepEqual(readNumber(`1${group}500`, ANY, mark), { value: 1500, note: `Taken as 1500, not 1${mark}5` });
            assert.deepEqual(readNumber(`2${mark}125`, ANY, mark), { value: 2.125, note: `Taken as 2${mark}125, not 2125` });
            assert.match(readNumber(`1${mark}000`, ANY, mark).problem, /could be 1 or 1000/);
            assert.deepEqual(readNumber(`1${mark}000`, { low: 0, high: 1 }, mark), { value: 1 });
            assert.match(readNumber(`1${group}500`, { low: 0, high: 1000 }, mark).problem, /reads as 1500, not 1.5/);
        }
        assert.match(readNumber("2.5", { ...ANY, whole: true }).problem, /whole number/);
        assert.deepEqual([699.989062671, 0.1 + 0.2, 123456.789012, 45.123456, 2 ** 53 - 1].map((value) => typed(value, ".")), ["700", "0.3", "123457", "45.123456", "9007199254740991"]);
        assert.deepEqual([stepped(0.4, 1, ANY), stepped(1, 1, { low: 0, high: 1 }), stepped(5, -1, { ...ANY, whole: true })], [0.41, 1, 4]);
    },
});
