// Keeps the board, the address and the answers in step. Every change to the board is made by the server.

import { showBoard } from "./board.js";
import { $, given, save } from "./dom.js";
import { Jumps } from "./jumps.js";
import { post, Question } from "./server.js";
import { showVerdict } from "./verdict.js";

const SETTLING_MS = 250; // no search for a board that is still being tapped in

let table = null; // the server's description of the board on show
let changes = Promise.resolve();
let unfinished = 0;
let visit = 0; // back and forward begin a new one, and drop the changes asked for in the old

const jumps = new Jumps((move) => change({ move }));
const moves = new Question("moves", (answer) => jumps.show(answer));
const possible = new Question("possible", (answer) => showVerdict(answer, putOnBoard));
const tools = [...document.getElementsByName("tool")];
const tool = () => tools.find((each) => each.checked).value;

// Changes queue up, so that each quick tap applies to the board that the one before it made.
function change(request, { record = "pushState", complaints = $("error") } = {}) {
  const askedIn = visit;
  unfinished += 1;
  for (const stale of [jumps, moves, possible]) stale.forget();
  $("error").textContent = $("text-error").textContent = "";
  changes = changes.then(async () => {
    const answer = await post("board", { position: table?.position ?? given.first, ...request });
    unfinished -= 1;
    const failed = "error" in answer;
    if (askedIn === visit) {
      if (failed) complaints.textContent = answer.error;
      else show(answer, record);
    }
    if (!unfinished && table) {
      showWords();
      moves.ask(table.position);
      possible.ask(table.position, SETTLING_MS);
    }
    return failed ? answer : null;
  });
  return changes;
}

function show(answer, record) {
  const isNew = answer.position !== table?.position;
  table = answer;
  showBoard(table, tap);
  $("text").value = table.position;
  $("language").search = address($("language").lang);
  if (record === "replaceState" || (record && isNew)) {
    const depth = (history.state?.depth ?? 0) + (record === "pushState");
    try {
      history[record]({ depth }, "", address(document.documentElement.lang));
    } catch {
      // Some browsers ration history entries; the next change will get one.
    }
  }
  $("undo").disabled = !history.state?.depth;
}

function address(lang) {
  const query = new URLSearchParams({ position: table.position, lang });
  return `?${query}`.replace(/%2F|%40/g, decodeURIComponent);
}

function showWords() {
  for (const [word, { value, options }] of Object.entries(table.words)) {
    $(word).replaceChildren(...options.map(([key, label]) => new Option(label, key, false, key === value)));
  }
}

function tap(field) {
  if (jumps.wantsTaps) jumps.tap(field);
  else change({ field, sign: tool() });
}

async function putOnBoard(position, options) {
  if (!(await change({ position }, options))) $("table").scrollIntoView({ block: "start" });
}

// A bad address shows an empty board, and the address's text to mend: never the answers for another board.
async function followAddress() {
  const thisVisit = (visit += 1);
  const position = new URLSearchParams(location.search).get("position") || given.first;
  const failure = await change({ position }, { record: "replaceState" });
  if (failure?.refused && thisVisit === visit) {
    await change({ position: given.empty }, { record: null });
    for (const stale of [moves, possible]) stale.refuse(failure.error);
    $("error").textContent = failure.error;
    $("text").value = position;
  }
}

function chooseTool() {
  const jumping = tool() === "jump";
  $("hint-put").hidden = jumping;
  $("hint-jump").hidden = !jumping;
  jumps.showOnBoard(jumping);
}

$("palette").onchange = chooseTool;
$("undo").onclick = () => history.back();
$("reset").onclick = () => change({ position: given.first });
$("clear").onclick = () => change({ position: given.empty });
$("words").onchange = ({ target }) => change({ word: target.id, value: target.value });
$("save-picture").onclick = () => save("malpy-board.svg", "image/svg+xml", $("picture").innerHTML);

$("paste").onsubmit = (event) => {
  event.preventDefault();
  putOnBoard($("text").value, { complaints: $("text-error") });
};

$("fields").onkeydown = (event) => {
  const sign = ["Delete", "Backspace"].includes(event.key) ? "." : event.key.toLowerCase();
  if (event.altKey || event.ctrlKey || event.metaKey || !tools.some((each) => each.value === sign)) return;
  event.preventDefault();
  change({ field: event.target.dataset.field, sign });
};

// A plain link to a card would put an entry in the history, between two boards.
$("headlines").onclick = (event) => {
  if (!event.target.hash) return;
  event.preventDefault();
  document.querySelector(`${event.target.hash} h2`).focus({ preventScroll: true });
  document.querySelector(event.target.hash).scrollIntoView();
};

document.onkeydown = ({ key }) => void (key === "Escape" && jumps.cancel());
document.onpaste = ({ target, clipboardData }) => {
  if (target !== $("text")) putOnBoard(clipboardData.getData("text"));
};

window.onpopstate = followAddress;
chooseTool();
followAddress();
