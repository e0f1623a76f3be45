"""What a run of the claims established."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from malpy.claims import Claim, Kind, Outcome, Scope, Status
from malpy.claims.outcome import Text, in_language
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.support.messages import Language, Message, message

FORMAT = "malpy-verify 1"


@dataclass(frozen=True)
class CrossCheck:
    """How many obligations cvc5 answered as Z3 did, and the names of the others."""

    agreed: int
    disagreed: tuple[str, ...]
    unfinished: tuple[str, ...]

    def to_json(self) -> dict[str, object]:
        return {"agreed": self.agreed, "disagreed": list(self.disagreed), "unfinished": list(self.unfinished)}


@dataclass(frozen=True)
class Result:
    """`needs` has every claim that this one relied on; `output` is what it printed."""

    claim: Claim
    outcome: Outcome
    scope: Scope
    seconds: float
    needs: tuple[str, ...] = ()
    obligations: int = 0
    cross_check: CrossCheck | None = None
    output: str = ""

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def game(self) -> Game | None:
        return self.outcome.game

    def answer(self) -> Message | None:
        """A finding's yes or no."""
        if self.claim.kind is Kind.GUARANTEE or self.status in (Status.UNKNOWN, Status.SKIPPED):
            return None
        return message("verify.yes" if self.status is Status.WITNESSED else "verify.no")

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        def said(text: Text | None) -> str | None:
            return in_language(text, lang) if text else None

        return self.claim.to_json(lang) | {
            "needs": list(self.needs),
            "status": self.status,
            "scope": self.scope.text(lang),
            "radius": self.scope.radius,
            "players": list(self.scope.players),
            "depth": self.scope.depth,
            "seconds": round(self.seconds, 3),
            "game": self.game.to_json() if self.game else None,
            "games": [game.to_json() for game in self.outcome.games],
            "shortest": self.outcome.shortest,
            "detail": said(self.outcome.detail),
            "by_hand": said(self.outcome.by_hand),
            "obligations": self.obligations,
            "cross_check": self.cross_check.to_json() if self.cross_check else None,
        }


@dataclass(frozen=True)
class Report:
    """`results` has the claims asked for, and `supporting` those run only because they are needed."""

    rules: Rules
    results: tuple[Result, ...]
    supporting: tuple[Result, ...]
    seconds: float

    @property
    def everything(self) -> tuple[Result, ...]:
        return (*self.results, *self.supporting)

    def __getitem__(self, claim_id: str) -> Result:
        return {result.id: result for result in self.everything}[claim_id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @property
    def holds(self) -> bool | None:
        """False if a guarantee is refuted, else None if a claim is unknown or the solvers differ."""
        statuses = {result.status for result in self.everything}
        if Status.REFUTED in statuses:
            return False
        disputed = self.cross_check and self.cross_check.disagreed
        return None if Status.UNKNOWN in statuses or disputed else True

    @property
    def cross_check(self) -> CrossCheck | None:
        checks = [result.cross_check for result in self.everything if result.cross_check]
        if not checks:
            return None
        return CrossCheck(
            sum(check.agreed for check in checks),
            tuple(name for check in checks for name in check.disagreed),
            tuple(name for check in checks for name in check.unfinished),
        )

    def summary(self) -> Message:
        counts = Counter(result.status for result in self.everything)
        parts = tuple(
            message("verify.count", status=message(f"verify.{status}"), n=counts[status])
            for status in Status
            if counts[status]
        )
        key = {True: "verify.all_hold", False: "verify.some_refuted", None: "verify.some_unknown"}[self.holds]
        return message(key, n=len(self.everything), counts=parts, seconds=self.seconds)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "format": FORMAT,
            "rules": self.rules.to_json(),
            "holds": self.holds,
            "seconds": round(self.seconds, 3),
            "claims": [result.to_json(lang) for result in self.results],
            "supporting": [result.to_json(lang) for result in self.supporting],
            "cross_check": self.cross_check.to_json() if self.cross_check else None,
        }
