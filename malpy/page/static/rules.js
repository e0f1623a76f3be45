// The rules in force, in words.

import { $, element } from "./dom.js";

export function showRules({ line, settings, note }) {
  $("rules-line").textContent = line;
  $("rules-note").textContent = note;
  const item = ({ title, text, changed }) =>
    element("li", { className: changed ? "changed" : "" }, element("b", {}, `${title}. `), text);
  $("rules-list").replaceChildren(...settings.map(item));
}
