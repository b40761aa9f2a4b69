// A turn in a game with no map: the height, and then the cars.

import { onTap } from "/static/shell/controls.js";
import { onSwap, play } from "/static/shell/table.js";
import { closeStaleSheet, openSheet } from "./choices.js";

/** @typedef {{start: number, heights: number[], junction: boolean, cars: number}} Offer */

/** @type {(offer: Offer, height: number) => void} */
function askCars({ start, junction, cars: left }, height) {
  const counts = Array.from({ length: left + 1 }, (_, cars) => ({
    label: `${cars}`,
    // An exit always earns one.
    disabled: cars === 0 && height === 0,
    act: () => play({ type: "tally", start, height, junction, cars }, { exact: true }),
  }));
  const title = height ? "How many cars does it earn?" : "How many cars, with the exit’s own?";
  openSheet(title, counts, "grid");
}

export function startTally() {
  onTap("data-build", (json) => {
    /** @type {Offer} */
    const offer = JSON.parse(json);
    if (!offer.junction) return askCars(offer, offer.heights[0]);
    const heights = offer.heights.map((height) => ({
      label: `${height}`,
      act: () => askCars(offer, height),
    }));
    openSheet("How high, with the yellow disc?", heights, "grid");
  });
  let shown = "";
  onSwap(() => {
    const now = document.querySelector(".turn")?.getAttribute("data-about") ?? "";
    if (now !== shown) closeStaleSheet();
    shown = now;
  });
}
