/** The way in: consent first, and only then the weight of the session's own modules. */

import { Refusal, STATUS } from "./api.js";
import { askForConsent, door, forgetToken, knownToken } from "./entrance.js";
import { outbox } from "./outbox.js";
import { halt, reload } from "./screen.js";
import { forgetSession, readPlace } from "./store.js";

/** @type {string | null} This tab's participant. The device may since have passed to another. */
let token = null;

async function main() {
  await readPlace(""); // A browser that forbids storage fails here, before anyone is enrolled.
  outbox.flush();
  if (!knownToken() && door.consent_version === null) return halt("closed");
  // Someone who has begun to read the form will probably go on, and then need not wait.
  const loadRunner = () => import("./runner.js");
  for (const sign of ["pointerdown", "keydown"]) addEventListener(sign, loadRunner, { once: true });
  token = knownToken() ?? (await askForConsent());
  if (!token) return;

  outbox.addEventListener("withdrawn", (event) => {
    if (event instanceof CustomEvent && event.detail === token) leaveWithdrawn();
  });
  const { runSession } = await loadRunner();
  await runSession(token, leaveWithdrawn);
}

async function leaveWithdrawn() {
  if (knownToken() === token) forgetToken();
  if (token) await forgetSession(token);
  halt("withdrawn");
}

/** @param {unknown} error */
function fail(error) {
  if (error instanceof Refusal && error.status === STATUS.withdrawn) return leaveWithdrawn();
  return halt(error instanceof Refusal ? "unknown" : "broken");
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("[data-action=restart]"))) return;
  forgetToken();
  location.replace(location.pathname + location.search);
});
// Pasting a private link into this tab changes only the fragment.
addEventListener("hashchange", reload);
addEventListener("unhandledrejection", (event) => {
  // Storage that fails in the background must not end the screen, which may hold an unsaved take.
  if (event.reason instanceof DOMException) event.preventDefault();
  else fail(event.reason);
});
main().catch((error) => {
  if (error instanceof DOMException) return halt("no-storage");
  throw error;
});
