// Keeps the page's regions up to date from its one event stream.

import { applyVariables, arrange, morph } from "./morph.js";
import { setOffline } from "./notify.js";

/**
 * @typedef {object} Update
 * @property {Record<string, string>} regions
 * @property {string} [key]
 * @property {string[]} [order]
 * @property {Record<string, number>} [counters] which version of the table this is
 * @property {boolean} [crowded] this browser is running out of connections
 */

// The host sends something every five seconds. A dead Wi-Fi link reports no error of its own.
const SILENCE_MS = 12_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const CATCH_UP_MS = 8000;
const UNCONFIRMED_MS = 2000;

const { stream: address, key: pageKey } = document.body.dataset;
/** @type {{close: () => void} | undefined} */
let source;
let sharing = false;
let timer = 0;
let retryMs = FIRST_RETRY_MS;

/** @param {Update} update */
export function applyUpdate({ order, regions, counters }) {
  const focused = document.activeElement;
  Object.assign(document.body.dataset, counters);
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

/**
 * Resolves once the page shows that version of the table. A host that restarts counts afresh, and
 * a page whose stream is down cannot wait for ever.
 * @param {number} version
 */
export function showing(version) {
  const shown = () => Number(document.body.dataset.version) >= version;
  if (shown()) return;
  return new Promise((resolve) => {
    const waiting = new AbortController();
    const done = () => {
      clearTimeout(patience);
      waiting.abort();
      resolve(null);
    };
    const patience = setTimeout(done, CATCH_UP_MS);
    document.addEventListener("trestle:swap", () => shown() && done(), waiting);
    document.addEventListener("trestle:live", done, waiting);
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
  source = undefined;
  delete document.body.dataset.live;
}

function connect() {
  disconnect();
  // A browser allows six connections to a host, so hidden tabs give theirs up.
  if (!address || document.hidden) return;
  source = sharing ? sharedStream(address) : ownStream(address);
  expectMore();
}

/** @param {string} address */
function ownStream(address) {
  const stream = new EventSource(address);
  stream.addEventListener("message", ({ data }) => receive(JSON.parse(data)));
  stream.addEventListener("beat", expectMore);
  stream.addEventListener("fall", raiseAlarm);
  stream.addEventListener("error", retry);
  return stream;
}

// Word of a fall comes ahead of its update, which replaces what the stage kept ready for it.
function raiseAlarm() {
  for (const ready of document.querySelectorAll("template[data-on-fall]")) {
    const alarm = /** @type {HTMLTemplateElement} */ (ready).content.children[0].cloneNode(true);
    ready.after(alarm);
    setTimeout(() => alarm.parentNode?.removeChild(alarm), UNCONFIRMED_MS);
  }
}

/** @param {string} address */
function sharedStream(address) {
  const { port } = new SharedWorker("/static/shell/shared-stream.js");
  port.onmessage = ({ data }) => {
    if (data === "beat") expectMore();
    else if (data === "error") retry();
    else receive(data);
  };
  port.postMessage(address);
  return {
    close() {
      port.onmessage = null;
      port.postMessage(null);
    },
  };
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

/** @param {Update} update */
function receive(update) {
  if (update.crowded && "SharedWorker" in window) {
    sharing = true;
    return connect();
  }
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
