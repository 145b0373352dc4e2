/** The module for each step name that collection/studies/steps.py uses. */

import { compare } from "./compare.js";
import { listen } from "./listen.js";
import { microphone } from "./microphone.js";
import { questionnaire } from "./questionnaire.js";
import { familiarity, helpfulness } from "./ratings.js";
import { cue, instructions, ready } from "./reading.js";
import { ownSong, sing, theme } from "./singing.js";
import { soundCheck } from "./sound-check.js";
import { recall, repeat } from "./tapping.js";

/** @type {Record<string, import("../types.js").Step>} */
export const STEPS = {
  sound_check: soundCheck,
  questionnaire,
  instructions,
  cue,
  recall,
  familiarity,
  listen,
  repeat,
  helpfulness,
  compare,
  ready,
  microphone,
  theme,
  sing,
  own_song: ownSong,
};
