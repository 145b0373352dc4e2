/** The "Your data" dialog: the private link, and withdrawal. */

import { API, Refusal, request, STATUS, Unreachable } from "./api.js";
import { page, View } from "./screen.js";

/**
 * @param {string} token
 * @param {() => Promise<void>} onWithdrawn
 */
export function offerPrivacy(token, onWithdrawn) {
  /** @type {HTMLDialogElement} */
  const dialog = page.find("#privacy");
  const view = new View(dialog);
  const link = view.find("[name=link]");
  link.value = `${location.origin}${location.pathname}#private=${token}`;
  link.onfocus = () => link.select();

  view.button("copy").hidden = !navigator.clipboard;
  view.button("copy").onclick = async () => {
    link.focus(); // Selected, for copying by hand in a browser that refuses.
    const [copying] = await Promise.allSettled([navigator.clipboard.writeText(link.value)]);
    view.reveal({ copied: copying.status === "fulfilled" });
  };
  view.button("close").onclick = () => dialog.close();
  view.button("withdraw").onclick = () => {
    view.reveal({ confirming: true, unconfirmed: false });
    view.button("keep").focus();
  };
  view.button("keep").onclick = () => dialog.close();
  view.button("erase").onclick = async () => {
    if (await withdraw(token)) await onWithdrawn();
    else view.reveal({ offline: true });
  };

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-action=privacy]"))) return;
    view.reveal({ confirming: false, unconfirmed: true, offline: false, copied: false });
    dialog.showModal();
    drawCode(view, token);
  });
}

/** @param {string} token */
async function withdraw(token) {
  try {
    await request(`${API}/session`, { token, method: "DELETE" });
    return true;
  } catch (error) {
    if (error instanceof Unreachable) return false;
    if (error instanceof Refusal) return error.status === STATUS.withdrawn;
    throw error;
  }
}

/**
 * Without a network the code is left out. The link itself is still there.
 * @param {View} view
 * @param {string} token
 */
async function drawCode(view, token) {
  const query = new URLSearchParams({ origin: location.origin });
  const [reply] = await Promise.allSettled([
    request(`${API}/session/private-link?${query}`, { token }),
  ]);
  if (reply.status === "rejected") return;
  view.find(".qr").innerHTML = reply.value.svg;
  view.reveal({ qr: true });
}
