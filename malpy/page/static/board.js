// The diagram, with a button laid over each field. The fields are one tab stop, walked with the arrow keys.

import { $, element } from "./dom.js";

const buttons = new Map();
let spots = [];
let onTap;
let column = null; // where a walk up or down began, so that it does not drift sideways

export function showBoard(table, tap) {
  $("picture").innerHTML = table.svg;
  $("board").style.setProperty("--field", `${table.field_width}%`);
  $("board").style.setProperty("--across", 100 / table.field_width);
  $("board").style.setProperty("--shape", table.shape);
  onTap = tap;
  // A loaded record may bring a board of its own.
  if (names(spots) !== names(table.fields)) {
    const view = $("board-window");
    view.scrollLeft = (view.scrollWidth - view.clientWidth) / 2;
    buttons.clear();
    $("fields").replaceChildren();
  }
  spots = table.fields;
  for (const field of spots) {
    if (!buttons.has(field.name)) addButton(field);
    placeAt(buttons.get(field.name), field);
    buttons.get(field.name).setAttribute("aria-label", `${field.name}: ${field.holds}`);
  }
}

export function placeAt(button, { x, y }) {
  button.style.setProperty("--x", `${x}%`);
  button.style.setProperty("--y", `${y}%`);
}

// Arrows go beneath the names and the tokens, as in any diagram.
export function showArrows(jumps) {
  for (const old of $("picture").querySelectorAll(".mb-arrows, .mb-barred")) old.remove();
  const markup = jumps.map((jump) => jump.arrow).join("");
  $("picture").querySelector(".mb-names")?.insertAdjacentHTML("beforebegin", markup);
}

export function markFields(picked, targets, jumpers) {
  for (const [name, button] of buttons) {
    button.classList.toggle("picked", name === picked);
    button.classList.toggle("target", targets.includes(name));
    button.classList.toggle("jumper", jumpers.includes(name));
  }
}

export function focusField(name) {
  buttons.get(name)?.focus({ preventScroll: true });
}

function names(fields) {
  return fields.map((field) => field.name).join();
}

function addButton(field) {
  const button = element("button", { type: "button", tabIndex: buttons.size ? -1 : 0 });
  button.dataset.field = field.name;
  button.onclick = () => {
    column = null;
    onTap(field.name);
  };
  button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
  button.onkeydown = (event) => walk(event, field.name);
  buttons.set(field.name, button);
  $("fields").append(button);
}

function walk(event, name) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const at = spots.findIndex((field) => field.name === name);
  const here = spots[at];
  const along = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: spots.length - 1 }[event.key];
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (along === undefined && down === undefined) return;
  event.preventDefault();
  column = down ? (column ?? here.x) : null;
  const next = down ? nearestInRow(here.y, down) : spots[along];
  if (next) buttons.get(next.name).focus();
}

function nearestInRow(y, down) {
  const beyond = spots.filter((field) => (field.y - y) * down > 0);
  const aside = (field) => Math.abs(field.x - column + 0.1); // of two that are as near, the left one
  return beyond.sort((a, b) => (a.y - b.y) * down || aside(a) - aside(b))[0];
}
