"""What a run of the claims established."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from malpy.claims import Claim, Kind, Outcome, Scope, Status
from malpy.claims.outcome import HOLDING, in_language
from malpy.claims.reporting.comparing import ClaimContrast
from malpy.claims.reporting.saved import printed_clauses
from malpy.claims.running.obligations import CrossCheck
from malpy.model.game import Game
from malpy.model.rules import Rules
from malpy.smt.obligations import Obligation
from malpy.support import formats
from malpy.support.messages import LANGUAGES, Language, Message, message


@dataclass(frozen=True)
class Result:
    """`needs` has every claim that this one relied on; `output` is what it printed.

    `rests_on` has the results that its status leans on, directly or not.
    """

    claim: Claim
    outcome: Outcome
    seconds: float
    needs: tuple[str, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    output: str = ""
    cross_check: CrossCheck | None = None
    rests_on: tuple["Result", ...] = ()
    cached: bool = False

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def game(self) -> Game | None:
        return self.outcome.game

    @property
    def scope(self) -> Scope:
        assert self.outcome.scope  # the runner has filled it in
        return self.outcome.scope

    def answer(self) -> Message | None:
        """A finding's yes or no."""
        if self.claim.kind is Kind.GUARANTEE or self.status in (Status.UNKNOWN, Status.SKIPPED):
            return None
        return message("verify.yes" if self.status is Status.WITNESSED else "verify.no")

    @property
    def is_unexpected(self) -> bool:
        """A finding with the other answer than its `expect`, or a guarantee that was to fail and holds."""
        if self.claim.kind is Kind.GUARANTEE:
            return self.claim.expect is False and self.status in HOLDING
        return self.answer() is not None and self.claim.expect == (self.status is not Status.WITNESSED)

    @property
    def is_known_failure(self) -> bool:
        return self.status is Status.REFUTED and self.claim.expect is False

    @property
    def is_skipped_though_expected(self) -> bool:
        return self.status is Status.SKIPPED and self.claim.expect is not None

    @property
    def fails(self) -> bool:
        return self.is_unexpected or (self.status is Status.REFUTED and not self.is_known_failure)

    @property
    def is_unsettled(self) -> bool:
        is_unread = bool(self.cross_check and (self.cross_check.unread or self.cross_check.disagreed))
        return self.status is Status.UNKNOWN or self.is_skipped_though_expected or is_unread

    @property
    def is_amiss(self) -> bool:
        return self.fails or self.is_unsettled

    def caveat(self) -> Message | None:
        """What the status rests on that no machine has proved, in a few words."""
        outcomes = [each.outcome for each in (self, *self.rests_on)]
        found = {
            "on_samples": any(each.status is Status.TESTED for each in self.rests_on),
            "on_its_word": any(each.is_asserted for each in outcomes),
            "partly_by_hand": any(each.by_hand and not each.is_asserted for each in outcomes),
        }
        said = tuple(message(f"verify.{key}") for key, applies in found.items() if applies)
        return message("verify.caveats", each=said) if said else None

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
            "game": self.game and self.game.to_json(),
            "games": [game.to_json() for game in self.outcome.games],
            "shortest": self.outcome.shortest,
            "rests_on": [support._as_support(lang) for support in self.rests_on],
            "vacuous": outcome.is_vacuous,
            "cached": self.cached,
            "unexpected": self.is_unexpected,
            "failed_step": outcome.failed_step and outcome.failed_step.to_json(),
            "certificate": outcome.certificate and outcome.certificate.to_json(),
            "texts": {each: self.texts(each) for each in LANGUAGES},
            "obligations": len(self.obligations),
            "cross_check": self.cross_check and self.cross_check.to_json(),
        }


@dataclass(frozen=True)
class Report:
    """`results` has the claims asked for, and `supporting` those run only because they are needed.

    `contrasts` sets each claim beside a baseline's, or beside that of the report `against` other rules.
    `unfinished` has the ids of the claims that an interrupted run did not get through.
    """

    rules: Rules
    results: tuple[Result, ...]
    supporting: tuple[Result, ...]
    seconds: float
    compared_with: Rules | None = None
    contrasts: tuple[ClaimContrast, ...] = ()
    against: "Report | None" = None
    unfinished: tuple[str, ...] = ()

    @property
    def everything(self) -> tuple[Result, ...]:
        return (*self.results, *self.supporting)

    def __getitem__(self, claim_id: str) -> Result:
        return {result.id: result for result in self.everything}[claim_id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @property
    def surprises(self) -> tuple[str, ...]:
        """The claims with another answer than expected, and the findings with another than the baseline's."""
        changed = {each.id for each in self.contrasts if each.answer_changed and not self.against}
        return tuple(
            result.id
            for result in self.everything
            if result.is_unexpected or (result.id in changed and result.claim.kind is Kind.FINDING)
        )

    @property
    def is_settled(self) -> bool:
        return not (self.unfinished or any(result.is_unsettled for result in self.everything))

    @property
    def holds(self) -> bool | None:
        """False if a guarantee is refuted or an answer is a surprise; None if anything is not settled."""
        if self.surprises or any(result.fails for result in self.everything):
            return False
        return self.is_settled or None

    @property
    def cross_check(self) -> CrossCheck | None:
        checks = [result.cross_check for result in self.everything if result.cross_check]
        return sum(checks, CrossCheck()) if checks else None

    def summary(self) -> Message:
        results = self.everything
        if any(result.status is Status.REFUTED and result.fails for result in results):
            key = "some_refuted"
        elif self.holds and any(result.is_known_failure for result in results):
            key = "as_expected"
        else:
            key = {True: "all_hold", False: "some_unexpected", None: "some_unknown"}[self.holds]
        counts = tally(results)
        if vacuous := sum(result.outcome.is_vacuous for result in results):
            counts += (message("verify.count_vacuous", n=vacuous),)
        said = message(f"verify.{key}", n=len(results), counts=counts, seconds=self.seconds)
        return (
            message("verify.interrupted", summary=said, n=len(self.unfinished)) if self.unfinished else said
        )

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        clauses = {"clauses": printed_clauses(self.rules)}
        return {
            "format": formats.REPORT.stamp,
            "rules": self.rules.to_json(),
            "holds": self.holds,
            "seconds": round(self.seconds, 3),
            "claims": [result.to_json(lang) | clauses for result in self.results],
            "supporting": [result.to_json(lang) | clauses for result in self.supporting],
            "unfinished": list(self.unfinished),
            "differences": self.compared_with and [each.to_json() for each in self.contrasts if each.differs],
            "against": self.against and self.against.to_json(lang),
            "cross_check": self.cross_check and self.cross_check.to_json(),
        }


def tally(results: Iterable[Result]) -> tuple[Message, ...]:
    counts = Counter(result.status for result in results)
    return tuple(
        message("verify.count", status=message(f"verify.{status}"), n=counts[status])
        for status in Status
        if counts[status]
    )
