// The cards that hold a search's answer, or a spoiler. Each is asked only while it is open.

import { $, element, given, reasonItem } from "./dom.js";
import { showGame } from "./game.js";
import { Question } from "./question.js";
import { putOnBoard } from "./table.js";

// Whether the position can arise: the reasons for a no, or a game for a yes.
export const possible = new Question("possible", (answer) => {
  $("reason-picture").innerHTML = answer.svg ?? "";
  $("reason").hidden = !answer.svg;
  $("game").hidden = !answer.game;
  showGame($("game-steps"), answer);
  $("nearest").hidden = answer.verdict !== "impossible";
  if (!$("nearest").hidden && $("possible").open) nearest.askIfOpen({ position: answer.position });
});

// For an impossible board, the possible ones that differ least.
const nearest = new Question("nearest", (answer) => {
  const button = ({ position, change, svg }) => {
    const picture = element("span", { innerHTML: svg, ariaHidden: "true" });
    return element("button", { type: "button", onclick: () => putOnBoard(position) }, picture, change);
  };
  $("nearest-list").replaceChildren(...answer.nearest.map(button));
});

// Whose monkey is which.
export const colours = new Question("colours", (answer) => {
  $("colours-picture").innerHTML = answer.svg;
  $("colours-list").replaceChildren(...answer.lines.map((line) => element("li", {}, line)));
});

// Which players can still win, and how.
const how = new Question("how", (answer) => showGame($("how-game"), answer));
export const winners = new Question("winners", (answer, table) => {
  $("winners-list").replaceChildren(...answer.players.map((player) => row(player, answer, table)));
  askHow(answer, table);
});

let wanted = null; // the answer in which "Show how" was pressed, and for which colour

function askHow(answer, table) {
  $("how").hidden = wanted?.answer !== answer;
  if ($("how").hidden) how.rest();
  else how.ask({ ...table, colour: wanted.colour });
}

function row({ colour, icon, text, verdict, reasons, has_moves: hasMoves }, answer, table) {
  const item = element("li", { innerHTML: icon }, element("b", {}, text));
  item.dataset.outcome = verdict;
  const onclick = () => {
    wanted = { answer, colour };
    askHow(answer, table);
    $("how").scrollIntoView({ block: "nearest" });
  };
  if (hasMoves) item.append(element("button", { type: "button", onclick }, given.showHow));
  item.append(element("ul", {}, ...reasons.map((reason) => reasonItem(reason))));
  return item;
}
