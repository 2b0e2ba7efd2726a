// The named places of marks.json, and the changes to it that keep those on the screen. A town that is
// sited on a draft's cells is not where a bake would site it, so the bake must be told.

/** @typedef {import("./markers.js").Position} Position */
/** @typedef {import("./world.js").Changes} Changes */
/** @typedef {{name: string, position_m: Position}} Entry */
/** @typedef {{planet: any, marks: any}} Files */
/** @typedef {Files & {pins: import("./pins.js").Pin[]}} Build The files of a draft or a bake, and what it made of them. */
/**
 * @typedef {object} Place
 * @property {Entry} entry As it is listed, or is to be.
 * @property {number} mark
 * @property {number} index Among the mark's `places`; -1 if it is generated.
 * @property {import("./pins.js").Pin} [pin] Once it has been built as it is listed.
 */

const MOST_NAME_BYTES = 200;

/** Whether a mark of this kind can list places. @param {unknown} kind */
export const isListable = (kind) => ["settlement", "arena", "spawn", "entrance", "landmark"].includes(String(kind));

/** A file may hold anything. @param {unknown} value @returns {any[]} */
export const listOf = (value) => (Array.isArray(value) ? value.map(Object) : []);

/** @param {any} value @returns {value is Position} */
export const isPosition = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** @param {any} entry */
const isSound = (entry) => typeof entry.name === "string" && isPosition(entry.position_m);

/** With no comments, and its keys in order. @param {unknown} value */
const canonical = (value) => JSON.stringify(value, (key, part) =>
    (key.startsWith("_") ? undefined : part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part));

/** @param {unknown} a @param {unknown} b */
export const isSame = (a, b) => canonical(a) === canonical(b);

/** All that a mark's generated towns are listed with. @param {any} planet @param {any} mark */
function originOf(planet, mark) {
    const seed = planet.pipeline?.marks?.seed;
    return { recipe: JSON.parse(canonical(mark.generate ?? null)), ...(seed !== undefined && { seed }), width_km: planet.width_km };
}

/** Whether graben mark will take the mark's list of generated towns. @param {any} planet @param {any} mark */
function isListed(planet, mark) {
    const now = originOf(planet, mark), then = mark.generated;
    return Boolean(mark.generate && then) && isSame(then.recipe, now.recipe) && then.width_km === now.width_km && (now.seed ?? then.seed) === then.seed;
}

/** @param {any} planet @param {any} mark @returns {Entry[]} */
const listedTowns = (planet, mark) => (isListed(planet, mark) ? listOf(mark.generated.places).filter(isSound) : []);

/** @param {any} mark */
const generatesTowns = (mark) => mark.kind === "settlement" && Boolean(mark.generate);

/** The mark as it was built, if its generated towns of then are those of now. @param {any} planet @param {any} mark @param {Build | undefined} build */
function asBuilt(planet, mark, build) {
    const then = listOf(build?.marks.marks).find(({ name }) => name === mark.name);
    return then && isSame(originOf(planet, mark), originOf(build?.planet, then)) ? then : undefined;
}

/** A town that was built as it is listed and did not come out has been drowned, or locked out.
 * @param {any} planet @param {any} mark @param {Build | undefined} build @returns {Pick<Place, "entry" | "pin">[]} */
function generatedOf(planet, mark, build) {
    const then = asBuilt(planet, mark, build), pins = then ? build?.pins.filter((pin) => pin.mark === mark.name && !pin.isPainted) ?? [] : [];
    if (!isListed(planet, mark)) return then && !isListed(build?.planet, then) ? pins.map((pin) => ({ entry: { name: pin.name, position_m: pin.position_m }, pin })) : [];
    const built = new Map((then ? listedTowns(build?.planet, then) : []).map((entry) => [entry.name, entry]));
    const pinsByName = new Map(pins.map((pin) => [pin.name, pin]));
    return listedTowns(planet, mark).flatMap((entry) => {
        if (!isSame(built.get(entry.name), entry)) return [{ entry }];
        return pinsByName.has(entry.name) ? [{ entry, pin: pinsByName.get(entry.name) }] : [];
    });
}

/** The author's places, and then the generated towns. @param {Files} files @param {Build | undefined} build The last. @returns {Place[]} */
export function placesOf({ planet, marks }, build) {
    const legend = planet.marks ? listOf(marks.marks) : [];
    const built = new Map(listOf(build?.marks.marks).flatMap((mark) => listOf(mark.places)).map((entry) => [entry.name, entry.position_m]));
    const pins = new Map(build?.pins.map((pin) => [pin.name, pin]));
    const authored = legend.flatMap(({ kind, places }, mark) => (isListable(kind) ? listOf(places) : [])
        .map((entry, index) => ({ entry, mark, index, pin: isSame(built.get(entry.name), entry.position_m) ? pins.get(entry.name) : undefined }))
        .filter(({ entry }) => isSound(entry)));
    const names = new Set(authored.map(({ entry }) => entry.name));
    const generated = legend.flatMap((own, mark) => (generatesTowns(own) ? generatedOf(planet, own, build) : []).map((town) => ({ ...town, mark, index: -1 })));
    return [...authored, ...generated.filter(({ entry }) => !names.has(entry.name))];
}

/** Whether a bake might site other towns than a draft does. @param {Files} files */
export const hasGeneratedTowns = ({ planet, marks }) => Boolean(planet.marks) && listOf(marks.marks).some(generatesTowns);

/**
 * Lists the generated towns that are shown. A mark that has found room for none stays free to.
 * @param {Files} files @param {Build | undefined} build @param {Place[]} [leaving] Those to take off the lists. @returns {Changes}
 */
export function listing(files, build, leaving = []) {
    const { planet } = files, shown = placesOf(files, build), left = new Set(leaving.map(({ entry }) => entry.name));
    return listOf(files.marks.marks).flatMap(/** @returns {Changes} */ (own, mark) => {
        const towns = shown.filter((place) => place.mark === mark && place.index < 0).map(({ entry }) => entry);
        const places = towns.filter(({ name }) => !left.has(name));
        if (!isListed(planet, own)) return towns.length ? [[`/marks/${mark}/generated`, { ...originOf(planet, own), places }]] : [];
        return isSame(places, own.generated.places) ? [] : [[`/marks/${mark}/generated/places`, places]];
    });
}

/** Takes away the lists, so that new towns are sited. @param {Files} files @returns {Changes} */
export const unlisting = ({ marks }) => listOf(marks.marks).flatMap((own, mark) => (own.kind === "settlement" ? [[`/marks/${mark}/generated`, undefined]] : []));

/** @param {Files} files @param {number} mark @param {Entry} entry @returns {Changes[number]} */
const appending = ({ marks }, mark, entry) => (marks.marks[mark].places?.length ? [`/marks/${mark}/places/-`, entry] : [`/marks/${mark}/places`, [entry]]);

/** Each of these three lists the other towns too, which would otherwise be sited anew.
 * @param {Files} files @param {Build | undefined} build @param {number} mark @param {Entry} entry @returns {Changes} */
export const adding = (files, build, mark, entry) => [...listing(files, build), appending(files, mark, entry)];

/** A generated town that is moved or named becomes the author's.
 * @param {Files} files @param {Build | undefined} build @param {Place} place @param {Partial<Entry>} keys @returns {Changes} */
export function changing(files, build, place, keys) {
    if (place.index < 0) return [...listing(files, build, [place]), appending(files, place.mark, { ...place.entry, ...keys })];
    /** @type {Changes} */
    const own = Object.entries(keys).map(([key, value]) => [`/marks/${place.mark}/places/${place.index}/${key}`, value]);
    return [...listing(files, build), ...own];
}

/** @param {Files} files @param {Build | undefined} build @param {Place[]} places @returns {Changes} */
export function removing(files, build, places) {
    /** @type {Changes} */
    const authored = places.filter(({ index }) => index >= 0).sort((a, b) => b.index - a.index).map(({ mark, index }) => [`/marks/${mark}/places/${index}`, undefined]);
    return [...listing(files, build, places), ...authored];
}

/** Why a place cannot have this name, if it cannot. @param {Files} files @param {Place[]} others @param {string} name */
export function refusalOfName({ marks }, others, name) {
    if (others.some(({ entry }) => entry.name === name)) return "That name is taken: type another";
    if (listOf(marks.marks).some((mark) => mark.name === name || mark.name === name.replace(/ \d+$/, ""))) return "That is what a painted place is called: type another";
    return new TextEncoder().encode(name).length > MOST_NAME_BYTES || /\p{Cc}/u.test(name) ? "Type a shorter name, on one line" : undefined;
}
