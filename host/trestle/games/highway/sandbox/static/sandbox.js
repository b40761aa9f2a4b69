// Choosing things on the plate. Roads are thin and dots are small, so a tap means the nearest one.

import { touch } from "/static/shell/sandbox.js";

const REACH_MM = 70;
const STEP_MM = 6;
const TAKE_OVER = '{"type": "take-over"}';
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const pieces = /** @type {HTMLElement} */ (document.querySelector(".pieces"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("chosen"));

/** @returns {SVGElement[]} */
function targets() {
  const tool = /** @type {HTMLInputElement | null} */ (
    document.querySelector("[name=tool]:checked")
  );
  return [...pieces.querySelectorAll(/** @type {"g"} */ (`[data-tool~="${tool?.value}"]`))];
}

function chosen() {
  return targets().find((target) => "localChosen" in target.dataset);
}

/** @param {SVGElement | undefined} target */
function choose(target) {
  if (target === chosen()) return;
  pieces.querySelector("[data-local-chosen]")?.removeAttribute("data-local-chosen");
  target?.setAttribute("data-local-chosen", "");
}

/** @param {MouseEvent} event */
function nearest({ clientX, clientY }) {
  const toPlate = pieces.querySelector("svg")?.getScreenCTM()?.inverse();
  const at = new DOMPoint(clientX, clientY).matrixTransform(toPlate);
  /** @type {SVGElement | undefined} */
  let best;
  let bestMm = REACH_MM;
  for (const target of targets()) {
    const line = /** @type {SVGPathElement} */ (target.querySelector(".dot") ?? target);
    for (let along = line.getTotalLength(); along >= 0; along -= STEP_MM) {
      const { x, y } = line.getPointAtLength(along);
      const mm = Math.hypot(x - at.x, y - at.y);
      if (mm < bestMm) [best, bestMm] = [target, mm];
    }
  }
  return best;
}

/** @param {SVGElement | undefined} target */
function actOn(target) {
  choose(target);
  touch(target?.dataset.touch ?? TAKE_OVER);
}

pieces.addEventListener("pointermove", (event) => choose(nearest(event)));
pieces.addEventListener("pointerleave", () => choose(undefined));
pieces.addEventListener("click", (event) => actOn(nearest(event)));
pieces.addEventListener("keydown", (event) => {
  const step = STEPS[/** @type {keyof typeof STEPS} */ (event.key)];
  if (!step && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  const [all, now] = [targets(), chosen()];
  // With nothing chosen, the newest road or the one that waits to be laid.
  const next = now && step ? all.at((all.indexOf(now) + step) % all.length) : (now ?? all.at(-1));
  announcer.textContent = next?.dataset.label ?? "There is nothing to choose.";
  if (step) choose(next);
  else actOn(next);
});

// Reaching for a building tool takes the table over, so that its dots appear.
document.addEventListener("change", () => touch(TAKE_OVER));
