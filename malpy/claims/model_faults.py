"""Simply runs the model on one position or one game, and says where it departs from the rules."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from malpy.claims.outcome import FailedStep
from malpy.model import jumping
from malpy.model.field import DIRECTIONS
from malpy.model.match import Match
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.round import Round, State, occurrence
from malpy.records.game import Game
from malpy.search.playouts import Trail
from malpy.smt.circuits import TRUE
from malpy.smt.field_step import FieldPosition
from malpy.smt.model_step import Difference, landing_options
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

# The kinds of fault that show in a move which the model plays.
PLAYED = (Difference.ACCEPTS, Difference.RESULT)


@dataclass(frozen=True)
class ModelFault:
    """`trail` leads to the position, if a game to it is known."""

    kind: Difference
    said: Message
    step: FailedStep
    trail: Trail | None = None

    def game(self) -> Game | None:
        """It ends with the move at fault, if the model plays that."""
        if self.trail and self.kind in PLAYED and self.step.move:
            return self.trail.play(self.step.move).game()
        return self.trail.game() if self.trail else None


def fault_at(now: Round, move: Move, *, is_repeated: bool = False) -> ModelFault | None:
    """What the model, simply run, does otherwise than the rules in this position or with this move."""
    position, match = now.position, Match(now.rules, now)
    due = FieldPosition.of(position, now.rules)
    legal = [] if is_repeated else [each for each, bit in due.step.legal.items() if bit is TRUE]

    def fault(
        kind: Difference, shown: Move | None = None, after: Position | None = None, **facts: object
    ) -> ModelFault:
        return ModelFault(
            kind, message(f"ties.{kind}", move=shown, **facts), FailedStep(position, shown, after)
        )

    try:
        try:
            following = match.play(move)
        except IllegalMoveError:
            if move in legal:
                return fault(Difference.REFUSES, move)
        else:
            if move not in legal:
                return fault(Difference.ACCEPTS, move, following.position)
            if following.position != due.played(move):
                return fault(Difference.RESULT, move, following.position, due=due.played(move))
            if now.rules.repetition and not _remembers(now, following):
                return fault(Difference.FORGETS, move, following.position)
        winner = next((colour for colour, bit in due.winners.items() if bit is TRUE), None)
        if match.winner != winner:
            nobody = message("ties.nobody")
            found = match.winner.label if match.winner else nobody
            return fault(Difference.WINNER, found=found, due=winner.label if winner else nobody)
        listed, wanted = Counter[Any](match.legal_steps()), Counter(legal)
        if wrong := sorted((listed - wanted) + (wanted - listed), key=str):
            # A game can show more if the model also plays what it wrongly lists.
            if (extra := next((each for each in wrong if each not in legal), move)) != move:
                return fault_at(now, extra, is_repeated=is_repeated)
            return fault(Difference.LISTS, moves=tuple(wrong[:5]))
        state = (
            State.WON
            if winner
            else State.REPEATED
            if is_repeated
            else State.PLAYING
            if legal
            else State.STUCK
        )
        if match.state != state:
            return fault(Difference.STATE, found=str(match.state), due=str(state))
        for origin in position.board:
            for way in DIRECTIONS:
                ends = next(end for bit, end in landing_options(due.taken, origin, way) if bit is TRUE)
                if (landed := jumping.landing(position, origin, way)) != ends:
                    towards = message(f"ties.direction{DIRECTIONS.index(way)}")
                    return fault(
                        Difference.LANDING,
                        origin=origin,
                        way=towards,
                        found=landed or message("ties.no_jump"),
                    )
    except Exception as error:
        return fault(Difference.CRASHES, move, error=type(error).__name__)
    return None


def _remembers(now: Round, following: Match) -> bool:
    seen = occurrence(now.position, now.rules)
    return (
        isinstance(following.stage, Round)
        and following.stage.earlier.count(seen) == now.earlier.count(seen) + 1
    )


def first_fault(trail: Trail, move: Move) -> ModelFault | None:
    """The first fault of a game that goes on with this move, if the model can set that game up."""
    limit, seen, history = trail.rules.repetition, [], trail.history()
    for before, played in zip(history, (*trail.moves, move), strict=True):
        seen.append(occurrence(before.position, before.rules) if limit else "")
        fault = fault_at(before.round, played, is_repeated=0 < limit <= seen.count(seen[-1]))
        if fault and (fault.kind in PLAYED or before is trail):
            return replace(fault, trail=before) if _can_be_placed(history[0]) else None
    return None


def _can_be_placed(set_up: Trail) -> bool:
    """The fault may strike while the monkeys are placed, and then no record has this set-up."""
    try:
        set_up.game()
    except Exception:
        return False
    return True
