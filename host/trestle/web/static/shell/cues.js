// Which of the host's cues are new to this screen. That is kept across a reload.

/**
 * @typedef {object} Cue
 * @property {number | string} key a move's cue has a number, and one that stands for a while its words
 * @property {string} full
 * @property {string} brief
 * @property {string | null} sound
 * @property {boolean} urgent
 * @property {boolean} patient
 * @typedef {{game: string, revision: number, cues: Cue[]}} Sheet
 * @typedef {{game: string, revision: number, said: string[], held: string[]}} Memory
 */

const STORAGE_KEY = `cues ${document.body.dataset.stream}`;
let memory = recall();

/** @returns {Memory | null | undefined} undefined if there is no telling what was said */
function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return undefined;
  }
}

function save() {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(memory));
  } catch {
    // With storage turned off, a page that loads says nothing until something changes.
  }
}

/** @returns {Sheet | null} null at a free table */
export function readSheet() {
  return JSON.parse(document.querySelector("[data-cues]")?.getAttribute("data-cues") ?? "null");
}

/**
 * The cues of moves made since the last sheet, and the standing ones that have not been said.
 * @param {Sheet} sheet
 * @param {boolean} afterGap the page has just loaded or reconnected, so those moves are old
 */
export function unsaid({ game, revision, cues }, afterGap) {
  const standing = cues.flatMap(({ key }) => (typeof key === "string" ? [key] : []));
  const followed = memory?.game === game;
  if (!(memory && followed)) {
    memory = { game, revision: 0, said: memory === undefined ? standing : [], held: [] };
  }
  // A fall that nobody has dealt with is never old.
  const newest = cues.findLast(({ key }) => typeof key === "number");
  const missed = followed && newest?.urgent ? Number(newest.key) - 1 : revision;
  const known = afterGap ? Math.max(missed, memory.revision) : memory.revision;
  const before = [...new Set([...memory.said, ...memory.held])];
  // A host that has restarted takes a moment to hear its sensors, and so to say all that it did.
  const held = revision !== memory.revision ? [] : afterGap ? before : memory.held;
  const said = standing.filter((key) => before.includes(key));
  memory = { game, revision, said, held };
  save();
  return cues.filter(({ key }) => (typeof key === "number" ? key > known : !said.includes(key)));
}

/** @param {Cue} cue */
export function markSaid({ key }) {
  if (typeof key === "number" || !memory) return;
  memory.said.push(key);
  save();
}
