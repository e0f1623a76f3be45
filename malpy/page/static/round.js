// The mode in which the page follows a real round, played face down.

import { colours, winners } from "./cards.js";
import { $, element, given, save } from "./dom.js";
import { edit, jumps, moves, putOnBoard, showTable } from "./table.js";
import { showWords } from "./words.js";

export const roundMode = {
  route: "round",
  key: "record",
  first: "",
  empty: "",

  show(view) {
    showTable(view, (field) => (view.placing ? edit({ place: field }) : jumps.tap(field)));
    jumps.showOnBoard(true);
    $("round-status").textContent = view.may_pass ? "" : view.summary;
    $("scores").replaceChildren(...view.scores.map(score));
    $("next-round").hidden = !view.has_next_round;
    $("moves").classList.toggle("idle", !view.jumps.length);
    $("colours").hidden = view.faces_up;
    $("record").value = $("record").defaultValue = view.record;
    if (view.records) $("records").replaceChildren(...view.records.map(recordButton));
    $("examine").hidden = view.placing || !view.position;
    $("examine").onclick = () => putOnBoard(view.position);
  },

  ask(view) {
    const { record } = view;
    showWords(view);
    moves.settle(view);
    colours.askIfOpen({ record });
    winners.askIfOpen({ record });
  },

  refuse(cause, text) {
    for (const question of [moves, colours, winners]) question.refuse(cause);
    $("record").value = text;
  },

  paste(record, complaints) {
    begin({ record }, complaints);
  },
};

// A spoiler that was asked for in one round is not thereby asked for in the next.
async function begin(request, complaints) {
  $("colours").open = $("winners").open = false;
  if (!(await edit(request, { mode: roundMode.key, complaints }))) scrollTo(0, 0);
}

function recordButton({ name, record }) {
  return element("button", { type: "button", onclick: () => begin({ record }, $("record-error")) }, name);
}

function score({ icon, name, escaped, bananas }) {
  const texts = [element("b", {}, name), element("span", {}, escaped), element("span", {}, bananas)];
  return element("li", { innerHTML: icon }, ...texts);
}

$("next-round").onclick = () => begin({ begin: "round" });
$("new-match").onclick = () => begin({ begin: "match" });
$("save-round").onclick = () => {
  const { value, defaultValue, form } = $("record");
  save("malpy-record.txt", "text/plain", value);
  if (value !== defaultValue) form.requestSubmit(); // so that the board follows the edit, or its slip is named
};
$("load-round").onclick = () => $("record-file").click();
$("record-file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  $("records").replaceChildren();
  // One byte past the limit is enough for the server to refuse the file.
  const bytes = new Uint8Array(await file.slice(0, Number(given.fileLimit) + 1).arrayBuffer());
  target.value = ""; // so that the same file can be chosen again, once it is mended
  begin({ record: "", file: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) }, $("record-error"));
};
