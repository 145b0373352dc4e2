/** Runs on the audio thread, and hands recorder.js the microphone's samples in 16-bit blocks. */

const BLOCK = 2048;

// TypeScript has no library for a worklet's globals.
const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

class Capture extends AudioWorkletProcessor {
  #block = new Int16Array(BLOCK);
  #filled = 0;

  /** @param {Float32Array[][]} inputs */
  process([[samples = new Float32Array()]]) {
    for (const sample of samples) {
      this.#block[this.#filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * 0x7fff);
      if (this.#filled === BLOCK) {
        this.port.postMessage(this.#block);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
