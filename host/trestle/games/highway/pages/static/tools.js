// What the map does at any moment. Each tool positions one piece and offers what to do with it.

import { command } from "/static/shell/table.js";
import { attempt, openSheet, SLACK_MM } from "./choices.js";
import { clamp, distance, heading, nearest, stride, withinReach } from "./facts.js";
import { band, circle, line, stick } from "./sketch.js";

/**
 * @typedef {import("./facts.js").Facts} Facts
 * @typedef {import("./facts.js").Point} Point
 * @typedef {import("./facts.js").Road} Road
 * @typedef {import("./facts.js").End} End
 * @typedef {import("./choices.js").Choice} Choice
 *
 * @typedef {object} Tool
 * @property {() => {hint: string, shapes?: Element[], choices?: Choice[], player?: number}} view
 * @property {(at: Point, pressed: boolean) => void} [drag] `pressed` as the finger comes down
 * @property {() => [Point, Point] | undefined} [placed] an entrance's ends, once it has been moved
 * @property {(at: Point) => unknown} [tap]
 * @property {(now: Facts) => boolean} [isStale] what it was taken up for is gone
 * @property {(right: number, up: number) => void} [nudge] the arrow keys
 */

const DEGREE = Math.PI / 180;
const STEP_MM = 5;
const GRIP_MM = 35;

/** @type {(degrees: number, turn: (radians: number) => void) => Choice[]} */
const turnButtons = (degrees, turn) => [
  {
    label: "Turn anticlockwise",
    icon: "anticlockwise",
    repeats: true,
    act: () => turn(degrees * DEGREE),
  },
  { label: "Turn clockwise", icon: "clockwise", repeats: true, act: () => turn(-degrees * DEGREE) },
];

/** @type {(road: Road) => (now: Facts) => boolean} */
const isGone = (road) => (now) =>
  now.roads[road.id]?.player !== road.player || now.roads[road.id].start !== road.start;

/** @type {(at: Point, right: number, up: number, facts: Facts) => Point} */
const shifted = ([x, y], right, up, { half_mm: half }) => [
  clamp(x + right * STEP_MM, -half, half),
  clamp(y + up * STEP_MM, -half, half),
];

/** @type {(from: Point, to: Point) => string} */
function bearing(from, to) {
  const degrees = Math.round(450 - heading(from, to) / DEGREE) % 360;
  return `${Math.round(distance(from, to))} mm at ${degrees}°`;
}

/**
 * The far end of a stick that swings about a column.
 * @type {(from: Point, to: Point, reach: Point, radians: number, mm?: number) => Point}
 */
function swung(from, to, reach, radians, mm = 0) {
  const wanted = stride(from, heading(from, to) + radians, distance(from, to) + mm);
  return withinReach(from, wanted, reach);
}

/**
 * A new entrance, or one being moved.
 * @param {Facts} facts
 * @param {number} player
 * @param {[Point, Point]} ends its foot and its column, to begin with
 * @param {{road: Road, done: () => void}} [fixing]
 * @returns {Tool}
 */
export function entranceTool(facts, player, ends, fixing) {
  let column = ends[1];
  let outward = heading(column, ends[0]);
  let turned = Boolean(fixing);
  let holdingFoot = false;
  const foot = () => stride(column, outward, facts.stick_mm);
  const build = () => {
    const move = fixing
      ? { type: "correct", road: fixing.road.id, afresh: true }
      : { type: "entrance", player };
    return attempt({ ...move, from_mm: foot(), to_mm: column, slack_mm: SLACK_MM }, fixing?.done);
  };
  const turn = (/** @type {number} */ radians) => {
    outward += radians;
    turned = true;
  };
  return {
    view: () => ({
      player,
      hint: `${facts.players[player].name}’s entrance: tap where its column stands, and drag the ramp’s foot round.`,
      shapes: [...stick(foot(), column), circle("handle is-foot", foot(), 11)],
      choices: [
        { label: fixing ? "Save" : "Build the entrance", primary: true, act: build },
        ...(fixing ? [{ label: "Cancel", act: fixing.done }] : []),
        ...turnButtons(15, turn),
      ],
    }),
    drag(at, pressed) {
      if (pressed) holdingFoot = distance(at, foot()) < GRIP_MM;
      if (holdingFoot) return turn(heading(column, at) - outward);
      column = at;
      if (!turned) outward = heading([0, 0], at);
    },
    nudge(right, up) {
      column = shifted(column, right, up, facts);
    },
    isStale: fixing && isGone(fixing.road),
    placed: () =>
      turned || column !== facts.players[player].plot?.[1] ? [foot(), column] : undefined,
  };
}

/**
 * @param {Facts} facts
 * @param {number} player whose turn it is, or who begins
 * @returns {Tool}
 */
export function roadTool(facts, player) {
  const at = (/** @type {End} */ end) => facts.roads[end.id].to;
  const own = facts.ends.filter((end) => facts.roads[end.id].player === player);
  let ends = own;
  let end = ends[ends.length - 1];
  /** @type {Point | undefined} */
  let to;
  const swing = (/** @type {number} */ radians, mm = 0) => {
    to = swung(at(end), to ?? [0, 0], end.reach, radians, mm);
  };

  /** @type {(build: import("./facts.js").Build) => Choice} */
  const choice = ({ height, junction, reach }) => {
    const step = `${height > facts.roads[end.id].height ? "Up" : "Down"} to ${height}`;
    const begins = facts.roads.length === facts.players.length;
    const move = { type: "road", start: end.id, height, junction, begins, slack_mm: SLACK_MM };
    return {
      label: junction ? `${height}` : height ? step : "Exit",
      primary: !junction && height > 0,
      disabled: !to,
      act: () => to && attempt({ ...move, to_mm: withinReach(at(end), to, reach) }),
    };
  };
  const startAt = (/** @type {End} */ other) => ({
    label: `Build from ${other.name}`,
    act() {
      [ends, end, to] = [[other], other, undefined];
    },
  });
  const more = () =>
    openSheet("Something else", [
      ...[...own, ...facts.ends.filter((other) => !own.includes(other))].map(startAt),
      {
        label: `${facts.players[player].name} cannot build, and retires`,
        act: () => attempt({ type: "retire", player }),
      },
    ]);

  return {
    view() {
      const builder = facts.roads[end.id].player;
      const { name } = facts.players[builder];
      const junctions = end.builds.filter((build) => build.junction).map(choice);
      const junction = () => openSheet("How high, with the yellow disc?", junctions, "grid");
      return {
        player: builder,
        hint: to
          ? `${name}: ${bearing(at(end), to)}. Now choose the height.`
          : `${name} builds. Tap the ring where the stick ends.`,
        shapes: to
          ? [band(at(end), end.reach), ...stick(at(end), to)]
          : ends.map((open) => band(at(open), open.reach)),
        choices: [
          ...end.builds.filter((build) => !build.junction).map(choice),
          ...(junctions.length ? [{ label: "Junction…", disabled: !to, act: junction }] : []),
          { label: "Something else…", act: more },
          ...turnButtons(2, swing),
        ],
      };
    },
    drag(point, pressed) {
      const offRing = (/** @type {End} */ open) =>
        Math.abs(distance(at(open), point) - facts.stick_mm);
      if (pressed) end = nearest(ends, offRing) ?? end;
      to = withinReach(at(end), point, end.reach);
    },
    nudge: (right, up) => swing(-right * 3 * DEGREE, up * STEP_MM),
  };
}

/**
 * Moves the far end of a road that stands.
 * @param {Facts} facts
 * @param {Road} road
 * @param {() => void} done
 * @returns {Tool}
 */
export function moveRoadTool(facts, road, done) {
  if (road.start === null)
    return entranceTool(facts, road.player, [road.from, road.to], { road, done });
  let { to } = road;
  const swing = (/** @type {number} */ radians, mm = 0) => {
    to = swung(road.from, to, road.reach, radians, mm);
  };
  const save = () =>
    attempt({ type: "correct", road: road.id, to_mm: to, slack_mm: SLACK_MM, afresh: true }, done);
  return {
    isStale: isGone(road),
    view: () => ({
      player: road.player,
      hint: `Tap where ${road.name} really ends (${bearing(road.from, to)}).`,
      shapes: [band(road.from, road.reach), ...stick(road.from, to)],
      choices: [
        { label: "Save", primary: true, act: save },
        { label: "Cancel", act: done },
        ...turnButtons(2, swing),
      ],
    }),
    drag(point) {
      to = withinReach(road.from, point, road.reach);
    },
    nudge: (right, up) => swing(-right * 3 * DEGREE, up * STEP_MM),
  };
}

/**
 * @param {Facts} facts
 * @param {import("./facts.js").CityObject} thing with no id if it is new
 * @param {string} name
 * @param {() => void} done
 * @returns {Tool}
 */
export function objectTool(facts, { id, kind, size, at, angle }, name, done) {
  let radians = angle * DEGREE;
  const put = () => {
    const angle_deg = Math.round(radians / DEGREE) % 360;
    return attempt({ type: "object", id, kind, at_mm: at, size_mm: size, angle_deg }, done);
  };
  const remove = { label: "Remove", act: () => attempt({ type: "remove-object", id }, done) };
  const turn = (/** @type {number} */ by) => {
    radians += by;
  };
  const arch = () => line("arch", stride(at, radians, size / 2), stride(at, radians, -size / 2));
  return {
    isStale: (now) => id !== undefined && !now.objects.some((t) => t.id === id && t.kind === kind),
    view: () => ({
      hint: `${name}: tap where it stands.`,
      shapes: [circle("footprint", at, size / 2), ...(kind === "rainbow" ? [arch()] : [])],
      choices: [
        { label: "Put it here", primary: true, act: put },
        ...(id === undefined ? [] : [remove]),
        { label: "Cancel", act: done },
        ...(kind === "rainbow" ? turnButtons(15, turn) : []),
      ],
    }),
    drag(point) {
      at = point;
    },
    nudge(right, up) {
      at = shifted(at, right, up, facts);
    },
  };
}

/**
 * Tells the referee of a place: where a pad lies, or the answer to its question.
 * @param {Facts} facts
 * @param {string} hint
 * @param {object} tap the command, less its place
 * @param {() => void} done
 * @returns {Tool}
 */
export function pointTool(facts, hint, tap, done) {
  /** @type {Point | undefined} */
  let at;
  const send = async () => (await command({ ...tap, at_mm: at })).ok && done();
  return {
    view: () => ({
      hint,
      shapes: at ? [circle("footprint", at, 16)] : [],
      choices: [
        { label: "It is here", disabled: !at, act: send },
        { label: "Not now", act: done },
      ],
    }),
    drag(point) {
      at = point;
    },
    tap: send,
    nudge(right, up) {
      at = shifted(at ?? [0, 0], right, up, facts);
    },
  };
}
