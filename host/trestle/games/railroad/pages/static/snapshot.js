// Showing a real board to the table: from a photo or by hand, to a draft, to one move.

import { page, play, toast } from "/static/shell/table.js";
import { all, onClick, one, stage } from "./dom.js";
import { choices, EMPTY, joins, notation, put, undrawn } from "./draft.js";
import * as photo from "./photo.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {"reading" | "refused" | "corners" | "ask" | "check" | "choose"} Step
 */

const STORAGE_KEY = `draft ${document.body.dataset.game} ${page.seat}`;

/** @type {Draft} */
let draft;
/** @type {import("./draft.js").Box} */
let box;
let chosen = "";
let photoShown = false;
let attempt = 0; // so that a slow answer cannot replace what the player has gone on to

const dialog = () => /** @type {HTMLDialogElement} */ (one(".snapshot"));
const part = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (one(selector, dialog()));
/** @type {() => Draft[]} for this round, and perhaps the one before */
const blankDrafts = () => JSON.parse(one(".showing")?.dataset.drafts ?? "[]");
// The labels are the host's own, and hold no player's text.
const art = (/** @type {string} */ label, kind = "") =>
  `<svg class="${kind}" aria-hidden="true"><use href="#art-${label}"/></svg>`;
const inWords = (label = EMPTY) => box.tiles[label]?.[1] ?? (label === EMPTY ? "empty" : label);

/** @type {(step: Step, title: string, sentence: string) => void} */
function show(step, title, sentence) {
  box = JSON.parse(dialog().dataset.box ?? "");
  dialog().dataset.localStep = step;
  for (const each of all("[data-in]", dialog())) {
    each.toggleAttribute("hidden", !each.dataset.in?.split(" ").includes(step));
  }
  for (const button of all("[data-set-corners]")) button.hidden = !photoShown;
  part("[data-other-round]").hidden = true;
  part("h2").textContent = title;
  part(".says").textContent = sentence;
  if (!dialog().open) dialog().showModal();
}

/** @param {boolean} byCorners */
async function readPhoto(byCorners) {
  const mine = ++attempt;
  show("reading", "Your photo", "Reading your board…");
  const answer = await photo.read(byCorners);
  if (mine !== attempt || !dialog()?.open) return;
  if (!answer.ok) return show("refused", "Your photo", answer.sentence);
  photo.place(answer.data.corners);
  begin(answer.data);
}

/** @param {Draft} next */
function begin(next) {
  attempt += 1;
  box = JSON.parse(dialog().dataset.box ?? "");
  [draft, chosen] = [next, ""];
  update();
}

function update() {
  const title = `After round ${draft.after}`;
  const clashes = Object.keys(draft.cells).filter(
    (at) => joins(box, draft, at, draft.cells[at]) < 0,
  );
  if (draft.asks.length) show("ask", title, draft.asks[0].text);
  else if (chosen) show("choose", title, `What is in ${chosen}?`);
  else show("check", title, advice(clashes));
  drawBoard(clashes);
  drawButtons(clashes);
  if (chosen) drawChoices();
}

/** @param {string[]} clashes */
function advice(clashes) {
  if (clashes.length) return `A highway meets a railway: ${clashes.join(", ")}.`;
  if (!draft.unsure) return "Tap a cell, and then what you drew in it.";
  const check = draft.unsure.length ? `Check ${draft.unsure.join(", ")}.` : "";
  return `${draft.advice ?? ""} ${check}`.trim() || "Is this your board? Tap a cell to change it.";
}

/** @param {string[]} clashes */
function drawBoard(clashes) {
  for (const button of all(".draft-cell")) {
    const { at = "" } = button.dataset;
    const [label, mark] = [draft.cells[at], draft.marks[at]];
    const unsure = clashes.includes(at) || Boolean(draft.unsure?.includes(at));
    button.innerHTML = (label ? art(label) : "") + (mark ? art(mark, box.marks[mark]) : "");
    button.dataset.label = label ?? EMPTY;
    button.toggleAttribute("data-new", label !== draft.before[at]);
    button.toggleAttribute("data-unsure", unsure);
    button.ariaPressed = String(at === chosen);
    button.ariaLabel = [at, inWords(label), mark, unsure && "unsure"].filter(Boolean).join(", ");
  }
}

/** @param {string[]} clashes */
function drawButtons(clashes) {
  const pictured = (/** @type {string} */ piece) =>
    Object.keys(box.tiles).find((tile) => box.tiles[tile][0] === piece) ?? piece;
  part(".left").innerHTML = undrawn(box, draft)
    .map(pictured)
    .map((l) => `<span class="cube" role="img" aria-label="${inWords(l)}">${art(l)}</span>`)
    .join("");
  const final = one(".showing")?.dataset.final === String(draft.after);
  part("[data-confirm-board] span").textContent = final ? "Hand in this board" : "That is my board";
  part("[data-confirm-board]").ariaDisabled = String(clashes.length > 0);
  part("[data-from-photo]").hidden = !draft.unsure;
  const other = draft.unsure ? undefined : otherRound();
  part("[data-other-round]").hidden = !other;
  part("[data-other-round]").textContent = `Round ${other?.after} instead`;
}

function drawChoices() {
  const button = (/** @type {string} */ label) =>
    `<button class="cube" type="button" data-put="${label}" aria-label="${inWords(label)}"
      aria-pressed="${[draft.cells[chosen], draft.marks[chosen]].includes(label)}"
      >${label === EMPTY ? "Empty" : art(label)}</button>`;
  const [likely, others] = choices(box, draft, chosen);
  part("[data-likely]").innerHTML = likely.map(button).join("");
  part("[data-others]").innerHTML = others.map(button).join("");
  part(".choices").scrollTop = 0;
}

function otherRound() {
  return blankDrafts().find(({ after }) => after !== draft.after);
}

/** @param {string} cell */
function answerAsk(cell) {
  const [ask] = draft.asks;
  if (ask.mark && box.marks[ask.mark] === "exit" && !box.exits[cell]) {
    return toast("Tap an exit, or the cell in front of it.");
  }
  if (Boolean(ask.mark) === cell in draft.marks) {
    return toast(ask.mark ? `${cell} is marked already.` : `${cell} has no mark.`);
  }
  if (ask.mark) draft.marks[cell] = ask.mark;
  else delete draft.marks[cell];
  if (--ask.cells === 0) draft.asks.shift();
  edited();
}

// Work by hand outlives a closed dialog and a reload, for as long as it starts from the same board.
const origin = () => JSON.stringify(blankDrafts()[0]?.before);

function edited() {
  update();
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([origin(), draft]));
  } catch {
    // With storage turned off, it lasts as long as the dialog.
  }
}

/** @returns {Draft | undefined} */
function unfinished() {
  try {
    const [from, kept] = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
    return from === origin() ? kept : undefined;
  } catch {
    return undefined;
  }
}

stage.addEventListener("change", async ({ target }) => {
  if (!(target instanceof HTMLInputElement && "photo" in target.dataset)) return;
  const [file] = target.files ?? [];
  if (!file) return;
  show("reading", "Your photo", "Reading your board…");
  photoShown = await photo.takeIn(file);
  target.value = ""; // so that the same file can be chosen again
  await readPhoto(false);
});

onClick("[data-by-hand]", () => {
  photoShown = false;
  begin(unfinished() ?? blankDrafts()[0]);
});

onClick("[data-other-round]", () => {
  const other = otherRound();
  if (other) begin({ ...other, cells: draft.cells });
});

onClick("[data-set-corners]", () =>
  show("corners", "Your photo", "Drag the four rings onto the corners of the grid."),
);
onClick("[data-read-again]", () => readPhoto(true));

onClick(".draft-cell", ({ dataset: { at = "" } }) => {
  if (draft.asks.length) return answerAsk(at);
  chosen = chosen === at ? "" : at;
  update();
  one("[data-put]")?.focus({ preventScroll: true });
});

onClick("[data-put]", ({ dataset: { put: label = EMPTY } }) => {
  const cell = chosen;
  put(box, draft, cell, label);
  [chosen, draft.advice] = ["", ""];
  edited();
  part(`[data-at="${cell}"]`).focus();
});

onClick("[data-skip-ask]", () => {
  draft.asks.shift();
  edited();
});

onClick("[data-confirm-board]:not([aria-disabled='true'], [aria-busy])", async (button) => {
  button.ariaBusy = "true";
  const board = notation(box, draft);
  const { ok } = await play({ type: "snapshot", seat: page.seat, after: draft.after, board });
  button.ariaBusy = null;
  if (!ok) return;
  dialog()?.close();
  try {
    sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Nothing was stored.
  }
});
