/** The steps in which there is only something to read. */

import { clockStepMs } from "../../shared/pad.js";
import { show, showTrial } from "../screen.js";

/** @import { Step } from "../types.js" */

// A coarser clock changes the rhythm that is recorded.
const COARSEST_USABLE_CLOCK_MS = 20;

/** @type {Step} */
export async function instructions({ state }) {
  const view = show("instructions");
  view.fill({ instructions: state.instructions });
  view.reveal({
    practice: state.practice_trials > 0,
    "coarse-clock": clockStepMs() > COARSEST_USABLE_CLOCK_MS,
  });
  await view.pressed("continue");
  return {};
}

/** @type {Step} */
export async function cue(_, part) {
  await showTrial("cue", part).pressed("continue");
  return {};
}

/** @type {Step} */
export async function ready({ state }) {
  const view = show("ready");
  view.fill({ songs: state.planned_trials, minutes: state.time_limit_minutes ?? "" });
  view.reveal({ "time-limit": state.time_limit_minutes !== null });
  await view.pressed("continue");
  return {};
}
