// Puts the page together.

import { reload } from "./address.js";
import { askAgain, begin, switchMode, undo } from "./changes.js";
import { $ } from "./dom.js";
import { dropDoubleTaps } from "./double_taps.js";
import { keepFolds, reveal } from "./folds.js";
import { takeText } from "./pasting.js";
import { positionMode } from "./position.js";
import { roundMode } from "./round.js";
import { dropJump, edit, jumps } from "./table.js";
import { onWord } from "./words.js";

const modes = { position: positionMode, record: roundMode };

for (const tab of $("modes").children) tab.onclick = () => switchMode(tab.value);
$("other-rules").hidden = !history.state?.otherRules;
$("undo").onclick = undo;
$("picture").onclick = ({ target }) => void (target.closest(".mb-forest") && jumps.tapForest());

$("language").onclick = (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
  event.preventDefault();
  reload({ lang: event.target.lang });
};

// A plain link to a card would put an entry in the history, between two boards.
$("headlines").onclick = (event) => {
  if (!event.target.hash) return;
  event.preventDefault();
  reveal(document.querySelector(event.target.hash));
};

document.onkeydown = ({ key }) => void (key === "Escape" && jumps.giveUp());

dropDoubleTaps();
onWord(edit);
keepFolds(askAgain);
takeText(modes);
begin(modes, dropJump);
