// The caller's sounds, made from oscillators so that there is nothing to load.

/** @typedef {[type: OscillatorType, pitchHz: number, afterS: number, lengthS: number, gain: number]} Note */

const LATE_MS = 2000;
const [C5, E5, G5, C6] = [523, 659, 784, 1047];

/** @type {Record<string, () => Note[]>} */
const SOUNDS = {
  start: () => run([C5, E5, G5], 0.09, 0.3),
  turn: () => [["sine", G5, 0, 0.25, 0.12]],
  move: () => [["triangle", 330, 0, 0.09, 0.25]],
  dice: () => clatter(7, 0.3, 900),
  score: () => run([G5, C6], 0.08, 0.25),
  attention: () => run([E5, E5], 0.16, 0.14),
  undo: () => run([E5, 440], 0.09, 0.16),
  // Sticks coming down, then a siren that is quiet enough to speak over.
  fall: () => [...clatter(14, 0.9, 1500), ...run([622, 466, 587, 440], 0.3, 0.45, "square", 0.1)],
  win: () => run([C5, E5, G5, C6, G5, C6], 0.11, 0.45),
};

/** @type {(pitchesHz: number[], apartS: number, lengthS: number, type?: OscillatorType, gain?: number) => Note[]} */
function run(pitchesHz, apartS, lengthS, type = "triangle", gain = 0.2) {
  return pitchesHz.map((pitchHz, index) => [type, pitchHz, index * apartS, lengthS, gain]);
}

/** @type {(knocks: number, withinS: number, rangeHz: number) => Note[]} */
function clatter(knocks, withinS, rangeHz) {
  return Array.from({ length: knocks }, () => {
    const pitchHz = 700 + rangeHz * Math.random();
    return ["triangle", pitchHz, withinS * Math.random() ** 2, 0.07, 0.25];
  });
}

/**
 * @param {AudioContext} context
 * @param {string} name
 * @returns {number} how many seconds it lasts
 */
export function playSound(context, name) {
  const notes = SOUNDS[name]?.() ?? [];
  const askedMs = performance.now();
  // A screen with no speakers may start only when some are plugged in.
  context.resume().then(() => performance.now() - askedMs < LATE_MS && play(context, notes));
  return Math.max(0, ...notes.map(([, , afterS, lengthS]) => afterS + lengthS));
}

/**
 * @param {AudioContext} context
 * @param {Note[]} notes
 */
function play(context, notes) {
  for (const [type, frequency, afterS, lengthS, gain] of notes) {
    const startS = context.currentTime + afterS;
    const oscillator = new OscillatorNode(context, { type, frequency });
    const volume = new GainNode(context, { gain: 0 });
    // A note that starts at full volume clicks.
    volume.gain
      .setValueAtTime(0, startS)
      .linearRampToValueAtTime(gain, startS + 0.004)
      .exponentialRampToValueAtTime(0.002, startS + lengthS);
    oscillator.connect(volume).connect(context.destination);
    oscillator.start(startS);
    oscillator.stop(startS + lengthS);
  }
}
