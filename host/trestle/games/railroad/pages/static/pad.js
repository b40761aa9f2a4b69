// The score pad of a player on a real board: they count, and it does the sums.

import { onSwap, page, play } from "/static/shell/table.js";
import { all, onClick, one, stage } from "./dom.js";

// What was typed outlives a reload, and an undo of handing it in.
const draftKey = `pad ${document.body.dataset.game} ${page.seat}`;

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

function changed() {
  addUp();
  try {
    sessionStorage.setItem(draftKey, JSON.stringify(inputs("").map(countIn)));
  } catch {
    // With storage turned off, the pad lasts as long as the page does.
  }
}

/** @returns {number[]} */
function draft() {
  try {
    return JSON.parse(sessionStorage.getItem(draftKey) ?? "[]");
  } catch {
    return [];
  }
}

onClick("[data-step-by]", (button) => {
  const input = button.parentElement?.querySelector("input");
  input?.stepUp(Number(button.dataset.stepBy));
  changed();
});

stage.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.closest(".pad")) changed();
});

stage.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches(".pad input")) target.select();
});

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  play({
    type: "pad",
    seat: page.seat,
    networks: inputs("[data-network]").map(countIn).filter(Boolean),
    counts: Object.fromEntries(inputs("[name]").map((input) => [input.name, countIn(input)])),
  });
});

onSwap((names) => {
  if (!names.has("pad")) return;
  const counts = draft();
  inputs("").forEach((input, index) => {
    if (index < counts.length) input.valueAsNumber = counts[index];
  });
  addUp();
});
