"""Whether the colours of face-down monkeys can change the number of move sequences."""

from itertools import filterfalse

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.deduction.counting import lacks_a_troop
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model import moving
from malpy.model.move import Escape
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.support.errors import InputError
from malpy.support.messages import message

_MOST_POSITIONS = 2000


def coloured_for_counting(position: Position, rules: Rules, depth: int) -> Position:
    """A colouring that counts as every other does, or an error that names the depth up to which one does."""
    now = FaceDownRound.resume(rules, position)
    candidates = now.colourings()
    if candidates[0].board.count(Token.FACE_DOWN):
        raise InputError(message("perft.no_colouring", players=position.players))
    only_one = len({colour for colours in now.colours().values() for colour in colours}) <= 1
    if only_one or all(map(lacks_a_troop, candidates)):
        return candidates[0]
    safe = 0 if any(map(lacks_a_troop, candidates)) else _depth_without_doubt(position, rules, depth)
    if rules.repetition:
        # Colours tell boards apart. A position recurs only with the same seat to move, and no jump back.
        cannot_undo = rules.has(Trait.PRINTED_BAN | Trait.NO_CHAINS) and rules.bans_return
        loop = 4 if position.players == 2 and cannot_undo else position.players
        safe = min(safe, loop * (rules.repetition - 1))
    if safe < depth:
        raise InputError(message("perft.colours_deeper" if safe else "perft.colours_matter", depth=safe))
    return candidates[0]


def _depth_without_doubt(position: Position, rules: Rules, depth: int) -> int:
    """How many moves can pass before an escape may win under one colouring and not under another."""
    if len(position.board.monkeys()) == position.players and not rules.has_ownerless(position.players):
        return depth  # one monkey each: every escape wins
    level, visited = {position}, 0
    for made in range(depth):
        following: set[Position] = set()
        for now in level:
            if visited + len(following) > _MOST_POSITIONS:
                return max(made, min(depth, _smallest_troop(position, rules) - 1))
            if _smallest_troop(now, rules) > depth - made:
                continue
            visited += 1
            moves = moving.legal_moves(now, rules)
            origins = {move.origin for move in moves if isinstance(move, Escape)}
            wins = {origin: _outcomes(now, origin, rules) for origin in origins}
            if {True, False} in wins.values():
                if not rules.grey_after_win and moving.greys_in_box(now.board, rules):
                    return made  # only the escape that does not win brings a grey
                depth = made + 1
            if made + 1 < depth:
                going_on = (m for m in moves if not isinstance(m, Escape) or wins[m.origin] == {False})
                following.update(moving.after(now, move) for move in going_on)
        if made + 1 == depth:
            break
        level = following
    return depth


def _smallest_troop(position: Position, rules: Rules) -> int:
    """The fewest monkeys that any player can have on the board, while nobody has won."""
    colours, monkeys = rules.colours(position.seats), len(position.board.monkeys())
    known = [position.board.count(colour) for colour in colours]
    room = sum(max(count, rules.troop(position.players)) for count in known)
    return min(
        max(1, count, monkeys - room + rules.troop(position.players)) for count in known[: position.players]
    )


def _outcomes(position: Position, origin: Field, rules: Rules) -> set[bool]:
    """Whether the escape from `origin` wins, under each colouring in which the round is going on."""
    if position.board[origin] is Token.GREY:
        return {False}
    going_on = filterfalse(lacks_a_troop, FaceDownRound.resume(rules, position).colourings(origin))
    found = {lacks_a_troop(Position(each.board.lift(origin), each.seats)) for each in going_on}
    return found or {True, False}
