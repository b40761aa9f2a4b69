// Turns the tilted city. The host sends its slices in an order that is right from every side, so
// turning only moves them. The sums are those of web/highway/camera.py.

import { onSwap } from "/static/shell/table.js";

// A swing now and then shows the depth, and leaves a small computer idle in between.
const REST_MS = 9000;
const SWING_MS = 2400;
const SWING = Math.PI / 6;
const RADIANS_PER_PIXEL = 0.008;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

let turn = -0.35;
let touchedAt = 0;

/** @param {HTMLElement} stage */
export function startTurntable(stage) {
  stage.tabIndex = 0;
  onSwap((names) => {
    if (names.has("diorama")) project(stage);
    else if (names.has("referee")) project(stage, ".marks [data-place]");
    stage.dataset.localTurning = "";
  });
  stage.addEventListener("pointermove", (event) => {
    if (event.buttons) turnByHand(stage, event.movementX * RADIANS_PER_PIXEL);
  });
  stage.addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    turnByHand(stage, (direction * SWING) / 2);
  });
  setInterval(() => swing(stage), REST_MS + SWING_MS);
}

/**
 * @param {HTMLElement} stage
 * @param {number} radians
 */
function turnByHand(stage, radians) {
  touchedAt = Date.now();
  turn += radians;
  project(stage);
}

/** @param {HTMLElement} stage */
function swing(stage) {
  const [from, startedAt] = [turn, performance.now()];
  const frame = () => {
    // People are copying the picture while the city is down.
    const needed = stage.querySelector(".alarm, .rebuilding") || Date.now() - touchedAt < REST_MS;
    if (needed || stillness.matches || document.hidden) return;
    const done = Math.min((performance.now() - startedAt) / SWING_MS, 1);
    turn = from + (SWING * (1 - Math.cos(done * Math.PI))) / 2;
    project(stage);
    if (done < 1) requestAnimationFrame(frame);
  };
  frame();
}

/** @param {HTMLElement} stage */
function project(stage, selector = "[data-place]") {
  const view = stage.querySelector("[data-tilt]");
  const [tilt, lift] = ["data-tilt", "data-lift"].map((name) => Number(view?.getAttribute(name)));
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  for (const slice of stage.querySelectorAll(selector)) {
    const [x, y, z, heading, slope] = `${slice.getAttribute("data-place")}`.split(" ").map(Number);
    const [east, north] = [Math.cos(heading + turn), Math.sin(heading + turn)];
    let axes = [1, 0, 0, 1];
    if (slope !== undefined) axes = [east, -north * tilt - slope * lift, north, east * tilt];
    else if (heading !== undefined) axes = east > 0 ? [east, -north * tilt, 0, lift] : [0, 0, 0, 0];
    const origin = [x * cos - y * sin, -(x * sin + y * cos) * tilt - z * lift];
    /** @type {SVGElement} */ (slice).style.transform = `matrix(${[...axes, ...origin]})`;
  }
}
