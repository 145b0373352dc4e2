/**
 * Sends what the device has queued, in order, until the server has it.
 *
 * The server treats every request as repeatable, so a lost reply or a second tab doubles nothing.
 */

import { API, backOff, Refusal, request, Unreachable } from "./api.js";
import { forgetSession, nextEntry, removeEntry } from "./store.js";

/** @typedef {import("./store.js").Entry} Entry */

const UNKNOWN_TOKEN = 401;
export const WITHDRAWN = 410;

/** Emits "change" after each attempt, and "withdrawn" with a token as its detail. */
class Outbox extends EventTarget {
  /** Whether the last attempt failed. */
  stalled = false;
  /** @type {Promise<void>} */
  #sending = Promise.resolve();

  /** Resolves when all that is queued now has been dealt with. */
  flush() {
    this.#sending = this.#sending.then(() => this.#sendAll());
    return this.#sending;
  }

  async #sendAll() {
    const unknownTokens = new Set();
    let after = 0;
    let failures = 0;
    for (let entry = await nextEntry(after); entry; entry = await nextEntry(after)) {
      const { id, token } = entry;
      const result = unknownTokens.has(token) ? "unknown" : await deliver(entry);
      if (result === "sent") await removeEntry(id);
      // These stay on the device, in case the server is put right, but hold up nobody else.
      if (result === "unknown") unknownTokens.add(token);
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
 * @returns {Promise<"sent" | "failed" | "unknown" | "withdrawn">}
 */
async function deliver(entry) {
  try {
    await request(entry.path, entry).catch((error) => keepAside(entry, error));
    return "sent";
  } catch (error) {
    if (error instanceof Unreachable) return "failed";
    if (!(error instanceof Refusal)) throw error;
    return error.status === WITHDRAWN ? "withdrawn" : "unknown";
  }
}

/**
 * Hand a refused upload to the experimenter, so that it is not lost and does not block the rest.
 * @param {Entry} entry
 * @param {unknown} error
 */
async function keepAside(entry, error) {
  if (!(error instanceof Refusal) || [UNKNOWN_TOKEN, WITHDRAWN].includes(error.status)) throw error;
  const reason = error.problems.map(({ field, message }) => `${field ?? "request"}: ${message}`);
  const query = new URLSearchParams({
    step: String(entry.step),
    path: entry.path.slice(0, 200),
    status: String(error.status),
    reason: reason.join(" ").slice(0, 300),
  });
  const path = `${API}/session/refusals${typeof entry.body === "string" ? "" : "/audio"}?${query}`;
  await request(path, { ...entry, method: "POST" }).catch((again) => {
    // Too large even for this. The note alone still lets the person finish.
    if (again instanceof Refusal && again.status === 413) {
      return request(path, { token: entry.token, method: "POST" });
    }
    throw again;
  });
}
