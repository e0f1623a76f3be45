// Szalone Małpy over the engine protocol:  malpy conform -- node engine.js
// Rule ids are in [brackets].

// A field has coordinates (q, r), with q growing eastwards and r downwards.
const DIRECTIONS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1]];

let rules; // every setting, from the first request
let fields; // { name, q, r, isStart, isStone }, in reading order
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
      isStone: sign[0] === "@",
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
      found.push({ ...field, isStart: isHexagonStart(field), isStone: field.q === 0 && r === 0 });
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

function after(position, move) {
  const board = { ...position.board };
  const [from, to, grey] = move.split(/[-+]/);
  if (move !== "pass") {
    if (to !== "out") board[to] = board[from];
    board[from] = ".";
    if (grey) board[grey] = "x";
  }
  return { ...position, board, turn: (position.turn % position.players) + 1, last: to === "out" ? "out" : move };
}

function play(position, move) {
  if (!moves(position).includes(move)) return { illegal: true };
  const { board, turn, last, seats } = after(position, move);
  return { board: write(board), turn, last, winner: winner(board, seats) };
}

// [troops] [leaders] The colours that the players draw from, and the size of a troop.
function deal(players) {
  const colours = [..."rybgpw"].slice(0, players === 5 ? 6 : players);
  return { colours, troop: rules.monkeys ?? { 2: 6, 3: 4, 4: 3, 5: 2, 6: 2 }[players] };
}

// [placement] [crazy] [ownerless] The board after these steps, and whether it is complete. Null if illegal.
function place(seats, roundNumber, steps) {
  const { colours, troop } = deal(seats.length);
  // A monkey passed to the left comes from the seat before, and one passed to the right from the next.
  const giver = (seat) => seats.at(roundNumber % 2 === 1 ? seat - 1 : (seat + 1) % seats.length);
  const hands = seats.map((own, seat) => [...own.repeat(troop - 1), rules.crazy ? giver(seat) : own]);
  const spare = rules.monkeys === null && colours.find((colour) => !seats.includes(colour));
  const ownerless = spare ? [...spare.repeat(troop)] : [];
  const board = Object.fromEntries(fields.map(({ name, isStone }) => [name, isStone ? "@" : "."]));
  for (const [n, step] of steps.entries()) {
    const [colour, name] = step.split("@");
    const hand = n < seats.length * troop ? hands[n % seats.length] : ownerless;
    const isFree = board[name] === "." && fields.some((field) => field.name === name && field.isStart);
    if (!isFree || !hand.includes(colour)) return null;
    hand.splice(hand.indexOf(colour), 1);
    board[name] = colour;
  }
  return { board, isComplete: [...hands, ownerless].every((hand) => hand.length === 0) };
}

// [round-win] What must recur for a position to count as repeated: the board, the turn and the ban.
function occurrence({ board, turn, last }) {
  const [, landed] = last.split("-");
  const ban = { off: "", exact: last, "same-monkey": landed }[rules.undo_ban];
  return `${write(board)} ${turn} ${landed ? ban : ""}`;
}

// How the round stands after its last step. Null if a step is illegal.
function playRound(seats, roundNumber, round) {
  const placed = place(seats, roundNumber, round.placement);
  if (!placed || (!placed.isComplete && round.moves.length > 0)) return null;
  if (!placed.isComplete) return { state: "playing", winner: null };
  let position = { board: placed.board, players: seats.length, turn: 1, last: "none", seats };
  const seen = [occurrence(position)];
  const isRepeated = () => rules.repetition > 0 && seen.filter((o) => o === seen.at(-1)).length >= rules.repetition;
  for (const move of round.moves) {
    if (isRepeated() || !moves(position).includes(move)) return null;
    position = after(position, move);
    seen.push(occurrence(position));
  }
  const won = winner(position.board, seats);
  const state = won ? "won" : isRepeated() ? "repeated" : moves(position).length > 0 ? "playing" : "stuck";
  return { state, winner: won };
}

// [turn] The same players in the same order, from whoever starts the next round.
function nextSeats(seats, won) {
  const first = { youngest: 0, rotate: 1, winner: won ? seats.indexOf(won) : 0 }[rules.next_starter];
  return [...seats.slice(first), ...seats.slice(0, first)];
}

// [leaders] [match-win]
function match(rounds) {
  let seats = [...rounds[0].seats];
  if (!seats.every((colour) => deal(seats.length).colours.includes(colour))) return { illegal: true };
  const bananas = Object.fromEntries(seats.map((colour) => [colour, 0]));
  let [result, champion] = [null, null];
  let roundNumber = 0;
  for (const round of rounds) {
    if (champion || result?.state === "playing" || round.seats !== seats.join("")) return { illegal: true };
    roundNumber += 1;
    result = playRound(seats, roundNumber, round);
    if (!result) return { illegal: true };
    if (result.winner) bananas[result.winner] += 1;
    champion = seats.find((colour) => bananas[colour] >= rules.bananas) ?? null;
    seats = nextSeats(seats, result.winner);
  }
  return { ...result, bananas, champion };
}

function answer(request) {
  if (request.ask === "rules") {
    // This engine knows the printed rules and their settings, but no steps, chains or rules of your own.
    if (request.rules.steps || request.rules.chain > 1 || request.rules.rule) return { ok: false };
    setUp(request.rules);
    return { ok: true, matches: true };
  }
  if (request.ask === "match") return match(request.rounds);
  const position = read(request.position);
  return request.ask === "moves" ? { moves: moves(position) } : play(position, request.move);
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
