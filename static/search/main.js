/** The home page: four ways to perform a melody, and one list of results. */

/** @import { Answer, Query } from "./searcher.js" */

import { TapPad } from "../shared/pad.js";
import { find, wording } from "./dom.js";
import { Keys } from "./keys.js";
import { Microphone } from "./microphone.js";
import { clearResults, showResults } from "./results.js";
import { Searcher } from "./searcher.js";

const FEWEST_NOTES = 4;
const PLENTY_OF_NOTES = 40; // Past this, more notes are unlikely to help.
const NEXT_SONG_AFTER_MS = 4000;

const finder = find("#finder");
const status = find("#status");
const again = find("#again");

let mode = "tap";
let nextSongTimer = 0;

const searcher = new Searcher(
  { search: finder.dataset.searchUrl ?? "", audio: finder.dataset.audioUrl ?? "" },
  { answered, failed: (cause) => say(cause ?? wording(status, "offline"), "failed") },
);

const pad = new TapPad(find(".pad"));
pad.addEventListener("press", () => {
  clearTimeout(nextSongTimer);
  const { tap_data, tap_y_data, tap_off_data } = pad.take();
  performed(pad.count, { onsets: tap_data, y: tap_y_data, releases: tap_off_data });
});
pad.addEventListener("close", () => pad.reset());

const keys = new Keys(find("#keys"), Number(finder.dataset.maxNotes));
keys.addEventListener("change", () => performed(keys.notes.length, { notes: keys.notes }));

const microphone = new Microphone(find("#microphone"), {
  started() {
    forgetAnswer();
    say(wording(status, "listening"));
  },
  recorded(sound) {
    const form = new FormData();
    form.set("file", sound, "recording");
    form.set("mode", mode === "hum" ? "hum" : "tap");
    forgetAnswer();
    say(wording(status, "searching"));
    again.toggleAttribute("disabled", false);
    searcher.ask(form);
  },
});

find("#modes").addEventListener("change", ({ target }) => {
  mode = /** @type {HTMLInputElement} */ (target).value;
  for (const panel of finder.querySelectorAll("[data-modes]")) {
    panel.toggleAttribute("hidden", !panel.matches(`[data-modes~="${mode}"]`));
  }
  startAgain();
});
// A radio button that was clicked keeps the space bar. Arrow keys click too, but with no `detail`.
find("#modes").addEventListener("click", (event) => {
  if (event.detail > 0) requestAnimationFrame(() => pad.focus());
});
again.addEventListener("click", startAgain);
again.addEventListener("click", () => pad.focus());
forgetAnswer();

/**
 * @param {number} count
 * @param {Query} query
 */
function performed(count, query) {
  again.toggleAttribute("disabled", count === 0);
  if (count >= FEWEST_NOTES) searcher.ask(query);
  else forgetAnswer();
}

/**
 * @param {Answer} answer
 * @param {Query} query
 */
function answered(answer, query) {
  showResults(answer, query);
  clearTimeout(nextSongTimer);
  const [best] = answer.results;
  const count = (query.onsets ?? query.notes ?? []).length;
  if (answer.confident) {
    say(wording(status, "sure", best.song_title), "sure");
    nextSongTimer = setTimeout(() => pad.reset(), NEXT_SONG_AFTER_MS);
  } else if (best) {
    say(wording(status, count < PLENTY_OF_NOTES ? `unsure-${mode}` : "absent"));
  } else {
    say(wording(status, "nothing"));
  }
}

function startAgain() {
  for (const input of [pad, keys, microphone]) input.reset();
  again.toggleAttribute("disabled", true);
  forgetAnswer();
}

function forgetAnswer() {
  clearTimeout(nextSongTimer);
  searcher.forget();
  clearResults();
  say(wording(status, `start-${mode}`));
}

/** @param {string} text */
function say(text, tone = "") {
  // A screen reader would read the same words out again at every tap.
  if (status.textContent !== text) status.textContent = text;
  status.className = tone;
}
