/** The paper's Table 2, and the study's own questions. Whatever is left alone is sent as null. */

import { API } from "../api.js";
import { show, View } from "../screen.js";
import { Slider } from "../slider.js";

const TEXTS = ["gender", "native_language", "specific_training"];
const NUMBERS = ["age", "handedness", "tone_deaf", "arrhythmic"];

/** @type {import("../types.js").Step} */
export async function questionnaire({ state }) {
  const view = show("questionnaire");
  /** @type {NodeListOf<HTMLElement>} */
  const scales = view.root.querySelectorAll(".slider");
  const sliders = [...scales].map((element) => new Slider(element));
  view.find(".extra-questions").append(...state.questions.map(drawQuestion));

  const form = await view.submitted();
  /** @param {string} name */
  const text = (name) => String(form.get(name) ?? "").trim() || null;
  const user = Object.fromEntries([
    ...TEXTS.map((name) => [name, text(name)]),
    ...NUMBERS.map((name) => [name, text(name) && Number(text(name))]),
    ...sliders.map(({ name, value }) => [name, value]),
  ]);
  const answers = state.questions.map((_, index) => text(`extra-${index}`));
  return {
    uploads: [
      { method: "PATCH", path: `${API}/users/${state.user_id}`, body: user },
      { method: "POST", path: `${API}/session/answers`, body: { answers } },
    ],
  };
}

/**
 * @param {{ text: string, choices: string[] }} question
 * @param {number} index
 */
function drawQuestion({ text, choices }, index) {
  const question = View.copy(choices.length > 0 ? "choice-question" : "text-question");
  question.fill({ question: text });
  for (const choice of choices) {
    const option = View.copy("choice");
    option.fill({ choice });
    option.find("input").value = choice;
    question.root.append(option.root);
  }
  for (const input of question.root.querySelectorAll("input")) input.name = `extra-${index}`;
  return question.root;
}
