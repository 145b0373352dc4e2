/** Getting a token: from a private link, from an earlier visit, or by consenting. */

import { microphoneObstacle, showObstacle } from "../shared/microphone-obstacles.js";
import { API, Refusal, request, Unreachable } from "./api.js";
import { showExit } from "./ending.js";
import { show } from "./screen.js";

/** @import { Door } from "./types.js" */

/** @type {Door} */
export const door = JSON.parse(document.getElementById("door")?.textContent ?? "");

function privateToken() {
  return /^#private=([\w-]+)/.exec(location.hash)?.[1];
}

export function knownToken() {
  return privateToken() ?? localStorage.getItem(keyFor("token"));
}

/** Let someone else start on this device. What the last person has yet to send stays queued. */
export function forgetToken() {
  if (privateToken()) return; // The token that this device remembers may be someone else's.
  localStorage.removeItem(keyFor("token"));
  localStorage.removeItem(keyFor("request"));
}

/** @returns {Promise<string | null>} The new participant's token, or null if they declined. */
export async function askForConsent() {
  const view = show("consent");
  const needsId = door.id_parameter !== "";
  // A recruiter's placeholder sometimes arrives unexpanded.
  const asksForId = needsId && !/^[\w.:+=-]+$/.test(door.recruiter_id);
  view.reveal({ "no-id": asksForId });
  view.find("[name=recruiter_id]").required = asksForId;
  // Said before anyone consents, so that they do not use up their id on a browser that cannot work.
  const obstacle = door.voice ? microphoneObstacle() : null;
  showObstacle(view.root, obstacle);
  view.button("agree").disabled = obstacle !== null;

  for (;;) {
    const form = await Promise.race([view.submitted(), view.pressed("decline")]);
    if (typeof form === "string") {
      showExit(show("declined"), door.no_consent_exit);
      return null;
    }
    if (asksForId) useRecruiterId(String(form.get("recruiter_id")).trim());
    view.button("agree").disabled = true;
    try {
      return knownToken() ?? (await enrol(view.root));
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Unreachable)) throw error;
      view.fill({ refusal: error.message });
      view.reveal({ refused: error instanceof Refusal, offline: error instanceof Unreachable });
      view.button("agree").disabled = false;
    }
  }
}

/** @param {HTMLElement} form */
async function enrol(form) {
  // Kept before it is sent: if the reply is lost, the same key fetches the same token.
  const requestKey = localStorage.getItem(keyFor("request")) ?? randomKey();
  localStorage.setItem(keyFor("request"), requestKey);

  const query = new URLSearchParams(location.search);
  const parameters = door.kept_parameters.map((name) => [name, query.get(name)?.slice(0, 200)]);
  /** @type {NodeListOf<HTMLInputElement>} */
  const ticks = form.querySelectorAll("[type=checkbox]");
  const body = JSON.stringify({
    ...Object.fromEntries([...ticks].map((tick) => [tick.name, tick.checked])),
    study: door.study,
    ticket: door.ticket,
    consent_version: door.consent_version,
    recruiter_id: door.recruiter_id,
    parameters: Object.fromEntries(parameters),
    request_key: requestKey,
  });
  /** @type {{ token: string }} */
  const { token } = await request(`${API}/enrolments`, { method: "POST", body });
  localStorage.setItem(keyFor("token"), token);
  return token;
}

/**
 * Put a typed id in the address, so that a reload finds the same session.
 * @param {string} id
 */
function useRecruiterId(id) {
  door.recruiter_id = id;
  const address = new URL(location.href);
  address.searchParams.set(door.id_parameter, id);
  history.replaceState(null, "", address);
}

/** @param {"token" | "request"} secret */
function keyFor(secret) {
  return `${secret} ${door.study} ${door.ticket || door.recruiter_id}`;
}

/** `crypto.randomUUID` is missing over plain HTTP. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
