"""What a claim without code says, and what a game must do to count as evidence for it."""

import json
from dataclasses import dataclass

from malpy.checker.objections import invalid
from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.model.evaluation import holds, holds_in_match, is_met_in
from malpy.model.game import Game
from malpy.model.round import Round, State, occurrence
from malpy.model.rules import Rules

FORMS = ("always", "never", "each_move", "always_can", "eventually", "ever")

_MOST_FUTURES = 20_000


@dataclass(frozen=True)
class Statement:
    """`players` narrows it to one player count. `shortest` asks that the game shown be proved shortest."""

    form: str
    text: str
    players: int | None = None
    shortest: bool = False

    def condition(self, rules: Rules) -> Condition:
        return read_condition(self.text, rules, allow_next=self.form == "each_move", allow_match=True)

    @property
    def sought(self) -> str:
        """The condition whose impossibility proves the guarantee, or answers the finding with a no."""
        if self.form in ("never", "ever"):
            return self.text
        # `next` makes the question ask for a move, even of a claim about each move that never says `next`.
        return f"not ({self.text})" + " and next(players) == players" * (self.form == "each_move")

    def require_shown_by(self, game: Game) -> None:
        """Raises `InvalidError` unless the game refutes the guarantee, or is the finding's yes.

        For `always_can` that is not all: no play from the game's end may meet the condition either.
        """
        if self.players not in (None, game.players):
            raise invalid("other_players", given=game.players, players=self.players)
        if not self._is_shown_by(game):
            raise invalid("shows_nothing", end=game.end, condition=self)

    def _is_shown_by(self, game: Game) -> bool:
        condition, end = self.condition(game.rules), game.match
        if self.form in ("always", "never", "ever", "always_can"):
            is_seen = condition.sees_placement or isinstance(end.stage, Round)
            return is_seen and is_met_in(condition, end) == (self.form in ("never", "ever"))
        seen = [each for each in game.moments() if condition.sees_placement or isinstance(each.stage, Round)]
        if self.form == "each_move":
            is_a_step = len(seen) > 1 and (condition.sees_placement or bool(game.moves))
            return is_a_step and not holds_in_match(condition, seen[-2], end)
        *earlier, last = (occurrence(position, game.rules) for position in game.positions())
        is_whole = end.state is not State.PLAYING or last in earlier
        return is_whole and not any(
            is_met_in(condition, each) for each in seen if each.round_number == end.round_number
        )

    def __str__(self) -> str:
        """As it is written in TOML."""
        return f"{self.form} = {json.dumps(' '.join(self.text.split()), ensure_ascii=False)}"


def can_be_met(condition: Condition, now: Round, limit: int = _MOST_FUTURES) -> bool | None:
    """Tries every future, history and all, which only a repetition limit keeps finite. None: too many."""
    waiting = [now]
    for _ in range(limit):
        now = waiting.pop()
        if holds(condition, now.position, now.rules):
            return True
        if not (waiting := [*waiting, *map(now.play, now.legal_moves())]):
            return False
    return None
