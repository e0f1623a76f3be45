"""A round with face-down monkeys. A move is legal if some colouring that fits all the play makes it so."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token
from malpy.deduction.clues import GOES_ON, Clues, ColourCase, EndingClue
from malpy.deduction.counting import faults, grey_counts, lacks_a_troop
from malpy.model import moving
from malpy.model.history import History
from malpy.model.move import Escape, Jump, Move
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Position
from malpy.model.round import Round, State, occurrence
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

# The monkeys in reading order: a face-down one by its number, any other by its colour.
Monkeys = tuple[int | Token, ...]

_REPEATED = EndingClue(is_repeated=True)


@dataclass(frozen=True, kw_only=True)
class FaceDownRound(Round):
    """`hidden` has each face-down monkey's field, by its number in `clues`; None once it has escaped.

    On a board that no colouring fits, `clues` has no case: play goes on, and nobody can win it by escapes.
    Nor has it one if all colours are known and the rules have a win of their own: the model judges that.
    `sightings` has which monkey stood where, each time that a board was seen from above.
    `is_rough` says that a repetition had too many cases to tell apart, so that some colours may be kept
    that it rules out.
    """

    hidden: tuple[Field | None, ...]
    clues: Clues
    sightings: History = field(default_factory=History, repr=False)
    is_rough: bool = False

    @staticmethod
    def resume(rules: Rules, position: Position) -> "FaceDownRound":
        """From a position with no history. Where its greys show whether it is won, that is heeded."""
        board, seats = position.board, position.seats
        rules.require_colours(board)
        hidden, troop = tuple(board.fields_of(Token.FACE_DOWN)), rules.troop(len(seats))
        stock = tuple(colour for colour in rules.colours(seats) for _ in range(troop - board.count(colour)))
        clues = Clues(seats, (stock,), (0,) * len(hidden), frozenset(range(len(hidden))), _face_up(position))
        if not hidden and not rules.has(Trait.PRINTED_WIN):
            return FaceDownRound(rules, position, hidden=hidden, clues=clues)
        escapes, greys = rules.monkeys_placed(len(seats)) - len(board.monkeys()), board.count(Token.GREY)
        may_go_on, may_be_won = (
            greys in grey_counts(escapes, won, len(seats), rules) for won in (False, True)
        )
        unknown = (None,) * len(hidden)
        won = clues.keeping(ColourCase(unknown, EndingClue(each)) for each in seats if may_be_won).cases
        if won and faults(Pattern(board), seats, rules):
            won = ()
        going_on = [ColourCase(unknown)] if may_go_on or not won else []
        return FaceDownRound(rules, position, hidden=hidden, clues=clues.keeping([*going_on, *won]))

    @staticmethod
    def begin(placement: Placement) -> "FaceDownRound":
        """`placement.hands` still list the colours of the monkeys that were placed face down."""
        begun = Round.begin(placement)
        unknown = [(step.field, seat) for seat, step in placement.placed if step.colour is Token.FACE_DOWN]
        stock_of = tuple((seat or 0) - 1 for _, seat in unknown)
        standing, case = frozenset(range(len(unknown))), ColourCase((None,) * len(unknown))
        clues = Clues(placement.seats, placement.hands, stock_of, standing, _face_up(begun.position), (case,))
        hidden = tuple(field for field, _ in unknown)
        return FaceDownRound(begun.rules, begun.position, begun.placed_by, hidden=hidden, clues=clues)

    @cached_property
    def possible_winners(self) -> frozenset[Token | None]:
        if self.rules.has(Trait.PRINTED_WIN):
            return frozenset(ending.winner for ending in self.clues.endings) or frozenset({None})
        # The other wins read no colours, so one colouring for each ending shows who wins first.
        one_each = {case.ending: case for case in self.clues.cases}.values()
        return frozenset(moving.winner(self.coloured(case), self.rules) for case in one_each or [None])

    @property
    def winner(self) -> Token | None:
        return next(iter(self.possible_winners)) if len(self.possible_winners) == 1 else None

    @property
    def is_no_ending(self) -> bool:
        """A player has no monkey on the board, though no game is won like this."""
        return not self.clues.cases and self.rules.has(Trait.PRINTED_WIN) and lacks_a_troop(self.position)

    @property
    def state(self) -> State:
        if self.is_no_ending:
            return State.STUCK
        if None not in self.possible_winners:
            return State.WON
        if self.is_repeated():
            return State.REPEATED
        return State.STUCK if moving.is_stuck(self.position, self.rules) else State.PLAYING

    @property
    def may_be_won(self) -> bool:
        """Under some colourings, though `state` does not say so."""
        return None in self.possible_winners and len(self.possible_winners) > 1

    @property
    def unclear_ending(self) -> Message | None:
        """How the round has ended, if the colours do not show who has won, or whether anybody has."""
        if self.is_no_ending:
            return message("moves.no_game")
        if self.state is State.WON and not self.winner:
            return message("moves.won_hidden")
        return message("moves.stuck_or_won") if self.state is State.STUCK and self.may_be_won else None

    def doubts(self) -> Iterator[Message]:
        """What holds under some colourings, though `state` does not say so."""
        if self.may_be_won:
            yield message("moves.may_be_won")
        if self.clues.endings == {GOES_ON, _REPEATED}:
            yield message("replay.may_be_repeated")
        if self.is_rough:
            yield message("colours.rough")

    def is_repeated(self) -> bool:
        return self.clues.endings == {_REPEATED} if self.clues.cases else super().is_repeated()

    def colours(self) -> dict[Field, tuple[Token, ...]]:
        """For each face-down monkey, the colours that it can have."""
        anything = tuple(sorted(self.rules.colours(self.position.seats), key=COLOURS.index))
        found = self.clues.colours_of(sorted(self.clues.standing))
        return {field: found[n] or anything for n, field in enumerate(self.hidden) if field}

    def coloured(self, case: ColourCase | None = None) -> Position:
        """One colouring that fits, by default one in which the round goes on if it can."""
        case = case or min(self.clues.cases, key=lambda each: each.ending != GOES_ON, default=None)
        colouring = (case and self.clues.colouring(case)) or ()
        tokens = {field: colour for field, colour in zip(self.hidden, colouring, strict=False) if field}
        return replace(self.position, board=self.position.board.put_all(tokens))

    def colourings(self, *origins: Field) -> list[Position]:
        """One for each way in which colours matter: who has won, and who would by escaping from a field."""
        found = [self.coloured(case) for case in self.clues.cases] or [self.position]
        for origin in origins if GOES_ON in self.clues.endings else ():
            found += (before for before, _ in self.ending_in(GOES_ON)._ways_to_escape(origin))
        return found

    def ending_in(self, ending: EndingClue) -> Self:
        """The round, given that this is how it stands."""
        if not self.clues.cases or self.clues.endings == {ending}:
            return self
        return self._with_cases(case for case in self.clues.cases if case.ending == ending)

    def _with_cases(self, cases: Iterable[ColourCase]) -> Self:
        return replace(self, clues=replace(self.clues, cases=tuple(cases)))

    def knowing(self, field: Field, colour: Token) -> Self:
        """The round, given that the face-down monkey on this field has a colour that it can have."""
        return replace(self, clues=self.clues.knowing(self.hidden.index(field), colour))

    def legal_moves(self) -> list[Move]:
        if self.state is not State.PLAYING:
            return []
        moves = moving.legal_moves(self.position, self.rules)
        origins = dict.fromkeys(move.origin for move in moves if isinstance(move, Escape))
        escapes = [escape for origin in origins for escape in self.escapes_from(origin)]
        return [*(move for move in moves if not isinstance(move, Escape)), *escapes]

    def escapes_from(self, origin: Field) -> list[Escape]:
        """The escapes of this monkey, each with every grey, or none, that some colouring allows."""
        ways = self.ending_in(GOES_ON)._ways_to_escape(origin)
        moves = (move for before, _ in ways for move in moving.legal_moves(before, self.rules))
        return list(dict.fromkeys(m for m in moves if isinstance(m, Escape) and m.origin == origin))

    def play(self, move: Move) -> Self:
        if self.is_no_ending:
            raise IllegalMoveError("round-win", message("moves.no_game"))
        if None not in self.possible_winners:
            said = message("illegal.after_win", colour=self.winner.label) if self.winner else None
            raise IllegalMoveError("round-win", said or message("illegal.after_hidden_win"))
        if self.is_repeated():
            raise IllegalMoveError("round-win", message("illegal.after_repeat", times=self.rules.repetition))
        now = self.ending_in(GOES_ON)
        return now._escaping(move) if isinstance(move, Escape) else now._jumping(move)

    def _jumping(self, move: Move) -> Self:
        following = self._followed_by(move, moving.play(self.position, move, self.rules))
        if isinstance(move, Jump) and move.origin in self.hidden:
            hidden = tuple(move.landing if each == move.origin else each for each in self.hidden)
            following = replace(following, hidden=hidden)
        if not self.rules.repetition or not self.clues.cases:
            return following
        return replace(following, sightings=self.sightings.add(*self._sighting()))._heeding_repetition()

    def _escaping(self, move: Escape) -> Self:
        ways = list(self._ways_to_escape(move.origin))
        legal = [cases for before, cases in ways if not moving.refusal(before, move, self.rules)]
        if not legal:
            moving.play(ways[0][0], move, self.rules)  # raises the first way's refusal
        return replace(
            self._followed_by(move, moving.after(self.position, move)),
            hidden=tuple(None if each == move.origin else each for each in self.hidden),
            clues=replace(self._clues_without(move.origin), cases=tuple(chain(*legal))),
            sightings=History(),  # no board with the monkey that has left can be seen again
        )

    def _ways_to_escape(self, origin: Field) -> Iterator[tuple[Position, list[ColourCase]]]:
        """For each way in which the escape can end: a colouring before it, and the cases after it."""
        token = self.position.board.get(origin)
        if not self.clues.cases or token is None or not token.can_escape:
            yield self.coloured(), []
            return
        after = self._clues_without(origin)
        for winner in (None, *self.position.seats):
            if token is Token.FACE_DOWN:
                fitting = self.knowing(origin, winner).clues.cases if winner else self.clues.cases
            else:
                fitting = self.clues.cases if winner in (None, token) else ()
            if cases := after.keeping(case._replace(ending=EndingClue(winner)) for case in fitting).cases:
                yield self.coloured(ColourCase(after.colouring(cases[0]) or ())), list(cases)

    def _clues_without(self, origin: Field) -> Clues:
        standing = frozenset(n for n in self.clues.standing if self.hidden[n] != origin)
        lifted = replace(self.position, board=self.position.board.lift(origin))
        return replace(self.clues, standing=standing, face_up=_face_up(lifted))

    def _sighting(self) -> tuple[str, Monkeys]:
        board, numbers = self.position.board, {field: n for n, field in enumerate(self.hidden)}
        look = occurrence(replace(self.position, board=board.face_down()), self.rules)
        return look, tuple(numbers.get(field, board[field]) for field in board.monkeys())

    def _heeding_repetition(self) -> Self:
        """A board that looks repeated is so only if the monkeys that changed places are alike in colour."""
        look, now = self._sighting()
        needed = self.rules.repetition - 1
        if (earlier := self.sightings.ways(look)).total() < needed:
            return self
        if earlier[now] >= needed:
            return self._with_cases(case._replace(ending=_REPEATED) for case in self.clues.cases)
        swaps = (pair for then in earlier for pair in zip(then, now, strict=True) if pair[0] != pair[1])
        swapped = sorted({each for pair in swaps for each in pair if isinstance(each, int)})
        if not self.is_rough and (split := self.clues.split(swapped)):
            return self._with_cases(_ruled_on(case, now, earlier, needed) for case in split)
        either = (case._replace(ending=e) for case in self.clues.cases for e in (GOES_ON, _REPEATED))
        return replace(self._with_cases(either), is_rough=True)


def _ruled_on(case: ColourCase, now: Monkeys, earlier: Counter[Monkeys], needed: int) -> ColourCase:
    def colours(monkeys: Monkeys) -> list[Token | None]:
        return [case.fixed[each] if isinstance(each, int) else each for each in monkeys]

    alike = sum(times for then, times in earlier.items() if colours(then) == colours(now))
    return case._replace(ending=_REPEATED if alike >= needed else GOES_ON)


def _face_up(position: Position) -> frozenset[Token]:
    return frozenset(COLOURS).intersection(position.board.sets)
