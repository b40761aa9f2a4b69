// A player's taps, sent in order and repeated until the host answers. Each has an id, so a repeat
// counts once. Those still waiting outlive a reload.

import { call, newTapId } from "./api.js";
import { setOffline, toast } from "./notify.js";

/** @typedef {import("./api.js").Answer} Answer */
/** @typedef {{id: string, path: string, body: unknown, done?: (answer: Answer) => void}} Tap */

const RETRY_MS = 1500;
const { table, game } = document.body.dataset;
const storageKey = `taps ${table} ${game}`;
/** @type {Tap[]} */
const waiting = restore();

/**
 * @param {"moves" | "commands" | "undo"} kind
 * @param {unknown} [body]
 * @returns {Promise<Answer>}
 */
export function send(kind, body) {
  // Naming the game keeps a late tap out of the table's next one.
  const path = `/api/v1/tables/${table}/${kind}?game_id=${game}`;
  return new Promise((done) => {
    waiting.push({ id: newTapId(), path, body, done });
    save();
    if (waiting.length === 1) drain();
  });
}

async function drain() {
  while (waiting.length) {
    const tap = waiting[0];
    const answer = await call("POST", tap.path, tap.body, tap.id);
    setOffline("taps", answer.code === "unreachable");
    if (answer.code === "unreachable" || answer.code === "too-fast") {
      await pause();
      continue;
    }
    waiting.shift();
    save();
    if (!answer.ok) toast(answer.sentence);
    tap.done?.(answer);
  }
}

function pause() {
  return new Promise((resume) => {
    setTimeout(resume, RETRY_MS);
    document.addEventListener("trestle:live", resume, { once: true });
  });
}

function restore() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
  } catch {
    return [];
  }
}

function save() {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(waiting));
  } catch {
    // With storage turned off, taps wait only as long as the page does.
  }
}

drain();
