// The ways to correct a road, likeliest first.

import { command } from "/static/shell/table.js";
import { attempt, openSheet } from "./choices.js";
import { distance, part } from "./facts.js";
import { seatingFixes } from "./seating.js";

/**
 * @typedef {import("./facts.js").Facts} Facts
 * @typedef {import("./facts.js").Road} Road
 * @typedef {import("./choices.js").Choice} Choice
 */

const HEIGHTS = 12;
const SHAPES = 10;

/** @type {(count: number) => number[]} */
const oneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** @type {(road: Road, label: string, change: object) => Choice} */
const fix = (road, label, change) => ({
  label,
  act: () => attempt({ type: "correct", road: road.id, afresh: true, ...change }),
});

/**
 * @param {Facts} facts
 * @param {Road} road
 * @param {() => void} move starts moving it on the map
 */
export function openFixes(facts, road, move) {
  const newest = road.id === facts.roads.length - 1;
  const remove = { label: "Take it away", act: () => attempt({ type: "remove", road: road.id }) };
  const corrections = () => [
    ...heightFixes(facts, road),
    ...crossingFixes(facts, road),
    ...carFixes(road),
    ...startFixes(facts, road),
  ];
  const choices = [
    ...(newest ? otherReadings() : []),
    ...(road.start === null ? [] : corrections()),
    ...seatingFixes(facts, road),
    ...(facts.missions ? shapeFixes(facts, road) : []),
    { label: "Move it on the map", act: move },
    ...(newest ? [remove] : []),
  ];
  const firstOfItsName = (/** @type {Choice} */ choice) =>
    choices.find(({ label }) => label === choice.label) === choice;
  openSheet(`Fix ${road.name}`, choices.filter(firstOfItsName), "pairs");
}

/**
 * What else the referee thinks that it may have weighed.
 * @returns {Choice[]}
 */
function otherReadings() {
  return [...part("alternatives").children].map((button) => ({
    label: button.textContent ?? "",
    primary: true,
    act: () => command(JSON.parse(button.getAttribute("data-referee") ?? ""), { exact: true }),
  }));
}

/** @type {(facts: Facts, road: Road) => Choice[]} */
function heightFixes(facts, road) {
  const builtOn = facts.roads.some((other) => other.start === road.id);
  const step = road.junction ? road.height : road.from_height;
  const likely = [step + 1, step - 1]
    .filter((height) => height !== road.height && height >= (road.junction ? 2 : Number(builtOn)))
    .map((height) =>
      fix(road, height ? `${height} disc${height > 1 ? "s" : ""} high` : "An exit", { height }),
    );
  const top = fix(road, road.junction ? "Not a junction" : "A junction", {
    junction: !road.junction,
  });
  const anyHeight = oneTo(HEIGHTS).map((height) => {
    // Only a junction can be that high, and a player who says so need not be asked.
    const junction = height > 1 && (road.junction || Math.abs(height - road.from_height) !== 1);
    return fix(road, `${height}`, { height, junction });
  });
  return [
    ...likely,
    ...(road.height > 1 ? [top] : []),
    { label: "Another height…", act: () => openSheet("How many discs?", anyHeight, "grid") },
  ];
}

/** @type {(facts: Facts, road: Road) => Choice[]} */
function crossingFixes(facts, road) {
  /** @type {(other: number, side: string) => Choice} */
  const rule = (other, side) => {
    const passes = [...road.rulings.filter((pass) => pass.road !== other), { road: other, side }];
    const verb = { over: "Over", under: "Under" }[side] ?? "Misses";
    return fix(road, `${verb} ${facts.roads[other].name}`, { passes, cars: null });
  };
  const crossed = road.passes.flatMap(({ road: other, side }) => [
    rule(other, side === "over" ? "under" : "over"),
    rule(other, "clear"),
  ]);
  const missed = road.near.flatMap((other) => [rule(other, "over"), rule(other, "under")]);
  const choices = [...crossed, ...missed];
  const open = () => openSheet("How does it really pass?", choices);
  return choices.length ? [{ label: "Over or under…", act: open }] : [];
}

/** @type {(road: Road) => Choice[]} */
function carFixes(road) {
  const cars = road.cars.length;
  return [
    fix(road, "One car more", { cars: cars + 1 }),
    ...(cars ? [fix(road, "One car fewer", { cars: cars - 1 })] : []),
    ...(road.cars_agreed ? [fix(road, "The cars that it earns", { cars: null })] : []),
  ];
}

/** @type {(facts: Facts, road: Road) => Choice[]} */
function startFixes(facts, road) {
  const leaving = (/** @type {Road} */ column) =>
    facts.roads.filter((other) => other.start === column.id).length;
  return facts.roads
    .slice(0, road.id)
    .filter((other) => other.player === road.player && other.height && other.id !== road.start)
    .filter((other) => leaving(other) <= Number(other.junction))
    .filter((other) => Math.abs(distance(other.to, road.to) / facts.stick_mm - 1) < 0.25)
    .map((other) => fix(road, `Starts after ${other.name}`, { start: other.id }));
}

/** @type {(facts: Facts, road: Road) => Choice[]} */
function shapeFixes(facts, road) {
  return road.cars.map((current, car) => {
    const shapes = oneTo(SHAPES).map((shape) => ({
      label: `Shape ${shape}`,
      icon: `car-${shape}`,
      primary: shape === current,
      act: () => attempt({ type: "car-type", road: road.id, car, car_type: shape }),
    }));
    const label = road.cars.length > 1 ? `Shape of car ${car + 1}…` : "Shape of the car…";
    return { label, act: () => openSheet(`A car on ${facts.roads[road.id].name}`, shapes, "grid") };
  });
}
