// What the page says beneath the board when something could not be done.

import { $ } from "./dom.js";

export function complain(text, place = $("error")) {
  for (const old of document.querySelectorAll(".complaint")) old.textContent = "";
  place.textContent = text;
}

export function showOutage(text, retry) {
  $("outage-text").textContent = text;
  $("outage-again").onclick = retry;
  $("outage").hidden = false;
}

document.addEventListener("answered", () => ($("outage").hidden = true));
