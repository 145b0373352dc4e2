/** A voice study goes on only once the microphone has picked something up. */

import { AUDIBLE_LEVEL, openMicrophone } from "../booth.js";
import { show } from "../screen.js";
import { offerToLeave } from "./sound-check.js";

/** @type {import("../types.js").Step} */
export async function microphone({ token }) {
  const view = show("microphone");
  offerToLeave(view, token);
  view.button("allow").onclick = async () => {
    view.button("allow").disabled = true;
    const recorder = await openMicrophone(view);
    view.button("allow").disabled = recorder !== null;
    view.reveal({ tried: true, listening: recorder !== null });
    recorder?.addEventListener("level", () => {
      if (recorder.level < AUDIBLE_LEVEL) return;
      view.reveal({ heard: true, tried: false });
      view.button("continue").disabled = false;
    });
  };
  await view.pressed("continue");
  return {};
}
