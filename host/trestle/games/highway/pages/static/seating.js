// Correcting whose entrance is whose, and who began.

import { attempt, openSheet, playerChoices } from "./choices.js";

/**
 * @typedef {import("./facts.js").Facts} Facts
 * @typedef {import("./facts.js").Road} Road
 */

/** @type {(facts: Facts) => number[]} */
const owners = (facts) =>
  facts.roads.filter((road) => road.start === null).map((road) => road.player);

/**
 * An entrance offers both. So does the first road, where the mistake usually shows.
 * @type {(facts: Facts, road: Road) => import("./choices.js").Choice[]}
 */
export function seatingFixes(facts, road) {
  const seats = facts.players.length;
  if (road.id > seats) return [];
  const entrance = road.start === null ? road : facts.roads[road.start];
  const opener = facts.roads[seats]?.player;
  /** @type {(title: string, now: number | null, change: (seat: number) => object) => void} */
  const ask = (title, now, change) => {
    const choose = (/** @type {number} */ seat) =>
      seat === now || attempt({ type: "seating", ...change(seat) });
    openSheet(title, playerChoices(facts, now, choose), "pairs");
  };

  const swap = (/** @type {number} */ seat) => {
    const before = owners(facts);
    const was = before[entrance.id];
    return { owners: before.map((each) => (each === was ? seat : each === seat ? was : each)) };
  };
  const lead = (/** @type {number} */ seat) => {
    const by = seat - (opener ?? seat) + seats;
    return { owners: owners(facts).map((each) => (each + by) % seats), first: seat };
  };

  const whose = {
    label: "Whose is it?",
    act: () => ask("Whose highway is this? The two players swap.", entrance.player, swap),
  };
  const begins = { label: "Who begins?", act: () => ask("Who begins?", facts.first, lead) };
  const began = {
    label: "Who began?",
    act: () => ask("Who laid the first road? Every highway moves round to match.", opener, lead),
  };
  if (facts.roads.length < seats) return [whose];
  return [whose, opener === undefined ? begins : began];
}
