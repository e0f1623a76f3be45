// For an impossible board, the possible ones that differ least.

import { $, element } from "./dom.js";
import { Question } from "./question.js";
import { putOnBoard } from "./table.js";

export const nearest = new Question("nearest", (answer) => {
  $("nearest-list").replaceChildren(...answer.nearest.map(button));
  return answer.nearest.length ? "possible" : "none";
});

function button({ position, change, svg }) {
  const picture = element("span", { innerHTML: svg, ariaHidden: "true" });
  return element("button", { type: "button", onclick: () => putOnBoard(position) }, picture, change);
}
