// Telling the user things: a passing message, a question, and being offline.

import { guardLastTap } from "./guard.js";

const TOAST_MS = 5000;
let toastTimer = 0;
let asking = Promise.resolve(false);
/** @type {Set<string>} */
const outages = new Set();

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text */
export function toast(text) {
  const box = part("toast");
  clearTimeout(toastTimer);
  // Showing it afresh puts it above any dialog that has opened since.
  box.togglePopover(false);
  box.togglePopover(true);
  box.textContent = text;
  toastTimer = setTimeout(() => box.togglePopover(false), TOAST_MS);
}

/**
 * One question at a time, so that one answer never serves for two.
 * @param {string} question
 * @param {string} action the label of the button that agrees
 */
export function ask(question, action) {
  asking = asking.then(() => askNow(question, action));
  return asking;
}

/** @type {(question: string, action: string) => Promise<boolean>} */
function askNow(question, action) {
  const dialog = /** @type {HTMLDialogElement} */ (part("confirm"));
  part("confirm-question").textContent = question;
  part("confirm-yes").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  guardLastTap();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/**
 * @param {"stream" | "taps"} cause
 * @param {boolean} offline
 */
export function setOffline(cause, offline) {
  if (offline) outages.add(cause);
  else outages.delete(cause);
  const detail = outages.has("taps") ? "Your taps are kept and will be sent." : "Reconnecting…";
  part("offline").textContent = outages.size ? `Offline. ${detail}` : "";
}
