// A real board while its player checks it: what each cell holds, and what else it might.

/**
 * @typedef {object} Box what this game can put on a board
 * @property {Record<string, [string, string]>} tiles the piece of each, and its description
 * @property {Record<string, "cell" | "exit" | "corner">} marks where each goes
 * @property {Record<string, [number, string]>} exits the side and the kind
 *
 * @typedef {object} Draft
 * @property {number} after
 * @property {Record<string, string>} cells a tile, or a mark that fills the cell
 * @property {Record<string, string>} marks the other marks
 * @property {Record<string, string>} before `cells` as last confirmed
 * @property {string[]} rolled the pieces and symbols since then
 * @property {{text: string, mark: string | null, cells: number}[]} asks
 * @property {string[]} [unsure] this and the rest only from a photo
 * @property {Record<string, string[]>} [runners_up]
 * @property {[number, number][]} [corners]
 * @property {string} [advice]
 */

export const EMPTY = "....";
const COLUMNS = "ABCDEFG";
const ROWS = [..."1234567"].map((row) => [...COLUMNS].map((column) => column + row));
const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const FROM_PHOTO = 3;

/**
 * How many sides of `label` would join a route or an exit in that cell; -1 if one would clash.
 * @type {(box: Box, draft: Draft, cell: string, label: string) => number}
 */
export function joins(box, draft, cell, label) {
  if (!box.tiles[label]) return 0;
  let count = 0;
  for (const [side, [across, down]] of STEPS.entries()) {
    const other = ROWS[Number(cell[1]) - 1 + down]?.[COLUMNS.indexOf(cell[0]) + across];
    const [exitSide, exitKind] = box.exits[cell] ?? [];
    const held = draft.cells[other];
    const ours = label[side].toUpperCase();
    const route = box.tiles[held] ? held[(side + 2) % 4].toUpperCase() : ".";
    const theirs = exitSide === side ? exitKind : held === "rainbow" ? ours : route;
    if (ours === "." || theirs === ".") continue;
    if (ours !== theirs) return -1;
    count += 1;
  }
  return count;
}

/**
 * What was rolled and is not on the board, leaving `except` out of the count.
 * @type {(box: Box, draft: Draft, except?: string) => string[]}
 */
export function undrawn(box, draft, except) {
  const left = [...draft.rolled];
  for (const [cell, label] of Object.entries(draft.cells)) {
    const index = left.indexOf(box.tiles[label]?.[0] ?? label);
    if (index >= 0 && cell !== except && label !== draft.before[cell]) left.splice(index, 1);
  }
  return left;
}

/**
 * Everything that a cell could be changed to: the likely few, and the rest.
 * @type {(box: Box, draft: Draft, cell: string) => [string[], string[]]}
 */
export function choices(box, draft, cell) {
  const fit = (/** @type {string} */ label) => joins(box, draft, cell, label);
  const tiles = Object.keys(box.tiles).sort((a, b) => fit(b) - fit(a));
  const marks = Object.keys(box.marks).filter((m) => box.marks[m] !== "exit" || box.exits[cell]);
  const left = undrawn(box, draft, cell);
  const seen = (draft.runners_up?.[cell] ?? []).filter((l) => box.tiles[l] || box.marks[l]);
  const likely = new Set([
    ...seen.slice(0, FROM_PHOTO),
    ...tiles.filter((tile) => left.includes(box.tiles[tile][0]) && fit(tile) > 0),
    ...marks.filter((mark) => left.includes(mark) || draft.marks[cell] === mark),
    EMPTY,
  ]);
  const others = [...marks, ...tiles].filter((label) => !likely.has(label));
  likely.delete(draft.cells[cell] ?? EMPTY);
  return [[...likely], others];
}

/**
 * A mark that shares its cell comes off if it is chosen again.
 * @type {(box: Box, draft: Draft, cell: string, label: string) => void}
 */
export function put(box, draft, cell, label) {
  if ((box.marks[label] ?? "cell") !== "cell") {
    if (draft.marks[cell] === label) delete draft.marks[cell];
    else draft.marks[cell] = label;
    return;
  }
  if (label === EMPTY) delete draft.cells[cell];
  else draft.cells[cell] = label;
  if (box.tiles[label] && draft.marks[cell] === "alien") delete draft.marks[cell];
  draft.unsure = draft.unsure?.filter((other) => other !== cell);
}

/** @type {(box: Box, draft: Draft) => string} */
export function notation(box, draft) {
  const tile = (/** @type {string} */ at) => (box.tiles[draft.cells[at]] ? draft.cells[at] : EMPTY);
  const marks = [...Object.entries(draft.cells), ...Object.entries(draft.marks)]
    .filter(([, label]) => box.marks[label])
    .map(([cell, label]) => `${label}: ${cell}`);
  return [...ROWS.map((row) => row.map(tile).join(" ")), ...marks].join("\n");
}
