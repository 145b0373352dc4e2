/**
 * The element that the page's template is known to hold.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page lacks ${selector}.`);
  return element;
}

/**
 * Translated text from one of an element's data attributes, with a song's title filled in.
 * @param {HTMLElement} element
 * @param {string} name
 */
export function wording(element, name, title = "") {
  return (element.getAttribute(`data-${name}`) ?? "").replace("{title}", () => title);
}
