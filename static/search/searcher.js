/** Talks to the search API: one request at a time, and only the newest query waits its turn. */

/**
 * @import { Melody, PitchTrack } from "../shared/roll.js"
 *
 * @typedef {object} Result
 * @property {string} song_title
 * @property {string | null} artist
 * @property {number} probability
 * @property {Melody} passage
 *
 * @typedef {{ onsets?: number[], y?: (number | null)[], releases?: (number | null)[],
 *   notes?: number[] }} Query
 * @typedef {{ confident: boolean, results: Result[], heard?: Query, track?: PitchTrack }} Answer
 */

const LIMIT = 5;
const LEAST_GAP_MS = 250;
const BUSY = [429, 503];

export class Searcher {
  #urls;
  #listener;
  /** @type {Query | FormData | null} */
  #waiting = null;
  #working = false;
  #wanted = new AbortController();

  /**
   * @param {{ search: string, audio: string }} urls
   * @param {{ answered(answer: Answer, query: Query): void, failed(cause?: string): void }} listener
   */
  constructor(urls, listener) {
    this.#urls = urls;
    this.#listener = listener;
  }

  /** @param {Query | FormData} query A form holds a recording. */
  async ask(query) {
    this.#waiting = query;
    if (this.#working) return;
    this.#working = true;
    while (this.#waiting) {
      const next = this.#waiting;
      this.#waiting = null;
      await Promise.all([this.#send(next), pause(LEAST_GAP_MS)]);
    }
    this.#working = false;
  }

  /** Drop the query that waits, and the answer that is on its way. */
  forget() {
    this.#waiting = null;
    this.#wanted.abort();
    this.#wanted = new AbortController();
  }

  /** @param {Query | FormData} query */
  async #send(query) {
    const { signal } = this.#wanted;
    const response = await this.#post(query, signal).catch(() => null);
    const body = await response?.json().catch(() => null);
    if (signal.aborted) return;
    if (response?.ok && body) {
      this.#listener.answered(body, body.heard ?? query);
      return;
    }
    this.#listener.failed(body?.errors?.[0]?.message);
    if (response && BUSY.includes(response.status)) {
      this.#waiting ??= query;
      await pause(1000 * (Number(response.headers.get("Retry-After")) || 1));
    }
  }

  /**
   * @param {Query | FormData} query
   * @param {AbortSignal} signal
   */
  #post(query, signal) {
    if (query instanceof FormData) {
      query.set("limit", String(LIMIT));
      return fetch(this.#urls.audio, { method: "POST", body: query, signal });
    }
    return fetch(this.#urls.search, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...query, limit: LIMIT }),
      signal,
    });
  }
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
