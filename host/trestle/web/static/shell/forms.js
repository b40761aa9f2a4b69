// Forms that lose nothing: Enter hands in no half-filled one, and a draft outlives its page.

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */
/** @typedef {Record<string, {was: string, is: string}>} Draft the host's value, and the user's */

const TYPED = 'input:not([type="checkbox"], [type="radio"], [type="file"], [type="range"])';

// Enter goes on to the next field. It submits only a form that has no other, and one button.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
  if (!(field instanceof HTMLInputElement && field.form)) return;
  const shown = [...field.form.elements].filter((each) => each.checkVisibility());
  const typed = shown.filter((each) => each.matches(TYPED));
  const buttons = shown.filter((each) => each.matches('button:not([type="button"])'));
  if (typed.length <= 1 && buttons.length <= 1 && !field.form.dataset.draft) return;
  event.preventDefault();
  const next = shown.slice(shown.indexOf(field) + 1).find((each) => typed.includes(each));
  if (next instanceof HTMLElement) next.focus();
  else field.blur();
});

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  const fields = form.querySelectorAll('input:not([type="hidden"]), select');
  return /** @type {Field[]} */ ([...fields]).filter((field) => field.id || field.name);
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & {type: "checkbox" | "radio"}}
 */
function isTicked(field) {
  return field.type === "checkbox" || field.type === "radio";
}

/** @param {Field} field */
function nameOf(field) {
  return field.id || (field.type === "radio" ? `${field.name} ${field.value}` : field.name);
}

/** @param {Field} field */
function valuesOf(field) {
  if (isTicked(field)) return { was: `${field.defaultChecked}`, is: `${field.checked}` };
  if (field instanceof HTMLInputElement) return { was: field.defaultValue, is: field.value };
  const usual = [...field.options].find((option) => option.defaultSelected);
  return { was: usual?.value ?? "", is: field.value };
}

/**
 * @param {HTMLFormElement} form
 * @returns {Draft}
 */
function draftOf(form) {
  try {
    return JSON.parse(sessionStorage.getItem(`draft ${form.dataset.draft}`) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {Draft} draft
 */
export function keepDraft(form, draft) {
  try {
    sessionStorage.setItem(`draft ${form.dataset.draft}`, JSON.stringify(draft));
  } catch {
    // With storage turned off, a draft lasts as long as the page does.
  }
}

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form[data-draft]");
  if (!(form instanceof HTMLFormElement)) return;
  const draft = draftOf(form);
  for (const field of fieldsOf(form)) {
    const { was, is } = valuesOf(field);
    if (is !== was || draft[nameOf(field)]?.was === was) draft[nameOf(field)] = { was, is };
  }
  keepDraft(form, draft);
});

/** @type {WeakMap<Field, string>} the host's value when the field was last looked at */
const known = new WeakMap();

// What the host has changed since it was typed over is newer than the draft.
function restoreDrafts() {
  for (const form of document.querySelectorAll("form[data-draft]")) {
    const draft = draftOf(/** @type {HTMLFormElement} */ (form));
    for (const field of fieldsOf(/** @type {HTMLFormElement} */ (form))) {
      const [{ was }, kept] = [valuesOf(field), draft[nameOf(field)]];
      const [before, drafted] = [known.get(field), kept?.was === was];
      known.set(field, was);
      if (before === was || (before === undefined && !drafted)) continue;
      const wanted = drafted ? kept.is : was;
      if (!isTicked(field)) field.value = wanted;
      else if (field.type === "checkbox" || wanted === "true") field.checked = wanted === "true";
    }
  }
}

restoreDrafts();
document.addEventListener("trestle:swap", restoreDrafts);
