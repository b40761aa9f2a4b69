// A shared worker. A browser allows six connections to a host, so its further live pages all get
// their updates through this one.

// Pages that open together are asked for together.
const GATHER_MS = 50;
/** @type {Map<MessagePort, string>} each page's own stream */
const pages = new Map();
/** @type {EventSource | undefined} */
let source;
let timer = 0;

function connect() {
  source?.close();
  const addresses = [...new Set(pages.values())];
  if (!addresses.length) return;
  source = new EventSource(`/streams?${new URLSearchParams(addresses.map((a) => ["page", a]))}`);
  source.addEventListener("message", ({ data }) => {
    const [index, update] = JSON.parse(data);
    for (const [port, address] of pages) {
      port.postMessage(address === addresses[index] ? update : "beat");
    }
  });
  source.addEventListener("beat", () => tellAll("beat"));
  source.addEventListener("error", () => {
    source?.close();
    tellAll("error");
    pages.clear(); // each asks again in its own time
  });
}

/** @param {string} what */
function tellAll(what) {
  for (const port of pages.keys()) port.postMessage(what);
}

addEventListener("connect", (event) => {
  const [port] = /** @type {MessageEvent} */ (event).ports;
  // A page sends the address of its stream, and null when it leaves.
  port.onmessage = ({ data: address }) => {
    if (address) pages.set(port, address);
    else pages.delete(port);
    // A page that has just come must begin with a whole frame, so the old stream ends at once.
    source?.close();
    clearTimeout(timer);
    timer = setTimeout(connect, GATHER_MS);
  };
});
