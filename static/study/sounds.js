/** Clips and scores are fetched whole and ahead of time, so that a trial needs no network. */

import { useAudioSession } from "../shared/audio-session.js";
import { request } from "./api.js";

const START_PATIENCE_MS = 2500;

export class Sounds {
  #token;
  /** @type {Map<string, Promise<Blob>>} */
  #clips = new Map();

  /** @param {string} token */
  constructor(token) {
    this.#token = token;
  }

  /**
   * A failed download is tried afresh by the next call.
   * @param {string} path
   */
  get(path) {
    let clip = this.#clips.get(path);
    if (!clip) {
      clip = request(path, { token: this.#token });
      clip.catch(() => this.#clips.delete(path));
      this.#clips.set(path, clip);
    }
    return clip;
  }

  /**
   * One at a time and in order, so that the next clip comes first on a slow network.
   * @param {import("./types.js").Part[]} parts
   */
  async prefetch(parts) {
    const paths = parts.flatMap((part) => [part.score, part.sound]).filter((path) => path !== null);
    for (const path of this.#clips.keys()) {
      if (!paths.includes(path)) this.#clips.delete(path);
    }
    for (const path of paths) await Promise.allSettled([this.get(path)]);
  }
}

/**
 * Play a clip from its start. Call this straight from a click, or iOS refuses.
 *
 * It uses a media element, because an iPhone's ring switch silences Web Audio.
 * @param {Blob} clip
 * @param {{ signal: AbortSignal, onStart?: () => void, onProgress?: (share: number) => void }} options
 * @returns {Promise<"heard" | "refused" | "interrupted">} "refused" if it never started.
 */
export async function play(clip, { signal, onStart, onProgress }) {
  useAudioSession("playback");
  const audio = new Audio(URL.createObjectURL(clip));
  const listening = new AbortController();
  const options = { signal: listening.signal };
  /** @type {"heard" | "refused" | "interrupted"} */
  const result = await new Promise((resolve) => {
    let started = false;
    const stop = () => resolve(audio.ended ? "heard" : started ? "interrupted" : "refused");
    const start = () => {
      started = true;
      onStart?.();
    };
    const report = () => onProgress?.(audio.currentTime / audio.duration || 0);
    audio.addEventListener("playing", start, { ...options, once: true });
    audio.addEventListener("timeupdate", report, options);
    for (const event of ["ended", "pause", "error"]) audio.addEventListener(event, stop, options);
    document.addEventListener("visibilitychange", stop, options);
    signal.addEventListener("abort", stop, options);
    setTimeout(() => started || stop(), START_PATIENCE_MS);
    audio.play().catch(stop);
  });
  listening.abort();
  audio.pause();
  URL.revokeObjectURL(audio.src);
  return result;
}
