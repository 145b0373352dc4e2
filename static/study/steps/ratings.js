/** The question that follows each take. */

import { API } from "../api.js";
import { showTrial } from "../screen.js";
import { Slider } from "../slider.js";
import { LONG_TERM, SHORT_TERM, uploadId } from "./tapping.js";

/** @import { Step, StepResult } from "../types.js" */

/** @type {Step} */
export async function familiarity(session, part) {
  const view = showTrial("familiarity", part);
  const slider = new Slider(view.find(".slider"), () => {
    view.button("continue").disabled = false;
  });
  await view.pressed("continue");
  return rate(uploadId(session, part, LONG_TERM), { song_familiarity: slider.value });
}

/** @type {Step} */
export async function helpfulness(session, part) {
  const view = showTrial("helpfulness", part);
  view.root.addEventListener("change", () => {
    view.button("continue").disabled = false;
  });
  await view.pressed("continue");
  const answer = Number(view.find(":checked").value);
  return rate(uploadId(session, part, SHORT_TERM), { audio_helpful: answer });
}

/**
 * @param {string} task
 * @param {object} body
 * @returns {StepResult}
 */
function rate(task, body) {
  return { uploads: [{ method: "PATCH", path: `${API}/tasks/${task}`, body }] };
}
