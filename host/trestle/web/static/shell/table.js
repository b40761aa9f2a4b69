// What a game's script may use, and the taps that need no script: data-move, data-referee,
// data-hint and data-undo.

import { call } from "./api.js";
import { onTap, seen, sendCallsThrough } from "./controls.js";
import { SECOND_TAP_MS } from "./guard.js";
import { onUpdate } from "./stream.js";
import { callInTurn, send } from "./taps.js";

export { toast } from "./notify.js";
export { inTurn } from "./taps.js";

/** @typedef {{exact?: boolean}} Care with `exact`, refused if anyone has moved since this page's view */

const STAGE = "stage-";
const { kind, seat, table, game } = document.body.dataset;

export const page = {
  kind: /** @type {"tv" | "phone" | "replay"} */ (kind),
  seat: seat === undefined ? null : Number(seat),
};

/**
 * @param {object} move
 * @param {Care} [care]
 */
export function play(move, { exact } = {}) {
  return send("moves", move, seen(exact));
}

/**
 * @param {object} refereeCommand
 * @param {Care} [care]
 */
export function command(refereeCommand, { exact } = {}) {
  return send("commands", refereeCommand, seen(exact));
}

/**
 * Has the game read this seat's photo. It changes nothing, so it does not wait among the taps.
 * @param {Blob} photo
 * @param {number[][]} [corners] four of x and y, each from 0 to 1
 */
export function sendPhoto(photo, corners) {
  const query = new URLSearchParams({ game_id: game ?? "" });
  if (corners) query.set("corners", corners.join());
  return call("POST", `/api/v1/tables/${table}/seats/${seat}/photo?${query}`, photo);
}

export function undo() {
  return send("undo", undefined, seen(true));
}

/**
 * Calls back at once, and after each update to the stage, with the game's regions that changed.
 * @param {(names: Set<string>) => void} callback
 */
export function onSwap(callback) {
  /** @param {string[]} names */
  const ofStage = (names) =>
    new Set(names.filter((name) => name.startsWith(STAGE)).map((name) => name.slice(STAGE.length)));
  onUpdate((names) => callback(ofStage(names)));
  const regions = [...document.querySelectorAll("[data-region]")];
  // Later, so that the caller's module has finished defining what the callback uses.
  queueMicrotask(() => callback(ofStage(regions.map((r) => r.getAttribute("data-region") ?? ""))));
}

/**
 * Another phone or a sensor can move the game on while a finger is on its way down. So when a
 * data-about changes, the page takes no taps for a moment.
 * @param {HTMLElement} main
 */
function holdStillAfterChanges(main) {
  const read = () =>
    [...main.querySelectorAll("[data-about]")].map((e) => e.getAttribute("data-about")).join();
  let [about, timer] = [read(), 0];
  onUpdate(() => {
    if (about === read()) return;
    about = read();
    clearTimeout(timer);
    main.dataset.settling = "";
    timer = setTimeout(() => delete main.dataset.settling, SECOND_TAP_MS);
  });
}

/**
 * Tells style sheets where the stage begins, so that a board can leave room for its buttons.
 * @param {HTMLElement} header
 */
function measureRoom(header) {
  const measure = () => document.body.style.setProperty("--header", `${header.offsetHeight}px`);
  measure();
  new ResizeObserver(measure).observe(header);
}

if (page.kind === "phone") {
  sendCallsThrough(callInTurn);
  holdStillAfterChanges(/** @type {HTMLElement} */ (document.querySelector("main")));
  measureRoom(/** @type {HTMLElement} */ (document.querySelector("header")));
}

onTap("data-move", (json, _, view) => send("moves", JSON.parse(json), view));
onTap("data-referee", (json, _, view) => send("commands", JSON.parse(json), view));
onTap("data-hint", (_, __, view) => send(`seats/${seat}/hint`, undefined, view));
onTap("data-undo", (move, _, view) => send("undo", undefined, move ? { move } : view));
