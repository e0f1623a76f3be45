// A question put as a condition. The server reads it, and says where a slip is.

import { choices, keepChoices } from "./address.js";
import { askAgain } from "./changes.js";
import { $, element, paragraphs, reasonItem } from "./dom.js";
import { showGame } from "./game.js";
import { Question } from "./question.js";
import { putOnBoard } from "./table.js";

const form = $("ask");
const condition = new Question("condition", showAnswer, markSlip);

export function askCondition(position, delay) {
  const { where, scope } = choices;
  $("condition-answer").hidden = !where;
  markSlip({});
  if (!where || !$("condition").open) return condition.rest();
  // A question about any game is not asked again whenever the board changes.
  condition.ask({ where, scope: scope ?? "any", position: scope && scope !== "any" ? position : undefined }, delay);
}

export function refuseCondition(cause) {
  condition.refuse(cause);
}

function pose(where, scope) {
  keepChoices({ where: where.trim() ? where : null, scope: scope === "any" ? null : scope });
  showForm();
}

function showForm() {
  form.where.value = choices.where ?? "";
  form.scope.value = choices.scope ?? "any";
}

function showAnswer(answer) {
  $("condition-reasons").replaceChildren(...answer.reasons.map((reason) => reasonItem(reason)));
  $("condition-warnings").replaceChildren(...paragraphs(answer.warnings));
  $("condition-notes").replaceChildren(...paragraphs(answer.notes));
  showGame($("condition-game"), answer, putOnBoard);
  return answer.verdict;
}

function markSlip({ slip }) {
  form.where.setAttribute("aria-invalid", Boolean(slip));
  $("slip").hidden = !slip;
  if (!slip) return;
  const [before, marked, after] = slip;
  $("slip").replaceChildren(before, element("mark", {}, marked || " "), after);
  if (form.where.value === slip.join("")) form.where.setSelectionRange(before.length, (before + marked).length);
}

function submit() {
  pose(form.where.value, form.scope.value);
  askAgain();
}

$("scopes").onchange = submit;
form.onsubmit = (event) => {
  event.preventDefault();
  submit();
};
form.where.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  submit();
};
$("examples").onclick = ({ target }) => {
  const { where, scope } = target.closest("button")?.dataset ?? {};
  if (!where) return;
  pose(where, scope);
  askAgain();
  $("condition").scrollIntoView();
};
showForm();
