/** A participant's session, from consent to the last page. */

import { backOff, Refusal } from "./api.js";
import { showEnding } from "./ending.js";
import { askForConsent, door, forgetToken, knownToken, randomKey } from "./entrance.js";
import { outbox, WITHDRAWN } from "./outbox.js";
import { offerPrivacy } from "./privacy.js";
import { halt, page, reload, show } from "./screen.js";
import { Session } from "./session.js";
import { showPending, showProgress, showStage } from "./status.js";
import { STEPS } from "./steps/index.js";
import { forgetSession, readPlace } from "./store.js";

/** @import { Part, StepResult } from "./types.js" */

async function main() {
  await readPlace(""); // A browser that forbids storage fails here, before anyone is enrolled.
  outbox.flush();
  if (!knownToken() && door.consent_version === null) return halt("closed");
  const token = knownToken() ?? (await askForConsent());
  if (!token) return;

  const session = await Session.open(token);
  yieldToNewerTabs(session.state.session_id);
  offerPrivacy(token, leaveWithdrawn);
  outbox.addEventListener("change", () => showPending(token));
  outbox.addEventListener("withdrawn", (event) => {
    if (event instanceof CustomEvent && event.detail === token) leaveWithdrawn();
  });
  // They may be leaving, perhaps to carry on in another browser.
  document.addEventListener("visibilitychange", () => document.hidden && session.reportIfMoved());
  page.fill({ reference: session.state.reference });
  page.reveal({ session: true, preview: session.state.preview });

  await run(session);
  showStage("end", 1);
  await showEnding(session);
}

/** @param {Session} session */
async function run(session) {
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

async function leaveWithdrawn() {
  const token = knownToken();
  forgetToken();
  if (token) await forgetSession(token);
  halt("withdrawn");
}

/** @param {unknown} error */
function fail(error) {
  if (error instanceof Refusal && error.status === WITHDRAWN) return leaveWithdrawn();
  if (error instanceof Refusal) return halt("unknown");
  return halt(error instanceof DOMException ? "no-storage" : "broken");
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("[data-action=restart]"))) return;
  forgetToken();
  location.replace(location.pathname + location.search);
});
// Pasting a private link into this tab changes only the fragment.
addEventListener("hashchange", reload);
addEventListener("unhandledrejection", ({ reason }) => fail(reason));
main();
