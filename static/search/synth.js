/** A soft, piano-like voice for passages and for the on-screen keys. */

/** @import { Melody } from "../shared/roll.js" */

import { useAudioSession } from "../shared/audio-session.js";

const HARMONICS = [0, 1, 0.45, 0.2, 0.1, 0.04];
const CLICK = { pitch: 81, seconds: 0.03 }; // For ground truth that has no pitches.
const LEAD_IN_S = 0.03;
const FADE_S = 0.05;

/** @type {AudioContext | undefined} */
let shared;

/**
 * Play a melody. Browsers allow this only in answer to a click or a key.
 * @param {Melody} melody
 * @param {() => void} [ended] Called when it finishes or is stopped.
 * @returns {() => void} Stops it.
 */
export function play({ onsets, durations, pitches }, ended = () => {}) {
  useAudioSession("playback");
  shared ??= new AudioContext();
  const context = shared;
  context.resume();
  const timbre = new PeriodicWave(context, { imag: HARMONICS });

  const voices = onsets.map((onset, i) => {
    const pitch = pitches?.[i] ?? CLICK.pitch;
    const start = context.currentTime + LEAD_IN_S + onset;
    const end = start + (pitches ? durations[i] : CLICK.seconds);
    const frequency = 440 * 2 ** ((pitch - 69) / 12);
    const voice = new OscillatorNode(context, { frequency, periodicWave: timbre });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setTargetAtTime(0.35, start, 0.003);
    envelope.gain.setTargetAtTime(0.08, start + 0.02, 0.35);
    envelope.gain.setTargetAtTime(0, end, FADE_S);
    voice.connect(envelope).connect(context.destination);
    voice.start(start);
    voice.stop(end + 6 * FADE_S);
    return voice;
  });
  voices.at(-1)?.addEventListener("ended", ended);
  return () => {
    for (const voice of voices) voice.stop();
  };
}
