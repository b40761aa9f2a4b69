// Lights up one part of the score on every board.

import { all, onClick, stage } from "./dom.js";

let litPart = "";

/** @param {string} part a key, or "" for none */
export function light(part) {
  litPart = part;
  stage.toggleAttribute("data-local-lighting", part !== "");
  for (const element of all("[data-part]")) {
    element.toggleAttribute("data-local-lit", element.dataset.part === part);
  }
  for (const button of all("[data-light]")) {
    button.ariaPressed = String(button.dataset.light === part);
  }
}

onClick("[data-light]", ({ dataset: { light: part = "" } }) => light(part === litPart ? "" : part));

/** For after an update, which may have brought new boards or taken the score away. */
export function relight() {
  if (litPart) light(all("[data-light]").length ? litPart : "");
}
