// Which players can still win, and how. It is asked only while its card is open.

import { $, element, given, paragraphs, reasonItem } from "./dom.js";
import { showGame } from "./game.js";
import { Question } from "./question.js";
import { putOnBoard } from "./table.js";

let wanted = null; // the answer in which "Show how" was pressed, and for which colour

const how = new Question("how", (answer) => {
  showGame($("how-game"), answer, putOnBoard);
  return answer.verdict;
});

export const winners = new Question("winners", (answer, table) => {
  $("winners-list").replaceChildren(...answer.players.map((player) => row(player, answer, table)));
  $("winners-warnings").replaceChildren(...paragraphs(answer.warnings));
  $("winners-notes").replaceChildren(...paragraphs(answer.notes));
  askHow(answer, table);
  return answer.verdict;
});

function askHow(answer, table) {
  $("how").hidden = wanted?.answer !== answer;
  if ($("how").hidden) how.rest();
  else how.ask({ ...table, colour: wanted.colour });
}

function row({ colour, icon, text, verdict, reasons, has_moves: hasMoves }, answer, table) {
  const item = element("li", { innerHTML: icon });
  item.dataset.outcome = verdict;
  item.append(element("b", {}, text));
  const onclick = () => {
    wanted = { answer, colour };
    askHow(answer, table);
    $("how").scrollIntoView({ block: "nearest" });
  };
  if (hasMoves) item.append(element("button", { type: "button", onclick }, given.showHow));
  item.append(element("ul", {}, ...reasons.map((reason) => reasonItem(reason))));
  return item;
}
