// What the host tells the map editor (desk.py), and plane geometry to go with it.

/**
 * @typedef {[number, number]} Point millimetres east and north of the centre
 * @typedef {{road: number, side: string}} Pass
 * @typedef {{height: number, junction: boolean, reach: Point}} Build
 * @typedef {{id: number, name: string, reach: Point, builds: Build[]}} End
 * @typedef {{id?: number, kind: string, at: Point, size: number, angle: number}} CityObject
 * @typedef {{name: string, colour: string, plot: [Point, Point] | null}} Player
 *   `plot` suggests a foot and a column, until the player has an entrance
 * @typedef {{name: string, at_mm: Point | null, tap: object}} Pad
 * @typedef {{following: boolean, tap: object | null, pads: Pad[]}} Report
 *
 * @typedef {object} Road
 * @property {number} id
 * @property {number} player
 * @property {string} name
 * @property {number | null} start
 * @property {Point} from
 * @property {Point} to
 * @property {number} from_height
 * @property {number} height
 * @property {boolean} junction
 * @property {Point} reach the shortest and longest that it may be
 * @property {(number | null)[]} cars their shapes
 * @property {Point[]} cars_at
 * @property {boolean} cars_agreed players have said how many there are
 * @property {Pass[]} passes how it crosses earlier roads
 * @property {Pass[]} rulings what players have said about that
 * @property {number[]} near earlier roads that it only just misses
 *
 * @typedef {object} Facts
 * @property {number} half_mm
 * @property {number} stick_mm
 * @property {number | null} turn
 * @property {number[]} builders who may build next: several, until the first road
 * @property {number | null} first who begins, once that is known
 * @property {boolean} missions
 * @property {string[]} overrulable
 * @property {Player[]} players
 * @property {Road[]} roads
 * @property {End[]} ends
 * @property {CityObject[]} objects
 * @property {Record<string, number>} object_mm
 */

/** @param {string} name */
export function part(name) {
  return /** @type {HTMLElement} */ (document.getElementById(`highway-${name}`));
}

/** @returns {Facts} */
export function readFacts() {
  return JSON.parse(part("facts").dataset.facts ?? "");
}

/** @returns {Report} */
export function readReport() {
  const json = part("report")?.dataset.report;
  return json ? JSON.parse(json) : { following: false, tap: null, pads: [] };
}

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);

/** @type {(from: Point, to: Point) => number} */
export const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: Point, radians: number, mm: number) => Point} */
export const stride = (from, radians, mm) => [
  Math.round(10 * (from[0] + mm * Math.cos(radians))) / 10,
  Math.round(10 * (from[1] + mm * Math.sin(radians))) / 10,
];

/**
 * The nearest place to `wanted` that a stick from `from` can end.
 * @type {(from: Point, wanted: Point, reach: Point) => Point}
 */
export const withinReach = (from, wanted, [shortest, longest]) =>
  stride(from, heading(from, wanted), clamp(distance(from, wanted), shortest + 1, longest - 1));

/** @type {(point: Point, road: Road) => number} */
export function distanceToRoad(point, { from, to }) {
  const along = distance(from, point) * Math.cos(heading(from, point) - heading(from, to));
  return distance(point, stride(from, heading(from, to), clamp(along, 0, distance(from, to))));
}

/**
 * @template T
 * @param {T[]} things
 * @param {(thing: T) => number} gap
 * @returns {T | undefined} the one with the smallest gap, if that is within `most`
 */
export function nearest(things, gap, most = Number.POSITIVE_INFINITY) {
  return things.filter((thing) => gap(thing) <= most).sort((a, b) => gap(a) - gap(b))[0];
}
