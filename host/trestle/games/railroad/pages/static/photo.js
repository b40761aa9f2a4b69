// A photo on its way to the host, and the four corners that a player can drag onto its grid.

import { sendPhoto } from "/static/shell/table.js";
import { all, one, stage } from "./dom.js";

const LONGEST_PX = 1600; // the host uses no more, and so the upload is quick
const KEY_STEP = 0.01;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

/** @type {Blob} */
let upload;
/** @type {[number, number][]} as shares of the photo's width and height */
let corners = [];

/**
 * Shows the photo, and shrinks it. One that this browser cannot open is sent as it is.
 * @param {File} file
 * @returns {Promise<boolean>} whether it is shown
 */
export async function takeIn(file) {
  const canvas = /** @type {HTMLCanvasElement} */ (one(".print canvas"));
  upload = file;
  canvas.width = canvas.height = 0;
  try {
    const bitmap = await createImageBitmap(file);
    const scale = Math.min(1, LONGEST_PX / Math.max(bitmap.width, bitmap.height));
    canvas.width = Math.round(bitmap.width * scale);
    canvas.height = Math.round(bitmap.height * scale);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap.close();
    one(".print")?.style.setProperty("--shape", String(canvas.width / canvas.height));
    upload = await new Promise((done) => {
      canvas.toBlob((shrunk) => done(shrunk ?? file), "image/jpeg", 0.9);
    });
  } catch {
    return false;
  }
  place([
    [0.2, 0.2],
    [0.8, 0.2],
    [0.8, 0.8],
    [0.2, 0.8],
  ]);
  return true;
}

/** @param {boolean} byCorners */
export function read(byCorners) {
  return sendPhoto(upload, byCorners ? corners : undefined);
}

/** @param {[number, number][]} points */
export function place(points) {
  const inside = (/** @type {number} */ share) => Math.min(1, Math.max(0, share));
  corners = points.map(([x, y]) => [inside(x), inside(y)]);
  for (const [n, { style }] of all(".handle").entries()) {
    [style.left, style.top] = corners[n].map((share) => `${100 * share}%`);
  }
  one(".print polygon")?.setAttribute("points", corners.join(" "));
}

/** @type {(handle: HTMLElement, across: number, down: number) => void} */
function move(handle, across, down) {
  const moved = all(".handle").indexOf(handle);
  place(corners.map(([x, y], n) => (n === moved ? [x + across, y + down] : [x, y])));
}

stage.addEventListener("pointerdown", (last) => {
  const handle = /** @type {HTMLElement} */ (last.target);
  if (!handle.matches(".handle") || !handle.parentElement) return;
  const { width, height } = handle.parentElement.getBoundingClientRect();
  let { clientX, clientY } = last;
  handle.setPointerCapture(last.pointerId);
  // By how far the finger moves, so that it need not cover the corner.
  handle.onpointermove = (event) => {
    move(handle, (event.clientX - clientX) / width, (event.clientY - clientY) / height);
    ({ clientX, clientY } = event);
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
  };
});

stage.addEventListener("keydown", (event) => {
  const handle = /** @type {HTMLElement} */ (event.target);
  const arrow = ARROWS[event.key];
  if (!arrow || !handle.matches(".handle")) return;
  event.preventDefault();
  move(handle, arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
});
