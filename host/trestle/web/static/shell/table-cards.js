// The page of cards to print.

import { onTap } from "./controls.js";

onTap("data-print", () => print());

const wifi = document.getElementById("wifi");
wifi?.addEventListener("input", () => {
  const name = wifi instanceof HTMLInputElement ? wifi.value.trim() : "";
  for (const place of document.querySelectorAll("[data-wifi]")) {
    place.textContent = name ? `“${name}”` : "here";
  }
});
