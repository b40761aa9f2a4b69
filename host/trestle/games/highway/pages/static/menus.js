// The tools that pick something on the map rather than position it.

import { command } from "/static/shell/table.js";
import { openSheet } from "./choices.js";
import { distance, distanceToRoad, nearest, part } from "./facts.js";
import { objectTool, pointTool } from "./tools.js";

/**
 * @typedef {import("./facts.js").Facts} Facts
 * @typedef {import("./facts.js").Road} Road
 * @typedef {import("./facts.js").Point} Point
 * @typedef {import("./tools.js").Tool} Tool
 * @typedef {(make: (done: () => void) => Tool) => void} Begin takes up a tool until it is done
 */

const NEAR_MM = 30;
const ON_COLUMN_MM = 14;
/** @type {Record<string, string>} */
const OBJECT_NAMES = {
  building: "Building",
  tower: "Tower",
  airport: "Airport",
  green: "Green area",
  rainbow: "Rainbow",
  development: "Development area",
};

/** @type {(facts: Facts, at: Point) => Road | undefined} */
const columnAt = (facts, at) =>
  nearest(
    facts.roads.filter((road) => road.height),
    (road) => distance(at, road.to),
    ON_COLUMN_MM,
  );

/** @type {(facts: Facts, at: Point) => Road | undefined} */
const roadAt = (facts, at) => nearest(facts.roads, (road) => distanceToRoad(at, road), NEAR_MM);

/** @type {(facts: Facts, following: boolean, fix: (road: Road) => void) => Tool} */
export function fixTool(facts, following, fix) {
  const watching = following && facts.turn !== null ? "Trestle is following, so just build. " : "";
  return {
    view: () => ({ hint: `${watching}Tap a road to correct it.` }),
    tap(at) {
      const road = columnAt(facts, at) ?? roadAt(facts, at);
      if (road) fix(road);
    },
  };
}

/** @type {(facts: Facts, pads: import("./facts.js").Pad[], begin: Begin) => Tool} */
export function cityTool(facts, pads, begin) {
  /** @type {(thing: import("./facts.js").CityObject) => void} */
  const hold = (thing) => begin((done) => objectTool(facts, thing, OBJECT_NAMES[thing.kind], done));
  const add = Object.entries(OBJECT_NAMES).map(([kind, label]) => ({
    label,
    act: () => hold({ kind, at: [0, 0], size: facts.object_mm[kind], angle: 0 }),
  }));
  const movable = [
    ...facts.objects.map((thing) => ({
      label: `${OBJECT_NAMES[thing.kind]} at ${thing.at.map(Math.round).join(", ")}`,
      at: thing.at,
      radius: thing.size / 2,
      act: () => hold(thing),
    })),
    ...pads.map(({ name, at_mm, tap }) => ({
      label: `${at_mm ? "Move" : "Place"} ${name}`,
      at: at_mm,
      radius: 0,
      act: () => begin((done) => pointTool(facts, `Tap where ${name} lies.`, tap, done)),
    })),
  ];
  const list = {
    label: pads.length ? "Place pads or move objects…" : "Move or remove…",
    act: () => openSheet("Which one?", movable, "pairs"),
  };
  return {
    view: () => ({
      hint: "Add what stands on the table, or tap something to move it.",
      choices: [...add, ...(movable.length ? [list] : [])],
    }),
    tap(point) {
      const near = movable.filter(({ at, radius }) => at && distance(at, point) < radius + NEAR_MM);
      nearest(near, ({ at }) => distance(at ?? point, point))?.act();
    },
  };
}

/**
 * The pieces that could have fallen, each with the command that marks or unmarks it.
 * @returns {[id: string, label: string, toggle: {fell: boolean}][]}
 */
const suspects = () => JSON.parse(part("pieces")?.dataset.pieces ?? "[]");

export function openSuspects() {
  const standing = suspects().filter(([, , toggle]) => toggle.fell);
  openSheet(
    standing.length < suspects().length ? "What else fell?" : "What fell?",
    standing.map(([, label, toggle]) => ({ label, act: () => command(toggle) })),
  );
}

/** @type {(facts: Facts) => Tool} */
export function wreckTool(facts) {
  return {
    view: () => ({ hint: "" }),
    tap(at) {
      const spots = facts.roads.flatMap((road) => [
        ...(road.height ? [{ id: `column-${road.id}`, at: road.to }] : []),
        ...road.cars_at.map((at, car) => ({ id: `car-${road.id}-${car}`, at })),
      ]);
      const spot = nearest(spots, (each) => distance(at, each.at), ON_COLUMN_MM);
      const tapped = spot?.id ?? `road-${roadAt(facts, at)?.id}`;
      const [, , toggle] = suspects().find(([id]) => id === tapped) ?? [];
      if (toggle) command(toggle);
    },
  };
}
