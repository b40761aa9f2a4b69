import { page } from "/static/shell/table.js";
import { startDesk } from "./desk.js";
import { startTally } from "./tally.js";
import { startTurntable } from "./turntable.js";

const stage = /** @type {HTMLElement} */ (document.querySelector(".stage.highway"));

if (page.kind !== "phone") startTurntable(stage);
else {
  startDesk(stage);
  startTally();
}
