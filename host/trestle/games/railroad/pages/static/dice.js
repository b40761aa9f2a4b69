// What a phone adds to the dice that the host draws.

import { onSwap, page, toast } from "/static/shell/table.js";
import { all, one } from "./dom.js";

let toldOfEarlyRoll = Boolean(one("[data-ignored]"));

function markFacesTypedIn() {
  const landed = all('.die:not([data-status="locked"])').map(
    (die) => `${die.dataset.slot} ${die.querySelector(".cube")?.ariaLabel}`,
  );
  for (const button of all(".entry [data-sets]")) {
    button.ariaPressed = String(landed.includes(button.dataset.sets ?? ""));
  }
}

// The sentence itself is below the tools, and may be off the screen.
function tellOfEarlyRoll() {
  const sentence = one("[data-ignored]")?.textContent;
  if (sentence && !toldOfEarlyRoll) toast(sentence);
  toldOfEarlyRoll = Boolean(sentence);
}

if (page.kind === "phone") {
  onSwap(() => {
    markFacesTypedIn();
    tellOfEarlyRoll();
  });
}
