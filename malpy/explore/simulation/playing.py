"""Bots play numbered rounds: in the kernel, with a sample replayed by the model; or, where a bot is the
user's own, in the model.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from malpy.explore.simulation.bots import Bot, described
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Escape, Move, Place
from malpy.model.placement import Placement
from malpy.model.position import usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.reach.dead import is_dead
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, excerpt, message
from malpy.support.work_units import seeded

if TYPE_CHECKING:
    from malpy.kernel.rounds import BotRounds

_Steps = tuple[Place | Move, ...]


class BotError(InputError):
    """A bot of the user's own raised an error or chose an illegal step. `record` has the round so far."""

    def __init__(self, said: Message, record: str) -> None:
        super().__init__(said)
        self.args, self.record = (said, record), record  # so that it survives pickling

    def text(self, lang: Language = "en") -> str:
        return "\n".join([super().text(lang), message("simulate.record_so_far").text(lang), self.record])


class RoundEnding(NamedTuple):
    """`state` is still PLAYING where the move cap cut the round short. `seat` is the winner's."""

    state: State
    moves: int
    seat: int | None
    dead: bool | None = False

    @property
    def kinds(self) -> list[str]:
        """The ways of ending that it is an example of."""
        kind = "cut-short" if self.state is State.PLAYING else str(self.state)
        return [f"won-by-seat-{self.seat}" if self.seat else kind, *["dead"] * bool(self.dead)]


@dataclass(frozen=True)
class RoundTally:
    """`first` has the first round of each kind: its number, or its steps if it might not go alike again."""

    endings: Counter[RoundEnding] = field(default_factory=Counter)
    first: dict[str, int | _Steps] = field(default_factory=dict)

    def plus(self, later: "RoundTally") -> "RoundTally":
        endings = self.endings.copy()
        endings.update(later.endings)
        return RoundTally(endings, {**later.first, **self.first})


@dataclass(frozen=True, eq=False)
class BotTable:
    """All that a round depends on, besides its number. Once the byte `stop` is set, playing raises."""

    rules: Rules
    bots: tuple[Bot, ...]
    seed: int
    max_moves: int
    one_in: int = 1  # of the rounds of a run, it plays only one in so many
    stop: bytearray = field(default_factory=lambda: bytearray(1))

    def tally(self, numbers: range) -> RoundTally:
        total, has_own_bot = RoundTally(), any(bot.own for bot in self.bots)
        for ending, times, first in (
            self._in_the_model(numbers) if has_own_bot else self._in_the_kernel(numbers)
        ):
            total.endings[ending] += times
            for kind in ending.kinds:
                total.first.setdefault(kind, first)
        return total

    def game(self, which: int | _Steps) -> Game:
        """One of a tally's `first` rounds, replayed by the model."""
        return Game.of(self._replayed(which) if isinstance(which, int) else self._after(which))

    def compiled(self) -> "BotRounds":
        from malpy.kernel.rounds import BotRounds

        bots = [(bot.kind, bot.budget) for bot in self.bots]
        return BotRounds(self.rules, bots, self.max_moves, self._heed_stop)

    def _heed_stop(self, _: int = 0) -> None:
        if self.stop[0]:
            raise CancelledError

    def _in_the_kernel(self, numbers: range) -> Iterator[tuple[RoundEnding, int, int | _Steps]]:
        """Each ending, how many rounds had it, and the first of them."""
        codes = self.compiled().endings(self.seed, numbers)
        for number in _SAMPLE:
            if number in numbers:
                self._replayed(number)
        first = dict(zip(reversed(codes), reversed(numbers), strict=True))
        return ((_decoded(code), times, first[code]) for code, times in Counter(codes).items())

    def _replayed(self, number: int) -> Match:
        steps, code = self.compiled().steps(self.seed, number)
        match = self._after(tuple(steps))
        if _ending(match) != _decoded(code)._replace(dead=False):
            raise AssertionError(
                f"the model and the kernel differ on how this ends:\n{Game.of(match).record}"
            )
        return match

    def _after(self, steps: _Steps) -> Match:
        match = Match.begin(self.rules, usual_seats(len(self.bots)))
        for step in steps:
            self._heed_stop()
            match = match.play(step)
        return match

    def _in_the_model(self, numbers: range) -> Iterator[tuple[RoundEnding, int, int | _Steps]]:
        built_in = None if all(bot.own for bot in self.bots) else self.compiled()
        for number in numbers:
            match, moves = self._after(()), 0
            ours, *theirs = (seeded(self.seed, number, seat) for seat in range(len(self.bots) + 1))
            while match.state is State.PLAYING and moves < self.max_moves:
                self._heed_stop()
                stage, seat = match.stage, match.position.turn
                if isinstance(stage, Placement) and stage.seat is None:
                    step: Place | Move = ours.choice(stage.legal_steps())
                elif built_in and not self.bots[seat - 1].own:
                    step = built_in.next_step(match, ours.getrandbits(64))
                else:
                    step = _own_step(self.bots[seat - 1], match, theirs[seat - 1], number)
                match, moves = match.play(step), moves + isinstance(stage, Round)
            yield _ending(match)._replace(dead=_is_dead(match)), 1, match.logs()[-1].steps()


# The compiled rounds that the model replays: ever fewer, so that a long run is not held up.
_SAMPLE = (0, *(4**power for power in range(15)))


def _own_step(bot: Bot, match: Match, chance: Random, number: int) -> Place | Move:
    """The steps on offer are those of the view, since the true ones could give a colour away."""
    assert bot.own
    seen = view(match, match.position.turn)
    steps = match.legal_steps() if seen.placing else moving.legal_moves(seen.remembered, match.rules)
    facts = {"bot": bot.name, "seat": seen.seat, "round": number + 1}
    try:
        answer = bot.own(seen, list(steps), chance)
    except (Exception, SystemExit) as error:
        said = message("simulate.bot_raised", error=described(error), **facts)
        raise BotError(said, Game.of(match).record) from error
    is_text = isinstance(answer, str)
    for step in steps if is_text or isinstance(answer, Place | Move) else ():
        if answer == (str(step) if is_text else step):
            # Turned over, the monkey may prove to be its owner's last, which brings no grey.
            if isinstance(step, Escape) and not moving.calls_for_grey(
                match.position, step.origin, match.rules
            ):
                return replace(step, grey=None)
            return step
    said = message("simulate.bot_illegal", step=excerpt(str(answer)), **facts)
    raise BotError(said, Game.of(match).record)


def _ending(match: Match) -> RoundEnding:
    moves = sum(not isinstance(step, Place) for step in match.logs()[-1].steps())
    return RoundEnding(match.state, moves, match.seats.index(match.winner) + 1 if match.winner else None)


def _decoded(code: int) -> RoundEnding:
    from malpy.kernel.rounds import CUT_SHORT, DEAD, MAYBE_DEAD, MOVE, REPEATED, STUCK

    state = {STUCK: State.STUCK, REPEATED: State.REPEATED, CUT_SHORT: State.PLAYING}.get(code % DEAD)
    dead = None if code & MAYBE_DEAD else bool(code & DEAD)
    return RoundEnding(state or State.WON, code // MOVE, None if state else code % DEAD + 1, dead)


def _is_dead(match: Match) -> bool | None:
    """A dead round stays dead, so one look at its end is enough. While it goes on, its history can void a
    line that would win; once it is void, only the position is left to judge.
    """
    assert isinstance(match.stage, Round)
    if match.state not in (State.PLAYING, State.REPEATED):
        return False
    return is_dead(match.position, match.rules, match.stage.earlier if match.state is State.PLAYING else None)
