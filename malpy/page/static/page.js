// Puts the page together.

import { reload } from "./address.js";
import { askAgain, begin } from "./changes.js";
import { $ } from "./dom.js";
import { dropDoubleTaps } from "./double_taps.js";
import { keepFolds, reveal } from "./folds.js";
import { positionMode } from "./position.js";
import { dropJump, edit, jumps } from "./table.js";
import { onWord } from "./words.js";

$("other-rules").hidden = !history.state?.otherRules;
$("undo").onclick = () => history.back();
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

document.addEventListener("leave", dropJump);
document.onkeydown = ({ key }) => void (key === "Escape" && jumps.cancel());
document.onpaste = ({ target, clipboardData }) => {
  if (!target.closest?.("textarea, input[type=text]")) positionMode.paste(clipboardData.getData("text"));
};

dropDoubleTaps();
onWord(edit);
keepFolds(askAgain);
begin({ position: positionMode });
