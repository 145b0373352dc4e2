/** One participant's session: what the server has dealt, and how far this device has come. */

import { API, persist, request } from "./api.js";
import { outbox, toEntry } from "./outbox.js";
import { Sounds } from "./sounds.js";
import { readPlace, savePlace } from "./store.js";

/** @import { Place } from "./store.js" */
/** @import { Part, State, StepResult, Upload } from "./types.js" */

// Anything longer was a break, and does not count towards the time limit.
const LONGEST_STEP_SECONDS = 300;
// The server deals more trials when this few are left.
const REFILL_AT = 4;

export class Session {
  #stepStartedMs = performance.now();
  #reportedStep = 0;

  /** @param {string} token */
  static async open(token) {
    const state = await persist(() => request(`${API}/session`, { token }));
    return new Session(token, state, await readPlace(token));
  }

  /**
   * @param {string} token
   * @param {State} state
   * @param {Place} place
   */
  constructor(token, state, place) {
    this.token = token;
    this.state = state;
    this.place = place;
    this.sounds = new Sounds(token);
    this.sounds.prefetch(state.parts);
  }

  /**
   * The part that holds the next step. Undefined if the session is over or needs the server.
   * @returns {Promise<Part | undefined>}
   */
  async beginStep() {
    const { steps_done, seconds_spent, parts } = this.state;
    const saved = await readPlace(this.token);
    // The server is ahead if the person has been using another device.
    this.place =
      steps_done > saved.step ? { step: steps_done, seconds: seconds_spent, plays: 0 } : saved;
    this.#stepStartedMs = performance.now();
    const part = parts.find((part) => this.place.step < endOf(part));
    return part && !this.#timeIsUpAt(part) ? part : undefined;
  }

  /**
   * Resolves once the step is safe on the device. Sending it goes on in the background.
   * @param {Part} part
   * @param {StepResult} result
   */
  async finishStep(part, { uploads = [], skipRest = false }) {
    const seconds = (performance.now() - this.#stepStartedMs) / 1000;
    const step = skipRest ? endOf(part) : this.place.step + 1;
    const place = {
      ...this.place,
      step,
      seconds: this.place.seconds + Math.min(seconds, LONGEST_STEP_SECONDS),
      plays: step < endOf(part) ? this.playsOf(part) : 0,
    };
    // Within a trial of taps, the server can tell the step from the takes that it holds.
    const milestone = place.step === endOf(part) || !part.steps.includes("cue");
    const kept = part.stage === "practice" ? [] : uploads;
    await this.#save(place, milestone ? [...kept, reportOf(place)] : kept);
    if (skipRest || (milestone && this.#runningLow())) outbox.flush().then(() => this.#refresh());
  }

  /** @param {Part} part */
  playsOf(part) {
    return Math.max(this.place.plays, part.plays);
  }

  /** @param {Part} part */
  countPlay(part) {
    this.place = { ...this.place, plays: this.playsOf(part) + 1 };
    return this.report();
  }

  /** Tell the server exactly where the session is. */
  async report() {
    const { place, token } = this;
    this.#reportedStep = place.step;
    await savePlace(token, place, [await toEntry(reportOf(place), token, place.step)]);
    outbox.flush();
  }

  async reportIfMoved() {
    if (this.place.step > Math.max(this.#reportedStep, this.state.steps_done)) await this.report();
  }

  /** Wait until the server has everything, and take its word on what comes next. */
  async catchUp() {
    await this.report();
    await outbox.flush();
    await this.#refresh();
    this.place = { ...this.place, seconds: this.state.seconds_spent };
    await savePlace(this.token, this.place, []);
  }

  /**
   * @param {Place} place
   * @param {Upload[]} uploads
   */
  async #save(place, uploads) {
    const entries = uploads.map((upload) => toEntry(upload, this.token, this.place.step));
    await savePlace(this.token, place, await Promise.all(entries));
    this.place = place;
    outbox.flush();
  }

  #runningLow() {
    const trials = this.state.parts.filter((part) => part.stage === "songs");
    const left = trials.filter((trial) => this.place.step < endOf(trial));
    return left.length <= REFILL_AT && (trials.at(-1)?.position ?? 0) < this.state.planned_trials;
  }

  async #refresh() {
    /** @type {State} */
    const state = await persist(() => request(`${API}/session`, { token: this.token }));
    if (state.steps_done < this.state.steps_done) return; // Overtaken by a later reply.
    this.state = state;
    this.sounds.prefetch(state.parts);
  }

  /**
   * The server's rule: only between songs, and never before the first.
   * @param {Part} part
   */
  #timeIsUpAt({ stage, position, first_step }) {
    const limit = this.state.time_limit_minutes ?? Infinity;
    const betweenSongs = stage === "songs" && position > 1 && this.place.step === first_step;
    return betweenSongs && this.place.seconds >= limit * 60;
  }
}

/** @param {Part} part */
function endOf(part) {
  return part.first_step + part.steps.length;
}

/**
 * @param {Place} place
 * @returns {Upload}
 */
function reportOf({ step, seconds, plays }) {
  const body = { steps_done: step, seconds: Math.floor(seconds), plays };
  return { method: "POST", path: `${API}/session/progress`, body };
}
