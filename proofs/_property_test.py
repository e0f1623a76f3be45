"""Runs a Hypothesis test as a claim: seeded, within the claim's time, and with the shortest flaw kept."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky

from malpy.claims import Context, Outcome, refuted
from malpy.model.game import Game
from malpy.support.messages import Message

_SHRINKING_RUNS = 50


class _FlawError(Exception):
    pass


class _Enough(BaseException):
    """Not an `Exception`, so that Hypothesis lets it through."""


class PropertyTest:
    """`tally` counts what the test met, to be reported with the result."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.tally: Counter[object] = Counter()
        self._flaws: list[tuple[Message, Game | None]] = []
        self._runs_left = _SHRINKING_RUNS

    def settings(self, examples: int, steps: int = 1) -> settings:
        return settings(
            max_examples=examples,
            stateful_step_count=steps,
            derandomize=True,
            database=None,
            deadline=None,
            phases=(Phase.generate, Phase.shrink),
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )

    def begin_run(self) -> None:
        self._runs_left -= bool(self._flaws)
        if self._is_enough():
            raise _Enough

    def _is_enough(self) -> bool:
        return self._runs_left < 0 or not self.context.seconds_left

    def flaw(self, said: Message, game: Game | None) -> Exception:
        """To be raised by the test."""
        self._flaws.append((said, game))
        return _FlawError()

    def refutation(self, test: Callable[[], None]) -> Outcome | None:
        # Hypothesis would leave its caches in the user's folder.
        with TemporaryDirectory() as home, suppress(_Enough, _FlawError):
            set_hypothesis_home_dir(home)
            try:
                test()
            except Flaky:  # how Hypothesis sees a run that we broke off
                if not self._is_enough():
                    raise
            except Exception:  # a broken model may also crash while a flaw is being shrunk
                if not self._flaws:
                    raise
            finally:
                set_hypothesis_home_dir(None)
        if not self._flaws:
            self.context.check_time()
            return None
        said, game = min(self._flaws, key=lambda flaw: _size(flaw[1]))
        return refuted(*[game] if game else [], detail=said)


def _size(game: Game | None) -> tuple[int, int]:
    return (len(game.earlier), len(game.moves)) if game else (0, 0)
