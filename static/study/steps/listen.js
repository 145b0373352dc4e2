/** The clip, heard once and whole. Each start is counted, and one that is refused is not. */

import { backOff, Refusal, Unreachable } from "../api.js";
import { showTrial } from "../screen.js";
import { play } from "../sounds.js";
import { SHORT_TERM, taskUpload } from "./tapping.js";

/** @import { Session } from "../session.js" */
/** @typedef {ReturnType<typeof showTrial>} Screen */

// After this many, the clip may be one that this device can never play.
const FAILURES_BEFORE_SKIP = 3;

/** @type {import("../types.js").Step} */
export async function listen(session, part) {
  const view = showTrial("listen", part);
  view.reveal({ interrupted: session.playsOf(part) > 0 });
  const heard = hear(session, part, view);
  if ((await Promise.race([heard, view.pressed("skip")])) !== "skip") return {};
  return { uploads: [taskUpload(session, part, SHORT_TERM, { tap_data: [] })], skipRest: true };
}

/**
 * @param {Session} session
 * @param {import("../types.js").Part} part
 * @param {Screen} view
 */
async function hear(session, part, view) {
  const clip = await download(session, part.sound ?? "", view);
  const button = view.button("play");
  for (let failures = 1; clip; failures++) {
    button.disabled = false;
    await view.pressed("play");
    button.disabled = true;
    view.reveal({ refused: false, interrupted: false, unplayable: false, playing: true });
    let counted = Promise.resolve();
    const result = await play(clip, {
      signal: view.signal,
      onStart: () => {
        counted = session.countPlay(part);
      },
      onProgress: (share) => view.find("progress").setAttribute("value", String(share)),
    });
    await counted;
    if (result === "heard") return;
    view.reveal({ [result]: true, playing: false, unplayable: failures >= FAILURES_BEFORE_SKIP });
  }
}

/**
 * Waits for as long as the network is down, and offers a way on if it is the server that fails.
 * @param {Session} session
 * @param {string} path
 * @param {Screen} view
 */
export async function download(session, path, view) {
  for (let failures = 1; !view.signal.aborted; failures++) {
    try {
      const clip = await session.sounds.get(path);
      view.reveal({ loading: false, unplayable: false });
      return clip;
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Unreachable)) throw error;
      view.reveal({ unplayable: error.status !== 0 && failures >= FAILURES_BEFORE_SKIP });
      await backOff(failures);
    }
  }
  return null;
}
