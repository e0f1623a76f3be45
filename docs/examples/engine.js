// Szalone Małpy over the engine protocol:  malpy conform -- node engine.js
// Rule ids are in [brackets].

// A field has coordinates (q, r), with q growing eastwards and r downwards.
const DIRECTIONS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1]];

let rules; // every setting, from the first request
let fields; // { name, q, r, isStart }, in reading order
let byPlace; // "q,r" -> field

function setUp(settings) {
  rules = settings;
  fields = rules.board ? drawnFields() : hexagonFields();
  byPlace = new Map(fields.map((field) => [`${field.q},${field.r}`, field]));
}

function fieldName(row, index) {
  return "abcdefghijklm"[row] + (index + 1);
}

// The fields of a row are two columns apart, and each row is shifted by one. A gap has no name.
function drawnFields() {
  return rules.board.split("\n").flatMap((line, r) =>
    [...line.matchAll(/\S/g)].map((sign, i) => ({
      name: fieldName(r, i),
      q: Math.floor((sign.index - r) / 2),
      r,
      isStart: sign[0] === "s",
    })),
  );
}

// The stone is at (0, 0).
function hexagonFields() {
  const { radius } = rules;
  const found = [];
  for (let r = -radius; r <= radius; r++) {
    const leftmost = Math.max(-radius, -radius - r);
    for (let i = 0; i <= 2 * radius - Math.abs(r); i++) {
      const field = { name: fieldName(r + radius, i), q: leftmost + i, r };
      found.push({ ...field, isStart: isHexagonStart(field) });
    }
  }
  return found;
}

// [placement]
function isHexagonStart({ name, q, r }) {
  const offsets = [q, r, q + r].map(Math.abs);
  const steps = Math.max(...offsets);
  const inLine = offsets.includes(0);
  if (rules.start === "ring") return steps === 2;
  if (rules.start === "star") return steps === 1 || (steps === 2 && !inLine);
  if (rules.start === "inner") return steps === 1 || steps === 2;
  return rules.start.includes(name);
}

// Whatever is no field is forest, a gap too.
function isOnRim({ q, r }) {
  return DIRECTIONS.some(([dq, dr]) => !byPlace.has(`${q + dq},${r + dr}`));
}

// The board maps a field's name to its sign.
function read(text) {
  const [rows, ...words] = text.split(" ");
  const signs = rows.replaceAll("/", "");
  const board = Object.fromEntries(fields.map(({ name }, i) => [name, signs[i]]));
  const { players, turn, last, seats } = Object.fromEntries(words.map((word) => word.split("=")));
  return { board, players: Number(players), turn: Number(turn), last, seats: [...seats] };
}

function write(board) {
  const slash = (i) => (i > 0 && fields[i].r !== fields[i - 1].r ? "/" : "");
  return fields.map(({ name }, i) => slash(i) + board[name]).join("");
}

// [round-win] [ownerless] Only a colour with a seat can win.
function winner(board, seats) {
  const signs = Object.values(board);
  return seats.find((colour) => !signs.includes(colour)) ?? null;
}

// [jump] [escape] The field behind the row, "out", or null with nothing to jump over.
function landing(board, from, [dq, dr]) {
  for (let steps = 1; ; steps++) {
    const field = byPlace.get(`${from.q + steps * dq},${from.r + steps * dr}`);
    if (!field || board[field.name] === ".") return steps === 1 ? null : (field?.name ?? "out");
  }
}

// [any-monkey] [stone] [grey-stays] Every [from, to], before the undo ban.
function jumps(board) {
  return fields.flatMap((from) => {
    const sign = board[from.name];
    if (sign === "." || sign === "@") return [];
    const landings = new Set(DIRECTIONS.map((direction) => landing(board, from, direction)));
    landings.delete(null);
    if (sign === "x") landings.delete("out");
    return [...landings].map((to) => [from.name, to]);
  });
}

// [no-undo] "none", "out" and "pass" name no landing, so they ban nothing.
function isBanned([from, to], last) {
  const [left, landed] = last.split("-");
  if (rules.undo_ban === "off" || from !== landed) return false;
  return rules.undo_ban === "same-monkey" || to === left;
}

// [grey-enters] [box] Where the grey may go when the monkey on `from` escapes.
function greyFields({ board, seats }, from) {
  const after = { ...board, [from]: "." };
  const greys = Object.values(board).filter((sign) => sign === "x").length;
  if (greys >= rules.greys) return [];
  if (winner(after, seats) && !rules.grey_after_win) return [];
  const free = fields.filter(({ name }) => after[name] === ".");
  if (Array.isArray(rules.grey_fields)) return free.filter(({ name }) => rules.grey_fields.includes(name));
  if (rules.grey_fields === "start") return free.filter(({ isStart }) => isStart);
  if (rules.grey_fields === "rim") return free.filter(isOnRim);
  if (rules.grey_fields === "not-vacated") return free.filter(({ name }) => name !== from);
  return free;
}

// [turn]
function moves(position) {
  if (winner(position.board, position.seats)) return [];
  const all = jumps(position.board);
  const allowed = all.filter((jump) => !isBanned(jump, position.last));
  if (rules.stuck === "pass" && all.length > 0 && allowed.length === 0) return ["pass"];
  return allowed.flatMap(([from, to]) => {
    const greys = to === "out" ? greyFields(position, from) : [];
    return greys.length > 0 ? greys.map(({ name }) => `${from}-out+${name}`) : [`${from}-${to}`];
  });
}

function play(position, move) {
  if (!moves(position).includes(move)) return { illegal: true };
  const board = { ...position.board };
  const [from, to, grey] = move.split(/[-+]/);
  if (move !== "pass") {
    if (to !== "out") board[to] = board[from];
    board[from] = ".";
    if (grey) board[grey] = "x";
  }
  return {
    board: write(board),
    turn: (position.turn % position.players) + 1,
    last: to === "out" ? "out" : move,
    winner: winner(board, position.seats),
  };
}

function answer(request) {
  if (request.ask === "rules") {
    setUp(request.rules);
    return { ok: true };
  }
  const position = read(request.position);
  return request.ask === "moves" ? { moves: moves(position) } : play(position, request.move);
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
