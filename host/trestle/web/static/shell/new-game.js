// The set-up form: as many names as players, and where this device goes once the game starts.

import { readForm, submit, whileBusy } from "./controls.js";
import { keepDraft } from "./forms.js";

const form = document.getElementById("new-game");
if (form instanceof HTMLFormElement) {
  const showNames = () => {
    const count = Number(readForm(form).count);
    for (const [seat, name] of form.querySelectorAll('[name="players[]"]').entries()) {
      name.parentElement?.toggleAttribute("hidden", seat >= count);
    }
  };
  const hideWhatTheCodeSets = () => {
    form.classList.toggle("coded", Boolean(readForm(form).options?.code?.trim()));
  };
  hideWhatTheCodeSets();
  form.addEventListener("input", hideWhatTheCodeSets);
  showNames();
  form.addEventListener("change", showNames);
  // The browser cannot point at a bad value inside a closed fold.
  form.addEventListener("invalid", unfold, { capture: true });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form, () => start(form));
  });
}

/** @param {Event} event */
function unfold({ target }) {
  /** @type {Element} */ (target).closest("details")?.setAttribute("open", "");
}

/** @param {HTMLFormElement} form */
async function start(form) {
  const { game, count, device, players: names, levels = [], options } = readForm(form);
  const players = names.slice(0, Number(count));
  const people = [...players.keys()].filter((seat) => !levels[seat]);
  const computers = [...players.keys()]
    .filter((seat) => levels[seat])
    .map((seat) => ({ seat, level: levels[seat] }));
  const seats = device === "shared" ? people : device === "first" ? people.slice(0, 1) : [];
  const path = `/tables/${form.dataset.table}`;
  form.setAttribute("data-then", seats.length ? path : `${path}/tv`);
  const body = { game, players, options, seats, computers };
  if (await submit(`POST /api/v1${path}/game`, body, form)) keepDraft(form, {});
}
