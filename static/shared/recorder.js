/**
 * Records the microphone as lossless 16-bit WAV at 44.1 kHz or more, with voice processing off.
 *
 *     const recorder = await Recorder.open();  // In a click handler. May throw MicrophoneError.
 *     recorder.addEventListener("level", () => { meter.value = recorder.level; });
 *     recorder.start(30);
 *     const wav = recorder.stop();
 *     recorder.close();
 *
 * It emits "level" about 20 times a second, "full" on reaching the length given to `start`, and
 * "lost" if the system takes the microphone away. What was recorded stays available to `stop`.
 */

import { useAudioSession } from "./audio-session.js";
import { microphoneObstacle } from "./microphone-obstacles.js";

/** @import { Obstacle } from "./microphone-obstacles.js" */

const LEAST_RATE = 44100;
const METER_RANGE_DB = 60;
const RAW_SOUND = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** @type {Record<string, Obstacle>} */
const OBSTACLES = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotFoundError: "missing",
  NotSupportedError: "unsupported",
};

export class MicrophoneError extends Error {
  /** @param {Obstacle} reason */
  constructor(reason) {
    super(`The microphone is unavailable: ${reason}`);
    this.reason = reason;
  }
}

export class Recorder extends EventTarget {
  /** How loud the microphone is now, from 0 (60 dB below full scale) to 1. */
  level = 0;
  #context;
  #stream;
  /** @type {Int16Array<ArrayBuffer>[]} */
  #blocks = [];
  #samples = 0;
  #room = 0;

  static async open() {
    const obstacle = microphoneObstacle();
    if (obstacle) throw new MicrophoneError(obstacle);
    useAudioSession("play-and-record");
    const stream = await navigator.mediaDevices
      .getUserMedia({ audio: { ...RAW_SOUND, channelCount: 1 } })
      .catch((error) => Promise.reject(new MicrophoneError(OBSTACLES[error.name] ?? "busy")));
    const recorder = new Recorder(stream);
    try {
      await recorder.#connect();
    } catch {
      recorder.close();
      throw new MicrophoneError("unsupported");
    }
    return recorder;
  }

  /** @param {MediaStream} stream */
  constructor(stream) {
    super();
    this.#stream = stream;
    // The device's own rate needs no resampling, but a Bluetooth headset's may be too low.
    this.#context = new AudioContext();
    if (this.#context.sampleRate < LEAST_RATE) {
      this.#context.close();
      this.#context = new AudioContext({ sampleRate: LEAST_RATE });
    }
  }

  get seconds() {
    return this.#samples / this.#context.sampleRate;
  }

  /** What the browser really granted, such as whether it left its voice processing on. */
  get settings() {
    return this.#stream.getAudioTracks()[0].getSettings();
  }

  /** @param {number} maxSeconds */
  start(maxSeconds) {
    this.#blocks = [];
    this.#samples = 0;
    this.#room = Math.floor(maxSeconds * this.#context.sampleRate);
  }

  stop() {
    this.#room = 0;
    const header = wavHeader(this.#samples, this.#context.sampleRate);
    return new Blob([header, ...this.#blocks], { type: "audio/wav" });
  }

  /** Give the microphone back. */
  close() {
    for (const track of this.#stream.getTracks()) track.stop();
    if (this.#context.state !== "closed") this.#context.close();
    useAudioSession("playback");
  }

  async #connect() {
    await this.#context.audioWorklet.addModule(new URL("recorder-worklet.js", import.meta.url));
    const capture = new AudioWorkletNode(this.#context, "capture", {
      channelCount: 1,
      channelCountMode: "explicit",
    });
    capture.port.onmessage = (event) => this.#receive(event.data);
    // The node's output is silent, but some browsers only run what leads to the speakers.
    this.#context.createMediaStreamSource(this.#stream).connect(capture);
    capture.connect(this.#context.destination);
    for (const loss of ["ended", "mute"]) {
      const [track] = this.#stream.getAudioTracks();
      track.addEventListener(loss, () => this.dispatchEvent(new Event("lost")));
    }
    await this.#context.resume();
  }

  /** @param {Int16Array<ArrayBuffer>} block */
  #receive(block) {
    const peak = block.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0) / 0x8000;
    this.level = Math.max(0, 1 + (20 * Math.log10(peak)) / METER_RANGE_DB);
    this.dispatchEvent(new Event("level"));
    if (this.#room === 0) return;
    const kept = block.subarray(0, this.#room);
    this.#blocks.push(kept);
    this.#samples += kept.length;
    this.#room -= kept.length;
    if (this.#room === 0) this.dispatchEvent(new Event("full"));
  }
}

/**
 * @param {number} samples
 * @param {number} rate
 */
function wavHeader(samples, rate) {
  const bytes = new TextEncoder().encode("RIFF....WAVEfmt ....................data....");
  const header = new DataView(bytes.buffer);
  header.setUint32(4, 36 + 2 * samples, true);
  header.setUint32(16, 16, true); // Length of the format chunk
  header.setUint16(20, 1, true); // PCM
  header.setUint16(22, 1, true); // Channels
  header.setUint32(24, rate, true);
  header.setUint32(28, 2 * rate, true); // Bytes a second
  header.setUint16(32, 2, true); // Bytes a sample
  header.setUint16(34, 16, true); // Bits a sample
  header.setUint32(40, 2 * samples, true);
  return bytes;
}
