// Finding things on the stage, or in the how-to-play.

export const stage = /** @type {HTMLElement} */ (
  document.querySelector(".stage.railroad, .prose.railroad")
);

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export function all(selector, root = stage) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {HTMLElement | null}
 */
export function one(selector, root = stage) {
  return root.querySelector(selector);
}

/**
 * @param {string} selector
 * @param {(element: HTMLElement) => void} act
 */
export function onClick(selector, act) {
  stage.addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element instanceof HTMLElement) act(element);
  });
}
