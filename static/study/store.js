/**
 * What the device keeps in IndexedDB: each session's place, and the outbox.
 *
 * @typedef {object} Place
 * @property {number} step How many of the session's steps are done.
 * @property {number} seconds Spent on them.
 * @property {number} plays Of the present trial's clip.
 * @property {{ position: number, take: import("../shared/pad.js").Take }} [practice]
 *
 * @typedef {object} Entry One request. It carries its own token, since a device may be shared.
 * @property {number} [id] Its turn, given by the database.
 * @property {string} token
 * @property {number} step
 * @property {string} method
 * @property {string} path
 * @property {string} type
 * @property {string | ArrayBuffer} body Not a Blob, which Safari's private tabs cannot store.
 */

/** @type {Place} */
const START = { step: 0, seconds: 0, plays: 0 };

/**
 * @param {string} token
 * @returns {Promise<Place>}
 */
export async function readPlace(token) {
  return (await transact("readonly", (places) => places.get(token))) ?? START;
}

/**
 * Move on and queue requests, both or neither. A stale tab cannot move the place back.
 * @param {string} token
 * @param {Place} place
 * @param {Entry[]} entries
 */
export async function savePlace(token, place, entries) {
  await transact("readwrite", (places, outbox) => {
    for (const entry of entries) outbox.add(entry);
    const saved = places.get(token);
    saved.onsuccess = () => {
      if (place.step >= (saved.result?.step ?? 0)) places.put(place, token);
    };
    return saved;
  });
}

/**
 * The oldest entry after the given id.
 * @param {number} after
 * @returns {Promise<Entry & { id: number } | undefined>}
 */
export function nextEntry(after) {
  return transact("readonly", (_, outbox) => outbox.get(IDBKeyRange.lowerBound(after, true)));
}

/** @param {number} id */
export function removeEntry(id) {
  return transact("readwrite", (_, outbox) => outbox.delete(id));
}

/**
 * How many of a session's steps still have something to send.
 * @param {string} token
 */
export async function countPending(token) {
  const steps = new Set();
  await transact("readonly", (_, outbox) => {
    const walk = outbox.index("step").openKeyCursor(stepsOf(token));
    walk.onsuccess = () => {
      if (walk.result) steps.add(String(walk.result.key));
      walk.result?.continue();
    };
    return walk;
  });
  return steps.size;
}

/** @param {string} token */
export async function forgetSession(token) {
  await transact("readwrite", (places, outbox) => {
    const ids = outbox.index("step").getAllKeys(stepsOf(token));
    ids.onsuccess = () => {
      for (const id of ids.result) outbox.delete(id);
    };
    return places.delete(token);
  });
}

/** @param {string} token */
function stepsOf(token) {
  return IDBKeyRange.bound([token, 0], [token, Infinity]);
}

/**
 * Resolves once the transaction is on disk. Each has a connection of its own, because iOS drops
 * idle ones while the page is in the background.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(places: IDBObjectStore, outbox: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const database = await open();
  const transaction = database.transaction(["places", "outbox"], mode, { durability: "strict" });
  const request = work(transaction.objectStore("places"), transaction.objectStore("outbox"));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("qbtserver");
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("places");
      opening.result
        .createObjectStore("outbox", { keyPath: "id", autoIncrement: true })
        .createIndex("step", ["token", "step"]);
    };
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}
