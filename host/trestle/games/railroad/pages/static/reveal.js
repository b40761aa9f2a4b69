// When a game ends, the TV counts the scores up one part at a time.

import { onSwap, page } from "/static/shell/table.js";
import { all, onClick, one, stage } from "./dom.js";
import { light } from "./lights.js";

const PART_MS = 3000;

// A TV that is switched on after the game has ended shows the result at once.
let ended = Boolean(one(".reveal"));
/** @type {string[]} the parts that are still secret, after the one that is lit */
let toCome = [];
let timer = 0;

function count() {
  for (const element of all(".parts [data-part], [data-light]")) {
    const part = element.dataset.part ?? element.dataset.light ?? "";
    element.toggleAttribute("data-local-secret", toCome.includes(part));
  }
  for (const total of all("[data-total]")) {
    const secret = all("[data-local-secret]", total.closest(".player-sheet") ?? total);
    const points = secret.reduce((sum, part) => sum + Number(part.dataset.points), 0);
    total.textContent = String(Number(total.dataset.total) - points);
  }
}

function next() {
  const part = toCome.shift() ?? "";
  light(part);
  count();
  stage.toggleAttribute("data-local-revealing", part !== "");
  if (part) timer = setTimeout(next, PART_MS);
}

function finish() {
  clearTimeout(timer);
  toCome = [];
  count();
  stage.removeAttribute("data-local-revealing");
}

if (page.kind === "tv") {
  onClick("[data-light]", finish);
  onSwap(() => {
    const wasEnded = ended;
    ended = Boolean(one(".reveal"));
    if (ended && !wasEnded && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      toCome = all("[data-light]").map((button) => button.dataset.light ?? "");
      next();
    } else if (ended) {
      count();
    } else if (wasEnded) {
      finish();
    }
  });
}
