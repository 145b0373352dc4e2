/** Takes an enrolled participant through their steps, to the last page. */

import { backOff } from "./api.js";
import { showEnding } from "./ending.js";
import { randomKey } from "./entrance.js";
import { outbox } from "./outbox.js";
import { offerPrivacy } from "./privacy.js";
import { halt, page, show } from "./screen.js";
import { Session } from "./session.js";
import { showPending, showProgress, showStage } from "./status.js";
import { STEPS } from "./steps/index.js";

/** @import { Part, StepResult } from "./types.js" */

/**
 * @param {string} token
 * @param {() => Promise<void>} onWithdrawn
 */
export async function runSession(token, onWithdrawn) {
  const session = await Session.open(token);
  yieldToNewerTabs(session.state.session_id);
  offerPrivacy(token, onWithdrawn);
  outbox.addEventListener("change", () => showPending(token));
  // They may be leaving, perhaps to carry on in another browser.
  document.addEventListener("visibilitychange", () => document.hidden && session.reportIfMoved());
  page.fill({ reference: session.state.reference });
  page.reveal({ session: true, preview: session.state.preview });

  await runSteps(session);
  showStage("end", 1);
  await showEnding(session);
}

/** @param {Session} session */
async function runSteps(session) {
  let idleRounds = 0;
  while (session.state.outcome === "in_progress") {
    const part = await session.beginStep();
    showPending(session.token);
    if (part) {
      idleRounds = 0;
      showProgress(session, part);
      const [name, ...settings] = part.steps[session.place.step - part.first_step].split(":");
      await finish(session, part, await STEPS[name](session, part, ...settings));
    } else {
      if (idleRounds === 0) show("waiting").fill({ reference: session.state.reference });
      else await backOff(idleRounds);
      idleRounds++;
      await session.catchUp();
    }
  }
}

/**
 * If the device's storage is full, the take waits in memory while the person makes room.
 * @param {Session} session
 * @param {Part} part
 * @param {StepResult} result
 */
async function finish(session, part, result) {
  for (;;) {
    try {
      return await session.finishStep(part, result);
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      await show("unsaved").pressed("retry");
    }
  }
}

/**
 * A tab left behind could otherwise offer a lyrics-only task whose clip has since been heard.
 * @param {string} sessionId
 */
function yieldToNewerTabs(sessionId) {
  const key = `tab ${sessionId}`;
  const thisTab = randomKey();
  localStorage.setItem(key, thisTab);
  const check = () => localStorage.getItem(key) === thisTab || halt("elsewhere");
  for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, check);
}
