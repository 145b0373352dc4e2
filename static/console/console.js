/** Conveniences for the console's pages, each switched on by a `data-` attribute. */

import { drawRoll } from "../shared/roll.js";

const LIVE_EVERY_MS = 10_000;

/**
 * @param {string} attribute
 * @returns {HTMLElement[]}
 */
function marked(attribute) {
  return [...document.querySelectorAll(`[${attribute}]`)].filter((e) => e instanceof HTMLElement);
}

for (const holder of marked("data-roll")) {
  const { melody, ...options } = JSON.parse(holder.textContent ?? "");
  holder.replaceChildren(drawRoll(melody, options));
}

/** Swap the live parts for those of a fresh copy of the page, unless someone is using them. */
async function refresh() {
  // Offline, the old counts stay until the next try.
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of marked("data-live")) {
      if (!part.matches(":focus-within")) part.replaceWith(fresh.getElementById(part.id) ?? part);
    }
  }
  if (!response?.redirected) setTimeout(refresh, LIVE_EVERY_MS);
}

if (marked("data-live").length) setTimeout(refresh, LIVE_EVERY_MS);

for (const button of marked("data-copy")) {
  button.addEventListener("click", () => {
    button.parentElement?.querySelector("input")?.select();
    // The newer clipboard API is missing over plain HTTP, which is how a lab's server starts out.
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

for (const button of marked("data-confirm")) {
  button.addEventListener("click", (event) => {
    if (!confirm(button.dataset.confirm)) event.preventDefault();
  });
}

for (const toggle of document.querySelectorAll("input")) {
  if (!toggle.hasAttribute("data-select-all")) continue;
  toggle.addEventListener("change", () => {
    const boxes = toggle.closest("table")?.querySelectorAll("input") ?? [];
    for (const box of boxes) box.checked = toggle.checked && !box.disabled;
  });
}
