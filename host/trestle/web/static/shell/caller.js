// The caller: says and plays the game's cues in order, and gives their words to screen readers.

import { onTap } from "./controls.js";
import { markSaid, readSheet, unsaid } from "./cues.js";
import { toast } from "./notify.js";
import { playSound } from "./sounds.js";
import { onUpdate } from "./stream.js";
import { hush, prime, say } from "./voice.js";

/** @typedef {import("./cues.js").Cue} Cue */
/** @typedef {{cue: Cue, dueMs: number}} Waiting */

const LEVELS = ["off", "sounds", "brief", "full"];
const STALE_MS = 12_000;
const PATIENT_MS = 4000;
const NAG_MS = 60_000;
const LINES_KEPT = 8;

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
let level = firstLevel();
/** @type {AudioContext | undefined} */
let audio;
let refused = false;
let voiceless = false;
let lockShown = false;
let wokenByThisPress = false;
/** @type {Cue[]} all that the host offers now */
let offered = [];
/** @type {Map<Cue["key"], number>} the timers of patient cues */
const biding = new Map();
/** @type {Map<Cue["key"], number>} when each was last said */
const nagged = new Map();
/** @type {Waiting[]} */
let queue = [];
/** @type {Waiting | undefined} */
let current;

function firstLevel() {
  const address = new URL(location.href);
  const asked = address.searchParams.get("caller");
  if (asked !== null && !LEVELS.includes(asked)) {
    toast("The caller can be off, sounds, brief or full.");
  } else if (asked) {
    // Or a reload would undo the button.
    address.searchParams.delete("caller");
    if (remember(asked)) history.replaceState(null, "", address);
    return asked;
  }
  try {
    const kept = localStorage.getItem("sound") ?? "";
    return LEVELS.includes(kept) ? kept : "full";
  } catch {
    return "full";
  }
}

/** @param {string} chosen */
function remember(chosen) {
  try {
    localStorage.setItem("sound", chosen);
    return true;
  } catch {
    return false;
  }
}

/** A browser keeps a page silent until it has been touched, unless it has been told not to. */
function isLocked() {
  const allowed = audio?.state === "running" || navigator.userActivation.hasBeenActive;
  return level !== "off" && (refused || !allowed);
}

function show() {
  const speaks = level === "brief" || level === "full";
  const trouble = speaks && voiceless ? "No voice here: sounds only" : "";
  lockShown = isLocked();
  const hint = lockShown ? "Click or press OK for sound" : trouble;
  if (part("caller-hint").textContent !== hint) part("caller-hint").textContent = hint;
  if (part("caller").dataset.level === level) return;
  part("caller").dataset.level = level;
  part("caller-level").textContent = level;
}

function startAudio() {
  if (level === "off") return void audio?.suspend();
  if (!audio) {
    audio = new AudioContext();
    audio.addEventListener("statechange", next);
  }
  audio.resume();
}

/** @param {boolean} afterGap */
function listen(afterGap) {
  const sheet = readSheet();
  offered = sheet?.cues ?? [];
  const fresh = sheet ? unsaid(sheet, afterGap) : [];
  for (const [key, timer] of biding) {
    if (stillOffered(key)) continue;
    clearTimeout(timer);
    biding.delete(key);
  }
  for (const cue of fresh.filter(({ key }) => !biding.has(key))) {
    if (!cue.patient) announce(cue);
    else
      biding.set(
        cue.key,
        setTimeout(() => endWait(cue.key), PATIENT_MS),
      );
  }
  // What was being said has been undone or answered, and there is something truer to say.
  const overtaken = current && !stillOffered(current.cue.key);
  if (overtaken && queue.some(({ cue }) => stillOffered(cue.key) && words(cue))) cutOff();
  next();
}

/** @param {Cue["key"]} key */
function stillOffered(key) {
  return offered.find((cue) => cue.key === key);
}

/** @param {Cue["key"]} key */
function endWait(key) {
  biding.delete(key);
  const cue = stillOffered(key);
  if (!cue) return;
  // A referee in two minds may ask, think better of it, and ask again.
  if (performance.now() - (nagged.get(key) ?? -Infinity) < NAG_MS) return markSaid(cue);
  nagged.set(key, performance.now());
  announce(cue);
  next();
}

/** @param {Cue} cue */
function words(cue) {
  return level === "brief" ? cue.brief : cue.full;
}

/** @param {Cue} cue */
function announce(cue) {
  markSaid(cue);
  if (words(cue)) {
    const region = part(cue.urgent ? "caller-alert" : "caller-log");
    region.append(Object.assign(document.createElement("p"), { textContent: words(cue) }));
    if (region.children.length > LINES_KEPT) region.firstElementChild?.remove();
  }
  if (level === "off" || !(cue.sound || words(cue))) return;
  const waiting = { cue, dueMs: performance.now() };
  queue = queue.filter((each) => each.cue.key !== cue.key);
  if (!cue.urgent) return void queue.push(waiting);
  // What it interrupts is old news afterwards, unless it still stands.
  queue = [waiting, ...queue.filter((each) => typeof each.cue.key === "string")];
  cutOff();
}

function cutOff() {
  current = undefined;
  hush();
}

/** @param {Waiting} waiting */
function isWorthSaying({ cue, dueMs }) {
  const stale = typeof cue.key === "number" && performance.now() - dueMs > STALE_MS;
  return !stale && stillOffered(cue.key);
}

async function next() {
  show();
  queue = queue.filter(isWorthSaying);
  if (current || isLocked() || !queue.length) return;
  const mine = /** @type {Waiting} */ (queue.shift());
  current = mine;
  const cue = stillOffered(mine.cue.key) ?? mine.cue; // with the names as they are now
  const soundS = cue.sound && audio ? playSound(audio, cue.sound) : 0;
  const outcome = level !== "sounds" && words(cue) ? await say(words(cue)) : undefined;
  if (outcome === "said" || outcome === "no-voice") voiceless = outcome === "no-voice";
  if (outcome === "refused") {
    refused = true;
    queue.unshift(mine);
  } else if (outcome !== "said" && outcome !== "cut") {
    await new Promise((done) => setTimeout(done, 1000 * soundS));
  }
  if (current !== mine) return;
  current = undefined;
  next();
}

function wake() {
  const asleep = refused || (level !== "off" && audio?.state !== "running");
  refused = false;
  startAudio();
  next();
  if (asleep) prime();
}

// The press that turns the sound on must not also change its level.
for (const press of ["pointerdown", "keydown"]) {
  const note = () => {
    wokenByThisPress = lockShown;
  };
  addEventListener(press, note, { capture: true });
}
for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, { capture: true });

onTap("data-caller", () => {
  const waking = wokenByThisPress;
  wokenByThisPress = false;
  if (waking) return;
  level = LEVELS[(LEVELS.indexOf(level) + 1) % LEVELS.length];
  remember(level);
  queue = [];
  cutOff();
  wake();
  show();
  if (audio && level !== "off") playSound(audio, "turn");
});

onUpdate((names) => {
  const afterGap = !("live" in document.body.dataset);
  if (!afterGap && !names.includes("cues")) return;
  // Once the frame is drawn, so that a fall is seen no later for being heard.
  requestAnimationFrame(() => setTimeout(() => listen(afterGap)));
});

startAudio();
show();
// The stream may have delivered before this script ran.
if ("live" in document.body.dataset) listen(true);
