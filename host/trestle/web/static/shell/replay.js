// The replay's slider and buttons. One step is fetched at a time, always the newest asked for.

import { call } from "./api.js";
import { onTap } from "./controls.js";
import { toast } from "./notify.js";
import { applyUpdate } from "./stream.js";

// A whole game plays in about this long, but no move is shown for longer than the second figure.
const GAME_MS = 40_000;
const LONGEST_STEP_MS = 1000;
const slider = /** @type {HTMLInputElement} */ (document.getElementById("step"));
const counter = /** @type {HTMLElement} */ (document.getElementById("shown-step"));
const playButton = /** @type {HTMLElement} */ (document.querySelector("[data-play]"));
const cursor = /** @type {HTMLElement} */ (document.querySelector(".chart .cursor"));
const steps = Number(slider.max);
let shown = slider.valueAsNumber;
let fetching = false;
let timer = 0;

async function follow() {
  cursor.style.setProperty("--x", String((100 * slider.valueAsNumber) / (steps || 1)));
  if (fetching) return;
  fetching = true;
  while (shown !== slider.valueAsNumber) {
    const step = slider.valueAsNumber;
    const answer = await call("GET", `${location.pathname}/steps/${step}`);
    if (!answer.ok) {
      setPlaying(false);
      toast(answer.sentence);
      break;
    }
    applyUpdate(answer.data);
    shown = step;
    counter.textContent = String(step);
  }
  fetching = false;
}

/** @param {number} step */
function goTo(step) {
  slider.valueAsNumber = step;
  follow();
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  playButton.ariaPressed = String(playing);
  if (!playing) return;
  if (slider.valueAsNumber === steps) goTo(0);
  timer = setInterval(advance, Math.min(LONGEST_STEP_MS, GAME_MS / steps));
}

function advance() {
  if (slider.valueAsNumber === steps) setPlaying(false);
  else if (!fetching) goTo(slider.valueAsNumber + 1);
}

onTap("data-play", () => setPlaying(playButton.ariaPressed !== "true"));
onTap("data-step", (by) => {
  setPlaying(false);
  goTo(slider.valueAsNumber + Number(by));
});
slider.addEventListener("input", () => {
  setPlaying(false);
  follow();
});
follow();
