// Marks the faces that have been typed in so far.

import { onSwap } from "../shell/table.js";
import { all } from "./dom.js";

onSwap(() => {
  const buttons = all(".entry [data-sets]");
  if (!buttons.length) return;
  const landed = all('.die:not([data-status="locked"])').map(
    (die) => `${die.dataset.slot} ${die.querySelector(".cube")?.ariaLabel}`,
  );
  for (const button of buttons) {
    button.ariaPressed = String(landed.includes(button.dataset.sets ?? ""));
  }
});
