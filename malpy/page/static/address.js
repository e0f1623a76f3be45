// All that the page remembers is in its address, so reload, back, forward and bookmarks need nothing else.

import { $ } from "./dom.js";

const TABLE = ["mode", "position", "record"]; // what lies on the table: Undo walks through these
const CHOICES = ["tool", "open", "where", "scope"]; // how the reader looks at it: Undo leaves these alone

const pick = (names, query) => Object.fromEntries(names.map((name) => [name, query.get(name)]));
const query = () => new URLSearchParams(location.search);

export const choices = pick(CHOICES, query());
export const table = pick(TABLE, query());

export function followHistory() {
  Object.assign(table, pick(TABLE, query()));
  write("same");
}

// `entry` says what the browser's history gets: a "step" that Undo can walk back over, a "wall" that it
// cannot, or the "same" entry rewritten.
export function keepTable(changed, entry) {
  Object.assign(table, changed);
  write(entry);
}

export const canWalkBack = () => Boolean(history.state?.depth);

export function keepChoices(changed) {
  Object.assign(choices, changed);
  write("same");
}

// Opens the page anew in the same entry of the history, so that Undo still works afterwards.
export function reload({ lang, ...notes }) {
  write("same", lang, notes);
  location.reload();
}

// If the text is an address of this page, on any server, opens it on this one.
export function openPasted(text) {
  const pasted = new URLSearchParams(/^\s*(?:https?:\/\/)?[^\s?]*\?([^\s#]+)\S*\s*$/.exec(text)?.[1]);
  if (!pasted.has("position") && !pasted.has("record")) return false;
  Object.assign(choices, pick(CHOICES, pasted));
  keepTable(pick(TABLE, pasted), "step");
  location.reload();
  return true;
}

function address(lang) {
  const given = Object.entries({ ...table, ...choices, lang }).filter(([, value]) => value !== null);
  return `?${new URLSearchParams(given)}`.replace(/%2F|%40|%2C/g, decodeURIComponent);
}

function write(entry, lang = document.documentElement.lang, notes = {}) {
  const depth = entry === "wall" ? 0 : (history.state?.depth ?? 0) + (entry === "step");
  try {
    history[entry === "same" ? "replaceState" : "pushState"]({ depth, ...notes }, "", address(lang));
  } catch {
    // Some browsers ration history entries; the next change will get one.
  }
  $("language").search = address($("language").lang);
}
