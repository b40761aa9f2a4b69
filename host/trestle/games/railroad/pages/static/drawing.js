// Pick a die, tap a cell to draw it, tap again to turn it. The host lists every legal place.

import { inTurn, onSwap, play, toast } from "/static/shell/table.js";
import { all, onClick, one, stage } from "./dom.js";
import { light } from "./lights.js";

/**
 * Where something may go: for each cell, its tiles, or the cells that a mark would cover.
 * @typedef {{on: number, move: object, spots: Record<string, (string | string[])[]>}} Offer
 * The newest stroke, offered again in its own place. `turn` is its index among that cell's spots.
 * @typedef {Offer & {cells: string[], turn: number}} Last
 */

const ACROSS = 7;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

let picked = { use: "", step: "" };
let focusedCell = "A1";

function readTools() {
  const { step = "", suggested = "", last: lastJson = "null" } = one(".toolbox")?.dataset ?? {};
  const usable = all(".toolbox [data-offer], .toolbox [data-movable]");
  const named = (/** @type {string} */ use) => usable.find((tool) => tool.dataset.use === use);
  const chosen = picked.step === step ? named(picked.use) : undefined;
  const tool = chosen ?? named(suggested);
  /** @type {Last | null} */
  const last = JSON.parse(lastJson);
  /** @type {Offer | null} */
  const offer = tool?.dataset.offer ? JSON.parse(tool.dataset.offer) : tool ? last : null;
  /**
   * Whether a tap there draws the tool, and not turns the last route. What the phone has merely
   * suggested never goes on top of that.
   * @param {string} cell
   */
  const draws = (cell) => {
    if (!offer?.spots[cell]) return false;
    if (!last?.cells.includes(cell) || offer.on !== last.on) return true;
    return offer !== last && (Boolean(chosen) || !isRoute(last));
  };
  return { tool, offer, last, step, draws };
}

/** @param {Offer} offer */
function isRoute(offer) {
  return "tile" in offer.move;
}

/** @param {Offer | null} offer */
function isMark(offer) {
  const [[spot] = []] = Object.values(offer?.spots ?? {});
  return Array.isArray(spot) && spot.length === 1;
}

function show() {
  const { tool, offer, last, draws } = readTools();
  const marking = isMark(offer);
  for (const each of all("[data-use]")) each.ariaPressed = String(each === tool);
  const boards = all(".drawing-board");
  const wanted = String((offer ?? last)?.on);
  const shown = boards.find((board) => board.dataset.on === wanted) ?? boards[0];
  for (const board of boards) board.hidden = board !== shown;
  if (!shown) return;
  const stroke = String(last?.on) === shown.dataset.on ? last : null;
  for (const button of all(".cell", shown)) {
    const cell = button.dataset.cell ?? "";
    const newest = stroke?.cells.includes(cell) ?? false;
    const legal = draws(cell);
    const turns = !legal && stroke?.cells[0] === cell && stroke.spots[cell].length > 1;
    button.toggleAttribute("data-local-legal", legal);
    button.toggleAttribute("data-local-newest", newest);
    button.toggleAttribute("data-local-turns", turns);
    // A second tap turns a route or a shape. After a mark it would draw something else.
    button.toggleAttribute("data-local-repeats", !(legal && marking));
    button.tabIndex = cell === focusedCell ? 0 : -1;
    if (legal || turns) button.setAttribute("aria-describedby", legal ? "fits-here" : "turns-here");
    else button.removeAttribute("aria-describedby");
  }
}

/**
 * Each tap is judged by what those before it drew, but only in the step in which it was made.
 * @param {() => unknown} tap
 */
function inThisStep(tap) {
  const { step } = readTools();
  inTurn(() => {
    if (readTools().step !== step) return;
    tap();
    show();
  });
}

/**
 * @param {Offer} offer
 * @param {string} cell
 * @param {number} turn
 */
async function draw(offer, cell, turn) {
  const spot = offer.spots[cell][turn];
  const place = typeof spot === "string" ? { cells: [cell], tile: spot } : { cells: spot };
  const button = one(`.drawing-board:not([hidden]) [data-cell="${cell}"]`);
  button?.setAttribute("aria-busy", "true");
  await play({ ...offer.move, ...place });
  button?.removeAttribute("aria-busy");
}

function turnLast() {
  const { last } = readTools();
  if (!last) return;
  const [cell] = last.cells;
  const ways = last.spots[cell].length;
  if (ways > 1) draw(last, cell, (last.turn + 1) % ways);
  else toast("It fits there in only one way.");
}

/** @param {string} cell */
function tapCell(cell) {
  const { tool, offer, last, draws } = readTools();
  const onLast = last?.cells.includes(cell) && (!offer || offer.on === last.on);
  if (offer && draws(cell)) {
    draw(offer, cell, 0);
    if (tool?.dataset.kind !== "copy" && offer !== last) picked.use = "";
  } else if (onLast) {
    turnLast();
  } else if (tool) {
    toast(`That does not fit in ${cell}. Tap a cell with a dot.`);
  } else if (one(".toolbox [data-offer]")) {
    toast("Pick something to draw first.");
  }
}

onClick(".cell", ({ dataset: { cell = "" } }) => {
  focusedCell = cell;
  // With a part of the score lit, the dots are hidden, so a tap only brings them back.
  if (one(".light[data-local-lit]")) light("");
  else inThisStep(() => tapCell(cell));
});

onClick("[data-use]:not([data-why])", ({ dataset: { use = "" } }) => {
  light("");
  inThisStep(() => {
    picked = { use, step: readTools().step };
  });
});

onClick("[data-turn]", () => inThisStep(turnLast));
// Done or Take back, which the taps that are still waiting may yet make possible.
onClick("[data-later]", (button) =>
  inThisStep(() => {
    const { move, later } = button.dataset;
    if (move) play(JSON.parse(move));
    else if (later) toast(later);
  }),
);

stage.addEventListener("keydown", (event) => {
  const button = /** @type {HTMLElement} */ (event.target);
  const arrow = ARROWS[event.key];
  if (!arrow || !button.matches(".cell") || !button.parentElement) return;
  event.preventDefault();
  const cells = all(".cell", button.parentElement);
  const index = cells.indexOf(button);
  const within = (/** @type {number} */ at) => Math.min(ACROSS - 1, Math.max(0, at));
  const column = within((index % ACROSS) + arrow[0]);
  const next = cells[within(Math.floor(index / ACROSS) + arrow[1]) * ACROSS + column];
  focusedCell = next.dataset.cell ?? "";
  show();
  next.focus();
});

onSwap((names) => {
  if (names.has("tools") || names.has("board")) show();
});
