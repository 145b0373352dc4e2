/** Draws a take on the pad as it grows. All drawing waits for an animation frame. */

/** @import { Moment, Tap } from "./pad.js" */

const RIPPLE_MS = 450;
const MARGIN = 28;
const SPAN_S = { least: 5, most: 15 };

export class Trace {
  #canvas = document.createElement("canvas");
  #pad;
  #width = 0;
  #height = 0;
  /** @type {Tap[]} */
  #taps = [];
  /** @type {{ at: Moment, since: number }[]} */
  #ripples = [];
  #request = 0;
  #stillness = matchMedia("(prefers-reduced-motion: reduce)");

  /** @param {HTMLElement} pad */
  constructor(pad) {
    this.#pad = pad;
    this.#canvas.setAttribute("aria-hidden", "true");
    pad.append(this.#canvas);
  }

  /**
   * @param {Tap[]} taps
   * @param {Moment} [pressed] Where to draw a ripple.
   */
  show(taps, pressed) {
    this.#taps = taps;
    if (pressed && !this.#stillness.matches) {
      this.#ripples.push({ at: pressed, since: performance.now() });
    }
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.#width = width;
    this.#height = height;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    this.show(this.#taps);
  }

  remove() {
    cancelAnimationFrame(this.#request);
    this.#canvas.remove();
  }

  #draw() {
    this.#request = 0;
    this.#pad.classList.toggle("tapped", this.#taps.length > 0);
    const pen = this.#canvas.getContext("2d");
    if (!pen) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.#width, this.#height);
    pen.fillStyle = pen.strokeStyle = getComputedStyle(this.#canvas).color;
    pen.lineWidth = 2;
    this.#drawContour(pen);
    this.#drawRipples(pen);
    if (this.#ripples.length > 0) this.show(this.#taps);
  }

  /**
   * Time runs rightward. A long take is squeezed to fit, and then scrolls.
   * @param {CanvasRenderingContext2D} pen
   */
  #drawContour(pen) {
    const end = this.#taps.at(-1)?.press.time ?? 0;
    const start = Math.max(0, end - SPAN_S.most);
    const scale = (this.#width - 2 * MARGIN) / Math.max(end - start, SPAN_S.least);
    const dots = this.#taps
      .filter(({ press }) => press.time >= start)
      .map(({ press }) => ({ x: MARGIN + (press.time - start) * scale, y: this.#top(press) }));

    pen.globalAlpha = 0.4;
    pen.beginPath();
    for (const { x, y } of dots) pen.lineTo(x, y);
    pen.stroke();

    pen.globalAlpha = 1;
    for (const { x, y } of dots) {
      circle(pen, x, y, 5.5);
      pen.fill();
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawRipples(pen) {
    const now = performance.now();
    this.#ripples = this.#ripples.filter(({ since }) => now - since < RIPPLE_MS);
    for (const { at, since } of this.#ripples) {
      const age = (now - since) / RIPPLE_MS;
      pen.globalAlpha = 0.8 * (1 - age);
      circle(pen, at.x ?? this.#width / 2, this.#top(at), 16 + 36 * age);
      pen.stroke();
    }
  }

  /** @param {Moment} moment */
  #top({ y }) {
    return y === null ? this.#height / 2 : this.#height - y;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}
