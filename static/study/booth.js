/** Recording a take, hearing it back, and trying again. The markup is templates/study/booth.html. */

import { microphoneObstacle, showObstacle } from "../shared/microphone-obstacles.js";
import { MicrophoneError, Recorder } from "../shared/recorder.js";

/** @typedef {ReturnType<typeof import("./screen.js").show>} Screen */

const MAX_SECONDS = 40;
const LEAST_SECONDS = 0.5;
// About 45 dB below full scale.
export const AUDIBLE_LEVEL = 0.25;

/** Emits "start" when asked to record. */
export class Booth extends EventTarget {
  /** @type {{ sound: Blob, processed: boolean } | null} */
  take = null;
  #view;

  /** @param {Screen} view */
  constructor(view) {
    super();
    this.#view = view;
    view.button("record").onclick = () => this.#record();
    view.signal.addEventListener("abort", () => URL.revokeObjectURL(view.find("audio").src));
  }

  async #record() {
    const view = this.#view;
    const player = /** @type {HTMLAudioElement} */ (view.root.querySelector("audio"));
    player.pause();
    this.dispatchEvent(new Event("start"));
    view.button("record").disabled = true;
    const recorder = await openMicrophone(view);
    view.button("record").disabled = false;
    if (!recorder) return;

    let loudest = 0;
    recorder.addEventListener("level", () => {
      loudest = Math.max(loudest, recorder.level);
      view.fill({ seconds: Math.floor(recorder.seconds) });
    });
    recorder.start(MAX_SECONDS);
    view.reveal({
      idle: false,
      recording: true,
      recorded: false,
      silent: false,
      "cut-short": false,
    });
    view.button("keep").disabled = true;
    view.button("stop").focus();
    const ending = await untilStopped(recorder, view);

    const { echoCancellation, noiseSuppression, autoGainControl } = recorder.settings;
    const processed = Boolean(echoCancellation || noiseSuppression || autoGainControl);
    const sound = recorder.stop();
    recorder.close();
    const silent = recorder.seconds < LEAST_SECONDS || loudest < AUDIBLE_LEVEL;
    if (!silent) {
      this.take = { sound, processed };
      URL.revokeObjectURL(player.src);
      player.src = URL.createObjectURL(sound);
    }
    const recorded = this.take !== null;
    view.reveal({ idle: true, recording: false, recorded, unrecorded: !recorded, silent });
    view.reveal({ "cut-short": ending !== "click" && !silent });
    view.button("keep").disabled = !recorded;
    view.button(silent ? "record" : "keep").focus();
  }
}

/**
 * Opens the microphone for as long as the screen lasts, or says on the screen why it cannot.
 * @param {Screen} view
 */
export async function openMicrophone(view) {
  try {
    const recorder = await Recorder.open();
    if (view.signal.aborted) {
      recorder.close();
      return null;
    }
    showObstacle(view.root, null);
    view.signal.addEventListener("abort", () => recorder.close());
    recorder.addEventListener("level", () => {
      view.root.querySelector(".meter")?.setAttribute("value", String(recorder.level));
    });
    return recorder;
  } catch (error) {
    if (!(error instanceof MicrophoneError)) throw error;
    // Opening the microphone loads a script, and so fails if the network has gone meanwhile.
    const capable = error.reason === "unsupported" && microphoneObstacle() === null;
    showObstacle(view.root, capable ? "unloaded" : error.reason);
    return null;
  }
}

/**
 * @param {Recorder} recorder
 * @param {Screen} view
 * @returns {Promise<string>} The type of the event that ended the take.
 */
async function untilStopped(recorder, view) {
  const waiting = new AbortController();
  /** @type {Event} */
  const event = await new Promise((stop) => {
    view.button("stop").addEventListener("click", stop, waiting);
    recorder.addEventListener("full", stop, waiting);
    recorder.addEventListener("lost", stop, waiting);
    document.addEventListener("visibilitychange", stop, waiting);
  });
  waiting.abort();
  return event.type;
}
