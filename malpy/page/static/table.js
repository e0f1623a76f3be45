// What both modes have on the table: the board, the jumps and the rules in force.

import { showBoard } from "./board.js";
import { change } from "./changes.js";
import { $, element, paragraphs } from "./dom.js";
import { Jumps } from "./jumps.js";
import { Question } from "./question.js";

export const jumps = new Jumps((request) => {
  jumps.forget();
  return change(request);
});
export const moves = new Question("moves", (answer) => jumps.show(answer));

export function showTable(view, tap) {
  showBoard(view, tap);
  showRules(view.rules_in_words);
  $("remarks").replaceChildren(...paragraphs(view.remarks));
  jumps.boardChanged(view);
}

function showRules({ line, settings, note }) {
  $("rules-line").textContent = line;
  $("rules-note").textContent = note;
  const item = ({ title, text, changed }) =>
    element("li", { className: changed ? "changed" : "" }, element("b", {}, `${title}. `), text);
  $("rules-list").replaceChildren(...settings.map(item));
}

export function dropJump() {
  jumps.forget();
  jumps.cancel();
}

// Any change but a move: it ends a half-made jump.
export function edit(request, options) {
  dropJump();
  return change(request, options);
}

export async function putOnBoard(position, complaints) {
  if (!(await edit({ position }, { mode: "position", complaints }))) $("table").scrollIntoView({ block: "start" });
}
