"""Finds a game that ends stuck, dead, won, or in a loop."""

from dataclasses import dataclass
from enum import StrEnum

from malpy.checker.certificate import Certificate
from malpy.checker.games import loop_start, require_answer, require_dead
from malpy.checker.question import Question
from malpy.model.game import Game
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.asking import decided, proof_of_death
from malpy.support.arguments import as_choice, as_count, as_seconds, as_truth
from malpy.support.budget import Budget, Progress
from malpy.support.formats import ANSWER
from malpy.support.messages import Language, Message, message

TIMEOUT = 30.0


class Goal(StrEnum):
    STALEMATE = "stalemate"
    DEAD = "dead"
    WIN = "win"
    LOOP = "loop"


@dataclass(frozen=True)
class Found:
    """No such game has fewer moves than `lower_bound`, which is None when there is no such game at all.

    `certificate` proves a no, or that a game's end is dead. Where that rests on a history there is none.
    """

    goal: Goal
    rules: Rules
    players: int
    verdict: Verdict
    game: Game | None
    lower_bound: int | None
    certificate: Certificate | None = None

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
        when = message("find.after" if self.game.moves else "find.at_the_set_up", count=len(self.game.moves))
        return message(
            "find.loop_to_set_up" if self.loop_start == 0 else f"find.{self.goal}", when=when, **facts
        )

    def sentences(self) -> list[Message]:
        said = [self.summary()]
        if self.game and self.goal is Goal.LOOP:
            limit = self.rules.repetition
            said.append(message("find.loop_ends", times=limit) if limit else message("find.loop_for_ever"))
        if self.game:
            said.append(
                message("find.shortest" if self.shortest else "find.not_shortest", bound=self.lower_bound)
            )
        if self.verdict is Verdict.IMPOSSIBLE:
            said.append(message("possible.how_to_check" if self.certificate else "find.no_certificate"))
        return said

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "format": ANSWER.version,
            "goal": self.goal.value,
            "verdict": self.verdict.value,
            "players": self.players,
            "rules": self.rules.to_json(),
            "game": self.game and self.game.to_json(),
            "position": self.game and str(self.game.end),
            "shortest": self.shortest,
            "lower_bound": self.lower_bound,
            "loop_start": self.loop_start,
            "certificate": self.certificate and self.certificate.to_json(),
            "summary": self.summary().text(lang),
        }

    def _repr_svg_(self) -> str | None:
        from malpy.diagrams.board import board_svg

        return board_svg(self.game.end, self.rules, arrows=self.game.moves[-1:]) if self.game else None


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
    players = as_count("players", players, PLAYER_COUNTS[0], PLAYER_COUNTS[-1])
    rules.require_players(players)
    shortest = as_truth("shortest", shortest)
    question = Question.of_goal(wanted, rules, players)
    found = decided(question, budget, shortest=shortest)
    game, certificate = found.game, found.certificate
    if game:
        require_answer(question, game)
    if game and wanted is Goal.DEAD:
        certificate = proof_of_death(game.end, rules)
        require_dead(game, certificate, Budget())
    return Found(wanted, rules, players, found.verdict, game, found.lower_bound, certificate)
