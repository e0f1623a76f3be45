// The drop-down lists beside the board: how many play, in which order, and what happened last.

import { $, element } from "./dom.js";

export function showWords({ words, seats }) {
  for (const select of $("words").querySelectorAll("select")) {
    select.parentElement.hidden = !words[select.id];
    if (words[select.id]) fill(select, words[select.id]);
  }
  // The lists are kept, not made anew, so that the keyboard's focus stays in the one just used.
  const lists = $("seat-lists");
  while (lists.children.length > seats.length) lists.lastChild.remove();
  seats.forEach((seat, number) => {
    if (!lists.children[number]) lists.append(seatList(`seat-${number + 1}`));
    const [label, select] = lists.children[number].children;
    label.textContent = seat.label;
    fill(select, seat);
  });
}

export function onWord(change) {
  $("words").onchange = ({ target }) => change({ word: target.id, value: target.value });
  $("seat-lists").onchange = ({ target }) => change({ word: "seats", value: target.value });
}

function seatList(id) {
  return element("div", {}, element("label", { htmlFor: id }), element("select", { id, autocomplete: "off" }));
}

function fill(select, { value, options }) {
  select.replaceChildren(...options.map(([key, label]) => new Option(label, key, false, key === value)));
}
