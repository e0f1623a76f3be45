// Whether the position can arise: the reasons for a no, or a game for a yes.

import { $, paragraphs, reasonItem } from "./dom.js";
import { showGame } from "./game.js";
import { nearest } from "./nearest.js";
import { Question } from "./question.js";
import { putOnBoard } from "./table.js";

export const possible = new Question("possible", (answer) => {
  $("reasons").replaceChildren(...answer.reasons.map((reason) => reasonItem(reason)));
  $("possible-notes").replaceChildren(...paragraphs(answer.notes));
  $("reason-picture").innerHTML = answer.svg ?? "";
  $("reason").hidden = !answer.svg;
  $("game").hidden = !answer.game;
  showGame($("game-steps"), answer, putOnBoard);
  $("nearest").hidden = answer.verdict !== "impossible";
  if (!$("nearest").hidden && $("possible").open) nearest.askIfOpen({ position: answer.position });
  return answer.verdict;
});
