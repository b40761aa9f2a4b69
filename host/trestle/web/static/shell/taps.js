// A phone's one queue. Taps are sent in order, and repeated until the host answers. Each has an id,
// so a repeat counts once. Those still waiting outlive a reload.

import { call, newTapId } from "./api.js";
import { guardLastTap } from "./guard.js";
import { ask, setOffline, toast } from "./notify.js";
import { showing } from "./stream.js";

/**
 * @typedef {import("./api.js").Answer} Answer
 * @typedef {object} Tap
 * @property {string} id
 * @property {string} path
 * @property {unknown} body
 * @property {string} [method] POST unless it is given
 * @property {boolean} [leaves] this page will never show its outcome
 * @property {string} [agreed] the warning that the player has said yes to
 * @property {(answer: Answer) => void} [done]
 * @typedef {() => void} Job
 */

const RETRY_MS = 1500;
const { table, game } = document.body.dataset;
const storageKey = `taps ${table} ${game}`;
/** @type {(Tap | Job)[]} */
const waiting = restore();
let draining = false;
/** @type {number | undefined} where the taps of the job that is running go */
let jobsPlace;

/**
 * Resolves once the page shows the outcome.
 * @param {"moves" | "commands" | "undo" | `seats/${string}/hint`} kind
 * @param {unknown} [body]
 * @param {Record<string, string>} [seen] what the player was looking at
 * @returns {Promise<Answer>}
 */
export function send(kind, body, seen = {}) {
  // Naming the game keeps a late tap out of the table's next one.
  const query = new URLSearchParams({ game_id: game ?? "", ...seen });
  const path = `/api/v1/tables/${table}/${kind}?${query}`;
  const agreed = kind === "moves" ? "" : undefined;
  return new Promise((done) => enqueue({ id: newTapId(), path, body, agreed, done }));
}

/**
 * Any other call to the API, such as the menu's, which must not overtake the moves before it.
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 * @param {boolean} leaves
 * @returns {Promise<Answer>}
 */
export function callInTurn(method, path, body, leaves) {
  return new Promise((done) => enqueue({ id: newTapId(), method, path, body, leaves, done }));
}

/**
 * For a tap whose meaning depends on those before it. `job` runs once the page shows their outcome,
 * and what it sends there and then takes its place in the queue.
 * @param {Job} job
 */
export function inTurn(job) {
  enqueue(job);
}

/** @param {Tap | Job} entry */
function enqueue(entry) {
  waiting.splice(jobsPlace === undefined ? waiting.length : jobsPlace++, 0, entry);
  save();
  drain();
}

async function drain() {
  if (draining) return;
  draining = true;
  while (waiting.length) {
    const next = waiting[0];
    if (typeof next === "function") {
      waiting.shift();
      run(next);
      continue;
    }
    const answer = await deliver(next);
    if (!answer.ok && answer.code !== "warning") toast(answer.sentence);
    else if (answer.data?.version && !next.leaves) await showing(answer.data.version);
    waiting.shift();
    save();
    guardLastTap();
    next.done?.(answer);
  }
  draining = false;
}

/** @param {Job} job */
function run(job) {
  jobsPlace = 0;
  try {
    job();
  } catch (error) {
    reportError(error);
  }
  jobsPlace = undefined;
}

/** @param {Tap} tap */
async function deliver(tap) {
  while (true) {
    const agreed = tap.agreed === undefined ? "" : `&agreed=${encodeURIComponent(tap.agreed)}`;
    const answer = await call(tap.method ?? "POST", tap.path + agreed, tap.body, tap.id);
    setOffline("taps", answer.code === "unreachable");
    if (["unreachable", "too-fast", "busy"].includes(answer.code)) {
      await pause();
    } else if (answer.code === "warning" && (await ask(answer.sentence, "Go ahead"))) {
      tap.agreed = answer.sentence;
      save();
    } else {
      return answer;
    }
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
  // A job ends with its page, and what came after it must not go ahead alone.
  const firstJob = waiting.findIndex((entry) => typeof entry === "function");
  const taps = firstJob < 0 ? waiting : waiting.slice(0, firstJob);
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(taps));
  } catch {
    // With storage turned off, taps wait only as long as the page does.
  }
}

drain();
