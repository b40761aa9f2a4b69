// Keeps a second tap off whatever the first one put under the finger. For a moment after a tap, and
// again once its outcome is shown, a patch the size of a fingertip covers the spot.

export const SECOND_TAP_MS = 500;
const CONTROLS = `a, button, summary, label, dialog, [type="checkbox"], [type="radio"],
  [role="button"], [role="application"]`;
// Tapping these twice means something.
const REPEATERS = `[data-repeats], [data-local-repeats], select,
  input:not([type="checkbox"], [type="radio"])`;
const STORAGE_KEY = "last tap";

const patch = document.createElement("div");
patch.className = "tap-guard";
patch.popover = "manual";
/** @type {{x: number, y: number} | undefined} */
let spot;
let timer = 0;

/** Covers the spot of the newest tap. */
export function guardLastTap() {
  if (!spot) return;
  clearTimeout(timer);
  patch.style.left = `${spot.x}px`;
  patch.style.top = `${spot.y}px`;
  timer = setTimeout(() => {
    timer = 0;
    patch.remove();
  }, SECOND_TAP_MS);
  bringToFront();
}

// Nothing outside an open dialog can be touched, so the patch goes inside.
function bringToFront() {
  if (!timer) return;
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(patch);
  patch.showPopover();
}

addEventListener(
  "click",
  (event) => {
    const { target, detail, clientX: x, clientY: y } = event;
    if (target === patch) return event.stopPropagation();
    if (!detail || !(target instanceof Element)) return; // the keyboard
    spot = target.closest(CONTROLS) && !target.closest(REPEATERS) ? { x, y } : undefined;
    guardLastTap();
  },
  { capture: true },
);
// With a listener, a phone does not pass the touch on to the nearest button. The focus stays put.
patch.addEventListener("mousedown", (event) => event.preventDefault());
new MutationObserver(bringToFront).observe(document.body, {
  subtree: true,
  attributeFilter: ["open"],
});
document.addEventListener("trestle:swap", bringToFront);

// A key that is held down is one press.
addEventListener(
  "keydown",
  (event) => {
    const onControl = event.target instanceof Element && !event.target.closest(REPEATERS);
    if (!event.repeat || !(event.key === "Enter" || (event.key === " " && onControl))) return;
    if (event.target === document.body) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// The first tap may also have brought a new page.
try {
  spot = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") ?? undefined;
  sessionStorage.removeItem(STORAGE_KEY);
  guardLastTap();
  addEventListener("pagehide", () => {
    if (timer) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(spot));
  });
} catch {
  // With storage turned off, each page guards only its own taps.
}
