"""The named bots. Each is a function of one player's view and a source of chance, and of nothing else.

A bot may not know whether its escape wins, so it names a field for the grey whenever one could come.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.jumping import ban
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import grey_fields
from malpy.model.view import View
from malpy.search.bitboard import bits, geometry

Bot = Callable[[View, Random], Move]
Colours = Mapping[Field, Token]

_LAST_MONKEY = 100.0  # an ordinary escape is worth between 1 and 2
_READY = 0.3  # a monkey of one's own that could escape next, before the rivals have had their say
_GREY_FIELDS_TRIED = 4
_RECALL = 0.5


def _jumps(view: View) -> list[tuple[int, int]]:
    """Each legal jump as its origin's bit and its landing's, which is 0 for the forest."""
    shape, board = geometry(view.rules.layout), view.table.board
    tokens = shape.pack(board)
    escapes = [(bit, 0) for bit in bits(shape.exits(tokens)) if board[shape.field[bit]].can_escape]
    jumps = shape.jumps(tokens) + escapes
    banned = ban(view.table, view.rules)
    if isinstance(banned, Jump):
        undo = (shape.bit[banned.origin], shape.bit[banned.landing])
        return [jump for jump in jumps if jump != undo]
    return [jump for jump in jumps if jump[0] != shape.bit[banned]] if banned else jumps


def at_random(view: View, chance: Random) -> Move:
    """Any legal jump, all equally likely, and then any field for the grey."""
    field = geometry(view.rules.layout).field
    if not (jumps := _jumps(view)):
        return Pass()
    origin, landing = chance.choice(jumps)
    if landing:
        return Jump(field[origin], field[landing])
    free = grey_fields(view.table, field[origin], view.rules)
    return Escape(field[origin], chance.choice(free) if free else None)


class _Judge:
    """What each monkey's escape is worth to the viewer. An unknown colour counts at its odds."""

    def __init__(self, view: View, known: Colours, *, defends: bool) -> None:
        self.shape = geometry(view.rules.layout)
        self.defends = defends
        self.freezes = view.rules.bans_jumper
        seats = view.table.seats
        left = Counter(view.rules.colours(seats) * view.rules.troop(len(seats))) - Counter(view.escaped)
        worth = {colour: _worth(view, colour, count) for colour, count in left.items()}
        hidden = list((left - Counter(known.values())).elements())
        odds = [worth[colour] for colour in hidden] or [0.0]
        unknown = (sum(w for w in odds if w > 0) / len(odds), -sum(w for w in odds if w < 0) / len(odds))
        self.stakes = {  # the gain and the loss, for each monkey's bit
            self.shape.bit[field]: _stake(worth[known[field]]) if field in known else unknown
            for field in view.table.board.monkeys()
        }
        self.tokens, self.monkeys = self.shape.pack(view.table.board), sum(self.stakes)

    def score(self, origin: int, landing: int, grey: int) -> float:
        gain, loss = self.stakes.get(origin, (0.0, 0.0))
        monkeys = self.monkeys ^ origin | landing if origin & self.monkeys else self.monkeys
        ready = threat = 0.0
        for bit in bits(self.shape.exits(self.tokens ^ origin | landing | grey) & monkeys):
            ours, theirs = self.stakes[origin if bit == landing else bit]
            ready += min(ours, 1.0)
            if self.defends and not (self.freezes and bit == landing):
                threat = max(threat, theirs)
        # An escape now outweighs the same one threatened: a win leaves the rival no reply.
        return (0.0 if landing else 2 * (gain - loss)) + _READY * min(ready, 2.0) - threat


def _worth(view: View, colour: Token, left: int) -> float:
    seats = view.table.seats
    if colour not in seats:
        return 0.0
    size = _LAST_MONKEY if left == 1 else 1 + 1 / left
    moves_in = (seats.index(colour) + 1 - view.seat) % len(seats)
    return -size / moves_in if moves_in else size  # a later rival can still be stopped by others


def _stake(worth: float) -> tuple[float, float]:
    return max(worth, 0.0), max(-worth, 0.0)


def _best(view: View, known: Colours, chance: Random, *, defends: bool) -> Move:
    judge = _Judge(view, known, defends=defends)
    bit, field = judge.shape.bit, judge.shape.field
    options: list[tuple[int, int, int]] = []
    for origin, landing in _jumps(view):
        free = [] if landing else grey_fields(view.table, field[origin], view.rules)
        greys = [bit[grey] for grey in chance.sample(free, min(len(free), _GREY_FIELDS_TRIED))]
        options += [(origin, landing, grey) for grey in greys or [0]]
    if not options:
        return Pass()
    origin, landing, grey = max(options, key=lambda option: (round(judge.score(*option), 6), chance.random()))
    return Jump(field[origin], field[landing]) if landing else Escape(field[origin], field.get(grey))


def _remembered(view: View) -> Colours:
    board = view.remembered.board
    return {field: board[field] for field in board.monkeys() if board[field] is not Token.FACE_DOWN}


def greedy(view: View, chance: Random) -> Move:
    """Takes out its own monkeys, or else readies them. It never looks at a rival's reply."""
    return _best(view, _remembered(view), chance, defends=False)


def lookahead(view: View, chance: Random) -> Move:
    """As `greedy`, but weighs each jump against the best escape that it leaves to a rival."""
    return _best(view, _remembered(view), chance, defends=True)


def forgetful(view: View, chance: Random) -> Move:
    """As `lookahead`, but at each turn it recalls only about half of the colours."""
    recalled = {field: colour for field, colour in _remembered(view).items() if chance.random() < _RECALL}
    return _best(view, recalled, chance, defends=True)


BOTS: Mapping[str, Bot] = {
    "random": at_random,
    "greedy": greedy,
    "lookahead": lookahead,
    "forgetful": forgetful,
}
