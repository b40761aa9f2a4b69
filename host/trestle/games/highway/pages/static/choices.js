// The editor's buttons, its drawer, and the offer to overrule a refusal.

import { play, toast } from "/static/shell/table.js";
import { part, readFacts } from "./facts.js";

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {() => unknown} act
 * @property {string} [icon] shown in place of the label
 * @property {number} [seat] whose token goes before the label
 * @property {boolean} [pressed]
 * @property {boolean} [primary]
 * @property {boolean} [disabled]
 * @property {boolean} [repeats] two quick taps are meant as two
 */

// A finger on a small map is only so exact.
export const SLACK_MM = 6;
// Several players enter these at once, and none depends on another's.
const AT_ANY_TIME = ["entrance", "object"];

/** @type {WeakMap<Element, Choice>} */
const meanings = new WeakMap();

/**
 * Reuses the buttons that are there, so that the keyboard's focus and a finger's press survive.
 * @param {Element} box
 * @param {Choice[]} choices
 */
export function offer(box, choices) {
  while (box.children.length > choices.length) box.lastElementChild?.remove();
  choices.forEach((choice, index) => {
    const button = /** @type {HTMLButtonElement} */ (
      box.children[index] ?? box.appendChild(newButton())
    );
    const was = meanings.get(button);
    const changed = was?.label !== choice.label || was.seat !== choice.seat;
    meanings.set(button, choice);
    button.className = `button${choice.primary ? " primary" : ""}${choice.icon ? " is-icon" : ""}`;
    button.disabled = Boolean(choice.disabled);
    button.toggleAttribute("data-repeats", Boolean(choice.repeats));
    button.ariaLabel = choice.icon ? choice.label : null;
    button.ariaPressed = choice.pressed === undefined ? null : `${choice.pressed}`;
    if (!changed) return;
    if (choice.seat === undefined) {
      button.replaceChildren(choice.icon ? picture(choice.icon) : choice.label);
    } else {
      const name = document.createElement("bdi");
      name.className = "name";
      name.textContent = choice.label;
      button.replaceChildren(picture(`seat-${choice.seat}`), name);
    }
  });
}

/** @param {string} name */
function picture(name) {
  const copy = /** @type {Element} */ (part(`icon-${name}`).cloneNode(true));
  copy.removeAttribute("id");
  return copy;
}

/**
 * A choice for each player.
 * @param {import("./facts.js").Facts} facts
 * @param {number | null} chosen
 * @param {(seat: number) => unknown} choose
 * @returns {Choice[]}
 */
export function playerChoices(facts, chosen, choose) {
  return facts.players.map(({ name }, seat) => ({
    label: name,
    seat,
    pressed: seat === chosen,
    act: () => choose(seat),
  }));
}

function newButton() {
  const button = document.createElement("button");
  button.type = "button";
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    const choice = meanings.get(button);
    button.closest("dialog")?.close();
    const work = choice?.act();
    if (!(work instanceof Promise)) return;
    button.ariaBusy = "true";
    await work;
    button.ariaBusy = null;
  });
  return button;
}

/**
 * @param {string} title
 * @param {Choice[]} choices
 * @param {"list" | "pairs" | "grid"} [layout]
 */
export function openSheet(title, choices, layout = "list") {
  const drawer = /** @type {HTMLDialogElement} */ (part("drawer"));
  const box = /** @type {Element} */ (drawer.querySelector(".choices"));
  part("drawer-title").textContent = title;
  box.className = `choices is-${layout}`;
  offer(box, choices);
  drawer.showModal();
}

/** For when the city has changed under a sheet's choices. */
export function closeStaleSheet() {
  const drawer = /** @type {HTMLDialogElement | null} */ (part("drawer"));
  if (!drawer?.open) return;
  drawer.close();
  toast("The city has changed, so look again.");
}

/**
 * Plays a move. If a building rule stands in its way, names the rule and offers to overrule it.
 * @param {{type: string} & Record<string, unknown>} move
 * @param {() => void} [done]
 */
export async function attempt(move, done) {
  hideRefusal();
  const { ok, code, sentence } = await play(move, { exact: !AT_ANY_TIME.includes(move.type) });
  if (ok) done?.();
  if (ok || !readFacts().overrulable.includes(code)) return;
  const box = part("refusal");
  box.children[0].textContent = sentence;
  offer(box.children[1], [
    { label: "Allow it", act: () => attempt({ ...move, overrule: true }, done) },
    { label: "Leave it", act: hideRefusal },
  ]);
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
}

export function hideRefusal() {
  part("refusal").hidden = true;
}
