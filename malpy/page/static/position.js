// The mode in which a position is tapped in, and asked about.

import { choices, keepChoices } from "./address.js";
import { possible, winners } from "./cards.js";
import { askCondition, condition } from "./condition.js";
import { $, given, save } from "./dom.js";
import { complain } from "./notices.js";
import { edit, jumps, moves, putOnBoard, showTable } from "./table.js";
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
    $("moves").classList.remove("idle");
    $("text").value = $("text").defaultValue = view.position;
    $("fill").textContent = view.fill.label;
    $("fill").onclick = () => edit({ fill: view.fill.how });
  },

  ask(view) {
    const { position } = view;
    showWords(view);
    moves.ask({ position });
    possible.ask({ position }, SETTLING_MS);
    winners.askIfOpen({ position }, SETTLING_MS);
    askCondition(position, SETTLING_MS);
  },

  refuse(cause, text) {
    for (const question of [moves, possible, winners, condition]) question.refuse(cause);
    $("text").value = text;
  },

  paste: putOnBoard,
};

function showTool() {
  const jumping = tool() === "jump";
  $("hint-put").hidden = jumping;
  $("hint-jump").hidden = !jumping;
  jumps.showOnBoard(jumping);
}

(tools.find((each) => each.value === choices.tool) ?? usualTool).checked = true;
$("palette").onchange = () => {
  keepChoices({ tool: usualTool.checked ? null : tool() });
  complain("");
  jumps.giveUp();
  showTool();
};

$("reset").onclick = () => edit({ fill: "first" });
$("clear").onclick = () => edit({ fill: "empty" });
$("save-picture").onclick = async () => {
  const { value, defaultValue } = $("text");
  if (value !== defaultValue && (await edit({ position: value }, { complaints: $("text-error") }))) return;
  save("malpy-board.svg", "image/svg+xml", $("picture").innerHTML);
};

$("fields").onkeydown = (event) => {
  const sign = ["Delete", "Backspace"].includes(event.key) ? "." : event.key.toLowerCase();
  if (event.altKey || event.ctrlKey || event.metaKey || !tools.some((each) => each.value === sign)) return;
  if (document.body.dataset.mode !== positionMode.key) return;
  event.preventDefault();
  edit({ field: event.target.dataset.field, sign });
};
