// Makes live elements match new HTML while keeping them alive, and with them focus, half-typed
// text, open dialogs and running transitions.

const parser = document.createElement("template");

/**
 * @param {Element} container
 * @param {string} html
 */
export function morph(container, html) {
  parser.innerHTML = html;
  morphChildren(container, parser.content);
  applyVariables(container);
}

/**
 * The content security policy forbids style attributes, so pages send data-vars instead.
 * @param {ParentNode} root
 */
export function applyVariables(root) {
  for (const element of root.querySelectorAll("[data-vars]")) {
    const { style, dataset } = /** @type {HTMLElement} */ (element);
    for (const [name, value] of Object.entries(JSON.parse(dataset.vars ?? "{}"))) {
      style.setProperty(name, String(value));
    }
  }
}

/**
 * Puts `nodes` in order as the only children of `parent`, moving as few as it can.
 * @param {Element} parent
 * @param {Node[]} nodes
 */
export function arrange(parent, nodes) {
  const kept = new Set(nodes);
  for (const child of [...parent.childNodes]) {
    if (!kept.has(child)) child.remove();
  }
  let cursor = parent.firstChild;
  for (const node of nodes) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("data-key") ?? node.getAttribute("id") ?? ""}`;
}

/**
 * @param {Element} live
 * @param {Node} wanted
 */
function morphChildren(live, wanted) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (let child = live.lastChild; child; child = child.previousSibling) {
    const key = identity(child);
    const alike = spare.get(key);
    if (alike) alike.push(child);
    else spare.set(key, [child]);
  }
  const nodes = [...wanted.childNodes].map((node) => {
    const match = spare.get(identity(node))?.pop();
    if (match && !match.isEqualNode(node)) morphNode(match, node);
    return match ?? node;
  });
  arrange(live, nodes);
}

/**
 * @param {Node} live
 * @param {Node} wanted
 */
function morphNode(live, wanted) {
  if (!(live instanceof Element && wanted instanceof Element)) {
    live.nodeValue = wanted.nodeValue;
    return;
  }
  if (live instanceof HTMLInputElement && wanted instanceof HTMLInputElement) follow(live, wanted);
  for (const name of live.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !isLocal(name)) live.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (live.getAttribute(name) !== value && !isLocal(name)) live.setAttribute(name, value);
  }
  if (!live.hasAttribute("data-keep")) morphChildren(live, wanted);
}

/**
 * Whether an attribute belongs to this browser rather than to the host.
 * @param {string} name
 */
function isLocal(name) {
  return ["open", "style", "aria-busy"].includes(name) || name.startsWith("data-local-");
}

/**
 * Once a field has been touched, a browser no longer shows changes to its default. It should, if
 * what it holds is the old default, and so nothing of the user's.
 * @param {HTMLInputElement} live
 * @param {HTMLInputElement} wanted
 */
function follow(live, wanted) {
  if (live.type === "checkbox") {
    if (live.checked === live.defaultChecked) live.checked = wanted.defaultChecked;
  } else if (live.type === "text" && live.value === live.defaultValue) {
    if (live.value !== wanted.defaultValue) live.value = wanted.defaultValue;
  }
}
