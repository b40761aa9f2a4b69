// What a game's script may use, and the taps that need no script: data-move, data-referee and
// data-undo.

import { onTap } from "./controls.js";
import { onUpdate } from "./stream.js";
import { send } from "./taps.js";

export { toast } from "./notify.js";

const STAGE = "stage-";
const { kind, seat } = document.body.dataset;

export const page = {
  kind: /** @type {"tv" | "phone" | "replay"} */ (kind),
  seat: seat === undefined ? null : Number(seat),
};

/** @param {object} move */
export function play(move) {
  return send("moves", move);
}

/** @param {object} refereeCommand */
export function command(refereeCommand) {
  return send("commands", refereeCommand);
}

export function undo() {
  return send("undo");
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

onTap("data-move", (json) => play(JSON.parse(json)));
onTap("data-referee", (json) => command(JSON.parse(json)));
onTap("data-undo", undo);
