/**
 * The tap pad: records the time and place of each press and release.
 *
 * Times are seconds from the first press, taken from each event's own timestamp. Positions are
 * CSS pixels from the pad's bottom left, with y upward, and null for the space bar.
 *
 *     const pad = new TapPad(document.querySelector(".pad"));  // templates/shared/pad.html
 *     pad.addEventListener("press", () => console.log(pad.count));
 *     send(pad.take());
 *
 * It emits "press", "release" and "close". A pad closes, and ignores taps until `reset()`, when the
 * take is full or the page is hidden in the middle of it, since the clock may then stop.
 */

import { Trace } from "./trace.js";

/**
 * @typedef {"hidden" | "rotated" | "resized" | "cancelled" | "clock"} Interruption
 * @typedef {{ time: number, x: number | null, y: number | null }} Moment
 * @typedef {{ press: Moment, release: Moment | null }} Tap
 * @typedef {ReturnType<TapPad["take"]>} Take
 */

export const MAX_TAPS = 2000;

const SPACE_BAR = "space";
const USES_SPACE_BAR = "button, input, select, textarea, summary, [contenteditable]";

export class TapPad extends EventTarget {
  #element;
  #trace;
  #listening = new AbortController();
  #resizes = new ResizeObserver(() => this.#resized());
  /** @type {Tap[]} */
  #taps = [];
  /** @type {Map<number | string, Tap>} Taps that await their release, by pointer id. */
  #held = new Map();
  /** @type {Set<string>} */
  #pointerTypes = new Set();
  /** @type {Set<Interruption>} */
  #interruptions = new Set();
  /** @type {DOMRect | null} The pad's rectangle at the first press. */
  #frame = null;
  #originMs = 0;
  #worstLagMs = 0;
  #enabled = true;

  /** @param {HTMLElement} element */
  constructor(element) {
    super();
    this.#element = element;
    this.#trace = new Trace(element);
    this.#resizes.observe(element);
    this.#listen();
    clockStepMs(); // Measured now, so that it never delays a tap.
  }

  get count() {
    return this.#taps.length;
  }

  get enabled() {
    return this.#enabled;
  }

  set enabled(value) {
    this.#enabled = value;
    this.#element.setAttribute("aria-disabled", String(!value));
  }

  /** The take so far, under the task API's field names. */
  take() {
    const { width, height } = this.#frame ?? this.#element.getBoundingClientRect();
    const [firstType = null] = this.#pointerTypes;
    return {
      tap_data: this.#taps.map((tap) => tap.press.time),
      tap_x_data: this.#taps.map((tap) => tap.press.x),
      tap_y_data: this.#taps.map((tap) => tap.press.y),
      tap_off_data: this.#taps.map((tap) => tap.release?.time ?? null),
      tap_off_x_data: this.#taps.map((tap) => tap.release?.x ?? null),
      tap_off_y_data: this.#taps.map((tap) => tap.release?.y ?? null),
      pad_width: round(width, 2),
      pad_height: round(height, 2),
      pointer_type: this.#pointerTypes.size > 1 ? "mixed" : firstType,
      clock_step_ms: clockStepMs(),
      input_lag_ms: round(this.#worstLagMs, 1),
      interruptions: [...this.#interruptions],
    };
  }

  /** Forget the take and accept a new one. */
  reset() {
    this.#taps = [];
    this.#held.clear();
    this.#pointerTypes.clear();
    this.#interruptions.clear();
    this.#frame = null;
    this.#worstLagMs = 0;
    this.enabled = true;
    this.#trace.show(this.#taps);
  }

  /** Call this after a button is used, or the space bar would press that button again. */
  focus() {
    this.#element.focus({ preventScroll: true });
  }

  destroy() {
    this.#listening.abort();
    this.#resizes.disconnect();
    this.#trace.remove();
  }

  #listen() {
    const pad = this.#element;
    const options = { signal: this.#listening.signal, passive: false };
    pad.addEventListener("pointerdown", (event) => this.#pointerDown(event), options);
    document.addEventListener("pointerup", (e) => this.#release(e.pointerId, e), options);
    document.addEventListener("pointercancel", (e) => this.#cancel(e.pointerId), options);
    document.addEventListener("keydown", (event) => this.#keyDown(event), options);
    document.addEventListener("keyup", (event) => this.#keyUp(event), options);
    document.addEventListener("visibilitychange", () => this.#visibilityChanged(), options);
    matchMedia("(orientation: portrait)").addEventListener(
      "change",
      () => this.#flag("rotated"),
      options,
    );
    // Left alone, iOS swallows the second of two quick taps, and a long press opens a menu.
    for (const gesture of ["touchstart", "contextmenu"]) {
      pad.addEventListener(gesture, (event) => event.preventDefault(), options);
    }
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    if (event.button === 0) this.#press(event.pointerId, event.pointerType || "mouse", event);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const forAnother = event.target instanceof Element && event.target.closest(USES_SPACE_BAR);
    const isShown = this.#element.offsetParent !== null;
    if (event.key !== " " || forAnother || !isShown || !this.#enabled) return;
    event.preventDefault();
    if (!event.repeat) this.#press(SPACE_BAR, "keyboard", event);
  }

  /** @param {KeyboardEvent} event */
  #keyUp(event) {
    if (event.key === " ") this.#release(SPACE_BAR, event);
  }

  /**
   * @param {number | string} pointer
   * @param {string} pointerType
   * @param {PointerEvent | KeyboardEvent} event
   */
  #press(pointer, pointerType, event) {
    if (!this.#enabled) return;
    if (!this.#frame) {
      this.#frame = this.#element.getBoundingClientRect();
      this.#originMs = event.timeStamp || performance.now();
    }
    const tap = { press: this.#moment(event, this.#taps.at(-1)?.press.time ?? 0), release: null };
    this.#taps.push(tap);
    this.#held.set(pointer, tap);
    this.#pointerTypes.add(pointerType);
    this.#trace.show(this.#taps, tap.press);
    this.dispatchEvent(new Event("press"));
    if (this.count === MAX_TAPS) this.#close();
  }

  /**
   * @param {number | string} pointer
   * @param {PointerEvent | KeyboardEvent} event
   */
  #release(pointer, event) {
    const tap = this.#held.get(pointer);
    if (!tap) return;
    this.#held.delete(pointer);
    tap.release = this.#moment(event, tap.press.time);
    this.dispatchEvent(new Event("release"));
  }

  /** @param {number} pointer */
  #cancel(pointer) {
    if (this.#held.delete(pointer)) this.#flag("cancelled");
  }

  /**
   * @param {PointerEvent | KeyboardEvent} event
   * @param {number} notBefore
   * @returns {Moment}
   */
  #moment(event, notBefore) {
    const now = performance.now();
    const stampMs = event.timeStamp || now; // Some versions of iOS stamp key events with zero.
    const stamped = round((stampMs - this.#originMs) / 1000, 4);
    if (!event.timeStamp || stamped < notBefore) this.#interruptions.add("clock");
    this.#worstLagMs = Math.max(this.#worstLagMs, now - stampMs);

    const time = Math.max(stamped, notBefore);
    if (event instanceof KeyboardEvent) return { time, x: null, y: null };
    const { left, bottom } = this.#element.getBoundingClientRect();
    return { time, x: round(event.clientX - left, 2), y: round(bottom - event.clientY, 2) };
  }

  #visibilityChanged() {
    if (!document.hidden || !this.#enabled || this.count === 0) return;
    this.#flag("hidden");
    this.#held.clear();
    this.#close();
  }

  #resized() {
    const { width, height } = this.#element.getBoundingClientRect();
    if (width === 0) return; // The page has put the pad away.
    const before = this.#frame ?? { width, height };
    if (Math.hypot(width - before.width, height - before.height) > 1) this.#flag("resized");
    this.#trace.resize(width, height);
  }

  /** @param {Interruption} interruption */
  #flag(interruption) {
    if (this.#enabled && this.count > 0) this.#interruptions.add(interruption);
  }

  #close() {
    this.enabled = false;
    this.dispatchEvent(new Event("close"));
  }
}

/** @type {number | undefined} */
let measuredStepMs;

/** The smallest step of the browser's clock, which privacy settings can make as coarse as 100 ms. */
export function clockStepMs() {
  measuredStepMs ??= round(Math.min(nextTickMs(), nextTickMs(), nextTickMs()), 3);
  return measuredStepMs;
}

function nextTickMs() {
  const start = performance.now();
  let now = start;
  while (now === start) now = performance.now();
  return now - start;
}

/**
 * @param {number} value
 * @param {number} digits
 */
function round(value, digits) {
  return Number(value.toFixed(digits));
}
