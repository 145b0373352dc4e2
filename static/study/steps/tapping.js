/** The two takes of a trial: from the lyrics alone, and after the clip. */

import { TapPad } from "../../shared/pad.js";
import { API } from "../api.js";
import { deviceType } from "../device.js";
import { showTrial } from "../screen.js";

/** @import { Session } from "../session.js" */
/** @import { Part, Step, Upload } from "../types.js" */

export const LONG_TERM = 0;
export const SHORT_TERM = 1;
const NOT_ASKED = 0;
const DOUBLE_TAP_MS = 700;

/** @type {Step} */
export const recall = (session, part) => tap(session, part, LONG_TERM);

/** @type {Step} */
export const repeat = (session, part) => tap(session, part, SHORT_TERM);

/**
 * @param {Session} session
 * @param {Part} part
 * @param {number} condition
 */
async function tap(session, part, condition) {
  const view = showTrial("tapping", part);
  view.reveal({ recall: condition === LONG_TERM, repeat: condition === SHORT_TERM });
  const pad = new TapPad(view.find(".pad"));
  view.signal.addEventListener("abort", () => pad.destroy());

  const showButtons = () => {
    view.reveal({ empty: pad.count === 0, tapped: pad.count > 0, closed: !pad.enabled });
    view.button("done").disabled = pad.count === 0;
  };
  pad.addEventListener("press", () => pad.count === 1 && showButtons());
  pad.addEventListener("close", showButtons);
  view.button("again").onclick = () => {
    pad.reset();
    pad.focus();
    showButtons();
    // "Skip" takes this button's place, where the second of two quick taps would land on it.
    view.button("skip").disabled = true;
    setTimeout(() => view.button("skip").removeAttribute("disabled"), DOUBLE_TAP_MS);
  };

  await view.pressed("done", "skip");
  pad.enabled = false;
  const take = pad.take();
  if (part.stage === "practice" && pad.count > 0) {
    session.place = { ...session.place, practice: { position: part.position, take } };
  }
  const details = { ...take, pointer_type: take.pointer_type ?? "" };
  return { uploads: [taskUpload(session, part, condition, details)] };
}

/**
 * @param {Session} session
 * @param {Part} part
 * @param {number} condition
 * @param {object} take
 * @returns {Upload}
 */
export function taskUpload(session, part, condition, take) {
  const body = {
    ...take,
    upload_id: uploadId(session, part, condition),
    trial: part.position,
    song_title: part.song.title,
    with_music: condition,
    audio_helpful: condition === LONG_TERM ? NOT_ASKED : null,
    device_type: deviceType(),
  };
  return { method: "POST", path: `${API}/tasks`, body };
}

/**
 * The same in every tab and on every device, so that a step can make only one task.
 * @param {Session} session
 * @param {Part} part
 * @param {number} condition
 */
export function uploadId(session, part, condition) {
  return `${session.state.session_id}:${part.position}:${condition}`;
}
