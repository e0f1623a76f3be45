// The mode in which a position is tapped in, and asked about.

import { choices, keepChoices, openPasted } from "./address.js";
import { $, given, save } from "./dom.js";
import { edit, jumps, moves, putOnBoard, showTable } from "./table.js";
import { complain } from "./notices.js";
import { possible } from "./verdict.js";
import { showWords } from "./words.js";

const SETTLING_MS = 250; // no search for a board that is still being tapped in

const tools = [...document.getElementsByName("tool")];
const usualTool = tools.find((each) => each.defaultChecked);
const tool = () => tools.find((each) => each.checked).value;

export const positionMode = {
  route: "board",
  key: "position",
  first: given.first,
  empty: given.empty,

  show(view) {
    showTable(view, (field) => (jumps.wantsTaps ? jumps.tap(field) : edit({ field, sign: tool() })));
    showTool();
    $("text").value = view.position;
    $("fill").textContent = view.fill.label;
    $("fill").onclick = () => edit({ fill: view.fill.how });
  },

  ask(view) {
    const { position } = view;
    showWords(view);
    moves.ask({ position });
    possible.ask({ position }, SETTLING_MS);
  },

  refuse(cause, text) {
    for (const question of [moves, possible]) question.refuse(cause);
    $("text").value = text;
  },

  paste(text, complaints) {
    if (!openPasted(text)) putOnBoard(text, complaints);
  },
};

function showTool() {
  const jumping = tool() === "jump";
  $("hint-put").hidden = jumping;
  $("hint-jump").hidden = !jumping;
  $("fields").toggleAttribute("data-repeats", !jumping); // a second tap takes the token off
  jumps.showOnBoard(jumping);
}

(tools.find((each) => each.value === choices.tool) ?? usualTool).checked = true;
$("palette").onchange = () => {
  keepChoices({ tool: usualTool.checked ? null : tool() });
  complain("");
  jumps.cancel();
  showTool();
};

$("reset").onclick = () => edit({ fill: "first" });
$("clear").onclick = () => edit({ fill: "empty" });
$("save-picture").onclick = () => save("malpy-board.svg", "image/svg+xml", $("picture").innerHTML);
$("paste").onsubmit = (event) => {
  event.preventDefault();
  positionMode.paste($("text").value, $("text-error"));
};

$("fields").onkeydown = (event) => {
  const sign = ["Delete", "Backspace"].includes(event.key) ? "." : event.key.toLowerCase();
  if (event.altKey || event.ctrlKey || event.metaKey || !tools.some((each) => each.value === sign)) return;
  if (document.body.dataset.mode !== positionMode.key) return;
  event.preventDefault();
  edit({ field: event.target.dataset.field, sign });
};
