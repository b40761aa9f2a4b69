// Shapes for the piece that a player is still positioning.

/** @typedef {import("./facts.js").Point} Point */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/** @type {(kind: string, at: Point, radius: number) => Element} */
export const circle = (kind, [x, y], r) => shape("circle", { class: kind, cx: x, cy: -y, r });

/** @type {(kind: string, from: Point, to: Point) => Element} */
export const line = (kind, [x1, y1], [x2, y2]) =>
  shape("line", { class: kind, x1, y1: -y1, x2, y2: -y2 });

/**
 * The band in which a stick from `centre` can end.
 * @type {(centre: Point, reach: Point) => Element}
 */
export function band(centre, [shortest, longest]) {
  const ring = circle("reach", centre, (shortest + longest) / 2);
  ring.setAttribute("stroke-width", `${longest - shortest}`);
  return ring;
}

/** @type {(from: Point, to: Point) => Element[]} */
export const stick = (from, to) => [
  line("casing", from, to),
  line("paint", from, to),
  circle("handle", to, 14),
];
