/** The record button and the file chooser, which the Hum and Knock modes share. */

import { microphoneObstacle, showObstacle } from "../shared/microphone-obstacles.js";
import { MicrophoneError, Recorder } from "../shared/recorder.js";
import { find, wording } from "./dom.js";

export class Microphone {
  #element;
  #button;
  #listener;
  /** @type {Recorder | null} */
  #recorder = null;
  #opening = false;

  /**
   * @param {HTMLElement} element
   * @param {{ started(): void, recorded(sound: Blob): void }} listener
   */
  constructor(element, listener) {
    this.#element = element;
    this.#listener = listener;
    this.#button = find("#record", element);
    this.#button.addEventListener("click", () => (this.#recorder ? this.#finish() : this.#start()));

    const chooser = /** @type {HTMLInputElement} */ (find("#recording", element));
    chooser.addEventListener("change", () => {
      const [file] = chooser.files ?? [];
      chooser.value = ""; // Lets the same file be chosen again.
      this.reset();
      if (file) listener.recorded(file);
    });

    const obstacle = microphoneObstacle();
    showObstacle(element, obstacle);
    if (obstacle) this.#button.toggleAttribute("disabled", true);
  }

  /** Give the microphone back, and drop whatever was being recorded. */
  reset() {
    this.#opening = false;
    this.#recorder?.close();
    this.#recorder = null;
    this.#show();
  }

  async #start() {
    if (this.#opening) return;
    this.#opening = true;
    showObstacle(this.#element, null);
    try {
      const recorder = await Recorder.open();
      // The person may have left this mode while the browser asked for permission.
      if (this.#opening) this.#record(recorder);
      else recorder.close();
    } catch (error) {
      if (!(error instanceof MicrophoneError)) throw error;
      showObstacle(this.#element, error.reason);
    } finally {
      this.#opening = false;
    }
  }

  /** @param {Recorder} recorder */
  #record(recorder) {
    this.#recorder = recorder;
    recorder.addEventListener("level", () => this.#show());
    recorder.addEventListener("full", () => this.#finish());
    recorder.addEventListener("lost", () => this.#finish());
    recorder.start(Number(this.#element.dataset.maxSeconds));
    this.#show();
    this.#listener.started();
  }

  #finish() {
    const sound = this.#recorder?.stop();
    this.reset();
    if (sound) this.#listener.recorded(sound);
  }

  #show() {
    const label = wording(this.#button, this.#recorder ? "stop" : "record");
    if (this.#button.textContent !== label) this.#button.textContent = label;
    this.#button.classList.toggle("recording", this.#recorder !== null);
    this.#button.style.setProperty("--level", String(this.#recorder?.level ?? 0));
  }
}
