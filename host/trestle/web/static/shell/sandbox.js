// The sandbox: sends a visitor's touches in order, and looks after the TV in its frame.

import { call } from "./api.js";
import { onTap } from "./controls.js";
import { toast } from "./notify.js";

const tv = /** @type {HTMLIFrameElement} */ (document.querySelector(".tv-set iframe"));
const subtitle = /** @type {HTMLElement} */ (document.getElementById("subtitle"));
// The caller's words, for a visitor with no sound.
const subtitler = new MutationObserver((changes) => {
  const lines = changes.flatMap((change) => [...change.addedNodes]);
  subtitle.textContent = lines.map((line) => line.textContent).join(" ");
});
let sent = Promise.resolve();

/** @param {string} json a data-touch */
export function touch(json) {
  // Naming the game keeps a late touch out of the next one.
  const game = document.querySelector("[data-game-id]")?.getAttribute("data-game-id") ?? "";
  const path = `/api/sandbox/${document.body.dataset.table}?game_id=${game}`;
  sent = sent.then(async () => {
    const answer = await call("POST", path, JSON.parse(json));
    if (!answer.ok) toast(answer.sentence);
  });
  return sent;
}

onTap("data-touch", touch);

// A TV makes no sound until it is touched. The browser counts a touch on this page as one on the
// frame too, but the TV has to be told.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => tv.contentWindow?.dispatchEvent(new Event("click")), true);
}

// The TV is laid out for a wall, and then shrunk to fit.
new ResizeObserver(([{ contentRect }]) => {
  tv.style.scale = String(contentRect.width / tv.offsetWidth);
}).observe(/** @type {Element} */ (tv.parentElement));

// It loads again for each new game.
tv.addEventListener("load", adopt);
adopt();

function adopt() {
  const page = tv.contentDocument;
  if (!page) return;
  // Only the TV may be framed, so its links lead the whole page away.
  for (const link of page.links) link.target = "_top";
  subtitle.textContent = "";
  for (const live of page.querySelectorAll("#caller-log, #caller-alert")) {
    subtitler.observe(live, { childList: true });
  }
}
