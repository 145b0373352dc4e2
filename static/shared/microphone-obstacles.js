/** Why a page cannot record. The wording is in templates/shared/microphone_obstacles.html. */

/** @typedef {"insecure" | "unsupported" | "denied" | "missing" | "busy"} Obstacle */

/**
 * As far as is known without asking for permission.
 * @returns {Obstacle | null}
 */
export function microphoneObstacle() {
  if (!isSecureContext) return "insecure";
  return navigator.mediaDevices && "AudioWorkletNode" in window ? null : "unsupported";
}

/**
 * Show the notice for this reason, and hide the others.
 * @param {HTMLElement} within
 * @param {string | null} reason
 */
export function showObstacle(within, reason) {
  for (const notice of within.querySelectorAll("[data-obstacle]")) {
    notice.toggleAttribute("hidden", notice.getAttribute("data-obstacle") !== reason);
  }
}
