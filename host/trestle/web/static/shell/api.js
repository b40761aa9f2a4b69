// One call to the host's JSON API.

/**
 * @typedef {object} Answer
 * @property {boolean} ok
 * @property {string} code "unreachable" if the host may not have heard
 * @property {string} sentence
 * @property {any} [data]
 */

const PATIENCE_MS = 8000;
const FILE_PATIENCE_MS = 60_000;
const UNREACHABLE = {
  ok: false,
  code: "unreachable",
  sentence: "Trestle is not answering. Check the Wi-Fi and try again.",
};

// crypto.randomUUID is missing on a plain-HTTP page.
export function newTapId() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/**
 * Never rejects.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] a file is sent as it is, anything else as JSON
 * @param {string} [tapId] calls with the same id count once
 * @returns {Promise<Answer>}
 */
export async function call(method, path, body, tapId = newTapId()) {
  try {
    const response = await fetch(path, {
      method,
      headers: { "Content-Type": "application/json", "Idempotency-Key": tapId },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(body instanceof Blob ? FILE_PATIENCE_MS : PATIENCE_MS),
    });
    const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
    const data = isJson ? await response.json() : undefined;
    if (response.ok) return { ok: true, code: "", sentence: "", data };
    if (data) return { ok: false, code: data.code, sentence: data.sentence };
    // A proxy speaks for a host that is down.
    if (response.status >= 502) return UNREACHABLE;
    return { ok: false, code: "refused", sentence: `Trestle refused: ${response.statusText}.` };
  } catch {
    return UNREACHABLE;
  }
}
