"""Runs one claim in its worker, and holds its outcome against the claim."""

import gc
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace

from malpy.claims.catalogue import Source, failure
from malpy.claims.claim import Claim, Kind
from malpy.claims.context import Context
from malpy.claims.outcome import HOLDING, Outcome, Status, in_language, unknown
from malpy.model.game import Game
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.smt.obligations import Obligation
from malpy.support.errors import MalpyError, UndecidedError
from malpy.support.messages import message

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# Under other rules than the printed ones a minimum is often out of reach, and six of our claims ask for one.
_SECONDS_FOR_OUR_MINIMUM = 8.0
_NOT_FOR = {Kind.GUARANTEE: (Status.WITNESSED,), Kind.FINDING: (Status.REFUTED, Status.TESTED)}


@dataclass(frozen=True)
class ClaimAttempt:
    outcome: Outcome
    seconds: float
    needs: tuple[str, ...] = ()
    obligations: tuple[Obligation, ...] = ()

    def held_against(self, claim: Claim) -> "ClaimAttempt":
        """The gate before every refutation and every yes, passed in a process that no claim has run in.

        Each game is played again from its set-up, and must show what a stated claim says.
        """
        try:
            games = tuple(map(_played_again, self.outcome.games))
            for game in games:
                if claim.statement:
                    claim.statement.require_shown_by(game)
        except MalpyError as error:
            return replace(self, outcome=unknown(message("verify.not_evidence", cause=error.message)))
        return replace(self, outcome=replace(self.outcome, games=games))


def _played_again(game: Game) -> Game:
    earlier: tuple[Game, ...] = ()
    for played in (*game.earlier, game):
        earlier += (Game(game.rules, played.start, played.moves, earlier, placed=played.placed),)
    return earlier[-1]


def attempt(
    source: Source, claim_id: str, rules: Rules, timeout: float, keep_scripts: bool
) -> Iterator[ClaimAttempt]:
    # Proofs build many small objects that live on. Looking them over for garbage would double the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with source.importable_neighbours():
        claim = next(claim for claim in source.load(rules) if claim.id == claim_id)
        context = Context(rules, timeout=timeout, keep_scripts=keep_scripts)
        if source.text is None and not rules.has(Trait.PRINTED):
            context.seconds_for_a_minimum = _SECONDS_FOR_OUR_MINIMUM
        outcome = _outcome(claim, source, context)
    needs = tuple(map(str, context.needs))
    yield ClaimAttempt(outcome, context.budget.spent, needs, tuple(context.solver.obligations))


def _outcome(claim: Claim, source: Source, context: Context) -> Outcome:
    try:
        with source.watched():
            outcome = claim(context)
        if not isinstance(outcome, Outcome):
            return unknown(message("verify.no_outcome", given=type(outcome).__name__))
        if source.is_users_code and _is_only_asserted(outcome, context):
            outcome = outcome.on_its_authors_word()
        return _checked(outcome, claim, context)
    except UndecidedError as error:
        return unknown(error.message)
    except (Exception, SystemExit) as error:
        file = getattr(getattr(claim.check, "__code__", None), "co_filename", claim.id)
        return unknown(message("verify.raised", cause=failure(error, file)))


def _is_only_asserted(outcome: Outcome, context: Context) -> bool:
    """Whether a claim's code says more than our helpers, the solver or a game have shown."""
    if outcome.status in (Status.UNKNOWN, Status.SKIPPED):
        return False
    if outcome.games:
        proved_shortest = [game for each in context.shown if each.shortest for game in each.games]
        return outcome.shortest and any(g.moves and g not in proved_shortest for g in outcome.games)
    if context.shown:
        scope = outcome.scope or context.scope()
        return not any(
            each.status is outcome.status and (each.scope or context.scope()).covers(scope)
            for each in context.shown
        )
    is_solved = any(obligation.answer == "unsat" for obligation in context.solver.obligations)
    return not (outcome.status is Status.PROVED and is_solved)


def _checked(outcome: Outcome, claim: Claim, context: Context) -> Outcome:
    if outcome.status in _NOT_FOR[claim.kind]:
        return unknown(message(f"verify.not_for_{claim.kind}", status=outcome.status))
    if other := next((game.rules for game in outcome.games if game.rules != context.rules), None):
        # A claim about other settings too says in `detail` what went wrong, which is evidence by itself.
        if not (outcome.status is Status.REFUTED and outcome.detail):
            return unknown(message("verify.other_rules", rules=other))
        detail = message("verify.under_other_rules", detail=outcome.detail, rules=other)
        outcome = replace(outcome, detail=detail)
    if outcome.status in HOLDING:
        context.check_time()
    shown_for = [game.players for game in outcome.games] or None
    outcome = replace(outcome, scope=context.narrowed(outcome.scope or context.scope(players=shown_for)))
    # What cannot be sent or shown must fail here, where it costs only this claim.
    pickle.dumps(outcome)
    for text in (outcome.detail, outcome.by_hand, outcome.scope and outcome.scope.text()):
        in_language(text or "", "en")
    return outcome
