/** The way in: consent first, and only then the weight of the session's own modules. */

import { Refusal } from "./api.js";
import { askForConsent, door, forgetToken, knownToken } from "./entrance.js";
import { outbox, WITHDRAWN } from "./outbox.js";
import { halt, reload } from "./screen.js";
import { forgetSession, readPlace } from "./store.js";

async function main() {
  await readPlace(""); // A browser that forbids storage fails here, before anyone is enrolled.
  outbox.flush();
  if (!knownToken() && door.consent_version === null) return halt("closed");
  const token = knownToken() ?? (await askForConsent());
  if (!token) return;

  outbox.addEventListener("withdrawn", (event) => {
    if (event instanceof CustomEvent && event.detail === token) leaveWithdrawn();
  });
  const { runSession } = await import("./runner.js");
  await runSession(token, leaveWithdrawn);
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
