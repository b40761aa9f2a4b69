// Keeps the page's regions up to date from its one event stream.

import { applyVariables, arrange, morph } from "./morph.js";
import { setOffline } from "./notify.js";

/** @typedef {{key?: string, order?: string[], regions: Record<string, string>}} Update */

// The host sends something every five seconds. A dead Wi-Fi link reports no error of its own.
const SILENCE_MS = 12_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

const { stream: address, key: pageKey } = document.body.dataset;
/** @type {EventSource | undefined} */
let source;
let timer = 0;
let retryMs = FIRST_RETRY_MS;

/** @param {Update} update */
export function applyUpdate({ order, regions }) {
  const focused = document.activeElement;
  if (order) regroup(order);
  for (const [name, html] of Object.entries(regions)) {
    const region = findRegion(name);
    if (region) morph(region, html);
  }
  // An element that moved among its siblings has lost the focus.
  if (focused !== document.activeElement && focused?.isConnected) {
    /** @type {HTMLElement} */ (focused).focus({ preventScroll: true });
  }
  document.dispatchEvent(new CustomEvent("trestle:swap", { detail: Object.keys(regions) }));
}

/**
 * Calls back with the names of the regions that changed, after each update.
 * @param {(names: string[]) => void} callback
 */
export function onUpdate(callback) {
  document.addEventListener("trestle:swap", (event) => {
    callback(/** @type {CustomEvent<string[]>} */ (event).detail);
  });
}

/** @param {string} name */
function findRegion(name) {
  return document.querySelector(`[data-region="${name}"]`);
}

/** @param {string[]} order */
function regroup(order) {
  for (const group of document.querySelectorAll("[data-group]")) {
    const prefix = `${group.getAttribute("data-group")}-`;
    const names = order.filter((name) => name.startsWith(prefix));
    arrange(
      group,
      names.map((name) => findRegion(name) ?? newRegion(name)),
    );
  }
}

/** @param {string} name */
function newRegion(name) {
  const region = document.createElement("div");
  region.dataset.region = name;
  return region;
}

function disconnect() {
  clearTimeout(timer);
  source?.close();
  delete document.body.dataset.live;
}

function connect() {
  disconnect();
  // A browser allows six connections to a host, so hidden tabs give theirs up.
  if (!address || document.hidden) return;
  source = new EventSource(address);
  source.addEventListener("message", receive);
  source.addEventListener("beat", expectMore);
  source.addEventListener("error", retry);
  expectMore();
}

function expectMore() {
  clearTimeout(timer);
  timer = setTimeout(retry, SILENCE_MS);
}

function retry() {
  disconnect();
  if (retryMs > FIRST_RETRY_MS) setOffline("stream", true);
  timer = setTimeout(connect, retryMs * (1 + Math.random() / 2));
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

/** @param {MessageEvent<string>} event */
function receive(event) {
  /** @type {Update} */
  const update = JSON.parse(event.data);
  if (update.key !== undefined && update.key !== pageKey) {
    disconnect();
    // A page that may be on its way somewhere looks again later.
    if ("leaving" in document.body.dataset) timer = setTimeout(connect, FIRST_RETRY_MS);
    else location.reload();
    return;
  }
  applyUpdate(update);
  expectMore();
  if ("live" in document.body.dataset) return;
  document.body.dataset.live = "";
  retryMs = FIRST_RETRY_MS;
  setOffline("stream", false);
  document.dispatchEvent(new Event("trestle:live"));
}

applyVariables(document);
if (address) {
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => {
    setOffline("stream", true);
    retry();
  });
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}
