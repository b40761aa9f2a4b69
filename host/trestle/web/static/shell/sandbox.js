// The sandbox: sends a visitor's touches in order, and looks after the TV in its frame.

import { call } from "./api.js";
import { onTap } from "./controls.js";
import { toast } from "./notify.js";

const tv = /** @type {HTMLIFrameElement} */ (document.querySelector(".tv-set iframe"));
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

// Only the TV may be framed, so its links lead the whole page away.
tv.addEventListener("load", openLinksOutside);
openLinksOutside();

function openLinksOutside() {
  for (const link of tv.contentDocument?.links ?? []) link.target = "_top";
}
