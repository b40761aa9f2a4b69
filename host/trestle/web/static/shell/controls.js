// Behaviour that pages ask for with attributes: dialogs, confirmations and calls to the API.

import { call } from "./api.js";
import { guardLastTap } from "./guard.js";
import { ask, toast } from "./notify.js";

/** @typedef {(method: string, path: string, body: unknown, leaves: boolean) => Promise<import("./api.js").Answer>} Sender */

/** @type {Sender} */
let sender = async (method, path, body) => {
  const answer = await call(method, path, body);
  if (!answer.ok) toast(answer.sentence);
  return answer;
};

/**
 * For a page that has a queue of taps, which then also tells of a refusal.
 * @param {Sender} queue
 */
export function sendCallsThrough(queue) {
  sender = queue;
}

/**
 * Runs `act` when an element with this attribute is tapped, once its data-confirm is agreed to.
 * @param {string} attribute
 * @param {(value: string, element: Element, view: Record<string, string>) => unknown} act
 *   `view` names the position that was on the screen, if the element has data-exact
 */
export function onTap(attribute, act) {
  document.addEventListener("click", async ({ target }) => {
    const element = target instanceof Element && target.closest(`[${attribute}]:not(form)`);
    if (!element || element.matches('[aria-busy="true"], [aria-disabled="true"]')) return;
    // Read first: an update may give the element another meaning while the question is open.
    const value = element.getAttribute(attribute) ?? "";
    const view = seen(element.matches("[data-exact], [data-exact] *"));
    const question = element.getAttribute("data-confirm");
    if (question && !(await ask(question, element.getAttribute("data-agree") ?? "Yes"))) return;
    await whileBusy(element, () => act(value, element, view));
  });
}

/**
 * @param {boolean} [exact]
 * @returns {Record<string, string>} the query that ties an action to the position on the screen
 */
export function seen(exact) {
  return exact ? { seen: document.body.dataset.revision ?? "" } : {};
}

/**
 * @param {Element} element
 * @param {() => unknown} work
 */
export async function whileBusy(element, work) {
  if (element.ariaBusy === "true") return;
  element.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    // Until the next page is here, a second tap would do it all again.
    if (!("leaving" in document.body.dataset)) element.removeAttribute("aria-busy");
  }
}

/**
 * Makes a call such as "PUT /api/v1/settings". Then the page goes to the element's data-then, in
 * which "{id}" stands for the id in the answer; or stays, if it has data-stay; or reloads.
 * @param {string} request
 * @param {unknown} body
 * @param {Element} element
 * @returns {Promise<boolean>} whether the host agreed
 */
export async function submit(request, body, element) {
  const [method, path] = request.split(" ");
  const next = element.getAttribute("data-then");
  const stays = element.hasAttribute("data-stay");
  if (!stays) document.body.dataset.leaving = "";
  const answer = await sender(method, path, body, !stays);
  guardLastTap();
  if (!answer.ok) {
    delete document.body.dataset.leaving;
  } else if (stays) {
    const message = element.getAttribute("data-stay");
    if (message) toast(message);
  } else if (next) {
    location.assign(next.replace("{id}", encodeURIComponent(answer.data?.id)));
  } else {
    location.reload();
  }
  return answer.ok;
}

/**
 * A form's fields as JSON: "options.x" is nested, "players[]" is a list, and a field with
 * data-json holds JSON. A form with a file gives just that file.
 * @param {HTMLFormElement} form
 * @returns {any}
 */
export function readForm(form) {
  /** @type {Record<string, any>} */
  const body = {};
  for (const field of /** @type {Iterable<HTMLInputElement>} */ (form.elements)) {
    if (!field.name || field.disabled || (field.type === "radio" && !field.checked)) continue;
    if (field.type === "file") return field.files?.[0];
    const [, name, list, key] = /^([^.[]+)(\[\])?\.?(.*)$/.exec(field.name) ?? [];
    if (list) body[name] = [...(body[name] ?? []), readField(field)];
    else if (key) body[name] = { ...body[name], [key]: readField(field) };
    else body[name] = readField(field);
  }
  return body;
}

/** @param {HTMLInputElement} field */
function readField(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.valueAsNumber;
  return "json" in field.dataset ? JSON.parse(field.value) : field.value;
}

onTap("data-call", (request, element) => {
  // A form's submit button sends the form's fields instead.
  if (element instanceof HTMLButtonElement && element.form && element.type === "submit") return;
  const body = element.getAttribute("data-body");
  return submit(request, body ? JSON.parse(body) : undefined, element);
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const source = event.submitter?.hasAttribute("data-call") ? event.submitter : form;
  const request = source.getAttribute("data-call");
  if (!request) return;
  event.preventDefault();
  const body = readForm(form);
  const question = form.querySelector("option:checked[data-confirm]")?.getAttribute("data-confirm");
  whileBusy(form, async () => {
    if (question && !(await ask(question, source.getAttribute("data-agree") ?? "Yes"))) return;
    const ok = await submit(request, body, source);
    // A switch that saves itself shows only what the host has.
    for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (
      form.querySelectorAll("[data-submit]")
    )) {
      if (field.type === "file") field.value = "";
      else field.checked = field.defaultChecked = ok ? body[field.name] : field.defaultChecked;
    }
  });
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && "submit" in target.dataset) {
    target.form?.requestSubmit();
  }
});

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const closers = "[data-close], [data-move], [data-referee], [data-undo], [data-open]";
  if (target.closest(closers)) target.closest("dialog")?.close();
  if (target instanceof HTMLDialogElement && isOutside(target, event)) target.close();
  const dialog = document.getElementById(
    target.closest("[data-open]")?.getAttribute("data-open") ?? "",
  );
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
});

/**
 * @param {Element} element
 * @param {MouseEvent} event
 */
function isOutside(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}

// Shapes in a drawing answer the keyboard as buttons do.
document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || !["Enter", " "].includes(event.key)) return;
  if (!target.matches('[role="button"]:not(button)')) return;
  event.preventDefault();
  target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
});

// A control that cannot be used now says why.
document.addEventListener("click", ({ target }) => {
  const why = target instanceof Element && target.closest("[data-why]")?.getAttribute("data-why");
  if (why) toast(why);
});

addEventListener("pageshow", () => {
  if (!("leaving" in document.body.dataset)) return;
  delete document.body.dataset.leaving;
  for (const busy of document.querySelectorAll("[aria-busy]")) busy.removeAttribute("aria-busy");
});
