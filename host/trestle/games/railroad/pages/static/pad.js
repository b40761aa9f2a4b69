// The score pad of a player on a real board: they count, and it does the sums.

import { whileBusy } from "/static/shell/controls.js";
import { onSwap, page, play } from "/static/shell/table.js";
import { all, onClick, one, stage } from "./dom.js";

/** @param {string} selector */
function inputs(selector) {
  return /** @type {HTMLInputElement[]} */ (all(`.pad input${selector}`));
}

/** @param {HTMLInputElement} input */
function countIn(input) {
  return input.valueAsNumber || 0;
}

function addUp() {
  const pad = one(".pad");
  if (!pad) return;
  const networkPoints = JSON.parse(pad.dataset.networkPoints ?? "[]");
  let total = 0;
  for (const input of inputs("")) {
    const { worth } = input.dataset;
    const points = worth ? countIn(input) * Number(worth) : (networkPoints[countIn(input)] ?? 0);
    total += points;
    show(input.parentElement?.querySelector("output"), points);
  }
  show(one("[data-sum]"), total);
  // One empty line is always on offer for another network.
  const networks = inputs("[data-network]");
  const used = networks.map((input) => countIn(input) > 0).lastIndexOf(true) + 1;
  networks.forEach((input, index) => {
    input.parentElement?.toggleAttribute("hidden", index > used);
  });
}

/**
 * @param {Element | null | undefined} output
 * @param {number} points
 */
function show(output, points) {
  if (output) output.textContent = String(points).replace("-", "−");
}

onClick("[data-step-by]", (button) => {
  const input = button.parentElement?.querySelector("input");
  input?.stepUp(Number(button.dataset.stepBy));
  input?.dispatchEvent(new Event("input", { bubbles: true }));
});

stage.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.closest(".pad")) addUp();
});

stage.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches(".pad input")) target.select();
});

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  const move = {
    type: "pad",
    seat: page.seat,
    networks: inputs("[data-network]").map(countIn).filter(Boolean),
    counts: Object.fromEntries(inputs("[name]").map((input) => [input.name, countIn(input)])),
  };
  whileBusy(/** @type {Element} */ (event.target), () => play(move));
});

onSwap((names) => names.has("pad") && addUp());
