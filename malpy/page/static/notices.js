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

// Each new attempt begins with this, so what is on show is always about the last one.
export function clearNotices() {
  complain("");
  $("outage").hidden = true;
}
