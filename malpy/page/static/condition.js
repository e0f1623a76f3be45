// A question put as a condition. The server reads it, and says where a slip is.

import { choices, keepChoices } from "./address.js";
import { askAgain } from "./changes.js";
import { $, element } from "./dom.js";
import { showGame } from "./game.js";
import { Question } from "./question.js";

const form = $("ask");
export const condition = new Question("condition", (answer) => showGame($("condition-game"), answer), markSlip);

export function askCondition(position, delay) {
  const { where, scope } = choices;
  $("condition-answer").hidden = !where;
  markSlip({});
  if (!where || !$("condition").open) return condition.rest();
  // A question about any game is not asked again whenever the board changes.
  condition.ask({ where, scope: scope ?? "any", position: scope && scope !== "any" ? position : undefined }, delay);
}

function pose(where, scope) {
  keepChoices({ where: where.trim() ? where : null, scope: scope === "any" ? null : scope });
  showForm();
  askAgain();
}

function showForm() {
  form.where.value = choices.where ?? "";
  form.scope.value = choices.scope ?? "any";
}

function markSlip({ slip }) {
  form.where.setAttribute("aria-invalid", Boolean(slip));
  $("slip").hidden = !slip;
  if (!slip) return;
  const [before, marked, after] = slip;
  $("slip").replaceChildren(before, element("mark", {}, marked || " "), after);
  if (form.where.value === slip.join("")) form.where.setSelectionRange(before.length, (before + marked).length);
}

function submit(event) {
  event.preventDefault();
  pose(form.where.value, form.scope.value);
}

form.onsubmit = $("scopes").onchange = submit;
form.where.onkeydown = (event) => void (event.key === "Enter" && !event.shiftKey && submit(event));
$("examples").onclick = ({ target }) => {
  const { where, scope } = target.closest("button")?.dataset ?? {};
  if (!where) return;
  pose(where, scope);
  $("condition").scrollIntoView();
};
showForm();
