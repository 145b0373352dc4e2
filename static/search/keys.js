/** The on-screen piano. A computer's home row plays it too. */

import { find } from "./dom.js";
import { play } from "./synth.js";

const NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];
const OCTAVES = [4, 5];
const MIDDLE_C = 60;
// Physical keys, a semitone apart, so that the shape is a piano's on any keyboard layout.
const COMPUTER_KEYS = [..."AWSEDFTGYHUJKOLP"].map((letter) => `Key${letter}`).concat("Semicolon");

/** Emits "change" when a note is played or undone. */
export class Keys extends EventTarget {
  /** @type {number[]} */
  notes = [];
  #element;
  #maxNotes;

  /**
   * @param {HTMLElement} element
   * @param {number} maxNotes
   */
  constructor(element, maxNotes) {
    super();
    this.#element = element;
    this.#maxNotes = maxNotes;
    find(".octaves", element).append(...OCTAVES.map((octave) => this.#octave(octave)));
    find("#undo", element).addEventListener("click", () => this.#change(this.notes.slice(0, -1)));
    document.addEventListener("keydown", (event) => this.#type(event));
  }

  reset() {
    this.notes = [];
    this.#show();
  }

  /** @param {number} octave */
  #octave(octave) {
    const group = document.createElement("div");
    group.className = "octave";
    NAMES.forEach((name, semitone) => {
      const key = document.createElement("button");
      key.className = name.length > 1 ? "key black" : "key";
      key.textContent = name.length > 1 ? "" : name;
      key.setAttribute("aria-label", `${name} ${octave}`);
      key.addEventListener("click", () => this.#strike(12 * (octave + 1) + semitone));
      group.append(key);
    });
    return group;
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (this.#element.offsetParent === null || isShortcut || event.repeat) return;
    const semitone = COMPUTER_KEYS.indexOf(event.code);
    if (semitone >= 0) this.#strike(MIDDLE_C + semitone);
    if (event.key === "Backspace") this.#change(this.notes.slice(0, -1));
  }

  /** @param {number} pitch */
  #strike(pitch) {
    play({ onsets: [0], durations: [0.35], pitches: [pitch] });
    this.#change([...this.notes, pitch].slice(-this.#maxNotes));
  }

  /** @param {number[]} notes */
  #change(notes) {
    this.notes = notes;
    this.#show();
    this.dispatchEvent(new Event("change"));
  }

  #show() {
    const played = find("#played", this.#element);
    played.textContent = this.notes.map((pitch) => NAMES[pitch % 12]).join(" ");
    played.scrollLeft = played.scrollWidth;
    find("#undo", this.#element).toggleAttribute("disabled", this.notes.length === 0);
  }
}
