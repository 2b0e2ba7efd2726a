// Keeps in the browser the changes that the server does not have yet, so that they outlast the tab.
// They are filed under the world's folder and the tab. A tab holds a lock for as long as it lives,
// which tells the others whether its changes are still its own to send.

/** @typedef {{key: IDBValidKey, parts: import("./parts.js").Part[], base: import("./world.js").State["files"]}} Stashed
 * `base` is the files as they were when these changes were next to be sent. */

const STORE = "unsent";

/** Gives whether the lock was free. It is never let go. @param {string} name @returns {Promise<boolean>} */
function hold(name) {
    return new Promise((answer) => navigator.locks.request(`graben-tab-${name}`, { ifAvailable: true }, (lock) => {
        answer(lock !== null);
        return lock && new Promise(() => {});
    }));
}

export class Stash {
    tab = crypto.randomUUID();

    /** @param {IDBDatabase} database @param {string} folder */
    constructor(database, folder) {
        this.database = database;
        this.folder = folder;
    }

    /** A browser that keeps nothing for this page gives none. @param {string} folder */
    static async open(folder) {
        try {
            const request = indexedDB.open("graben-studio", 1);
            request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "key" });
            await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
            const stash = new Stash(request.result, folder);
            return await hold(stash.tab) ? stash : undefined;
        } catch {
            return undefined;
        }
    }

    /** @template Result @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<Result>} ask @returns {Promise<Result>} */
    #transact(mode, ask) {
        return new Promise((done, fail) => {
            const transaction = this.database.transaction(STORE, mode, { durability: "strict" }), request = ask(transaction.objectStore(STORE));
            transaction.oncomplete = () => done(request.result);
            transaction.onabort = () => fail(transaction.error);
            transaction.commit();
        });
    }

    /** @param {number} serial */
    keyOf(serial) {
        return [this.folder, this.tab, serial];
    }

    /** Gives whether it is on disk. @param {Stashed} record */
    put(record) {
        return this.#transact("readwrite", (store) => store.put(record)).then(() => true, () => false);
    }

    /** @param {IDBValidKey} key */
    remove(key) {
        return this.#transact("readwrite", (store) => store.delete(key)).catch(() => undefined);
    }

    /** What closed tabs left for this world, in order, a list for each. No other tab is then given it. @returns {Promise<Stashed[][]>} */
    async claimLeftovers() {
        const under = (/** @type {string[]} */ ...start) => IDBKeyRange.bound(start, [...start, []]);
        const keys = await this.#transact("readonly", (store) => store.getAllKeys(under(this.folder))).catch(() => []), found = [];
        for (const tab of new Set(keys.map((key) => /** @type {string[]} */ (key)[1]))) {
            if (await hold(tab)) found.push(await this.#transact("readonly", (store) => store.getAll(under(this.folder, tab))));
        }
        return found.filter((records) => records.length);
    }
}
