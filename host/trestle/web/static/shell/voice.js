// Speech synthesis, one utterance at a time, with an end that always comes.

/** @typedef {"said" | "cut" | "refused" | "no-voice"} Outcome */

// Far longer than any voice needs. Some never report an end, and would hold up all that follows.
const PATIENCE_MS = 2500;
const PATIENCE_MS_A_LETTER = 110;
// Cancelling takes a moment, and may take with it an utterance that follows at once.
const CANCEL_MS = 100;

/** @type {SpeechSynthesis | undefined} some TVs have none */
const synthesis = window.speechSynthesis;
/** @type {{utterance: SpeechSynthesisUtterance, end: (outcome: Outcome) => void} | undefined} */
let speaking; // held here because a browser may collect an utterance, and its events with it
let readyMs = 0;

/**
 * Voices load late, so this looks each time. One on the device needs no internet, and keeps the
 * players' names in the room.
 */
function englishVoice() {
  /** @param {SpeechSynthesisVoice} voice */
  const merit = (voice) =>
    8 * Number(voice.localService) +
    4 * Number(voice.default) +
    2 * Number(navigator.languages.includes(tag(voice))) +
    // Apple lists its joke voices first, and all of them are American.
    Number(tag(voice) === "en-GB");
  const english = synthesis?.getVoices().filter((voice) => /^eng?(-|$)/i.test(tag(voice)));
  return english?.sort((a, b) => merit(b) - merit(a))[0];
}

/** @param {SpeechSynthesisVoice} voice */
function tag(voice) {
  return voice.lang.replace("_", "-"); // as Android writes it
}

/**
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
export function say(text) {
  if (!synthesis) return Promise.resolve("no-voice");
  // Engines obey <markup> and [[commands]], and a name may hold either.
  const utterance = new SpeechSynthesisUtterance(text.replace(/[<>[\]\\]/g, " "));
  const voice = englishVoice();
  utterance.lang = voice ? tag(voice) : "en-GB";
  if (voice) utterance.voice = voice;
  return new Promise((resolve) => {
    const giveUp = () => {
      end(synthesis.getVoices().length || started ? "said" : "no-voice");
      cancel();
    };
    const timer = setTimeout(giveUp, PATIENCE_MS + PATIENCE_MS_A_LETTER * text.length);
    let [started, delay] = [false, 0];
    /** @param {Outcome} outcome */
    function end(outcome) {
      clearTimeout(timer);
      clearTimeout(delay);
      if (speaking?.utterance === utterance) speaking = undefined;
      resolve(outcome);
    }
    speaking = { utterance, end };
    utterance.onstart = () => {
      started = true;
    };
    utterance.onend = () => end("said");
    utterance.onerror = ({ error }) => {
      if (error === "not-allowed") end("refused");
      else end(error === "interrupted" || error === "canceled" ? "cut" : "no-voice");
    };
    const waitMs = readyMs - performance.now();
    if (waitMs > 0) delay = setTimeout(() => synthesis.speak(utterance), waitMs);
    else synthesis.speak(utterance);
  });
}

export function hush() {
  if (!speaking) return;
  speaking.end("cut");
  cancel();
}

function cancel() {
  synthesis?.cancel();
  readyMs = performance.now() + CANCEL_MS;
}

/** Safari speaks only once it has been asked to from inside a click or a key press. */
export function prime() {
  if (!speaking) synthesis?.speak(new SpeechSynthesisUtterance(""));
}

// Asking is what makes Chromium load its voices.
synthesis?.getVoices();
// Or it would talk on over the next page.
addEventListener("pagehide", hush);
