/** A voice study: learning a theme, recording it in each way, then songs of one's own choice. */

import { drawRoll } from "../../shared/roll.js";
import { API } from "../api.js";
import { Booth } from "../booth.js";
import { deviceType } from "../device.js";
import { show, showTrial } from "../screen.js";
import { play } from "../sounds.js";
import { download } from "./listen.js";

/** @import { Part, Session, Step, StepResult } from "../types.js" */
/** @typedef {ReturnType<typeof show>} Screen */

/** @type {Step} */
export async function theme(session, part) {
  const view = showTrial("theme", part);
  showNotation(session, part, view);
  offerTheme(session, part, view, () => {
    view.button("continue").disabled = false;
  });
  const choice = await view.pressed("continue", "decline");
  return choice === "decline" ? { ...declined(session), skipRest: true } : {};
}

/** @type {Step} */
export async function sing(session, part, method, articulation) {
  const view = showTrial("sing", part);
  view.reveal({ [method]: true, [articulation]: true });
  view.fill({ way: session.place.step - part.first_step, ways: part.steps.length - 1 });
  showNotation(session, part, view);
  const booth = new Booth(view);
  const silenceTheme = offerTheme(session, part, view);
  booth.addEventListener("start", silenceTheme);

  if ((await view.pressed("keep", "decline")) === "decline") return declined(session);
  const form = new FormData();
  form.set("song_title", part.song.title);
  return recorded(session, booth, form);
}

/** @type {Step} */
export async function ownSong(session) {
  const view = show("own-song");
  view.find("datalist").append(...session.state.suggested_titles.map((title) => new Option(title)));
  const booth = new Booth(view);
  const form = await Promise.race([view.submitted(), view.pressed("decline")]);
  return typeof form === "string" ? declined(session) : recorded(session, booth, form);
}

/**
 * The experimenter's score if there is one and it arrives, or else a piano roll.
 * @param {Session} session
 * @param {Part} part
 * @param {Screen} view
 */
async function showNotation(session, { score, melody }, view) {
  const figure = view.find(".notation");
  const label = figure.dataset.label ?? "";
  if (melody) figure.append(drawRoll(melody, { label }));
  if (!score) return;
  const [picture] = await Promise.allSettled([session.sounds.get(score)]);
  if (picture.status === "rejected") return;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(picture.value), alt: label });
  view.signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  figure.replaceChildren(image);
}

/**
 * The theme may be heard as often as the person likes, and each start is counted.
 * @param {Session} session
 * @param {Part} part
 * @param {Screen} view
 * @param {() => void} [onHeard]
 * @returns {() => void} Stops it.
 */
function offerTheme(session, part, view, onHeard) {
  const button = view.button("play");
  let playing = new AbortController();
  const stop = () => playing.abort();
  view.signal.addEventListener("abort", stop);
  download(session, part.sound ?? "", view).then((clip) => {
    if (!clip) return;
    button.disabled = false;
    button.onclick = async () => {
      stop();
      playing = new AbortController();
      const onStart = () => session.countPlay(part);
      const result = await play(clip, { signal: playing.signal, onStart });
      view.reveal({ refused: result === "refused" });
      if (result === "heard") onHeard?.();
    };
  });
  return stop;
}

/**
 * @param {Session} session
 * @param {Booth} booth
 * @param {FormData} form
 * @returns {StepResult}
 */
function recorded({ state, place }, { take }, form) {
  if (!take) throw new Error("Nothing was recorded.");
  form.set("file", take.sound, "take.wav");
  form.set("upload_id", `${state.session_id}:step-${place.step}`);
  form.set("step", String(place.step));
  form.set("voice_processing", String(take.processed));
  form.set("device_type", deviceType());
  return { uploads: [{ method: "POST", path: `${API}/tasks/audio`, body: form }] };
}

/**
 * @param {Session} session
 * @returns {StepResult}
 */
function declined({ place }) {
  const body = { step: place.step };
  return { uploads: [{ method: "POST", path: `${API}/session/declines`, body }] };
}
