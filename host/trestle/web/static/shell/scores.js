// Shows by how much a score has just changed.

import { onUpdate } from "./stream.js";

// Changes this close together are shown as one.
const SHOWN_MS = 4000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {WeakMap<Element, {score: number, before: number, timer: number}>} */
const known = new WeakMap();

function showChanges() {
  for (const element of document.querySelectorAll("[data-score]")) {
    const score = Number(element.getAttribute("data-score"));
    const last = known.get(element) ?? { score, before: score, timer: 0 };
    known.set(element, last);
    if (score === last.score) continue;
    last.score = score;
    clearTimeout(last.timer);
    last.timer = setTimeout(() => {
      last.before = last.score;
      label(element, 0);
    }, SHOWN_MS);
    label(element, score - last.before);
    if (!calm.matches) element.animate({ scale: [1, 1.3, 1] }, { duration: 500, easing: "ease" });
  }
}

/**
 * @param {Element} element
 * @param {number} change
 */
function label(element, change) {
  if (change) element.setAttribute("data-local-change", change > 0 ? `+${change}` : `−${-change}`);
  else element.removeAttribute("data-local-change");
}

showChanges();
onUpdate((names) => names.includes("scores") && showChanges());
