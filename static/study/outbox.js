/**
 * Sends what the device has queued, in order, until the server has it.
 *
 * The server treats every request as repeatable, so a lost reply or a second tab doubles nothing.
 */

import { API, backOff, Refusal, request, STATUS, Unreachable } from "./api.js";
import { forgetSession, nextEntry, removeEntry } from "./store.js";

/** @typedef {import("./store.js").Entry} Entry */

/** Emits "change" after each attempt, and "withdrawn" with a token as its detail. */
class Outbox extends EventTarget {
  /** Whether the last attempt failed. */
  stalled = false;
  /** @type {Promise<void>} */
  #sending = Promise.resolve();
  /** @type {Set<number>} Ids of entries that are not tried again until the page is next opened. */
  #oversized = new Set();

  /** Resolves when all that is queued now has been dealt with. */
  flush() {
    this.#sending = this.#sending.then(() => this.#sendDespiteStorage());
    return this.#sending;
  }

  /** IndexedDB can fail for a while, as when the disk is full or iOS has just woken the page. */
  async #sendDespiteStorage() {
    for (let failures = 0; ; failures++) {
      try {
        return await this.#sendAll();
      } catch (error) {
        if (!(error instanceof DOMException)) throw error;
      }
      await backOff(failures);
    }
  }

  async #sendAll() {
    const unknownTokens = new Set();
    let after = 0;
    let failures = 0;
    for (let entry = await nextEntry(after); entry; entry = await nextEntry(after)) {
      const { id, token } = entry;
      const passedOver = unknownTokens.has(token) || this.#oversized.has(id);
      const result = passedOver ? null : await deliver(entry);
      if (result === "sent") await removeEntry(id);
      // These stay on the device, in case the server is put right, but hold up nobody else.
      if (result === "unknown") unknownTokens.add(token);
      if (result === "oversized") this.#oversized.add(id);
      if (result === "withdrawn") {
        await forgetSession(token);
        this.dispatchEvent(new CustomEvent("withdrawn", { detail: token }));
      }
      this.stalled = result === "failed";
      this.dispatchEvent(new Event("change"));
      if (this.stalled) await backOff(failures++);
      else [after, failures] = [id, 0];
    }
  }
}

export const outbox = new Outbox();

/**
 * @param {import("./types.js").Upload} upload
 * @param {string} token
 * @param {number} step
 * @returns {Promise<Entry>}
 */
export async function toEntry({ method, path, body }, token, step) {
  const form = body instanceof FormData ? new Response(body) : null;
  const content = form
    ? { type: form.headers.get("Content-Type") ?? "", body: await form.arrayBuffer() }
    : { type: "application/json", body: JSON.stringify(body) };
  return { token, step, method, path, ...content };
}

/**
 * @param {Entry} entry
 * @returns {Promise<"sent" | "oversized" | "failed" | "unknown" | "withdrawn">}
 */
async function deliver(entry) {
  try {
    return await request(entry.path, entry).then(
      () => "sent",
      (error) => keepAside(entry, error),
    );
  } catch (error) {
    if (error instanceof Unreachable) return "failed";
    if (!(error instanceof Refusal)) throw error;
    return error.status === STATUS.withdrawn ? "withdrawn" : "unknown";
  }
}

/**
 * Hand a refused upload to the experimenter, so that it is not lost and does not block the rest.
 * @param {Entry} entry
 * @param {unknown} error
 * @returns {Promise<"sent" | "oversized">}
 */
async function keepAside(entry, error) {
  if (!(error instanceof Refusal)) throw error;
  if ([STATUS.unknownToken, STATUS.withdrawn].includes(error.status)) throw error;
  const reason = error.problems.map(({ field, message }) => `${field ?? "request"}: ${message}`);
  const query = new URLSearchParams({
    step: String(entry.step),
    path: entry.path.slice(0, 200),
    status: String(error.status),
    reason: reason.join(" ").slice(0, 300),
  });
  const path = `${API}/session/refusals${typeof entry.body === "string" ? "" : "/audio"}?${query}`;
  try {
    await request(path, { ...entry, method: "POST" });
    return "sent";
  } catch (again) {
    if (!(again instanceof Refusal && again.status === STATUS.tooLarge)) throw again;
    // Too large even for this, perhaps for a proxy. The note alone still lets the person finish.
    await request(path, { token: entry.token, method: "POST" });
    return "oversized";
  }
}
