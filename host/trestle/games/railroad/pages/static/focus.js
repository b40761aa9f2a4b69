// When an update removes the control that has the keyboard, the next useful one takes over.

import { onSwap } from "/static/shell/table.js";
import { all, stage } from "./dom.js";

const SUCCESSORS = ['[data-use][aria-pressed="true"]', '.cell[tabindex="0"]', "button"];

/** @type {Element | null} */
let focused = null;

document.addEventListener("focusin", () => {
  const element = document.activeElement;
  focused = stage.contains(element) && element?.matches(":focus-visible") ? element : null;
});

onSwap(() => {
  if (!focused || focused.isConnected) return;
  const shown = SUCCESSORS.flatMap((selector) => all(selector)).filter((each) => each.offsetParent);
  shown[0]?.focus({ preventScroll: true });
});
