// Which players can still win. It is asked only while its card is open.

import { showHow } from "./condition.js";
import { $, element, given, paragraphs, reasonItem } from "./dom.js";
import { Question } from "./question.js";

export const winners = new Question("winners", (answer) => {
  $("winners-list").replaceChildren(...answer.players.map((player) => row(player, answer)));
  $("winners-warnings").replaceChildren(...paragraphs(answer.warnings));
  $("winners-notes").replaceChildren(...paragraphs(answer.notes));
  return answer.verdict;
});

function row({ icon, text, verdict, reasons, start, where }, { position, may_show: mayShow }) {
  const item = element("li", { innerHTML: icon });
  item.dataset.outcome = verdict;
  item.append(element("b", {}, text));
  const onclick = () => showHow(position ?? start, where); // the reader's own position stays as it is
  if (where && mayShow) item.append(element("button", { type: "button", onclick }, given.showHow));
  item.append(element("ul", {}, ...reasons.map((reason) => reasonItem(reason))));
  return item;
}
