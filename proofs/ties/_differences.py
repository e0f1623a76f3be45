"""From a position in which a tie fails to a game that gets there."""

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from malpy.checker.invariants import counted
from malpy.checker.question import anywhere
from malpy.claims import Context, Outcome, refuted
from malpy.claims.reaching import ask
from malpy.conditions.logic import TRUE, Truth, are_same, has_any
from malpy.model.position import Last
from malpy.smt.circuits import Example, every, has
from malpy.smt.positions import SymbolicMove
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

_PROPOSALS = 40
_FIELDS_SCATTERED = 5


def refutation(context: Context, move: SymbolicMove, failing: Callable[[Truth], Example | None]) -> Outcome:
    """`failing` gives an example of the failure in which a further truth holds too.

    The game ends in such a position, or with the move from it if the model plays that.
    """
    now, chance = move.before, random.Random(0)
    scope = context.scope(players=[len(now.seats)])
    may_arise = [counted(now, anywhere(now.rules), None), now.last_jump_shows]
    # After a jump is where most positions can be reached. The others are tried once those have run out.
    stages = [has_any(now.moment.last_landing), now.lasts[Last.OUT], now.is_start(), now.lasts[Last.PASS]]
    for stage in stages:
        for _ in range(_PROPOSALS // len(stages)):
            # A solver likes to keep to one corner, so it is asked first to use some random fields.
            fields = chance.choices(now.rules.layout.monkey_fields, k=_FIELDS_SCATTERED)
            wanted, scattered = (
                every([*may_arise, stage]),
                every(has(now.moment.taken, f.bit) for f in fields),
            )
            if not (example := failing(wanted & scattered) or failing(wanted)):
                break
            position, made = now.position_in(example), move.move_in(example)
            if game := ask(context, position).game:
                with suppress(IllegalMoveError):
                    game = replace(game, moves=(*game.moves, made))
                return refuted(
                    game, scope=scope, detail=message("ties.differs", position=position, move=made)
                )
            may_arise.append(~are_same(now.moment.taken, example.value(now.moment.taken)))
    example = failing(TRUE)
    assert example
    said = message("ties.differs", position=now.position_in(example), move=move.move_in(example))
    return refuted(scope=scope, detail=message("ties.no_game", fault=said))
