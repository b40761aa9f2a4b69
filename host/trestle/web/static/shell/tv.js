// What only a TV needs: its buttons, a remote's arrow keys, and a screen that stays on.

import { onTap } from "./controls.js";

const IDLE_MS = 4000;
let idleTimer = 0;

// A remote has arrows and OK, but no Tab.
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const tools = /** @type {HTMLElement[]} */ ([
    ...document.querySelectorAll(".tool:not([hidden])"),
  ]);
  const at = tools.indexOf(/** @type {HTMLElement} */ (event.target));
  if (!step || event.altKey || event.metaKey || (at < 0 && event.target !== document.body)) return;
  const next = tools[at < 0 ? 0 : at + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
});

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

// Browsers offer this only over HTTPS or on the host's own machine, and drop it with a hidden tab.
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

stayAwake();
document.addEventListener("visibilitychange", stayAwake);
