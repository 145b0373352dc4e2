/** A phone can seem to play and be silent, so the person must say what they heard. */

import { API, persist, request } from "../api.js";
import { reload, show } from "../screen.js";
import { play } from "../sounds.js";

const COUNTS = [2, 3, 4, 5];

/** @type {import("../types.js").Step} */
export async function soundCheck({ sounds, token }) {
  const view = show("sound-check");
  offerToLeave(view, token);

  for (;;) {
    const count = COUNTS[Math.floor(Math.random() * COUNTS.length)];
    view.button("play").disabled = true;
    const clip = await persist(() => sounds.get(`${API}/session/sound-check/${count}`));
    view.button("play").disabled = false;
    view.button("play").onclick = async () => {
      view.button("play").disabled = true;
      const result = await play(clip, view);
      view.button("play").disabled = false;
      view.reveal({ asking: result === "heard", trouble: result !== "heard", wrong: false });
    };
    const answer = await view.pressed("nothing", ...COUNTS.map(String));
    if (answer === String(count)) return {};
    view.reveal({ asking: false, wrong: answer !== "nothing", trouble: true });
  }
}

/**
 * The paid way out for someone whose speaker or microphone will not work.
 * @param {import("../screen.js").View} view
 * @param {string} token
 */
export async function offerToLeave(view, token) {
  await view.pressed("leave");
  show("waiting");
  await persist(() => request(`${API}/session/no-sound`, { token, method: "POST" }));
  reload();
}
