/** The ranked list: each song with a play button, and the best one with its melody drawn. */

/** @import { Answer, Query, Result } from "./searcher.js" */

import { drawRoll } from "../shared/roll.js";
import { find, wording } from "./dom.js";
import { play } from "./synth.js";

const list = find("#results");
const suggestions = find("#suggestions");
const template = /** @type {HTMLTemplateElement} */ (find("#result"));
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

let stopPlaying = () => {};

/**
 * @param {Answer} answer
 * @param {Query} query
 */
export function showResults({ results, confident, track }, { onsets, y }) {
  const rows = results.map(resultRow);
  if (rows.length > 0) {
    const figure = find("figure", rows[0]);
    const take = onsets && { tap_data: onsets, tap_y_data: y ?? onsets.map(() => null) };
    figure.append(drawRoll(results[0].passage, { label: wording(figure, "label"), take, track }));
  }
  replaceRows(rows);
  list.classList.toggle("confident", confident);
}

export function clearResults() {
  replaceRows([]);
}

/** @param {HTMLElement[]} rows */
function replaceRows(rows) {
  stopPlaying();
  list.replaceChildren(...rows);
  list.hidden = rows.length === 0;
  suggestions.hidden = rows.length > 0;
}

/** @param {Result} result */
function resultRow({ song_title, artist, probability, passage }) {
  const row = find("li", document.importNode(template.content, true));
  find("strong", row).textContent = song_title;
  find("small", row).textContent = artist;
  // A model is never certain, so rounding must not say that it is.
  find(".chance", row).textContent =
    probability < 0.01 ? `<${percent.format(0.01)}` : percent.format(Math.min(probability, 0.99));

  const button = find(".play", row);
  button.setAttribute("aria-label", wording(button, "label", song_title));
  button.addEventListener("click", () => {
    const wasPlaying = button.getAttribute("aria-pressed") === "true";
    stopPlaying();
    if (wasPlaying) return;
    button.setAttribute("aria-pressed", "true");
    stopPlaying = play(passage, () => button.setAttribute("aria-pressed", "false"));
  });
  return row;
}
