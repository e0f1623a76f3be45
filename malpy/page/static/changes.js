// Keeps the board, the address and the answers in step. Every change to the board is made by the server.
//
// The page has modes, each with its own kind of table. A mode gives:
//   route, key   where changes are sent, and the parameter that holds its table in the address
//   first, empty the table to begin with, and the one to show in place of a bad address
//   show(view)   draws the server's description of a table
//   ask(view)    asks what else there is to know about it
//   refuse(cause, text)      says that the address could not be read
//   paste(text, complaints)  takes a table as text

import { canWalkBack, followHistory, keepTable, table } from "./address.js";
import { $, given } from "./dom.js";
import { clearNotices, complain, showOutage } from "./notices.js";
import { forgetAnswers } from "./question.js";
import { post } from "./server.js";

const MOST_SEEN = 200;

const seen = new Map(); // lets Undo work while the server does not answer
let modes; // by their keys
let onLeave;
let shown = null; // the mode, and the view that is on show
let unsent = [];
let sending = false;
let visit = new AbortController(); // back and forward end it, and drop the changes asked for in it

// An address names its mode only where it holds a table of each kind, and the record is not the one on show.
const modeOf = ({ mode, record }) => (record !== null && mode !== "position" && modes.record) || modes.position;

// `beforeLeaving` is called whenever the address leads to another table.
export function begin(modesByKey, beforeLeaving) {
  onLeave = beforeLeaving;
  modes = modesByKey;
  window.onpopstate = followAddress;
  followAddress();
}

// Changes queue up, so that each quick tap applies to the board that the one before it made. In an outage
// they stay in the queue, and the next attempt sends them all.
// Resolves to null once the change is on show, or else to its first failure.
export function change(request, options = {}) {
  return new Promise((resolve) => {
    unsent.push({ request, resolve, entry: "step", ...options });
    send();
  });
}

export function switchMode(key) {
  if (modes[key] === modeOf(table)) return;
  keepTable({ mode: key, [key]: table[key] ?? modes[key].first }, "wall");
  followAddress();
}

// A half-made chain is dropped, and a followed round loses its last step. Any other change is undone by the browser's history.
export function undo() {
  onLeave();
  if (shown?.view.chain) change({});
  else if (shown?.view.has_steps) change({ undo: "step" }, { entry: "wall" });
  else if (canWalkBack()) history.back();
}

function send() {
  forgetAnswers();
  clearNotices();
  if (!sending) sendFirst();
}

async function sendFirst() {
  const { signal } = visit;
  const { request, resolve, entry, complaints, mode: key, retry = send } = unsent[0];
  const mode = modes[key] ?? modeOf(table);
  const from = shown?.mode === mode ? shown.view[mode.key] : table[mode.key] || mode.first;
  sending = true;
  const answer = await post(mode.route, { [mode.key]: from, ...request }, signal, given.changeSeconds);
  if (signal.aborted) return;
  sending = false;
  const failed = "error" in answer;
  resolve(failed ? answer : null);
  if (failed && !answer.refused) {
    showOutage(retry === send ? `${answer.error} ${given.unsent} ${unsent.length}` : answer.error, retry);
    return askAgain();
  }
  unsent.shift();
  if (failed) complain(answer.error, complaints);
  else show(mode, answer, entry);
  if (unsent.length) sendFirst();
  else askAgain();
}

export function askAgain() {
  if (!sending && shown) shown.mode.ask(shown.view);
}

function show(mode, view, entry) {
  const isNew = mode !== shown?.mode || view[mode.key] !== shown.view[mode.key];
  shown = { mode, view };
  if (!view.chain) seen.set(`${mode.key} ${view[mode.key]}`, view);
  if (seen.size > MOST_SEEN) seen.delete(seen.keys().next().value);
  showMode(mode);
  $("board").hidden = false;
  mode.show(view);
  if (entry) {
    const kept = { ...table, [mode.key]: view[mode.key], mode: null };
    if (modeOf(kept) !== mode) kept.mode = mode.key;
    keepTable(kept, !isNew ? "same" : mode === modeOf(table) ? entry : "wall");
  }
  $("undo").disabled = !view.has_steps && !view.chain && !canWalkBack();
}

function showMode({ key }) {
  document.body.dataset.mode = key;
  for (const tab of $("modes").children) tab.setAttribute("aria-pressed", tab.value === key);
}

// A table that cannot be shown never leaves another one's board or answers in its place.
async function followAddress() {
  visit.abort();
  visit = new AbortController();
  for (const { resolve } of unsent) resolve({ dropped: true });
  unsent = [];
  sending = false;
  followHistory();
  onLeave();
  const mode = modeOf(table);
  const text = table[mode.key] || mode.first;
  const view = seen.get(`${mode.key} ${text}`);
  if (view) {
    clearNotices();
    forgetAnswers();
    show(mode, view, "same");
    return askAgain();
  }
  shown = null;
  showMode(mode);
  $("undo").disabled = !canWalkBack();
  const failure = await change({}, { entry: "same", retry: followAddress });
  if (!failure?.error || shown || (failure.refused && unsent.length)) return;
  $("board").hidden = true;
  if (failure.refused) await change({ [mode.key]: mode.empty }, { entry: null });
  mode.refuse(failure.error, text);
  if (failure.refused) complain(failure.error);
}
