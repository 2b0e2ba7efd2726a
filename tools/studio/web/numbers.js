// Numbers as the reader's locale writes them, and as people type and paste them.

/** For reading: rounded, and grouped. @param {number} value @param {number} [digits] */
export function shown(value, digits = 3) {
    const rounding = Math.abs(value) >= 10 ** (digits - 1) ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
    return value.toLocaleString(undefined, { numberingSystem: "latn", ...rounding });
}

/** @param {number} metres */
export const shownLength = (metres) => (metres >= 1000 ? `${shown(metres / 1000)} km` : `${shown(metres)} m`);

export const DECIMAL_MARK = shown(0.5).includes(",") ? "," : ".";

/** People type up to so many digits. A number with more was computed, and is shown with fewer. */
const TYPED_DIGITS = 8, COMPUTED_DIGITS = 4;

/** For editing: short, and not grouped. @param {number} value @param {string} [mark] */
export function typed(value, mark = DECIMAL_MARK) {
    const wasTyped = Number(value.toPrecision(TYPED_DIGITS)) === value;
    const rounded = Math.abs(value) >= 10 ** COMPUTED_DIGITS ? Math.round(value) : Number(value.toPrecision(COMPUTED_DIGITS));
    return String(wasTyped ? value : rounded).replace(".", mark);
}

/** @typedef {{low: number, high: number, whole?: boolean, unit?: string}} Limits */

/** The power of ten from a unit that is typed to that of its field. @type {Record<string, Record<string, number>>} */
const POWERS = { "m": { km: 3, cm: -2 }, "km": { m: -3 }, "": { "%": -2 }, "° N": { "°": 0 } };

const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)$/;
/** Thousands, in threes or as in India, and then perhaps decimals after another mark. */
const GROUPED = /^([1-9]\d{0,2}([., ])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d*))?$/;

/** What a text may mean in `unit`, with its mark as a decimal one and as one of thousands.
 * @param {string} text @param {string} unit @returns {{digits: string, decimal?: number, grouped?: number}} */
function readings(text, unit) {
    const plain = text.normalize("NFKC").replace(/\p{Cf}/gu, "").trim().replace(/^[−–]/, "-").replace(/(?<=\d)[\s'’](?=\d)/g, " ");
    const [, sign, digits = "", exponent = "0", suffix] = /^([+-]?)([\d., ]*[\d.,])(?:e([+-]?\d+))?\s*(.*)$/i.exec(plain) ?? [];
    const power = new Map(Object.entries({ ...POWERS[unit], "": 0, [unit.normalize("NFKC")]: 0 })).get(suffix);
    if (power === undefined) return { digits };
    const scaled = (/** @type {string} */ number) => Number(`${sign}${number}e${Number(exponent) + power}`) + 0;
    const [, thousands, , decimals = "0"] = GROUPED.exec(digits) ?? [];
    return {
        digits,
        decimal: DECIMAL.test(digits) ? scaled(digits.replace(",", ".")) : undefined,
        grouped: thousands ? scaled(`${thousands.replace(/\D/g, "")}.${decimals}`) : undefined,
    };
}

/**
 * Gives the number that a text means, or the problem with it. 1,500 and 1.500 have two meanings.
 * They get the one in which the page prints them, with a note that says so; where the page would print
 * neither, and the field takes both, they are refused.
 * @param {string} text @param {Limits} limits @param {string} [mark]
 * @returns {{value?: number, problem?: string, note?: string}}
 */
export function readNumber(text, { low, high, whole, unit = "" }, mark = DECIMAL_MARK) {
    const fits = (/** @type {number} */ number) => number >= low && number <= high && (!whole || Number.isInteger(number));
    const spelt = (/** @type {number} */ number) => typed(number, mark);
    const wanted = `${whole ? "a whole number" : "a number"} from ${spelt(low)} to ${spelt(high)}`;
    const { digits, decimal, grouped } = readings(text, unit);
    if (decimal === undefined || grouped === undefined) {
        const value = decimal ?? grouped;
        return value !== undefined && fits(value) ? { value } : { problem: `Type ${wanted}` };
    }
    const [value, other] = digits.includes(mark) ? [decimal, grouped] : [grouped, decimal];
    if (!fits(value)) return { problem: `That reads as ${spelt(value)}, not ${spelt(other)}. Type ${wanted}` };
    if (!fits(other)) return { value };
    if (value === decimal && digits.endsWith("0")) return { problem: `That could be ${spelt(decimal)} or ${spelt(grouped)}. Type one of them` };
    return { value, note: `Taken as ${spelt(value)}, not ${spelt(other)}` };
}

/** One press of an arrow key away: a step in the second digit. @param {number} value @param {number} sign @param {Limits} limits */
export function stepped(value, sign, { low, high, whole }) {
    const step = Math.max(10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) - 1), whole ? 1 : 0), next = value + sign * step;
    return Math.min(Math.max(whole ? next : Number(next.toPrecision(TYPED_DIGITS)), low), high);
}
