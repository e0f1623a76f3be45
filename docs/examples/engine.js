// Szalone Małpy for `malpy conform`, written from the rule texts (`malpy rules --all`).
// Run: malpy conform -- node engine.js
"use strict";

const EMPTY = ".", STONE = "@", GREY = "x";

// Cells are [x, y] in doubled coordinates: y is the row, and neighbours in a row are two apart in x.
const DIRECTIONS = [[2, 0], [-2, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
let rules, rows, cellOf, nameAt, startFields;

function setRules(given) {
  rules = given;
  rows = [];
  cellOf = {};
  nameAt = {};
  for (let y = -rules.radius; y <= rules.radius; y++) {
    const length = 2 * rules.radius + 1 - Math.abs(y);
    rows.push(Array.from({ length }, (_, i) => {
      const name = String.fromCharCode(97 + y + rules.radius) + (i + 1);
      cellOf[name] = [2 * i - (length - 1), y];
      nameAt[cellOf[name]] = name;
      return name;
    }));
  }
  startFields = Array.isArray(rules.start) ? rules.start : rows.flat().filter(isStartField);
}

// Rule "placement": where the start fields are. It matters here only to grey_fields = "start".
function isStartField(name) {
  const [x, y] = cellOf[name].map(Math.abs);
  const steps = y + Math.max(0, (x - y) / 2);
  const inLineWithStone = y === 0 || x === y;
  return {
    ring: steps === 2,
    star: steps === 1 || (steps === 2 && !inLineWithStone),
    inner: steps === 1 || steps === 2,
  }[rules.start];
}

function parse(text) {
  const [picture, ...words] = text.split(" ");
  const signs = picture.replaceAll("/", "");
  const board = Object.fromEntries(rows.flat().map((name, i) => [name, signs[i]]));
  return { board, ...Object.fromEntries(words.map((word) => word.split("="))) };
}

// Rules "round-win" and "ownerless": only a seated colour can win.
function winner(board, seats) {
  const standing = Object.values(board);
  return [...seats].find((colour) => !standing.includes(colour)) ?? null;
}

// Rules "jump" and "escape": over the whole unbroken row, to the first field beyond or to the forest.
function landings(board, from) {
  const found = new Set();
  for (const [dx, dy] of DIRECTIONS) {
    const [x, y] = cellOf[from];
    const along = (steps) => nameAt[[x + steps * dx, y + steps * dy]];
    let steps = 1;
    while (along(steps) && board[along(steps)] !== EMPTY) steps++;
    if (steps > 1) found.add(along(steps) ?? "out");
  }
  return [...found];
}

// Rule "no-undo".
function banned({ last }, from, to) {
  const [left, reached] = last.split("-");
  if (from !== reached) return false;
  return rules.undo_ban === "same-monkey" || (rules.undo_ban === "exact" && to === left);
}

// Rules "grey-enters" and "box": every way to complete the escape.
function escapes({ board, seats }, from) {
  const after = { ...board, [from]: EMPTY };
  const supply = rules.greys - Object.values(board).filter((sign) => sign === GREY).length;
  const comes = supply > 0 && (rules.grey_after_win || !winner(after, seats));
  const allowed = (name) =>
    ({ any: true, "not-vacated": name !== from, start: startFields.includes(name) })[rules.grey_fields];
  const fields = comes ? rows.flat().filter((name) => after[name] === EMPTY && allowed(name)) : [];
  return fields.length ? fields.map((name) => `${from}-out+${name}`) : [`${from}-out`];
}

// Rules "any-monkey", "stone", "grey-stays" and "turn".
function moves(position) {
  const { board, seats } = position;
  if (winner(board, seats)) return [];
  const jumps = rows.flat()
    .filter((from) => board[from] !== EMPTY && board[from] !== STONE)
    .flatMap((from) => landings(board, from).map((to) => [from, to]))
    .filter(([from, to]) => !(board[from] === GREY && to === "out"));
  const legal = jumps.filter(([from, to]) => !banned(position, from, to));
  if (jumps.length && !legal.length && rules.stuck === "pass") return ["pass"];
  return legal.flatMap(([from, to]) => (to === "out" ? escapes(position, from) : [`${from}-${to}`]));
}

function play(position, move) {
  if (!moves(position).includes(move)) return { illegal: true };
  const board = { ...position.board };
  const [from, to, grey] = move.split(/[-+]/);
  if (move !== "pass") {
    if (to !== "out") board[to] = board[from];
    board[from] = EMPTY;
    if (grey) board[grey] = GREY;
  }
  return {
    board: rows.map((row) => row.map((name) => board[name]).join("")).join("/"),
    turn: (Number(position.turn) % position.seats.length) + 1,
    last: to === "out" ? "out" : move,
    winner: winner(board, position.seats),
  };
}

function answer(request) {
  if (request.ask === "rules") {
    setRules(request.rules);
    return { ok: true };
  }
  const position = parse(request.position);
  return request.ask === "moves" ? { moves: moves(position) } : play(position, request.move);
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
