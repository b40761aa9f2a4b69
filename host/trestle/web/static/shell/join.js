// Joining: a typed name finds its own seat, and replaces nobody's without asking.

import { onTap, submit } from "./controls.js";
import { ask, toast } from "./notify.js";

/** @type {(a: string, b: string) => boolean} */
const same = (a, b) => a.localeCompare(b, undefined, { sensitivity: "accent" }) === 0;

function typedName() {
  return /** @type {HTMLInputElement} */ (document.getElementById("name")).value.trim();
}

onTap("data-sit", async (request, button) => {
  const [name, named] = [typedName(), button.getAttribute("data-named")];
  const replaces = name && named && !same(name, named);
  if (replaces && !(await ask(`This is ${named}’s seat. Play as ${name} instead?`, "Sit here"))) {
    return;
  }
  await submit(request, name && (replaces || !named) ? { name } : {}, button);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  if (event.target !== document.getElementById("name")) return;
  const free = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-sit]")]);
  const seat =
    free.find(({ dataset }) => dataset.named && same(dataset.named, typedName())) ??
    free.find(({ dataset }) => !dataset.named);
  if (seat) seat.click();
  else toast("Tap “Sit here” beside your seat.");
});
