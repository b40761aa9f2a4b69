// Drawing a hint's strokes, as one tap.

import { play } from "/static/shell/table.js";
import { onClick } from "./dom.js";

onClick("[data-draws]", async (button) => {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  for (const move of JSON.parse(button.dataset.draws ?? "[]")) {
    if (!(await play(move)).ok) break;
  }
  button.ariaBusy = null;
});
