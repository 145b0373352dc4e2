/** The last page: the way back to the recruiter, and which songs the computer recognised. */

import { API, backOff, persist, Refusal, request } from "./api.js";
import { show, View } from "./screen.js";

/** @import { Exit } from "./types.js" */
/** @typedef {{ pending: number, songs: { song_title: string, recognised: boolean }[] }} Results */

const MOST_POLLS = 12;

/** @param {import("./session.js").Session} session */
export async function showEnding({ state, token }) {
  const view = show("ending");
  view.reveal({ [state.outcome]: true });
  if (state.exit) showExit(view, state.exit);
  if (!state.show_results) return;
  try {
    for (let polls = 0; polls < MOST_POLLS; polls++) {
      /** @type {Results} */
      const results = await persist(() => request(`${API}/results`, { token }));
      listResults(view, results);
      if (results.pending === 0) return;
      await backOff(polls);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    view.reveal({ results: false });
  }
}

/**
 * @param {View} view
 * @param {Exit} exit
 */
export function showExit(view, { code, url }) {
  view.fill({ code });
  view.reveal({ exit: Boolean(code || url), code: code !== "", url: url !== "" });
  if (url) view.button("return").setAttribute("href", url);
}

/**
 * @param {View} view
 * @param {Results} results
 */
function listResults(view, { pending, songs }) {
  const rows = songs.map(({ song_title, recognised }) => {
    const row = View.copy("result");
    row.fill({ title: song_title });
    row.reveal({ recognised, missed: !recognised });
    return row.root;
  });
  view.find(".results").replaceChildren(...rows);
  view.fill({ recognised: songs.filter((song) => song.recognised).length, tapped: songs.length });
  view.reveal({ results: pending + songs.length > 0, scoring: pending > 0, scored: pending === 0 });
}
