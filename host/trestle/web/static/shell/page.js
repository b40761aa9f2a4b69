// What every page loads.

import { onTap } from "./controls.js";
import "./forms.js";
import "./scores.js";

const YEAR_S = 365 * 24 * 3600;

onTap("data-switch-theme", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  // Choosing what the system already has goes back to following the system.
  const lifeS = theme === system ? 0 : YEAR_S;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `trestle_theme=${theme}; path=/; max-age=${lifeS}; samesite=lax`;
});

// The host may stand in another time zone, or have none set.
function showLocalTimes() {
  for (const time of document.querySelectorAll("time[data-when]")) {
    time.textContent = new Date(time.getAttribute("datetime") ?? "").toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
  }
}

showLocalTimes();
document.addEventListener("trestle:swap", showLocalTimes);
