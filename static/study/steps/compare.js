/** The end of a practice trial: the take over the melody, to teach that height means pitch. */

import { drawRoll } from "../../shared/roll.js";
import { showTrial } from "../screen.js";

// As for the server's "flat" flag.
const FLAT_SHARE_OF_PAD = 0.08;

/** @type {import("../types.js").Step} */
export async function compare({ place }, part) {
  const view = showTrial("compare", part);
  const take = place.practice?.position === part.position ? place.practice.take : undefined;
  const figure = view.find(".notation");
  if (part.melody)
    figure.append(drawRoll(part.melody, { label: figure.dataset.label ?? "", take }));

  const heights = take?.tap_y_data.filter((height) => height !== null) ?? [];
  const span = Math.max(...heights) - Math.min(...heights);
  const flat =
    take !== undefined && heights.length > 1 && span < FLAT_SHARE_OF_PAD * take.pad_height;
  view.reveal({ tapped: take !== undefined, skipped: take === undefined, flat });
  await view.pressed("continue");
  return {};
}
