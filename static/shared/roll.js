/**
 * A piano roll: a melody's notes as bars, with a take or a sung pitch track over them.
 *
 *     figure.replaceChildren(drawRoll(melody, { label: "Your taps over the melody", take }));
 *
 * A take is stretched to the melody's length and range. A track must already be in the melody's
 * time and key, as the search API gives it. The page links shared/roll.css.
 */

/**
 * @typedef {object} Melody
 * @property {number[]} onsets Seconds.
 * @property {number[]} durations Seconds.
 * @property {number[] | null} pitches MIDI note numbers, or null for a bare rhythm.
 *
 * @typedef {{ tap_data: number[], tap_y_data: (number | null)[] }} Taps
 * @typedef {{ pitch: number[], hop: number }} PitchTrack MIDI pitch a frame, 0 where unvoiced.
 * @typedef {{ time: number, pitch: number }} Point
 */

const WIDTH = 480;
const HEIGHT = 150;
const MARGIN = 14;
const BAR = 10;
const LEAST_RANGE = 7;

/**
 * @param {Melody} melody
 * @param {{ label: string, take?: Taps, track?: PitchTrack }} options
 */
export function drawRoll(melody, { label, take, track }) {
  const notes = melody.onsets.map((time, i) => ({
    time,
    end: time + melody.durations[i],
    pitch: melody.pitches?.[i] ?? 60,
  }));
  const times = extent(notes.flatMap((note) => [note.time, note.end]));
  const range = extent(notes.map((note) => note.pitch));
  const slack = Math.max(LEAST_RANGE - (range[1] - range[0]), track ? 3 : 0) / 2;
  const x = scale(times, [MARGIN, WIDTH - MARGIN]);
  const y = scale([range[0] - slack, range[1] + slack], [HEIGHT - MARGIN, MARGIN]);
  /** @param {Point[]} points */
  const line = (points) =>
    shape("polyline", { points: points.map((p) => `${x(p.time)},${y(p.pitch)}`).join(" ") });

  const roll = shape("svg", {
    class: "roll",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": label,
  });
  for (const { time, end, pitch } of notes) {
    const width = Math.max(x(end) - x(time) - 1.5, 3);
    roll.append(shape("rect", { x: x(time), y: y(pitch) - BAR / 2, width, height: BAR, rx: 4 }));
  }
  if (take) {
    const taps = placeTaps(take, extent(melody.onsets), range);
    const dots = taps.map((tap) => shape("circle", { cx: x(tap.time), cy: y(tap.pitch), r: 4.5 }));
    roll.append(line(taps), ...dots);
  }
  if (track) roll.append(...voicedStretches(track).map(line));
  return roll;
}

/**
 * @param {Taps} take
 * @param {number[]} times
 * @param {number[]} range
 * @returns {Point[]}
 */
function placeTaps({ tap_data, tap_y_data }, times, range) {
  const toTime = scale(extent(tap_data), times);
  const toPitch = scale(extent(tap_y_data.filter((height) => height !== null)), range);
  return tap_data.map((time, i) => {
    const height = tap_y_data[i];
    const pitch = height === null ? (range[0] + range[1]) / 2 : toPitch(height);
    return { time: toTime(time), pitch };
  });
}

/** @param {PitchTrack} track */
function voicedStretches({ pitch: frames, hop }) {
  /** @type {Point[][]} */
  const stretches = [];
  frames.forEach((pitch, frame) => {
    if (!pitch) return;
    if (!frames[frame - 1]) stretches.push([]);
    stretches.at(-1)?.push({ time: frame * hop, pitch });
  });
  return stretches;
}

/** @param {number[]} values */
function extent(values) {
  return [Math.min(...values), Math.max(...values)];
}

/**
 * A linear map between two intervals. An interval of one point maps to the other's middle.
 * @param {number[]} from
 * @param {number[]} to
 * @returns {(value: number) => number}
 */
function scale([low, high], [start, end]) {
  return (value) => start + (high > low ? (value - low) / (high - low) : 0.5) * (end - start);
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}
