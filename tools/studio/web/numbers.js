// Numbers as the reader's locale writes them.

/** For reading: rounded, and grouped. @param {number} value @param {number} [digits] */
export function shown(value, digits = 3) {
    return value.toLocaleString(undefined, Math.abs(value) >= 10 ** (digits - 1) ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits });
}

/** @param {number} metres */
export const shownLength = (metres) => (metres >= 1000 ? `${shown(metres / 1000)} km` : `${shown(metres)} m`);

export const DECIMAL_MARK = (0.5).toLocaleString().includes(",") ? "," : ".";

/** For editing: exact, and not grouped. @param {number} value */
export const typed = (value) => String(value).replace(".", DECIMAL_MARK);

/**
 * Takes a comma or a point, and gives NaN for what is not a number. It also refuses what may be
 * grouped thousands, such as 1.500 where the decimal mark is a comma.
 * @param {string} text @param {string} [mark]
 */
export function parseDecimal(text, mark = DECIMAL_MARK) {
    const plain = text.trim().replace("−", "-");
    if (/^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(plain) && !plain.includes(mark)) return NaN;
    return /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain.replace(",", ".")) : NaN;
}
