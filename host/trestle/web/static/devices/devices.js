// Taking a calibration reading, and asking before an imported rig replaces another.

import { call } from "../shell/api.js";
import { onTap } from "../shell/controls.js";
import { ask } from "../shell/notify.js";

// A tap often comes while the hand has only just left, so wait for the cells to come to rest.
const TRIES = 8;
const PAUSE_MS = 500;

onTap("data-read", async (path, button) => {
  const body = { step: button.getAttribute("data-step") };
  showRefusal("");
  let answer = await call("POST", path, body);
  for (let tries = 1; tries < TRIES && answer.code === "unsteady"; tries++) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    answer = await call("POST", path, body);
  }
  showRefusal(answer.sentence);
});

/** @param {string} sentence */
function showRefusal(sentence) {
  document.getElementById("refusal")?.replaceChildren(...(sentence ? [sentence] : []));
}

document.addEventListener("change", async ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.type === "file" && target.value)) return;
  const question = target.dataset.replaces;
  if (!question || (await ask(question, "Replace"))) target.form?.requestSubmit();
  target.value = ""; // or the same file, once mended, could not be chosen again
});
