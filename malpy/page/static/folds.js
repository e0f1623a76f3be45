// The parts of the page that fold away. The address says which are open.

import { choices, keepChoices } from "./address.js";
import { $ } from "./dom.js";

const folds = [...document.querySelectorAll("details[id]")];
const opened = () => folds.filter((fold) => fold.open).map((fold) => fold.id).join();

// `onToggle` can then ask the questions that were not worth asking while they were out of sight.
export function keepFolds(onToggle) {
  const usual = opened();
  if (choices.open !== null) for (const fold of folds) fold.open = choices.open.split(",").includes(fold.id);
  else if (choices.where) $("condition").open = true; // an address that somebody has typed
  for (const fold of folds) {
    fold.ontoggle = () => {
      if (!fold.open) fold.style.minHeight = "";
      const open = opened() === usual && !choices.where ? null : opened();
      if (open === choices.open) return;
      keepChoices({ open });
      onToggle();
    };
  }
}

export function reveal(fold) {
  fold.open = true;
  fold.querySelector("summary").focus({ preventScroll: true });
  fold.scrollIntoView();
}
