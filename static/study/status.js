/** The bar above each step: how far the session has come, and what has yet to reach the server. */

import { outbox } from "./outbox.js";
import { page, View } from "./screen.js";
import { countPending } from "./store.js";

/** @import { Session } from "./session.js" */

const bar = new View(page.find(".status"));

/**
 * @param {Session} session
 * @param {import("./types.js").Part} part
 */
export function showProgress({ state, place }, { stage, position, first_step, steps }) {
  const totals = {
    welcome: 1,
    practice: state.practice_trials,
    songs: state.planned_trials,
    own_songs: state.own_songs,
  };
  const shareOfPart = (place.step - first_step) / steps.length;
  const shareOfTime = place.seconds / 60 / (state.time_limit_minutes ?? Infinity);
  const share = (position - 1 + shareOfPart) / totals[stage];
  bar.fill({ position, total: totals[stage] });
  showStage(stage, stage === "songs" ? Math.max(share, shareOfTime) : share);
}

/**
 * @param {string} stage
 * @param {number} share
 */
export function showStage(stage, share) {
  for (const name of ["welcome", "practice", "songs", "own_songs", "end"])
    bar.reveal({ [name]: name === stage });
  bar.find("progress").setAttribute("value", String(share));
}

/** @param {string} token */
export async function showPending(token) {
  const pending = await countPending(token);
  bar.fill({ pending });
  bar.reveal({ pending: pending > 0, saved: pending === 0 });
  bar.find(".sending").classList.toggle("warning", pending > 0 && outbox.stalled);
  page.fill({ unsent: pending });
  page.reveal({ stalled: pending > 0 && outbox.stalled });
}
