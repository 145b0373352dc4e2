/** A slider from 0 to 5 that has no value, and shows none, until the person gives it one. */

import { View } from "./screen.js";

const THUMB_PIXELS = 28;

export class Slider {
  /** @type {number | null} */
  value = null;

  /**
   * @param {HTMLElement} element From templates/study/slider.html.
   * @param {() => void} [onAnswer]
   */
  constructor(element, onAnswer) {
    const view = new View(element);
    const input = view.find("input");
    this.name = input.name;
    const answer = () => {
      this.value = input.valueAsNumber;
      element.classList.remove("unanswered");
      input.removeAttribute("aria-valuetext");
      view.fill({ value: this.value.toFixed(1) });
      onAnswer?.();
    };
    input.addEventListener("input", answer);
    // iOS ignores a tap on the track, and no browser reports one on the unseen thumb.
    // A finger that goes on to scroll the page ends in "pointercancel", and answers nothing.
    input.addEventListener("pointerup", ({ clientX }) => {
      const { left, width } = input.getBoundingClientRect();
      const share = (clientX - left - THUMB_PIXELS / 2) / (width - THUMB_PIXELS);
      input.valueAsNumber = share * Number(input.max);
      answer();
    });
  }
}
