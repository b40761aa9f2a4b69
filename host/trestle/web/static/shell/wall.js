// Chooses the number of columns that gives the wall's tiles the most room.

import { onUpdate } from "./stream.js";

const TILE_ASPECT = 1.35;
const wall = /** @type {HTMLElement} */ (document.querySelector(".wall"));

function fit() {
  const count = wall.childElementCount || 1;
  /** @param {number} columns */
  const size = (columns) =>
    Math.min(innerWidth / columns / TILE_ASPECT, innerHeight / Math.ceil(count / columns));
  const choices = Array.from({ length: count }, (_, index) => index + 1);
  const best = choices.reduce((one, other) => (size(other) > size(one) ? other : one));
  wall.style.setProperty("--columns", String(best));
}

fit();
onUpdate(fit);
addEventListener("resize", fit);
