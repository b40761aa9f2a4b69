// What only a TV needs: its buttons, the sound of a collapse, and a screen that stays on.

import { onTap } from "./controls.js";
import { onUpdate } from "./stream.js";

// The stage and the news may both announce one collapse.
const ONE_ALARM_S = 3;
const IDLE_MS = 4000;
const soundButton = /** @type {HTMLElement} */ (document.querySelector("[data-sound]"));
/** @type {AudioContext | undefined} */
let audio;
let quietUntilS = 0;
let idleTimer = 0;
let alarms = currentAlarms();

function currentAlarms() {
  return [...document.querySelectorAll("[data-alarm]")].map((e) => e.getAttribute("data-alarm"));
}

/** @param {boolean} on */
function setSound(on) {
  if (on && !audio) {
    audio = new AudioContext();
    audio.addEventListener("statechange", showSound);
  }
  if (on) audio?.resume();
  else audio?.suspend();
  localStorage.setItem("sound", on ? "on" : "off");
}

// A browser may hold sound back until the page is touched, so the button shows what is so.
function showSound() {
  soundButton.ariaPressed = String(audio?.state === "running");
}

/**
 * Sticks clattering down, over a falling two-tone siren.
 * @param {AudioContext} context
 */
function soundCollapse(context) {
  for (let stick = 0; stick < 14; stick++) {
    const pitchHz = 700 + 1500 * Math.random();
    tone(context, "triangle", pitchHz, 0.9 * Math.random() ** 2, 0.07);
  }
  for (const [index, pitchHz] of [622, 466, 587, 440].entries()) {
    tone(context, "square", pitchHz, 0.5 + 0.3 * index, 0.45);
  }
}

/**
 * @param {AudioContext} context
 * @param {OscillatorType} type
 * @param {number} frequency
 * @param {number} afterS
 * @param {number} lengthS
 */
function tone(context, type, frequency, afterS, lengthS) {
  const startS = context.currentTime + afterS;
  const oscillator = new OscillatorNode(context, { type, frequency });
  const volume = new GainNode(context);
  volume.gain.setValueAtTime(0.25, startS).exponentialRampToValueAtTime(0.005, startS + lengthS);
  oscillator.connect(volume).connect(context.destination);
  oscillator.start(startS);
  oscillator.stop(startS + lengthS);
}

onUpdate(() => {
  const before = alarms;
  alarms = currentAlarms();
  if (alarms.every((alarm) => before.includes(alarm))) return;
  if (audio?.state !== "running" || audio.currentTime < quietUntilS) return;
  quietUntilS = audio.currentTime + ONE_ALARM_S;
  soundCollapse(audio);
});

onTap("data-sound", () => setSound(audio?.state !== "running"));
onTap("data-full-screen", () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen(),
);
document
  .querySelector("[data-full-screen]")
  ?.toggleAttribute("hidden", !document.fullscreenEnabled);

addEventListener("pointermove", () => {
  document.body.classList.remove("unattended");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => document.body.classList.add("unattended"), IDLE_MS);
});

if (localStorage.getItem("sound") === "on") setSound(true);

// Browsers offer this only over HTTPS or on the host's own machine, and drop it with a hidden tab.
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

stayAwake();
document.addEventListener("visibilitychange", stayAwake);
