/**
 * Showing one screen at a time. All wording is in templates/study/, where it can be translated:
 * `data-slot` marks a place for text, `data-when` a variant, and `data-action` a button.
 */

export class View {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /**
   * A copy of the template with this name.
   * @param {string} name
   */
  static copy(name) {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById(`t-${name}`));
    const root = document.importNode(template.content, true).firstElementChild;
    return new View(/** @type {HTMLElement} */ (root));
  }

  /**
   * @template {Element} [T=HTMLInputElement]
   * @param {string} selector
   */
  find(selector) {
    const found = this.root.querySelector(selector);
    if (!found) throw new Error(`The page has no ${selector}.`);
    return /** @type {T} */ (found);
  }

  /** @param {string} action */
  button(action) {
    return this.find(`[data-action="${action}"]`);
  }

  /** @param {Record<string, string | number>} texts */
  fill(texts) {
    for (const [slot, text] of Object.entries(texts)) {
      for (const element of this.root.querySelectorAll(`[data-slot="${slot}"]`)) {
        element.textContent = String(text);
      }
    }
  }

  /** @param {Record<string, boolean>} variants Whether to show each. */
  reveal(variants) {
    for (const [name, shown] of Object.entries(variants)) {
      for (const element of this.root.querySelectorAll(`[data-when="${name}"]`)) {
        element.toggleAttribute("hidden", !shown);
      }
    }
  }

  /**
   * Resolves with whichever of these buttons is pressed first.
   * @param {string[]} actions
   * @returns {Promise<string>}
   */
  async pressed(...actions) {
    const waiting = new AbortController();
    const action = await new Promise((resolve) => {
      for (const name of actions) {
        this.button(name).addEventListener("click", () => resolve(name), waiting);
      }
    });
    waiting.abort();
    return action;
  }

  /** @returns {Promise<FormData>} */
  submitted() {
    /** @type {HTMLFormElement} */
    const form = this.find("form");
    return new Promise((resolve) => {
      form.onsubmit = (event) => {
        event.preventDefault();
        resolve(new FormData(form));
      };
    });
  }
}

export const page = new View(document.body);

let leaving = new AbortController();
let halted = false;

/**
 * Replace the screen. The result's `signal` aborts when it is replaced in turn.
 * @param {string} name
 */
export function show(name) {
  const view = View.copy(name);
  if (!halted) {
    leaving.abort();
    leaving = new AbortController();
    page.find("#screen").replaceChildren(view.root);
    scrollTo(0, 0);
    // After the caller has filled it in, so that a screen reader announces the finished heading.
    queueMicrotask(() => {
      const heading = view.find("h1");
      heading.tabIndex = -1;
      heading.focus({ preventScroll: true });
    });
  }
  return Object.assign(view, { signal: leaving.signal });
}

/**
 * Show a screen that nothing may replace.
 * @param {string} name
 */
export function halt(name) {
  const view = show(name);
  halted = true;
  page.reveal({ session: false });
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  view.root.querySelector("[data-action=reload]")?.addEventListener("click", reload);
}

export function reload() {
  location.reload();
}

/**
 * A trial's screen, headed by its song.
 * @param {string} name
 * @param {import("./types.js").Part} part
 */
export function showTrial(name, { song }) {
  const view = show(name);
  const credit = [song.artist, song.year].filter(Boolean).join(", ");
  view.fill({ title: song.title, credit, lyrics: song.lyrics });
  view.reveal({ lyrics: song.lyrics !== "", "no-lyrics": song.lyrics === "" });
  return view;
}
