"""What a run of the claims established."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from malpy.claims import Claim, Kind, Outcome, Scope, Status
from malpy.claims.outcome import in_language
from malpy.claims.reporting.comparing import ClaimContrast
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.support import formats
from malpy.support.messages import LANGUAGES, Language, Message, message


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
    """`needs` has every claim that this one relied on; `output` is what it printed.

    `rests_on` has the results that its status leans on, directly or not.
    """

    claim: Claim
    outcome: Outcome
    scope: Scope
    seconds: float
    needs: tuple[str, ...] = ()
    obligations: int = 0
    cross_check: CrossCheck | None = None
    output: str = ""
    cached: bool = False
    rests_on: tuple["Result", ...] = ()
    is_by_hand_only_elsewhere: bool = False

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

    @property
    def is_unexpected(self) -> bool:
        """A finding with the other answer than its `expect`."""
        expect = self.claim.expect
        return (
            expect is not None and self.answer() is not None and expect != (self.status is Status.WITNESSED)
        )

    def caveat(self) -> Message | None:
        """What the status rests on that no machine has proved, in a few words."""
        by_hand = [each for each in (self, *self.rests_on) if each.outcome.by_hand]
        found = (
            [message("verify.on_samples")]
            if any(each.status is Status.TESTED for each in self.rests_on)
            else []
        )
        if not all(each.is_by_hand_only_elsewhere for each in by_hand):
            found.append(message("verify.partly_by_hand"))
        elif by_hand and self.scope.is_every_radius:
            found.append(message("verify.wider_by_hand"))
        return message("verify.caveats", each=tuple(found)) if found else None

    def texts(self, lang: Language) -> dict[str, str | None]:
        parts = {"detail": self.outcome.detail, "by_hand": self.outcome.by_hand, "caveat": self.caveat()}
        said = {key: in_language(text, lang) if text else None for key, text in parts.items()}
        return {"scope": self.scope.text(lang), **said}

    def _as_support(self, lang: Language) -> dict[str, object]:
        texts = self.texts(lang)
        return {"id": self.id, "status": self.status, "scope": texts["scope"], "by_hand": texts["by_hand"]}

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        outcome = self.outcome
        return self.claim.to_json(lang) | {
            "needs": list(self.needs),
            "status": self.status,
            **self.texts(lang),
            "radius": self.scope.radius,
            "every_radius": self.scope.is_every_radius,
            "players": list(self.scope.players),
            "depth": self.scope.depth,
            "seconds": round(self.seconds, 3),
            "game": self.game.to_json() if self.game else None,
            "games": [game.to_json() for game in self.outcome.games],
            "shortest": self.outcome.shortest,
            "rests_on": [support._as_support(lang) for support in self.rests_on],
            "cached": self.cached,
            "unexpected": self.is_unexpected,
            "failed_step": outcome.failed_step and outcome.failed_step.to_json(),
            "certificate": outcome.certificate and outcome.certificate.to_json(),
            "texts": {each: self.texts(each) for each in LANGUAGES},
            "obligations": self.obligations,
            "cross_check": self.cross_check.to_json() if self.cross_check else None,
        }


@dataclass(frozen=True)
class Report:
    """`results` has the claims asked for, and `supporting` those run only because they are needed.

    `contrasts` sets each claim beside a baseline's, or beside that of the report `against` other rules.
    """

    rules: Rules
    results: tuple[Result, ...]
    supporting: tuple[Result, ...]
    seconds: float
    compared_with: Rules | None = None
    contrasts: tuple[ClaimContrast, ...] = ()
    against: "Report | None" = None

    @property
    def everything(self) -> tuple[Result, ...]:
        return (*self.results, *self.supporting)

    def __getitem__(self, claim_id: str) -> Result:
        return {result.id: result for result in self.everything}[claim_id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @property
    def surprises(self) -> tuple[str, ...]:
        """The findings whose answer is not the one expected, or not the baseline's."""
        changed = {each.id for each in self.contrasts if each.answer_changed and not self.against}
        return tuple(result.id for result in self.everything if result.is_unexpected or result.id in changed)

    @property
    def holds(self) -> bool | None:
        """False if a guarantee is refuted or an answer is a surprise; None if anything is not settled."""
        statuses = {result.status for result in self.everything}
        if Status.REFUTED in statuses or self.surprises:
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
        if self.surprises and not counts[Status.REFUTED]:
            key = "verify.some_unexpected"
        return message(key, n=len(self.everything), counts=parts, seconds=self.seconds)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "format": formats.REPORT.stamp,
            "rules": self.rules.to_json(),
            "holds": self.holds,
            "seconds": round(self.seconds, 3),
            "claims": [result.to_json(lang) for result in self.results],
            "supporting": [result.to_json(lang) for result in self.supporting],
            "differences": self.compared_with and [each.to_json() for each in self.contrasts if each.differs],
            "against": self.against and self.against.to_json(lang),
            "cross_check": self.cross_check.to_json() if self.cross_check else None,
        }
