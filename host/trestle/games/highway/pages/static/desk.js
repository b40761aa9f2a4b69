// The phone's map: chooses the tool for the moment, and feeds it taps, drags and keys.

import { onTap, whileBusy } from "/static/shell/controls.js";
import { onSwap, page, play } from "/static/shell/table.js";
import { closeStaleSheet, hideRefusal, offer, playerChoices } from "./choices.js";
import { clamp, distance, part, readFacts, readReport, stride } from "./facts.js";
import { openFixes } from "./fixes.js";
import { cityTool, fixTool, openSuspects, wreckTool } from "./menus.js";
import { entranceTool, moveRoadTool, pointTool, roadTool } from "./tools.js";

/**
 * @typedef {import("./facts.js").Point} Point
 * @typedef {import("./tools.js").Tool} Tool
 */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {import("./facts.js").Facts} */
let facts;
/** @type {Tool} */
let tool;
/** @type {Tool | undefined} a job in hand, which outlasts other players' moves */
let errand;
/** @type {string | undefined} */
let chosenMode;
/** @type {number | undefined} whom this phone builds for, while several may build */
let builder;
let stageOfPlay = "";
let situation = "";
let asked = "null";
let city = "";
let quarterTurns = 0;

/** @param {HTMLElement} stage */
export function startDesk(stage) {
  onSwap(() => part("facts") && refresh(stage));
  onTap("data-fix", (id) => fix(facts.roads[Number(id)]));
  onTap("data-pieces", openSuspects);
  // Any button may have changed the tool or its piece.
  stage.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("#highway-spin")) {
      quarterTurns = (quarterTurns + 1) % 4;
      stage.style.setProperty("--spin", `${quarterTurns * 90}deg`);
    }
    if (target instanceof HTMLInputElement && target.name === "highway-tool") {
      [chosenMode, errand] = [target.value, undefined];
    }
    if (part("facts")) refresh(stage);
  });
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
    stage.addEventListener(type, (event) => event.target === part("map") && point(event));
  }
  stage.addEventListener("keydown", (event) => event.target === part("map") && press(event));
  stage.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(/** @type {Element} */ (event.target), () => submit(event));
  });
}

/** @param {HTMLElement} stage */
function refresh(stage) {
  facts = readFacts();
  const report = readReport();
  const halted = Boolean(stage.querySelector(".halted"));
  const usual = report.following ? "fix" : "build";
  const wanted = chosenMode ?? usual;
  const mode = wanted === "build" && facts.turn === null ? "fix" : wanted;

  const question = JSON.stringify(report.tap);
  if (question !== asked) {
    [asked, errand] = [question, undefined];
    const { tap } = report;
    if (tap) begin((done) => pointTool(facts, "Tap the place on the map.", tap, done));
  }
  if (halted) errand = undefined;
  if (errand?.isStale?.(facts)) errand = undefined;
  dropStaleChoices(halted);

  const handedOn = keepBuilder();
  const plot = builder === undefined ? null : facts.players[builder].plot;
  // A piece being positioned stays put through updates that do not concern it, such as the
  // other players' entrances.
  const roads = facts.roads.map(({ to, height, junction }) => [to, height, junction]);
  const now = JSON.stringify([mode, halted, builder, plot ? facts.stick_mm : [facts.ends, roads]]);
  if (now !== situation) hideRefusal();
  if (halted) tool = wreckTool(facts);
  else if (mode === "city") tool = cityTool(facts, report.pads, begin);
  else if (mode === "fix" || builder === undefined) tool = fixTool(facts, report.following, fix);
  else if (now !== situation) {
    const placed = handedOn ? undefined : tool?.placed?.();
    tool = plot ? entranceTool(facts, builder, placed ?? plot) : roadTool(facts, builder);
  }
  situation = now;
  offerBuilders(
    mode === "build" && !errand && (Boolean(plot) || facts.builders.length > 1),
    Boolean(plot),
  );

  for (const radio of part("tools").querySelectorAll("input")) {
    radio.checked = radio.value === mode;
    radio.disabled = radio.value === "build" && facts.turn === null;
  }
  draw();
}

/**
 * A sheet or a refusal speaks of the city as it was. The plate keeps refining where things stand,
 * which changes none of their choices.
 * @param {boolean} halted
 */
function dropStaleChoices(halted) {
  const roads = facts.roads.map((road) => [
    [road.player, road.start, road.height, road.junction, road.cars.length],
    [road.passes, road.rulings],
  ]);
  const objects = facts.objects.map(({ id, kind }) => [id, kind]);
  const now = JSON.stringify([halted, facts.turn, facts.first, roads, objects]);
  if (now === city) return;
  city = now;
  closeStaleSheet();
  if (errand) hideRefusal();
}

/**
 * Unless someone has chosen otherwise, a phone builds for its own seat when it may.
 * @returns {boolean} whether the last builder is done
 */
function keepBuilder() {
  const { builders, players, roads } = facts;
  const stage = `${Math.sign(roads.length - players.length)}`;
  const done = stage !== stageOfPlay || builder === undefined || !builders.includes(builder);
  if (done) builder = builders.find((seat) => seat === page.seat) ?? builders[0];
  stageOfPlay = stage;
  return done;
}

/** @type {(shown: boolean, settingUp: boolean) => void} */
function offerBuilders(shown, settingUp) {
  const box = part("builders");
  box.hidden = !shown;
  box.children[0].textContent = settingUp ? "Whose entrance?" : "Who begins?";
  const choose = (/** @type {number} */ seat) => {
    builder = seat;
  };
  // Those who are done stay in the row, so that the buttons below it hold still.
  const choices = playerChoices(facts, builder ?? null, choose).map((choice, seat) => ({
    ...choice,
    disabled: !facts.builders.includes(seat),
  }));
  offer(box.children[1], choices);
}

/** @type {import("./menus.js").Begin} */
function begin(make) {
  const begun = make(() => {
    // The referee's next question can arrive before the answer to this one is acknowledged.
    if (errand === begun) errand = undefined;
    hideRefusal();
    draw();
  });
  errand = begun;
  part("map").scrollIntoView({ block: "nearest" });
}

/** @param {import("./facts.js").Road} road */
function fix(road) {
  openFixes(facts, road, () => begin((done) => moveRoadTool(facts, road, done)));
}

function draw() {
  const held = errand ?? tool;
  const { hint, shapes = [], choices = [], player } = held.view();
  const [map, half] = [part("map"), facts.half_mm];
  const colour = player === undefined ? "" : `colour-${facts.players[player].colour}`;
  map.setAttribute("viewBox", `${-half} ${-half} ${2 * half} ${2 * half}`);
  map.dataset.localTool = held.drag ? "dragging" : "tapping";
  map.toggleAttribute("data-local-repeats", !held.tap);
  const layer = document.createElementNS("http://www.w3.org/2000/svg", "g");
  layer.setAttribute("class", colour);
  layer.append(...shapes);
  map.replaceChildren(layer);
  if (part("hint").textContent !== hint) part("hint").textContent = hint;
  offer(part("choices"), choices);
}

/** @type {(onScreen: Point) => Point} */
function unspun([right, up]) {
  const radians = Math.atan2(up, right) + (quarterTurns * Math.PI) / 2;
  return stride([0, 0], radians, distance([0, 0], [right, up]));
}

/** @param {PointerEvent} event */
function point(event) {
  const [held, map] = [errand ?? tool, part("map")];
  const pressed = event.type === "pointerdown";
  if (pressed) map.setPointerCapture(event.pointerId);
  if (!map.hasPointerCapture(event.pointerId)) return;
  const { left, top, width } = map.getBoundingClientRect();
  const mm = (/** @type {number} */ px) => clamp((2 * px) / width - 1, -1, 1) * facts.half_mm;
  const at = unspun([mm(event.clientX - left), -mm(event.clientY - top)]);
  if (event.type === "pointerup") {
    // On the click that follows, or a drawer that opens now would take that click as its own.
    map.onclick = () => {
      map.onclick = null;
      held.tap?.(at);
    };
  } else if (held.drag) {
    held.drag(at, pressed);
    hideRefusal();
    draw();
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  const held = errand ?? tool;
  if (event.key === "Enter") {
    /** @type {HTMLElement | null} */ (part("choices").querySelector(":enabled"))?.focus();
  } else if (ARROWS[event.key] && held.nudge) {
    const [right, up] = ARROWS[event.key];
    const steps = event.shiftKey ? 5 : 1;
    held.nudge(right * steps, up * steps);
    draw();
  } else return;
  event.preventDefault();
}

/** @param {SubmitEvent} event */
async function submit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const fields = new FormData(form, event.submitter);
  const numbers = (/** @type {string} */ name) => fields.getAll(name).map(Number);
  const [player] = numbers("player");
  form.closest("dialog")?.close();
  if (form.dataset.form === "award") {
    const [points] = numbers("points");
    const { ok } = await play({ type: "award", player, points, label: fields.get("label") });
    if (ok) form.reset();
  } else {
    const [grey, yellow] = [numbers("grey"), numbers("yellow")];
    const payments = numbers("to").map((to, n) => ({ to, grey: grey[n], yellow: yellow[n] }));
    await play({ type: "penalty", player, payments }, { exact: true });
  }
}
