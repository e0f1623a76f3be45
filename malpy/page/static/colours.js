// Whose monkey is which. It spoils the game, so the server is asked only while the card is open.

import { $, element } from "./dom.js";
import { Question } from "./question.js";

export const colours = new Question("colours", (answer) => {
  $("colours-picture").innerHTML = answer.svg;
  $("colours-list").replaceChildren(...answer.lines.map((line) => element("li", {}, line)));
  return "playing";
});
