/** Conveniences for the console's pages, each switched on by a `data-` attribute. */

import { drawRoll } from "../shared/roll.js";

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
