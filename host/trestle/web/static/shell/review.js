// Fetches a review's turns as the coach finishes them.

import { call } from "./api.js";
import { applyUpdate } from "./stream.js";

const EVERY_MS = 1000;
/** @type {Record<string, string>} */
let shown = {};

async function follow() {
  while (document.querySelector("[data-thinking]")) {
    await new Promise((resume) => setTimeout(resume, EVERY_MS));
    const answer = await call("GET", `${location.pathname}/progress`);
    // The game was deleted or reopened, which the page itself can explain.
    if (answer.code === "refused") return location.reload();
    if (!answer.ok) continue;
    const { regions } = answer.data;
    const changed = Object.entries(regions).filter(([name, html]) => shown[name] !== html);
    shown = regions;
    applyUpdate({ ...answer.data, regions: Object.fromEntries(changed) });
  }
}

follow();
