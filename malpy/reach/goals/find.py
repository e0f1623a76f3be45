"""Finds a game that ends stuck, dead, won, or in a loop."""

from dataclasses import dataclass
from enum import StrEnum

from malpy.model.round import occurrence
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.goals import targets
from malpy.reach.goals.schedule import Aim, Hunt
from malpy.records.game import Game
from malpy.smt.obligations import Ledger
from malpy.support.arguments import as_choice, as_count, as_seconds
from malpy.support.budget import Budget, Progress
from malpy.support.messages import Language, Message, message

TIMEOUT = 30.0


class Goal(StrEnum):
    STALEMATE = "stalemate"
    DEAD = "dead"
    WIN = "win"
    LOOP = "loop"


_AIMS: dict[Goal, Aim] = {
    Goal.STALEMATE: targets.stalemate,
    Goal.DEAD: targets.dead,
    Goal.WIN: targets.win,
    Goal.LOOP: None,
}


@dataclass(frozen=True)
class Found:
    """No such game has fewer moves than `lower_bound`, which is None when there is no such game at all."""

    goal: Goal
    rules: Rules
    players: int
    verdict: Verdict
    game: Game | None
    lower_bound: int | None

    @property
    def shortest(self) -> bool:
        """True only when proved."""
        return self.game is not None and len(self.game.moves) == self.lower_bound

    @property
    def loop_start(self) -> int | None:
        """After how many moves the last position of a loop stood for the first time."""
        return loop_start(self.game) if self.game and self.goal is Goal.LOOP else None

    def summary(self) -> Message:
        if self.game is None:
            kind = message(f"find.kind_{self.goal}")
            return message(f"find.{self.verdict}", kind=kind, players=self.players, bound=self.lower_bound)
        winner = self.game.match.winner
        facts = {"count": len(self.game.moves), "colour": winner and winner.label, "start": self.loop_start}
        return message("find.loop_to_set_up" if self.loop_start == 0 else f"find.{self.goal}", **facts)

    def sentences(self) -> list[Message]:
        said = [self.summary()]
        if self.game and self.goal is Goal.LOOP:
            limit = self.rules.repetition
            said.append(message("find.loop_ends", times=limit) if limit else message("find.loop_for_ever"))
        if self.game:
            said.append(
                message("find.shortest" if self.shortest else "find.not_shortest", bound=self.lower_bound)
            )
        return said

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "goal": self.goal,
            "verdict": self.verdict,
            "players": self.players,
            "rules": self.rules.to_json(),
            "game": self.game and self.game.to_json(),
            "position": self.game and str(self.game.end),
            "shortest": self.shortest,
            "lower_bound": self.lower_bound,
            "loop_start": self.loop_start,
            "summary": self.summary().text(lang),
        }

    def _repr_svg_(self) -> str | None:
        from malpy.diagrams.board import board_svg

        return board_svg(self.game.end, self.rules, arrows=self.game.moves[-1:]) if self.game else None


def loop_start(game: Game) -> int:
    seen = [occurrence(position, game.rules) for position in game.positions()]
    return seen.index(seen[-1])


def find(
    goal: str,
    rules: RulesLike = "standard",
    *,
    players: int = 2,
    shortest: bool = False,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
    budget: Budget | None = None,
) -> Found:
    """A game from a set-up that ends in a `stalemate`, `dead`, with a `win`, or in a `loop`.

    With `shortest`, the search goes on until no shorter game can exist or `timeout` seconds have passed.
    A `budget` takes the place of `timeout` and `progress`.
    """
    budget = budget or Budget(as_seconds(timeout), progress)
    wanted, rules = as_choice("goal", goal, list(Goal)), load_rules(rules)
    rules.require_players(as_count("players", players, PLAYER_COUNTS[0], PLAYER_COUNTS[-1]))
    hunt = Hunt(_AIMS[wanted], rules, players, Ledger())
    hunt = hunt.shorten(budget) if shortest else hunt.run(budget)
    if hunt.is_ruled_out:
        return Found(wanted, rules, players, Verdict.IMPOSSIBLE, None, None)
    game = hunt.found.game(rules, players) if hunt.found else None
    verdict = Verdict.POSSIBLE if game else Verdict.UNKNOWN
    return Found(wanted, rules, players, verdict, game, hunt.standing.at_least)
