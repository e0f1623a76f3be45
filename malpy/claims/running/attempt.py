"""Runs one claim in its worker, and holds its outcome against the claim."""

import gc
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

from malpy.claims.claim import Claim, Kind, Source
from malpy.claims.context import Context
from malpy.claims.loading import failure, load, watched
from malpy.claims.outcome import HOLDING, Outcome, Status, in_language, unknown
from malpy.model.game import Game
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.smt.obligations import Obligation
from malpy.support.errors import MalpyError, UndecidedError
from malpy.support.messages import Message, message

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# Under other rules than the printed ones a minimum is often out of reach, and six of our claims ask for one.
_SECONDS_FOR_OUR_MINIMUM = 8.0
_NOT_FOR = {Kind.GUARANTEE: (Status.WITNESSED,), Kind.FINDING: (Status.REFUTED, Status.TESTED)}


@dataclass(frozen=True)
class ClaimAttempt:
    """`files` has all the code that its process had loaded, in whichever package or library it lies."""

    outcome: Outcome
    seconds: float
    needs: tuple[str, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    files: tuple[str, ...] = ()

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
    claim = next(claim for claim in load(source, rules) if claim.id == claim_id)
    context = Context(rules, timeout=timeout, keep_scripts=keep_scripts)
    if claim.built_in and not rules.has(Trait.PRINTED):
        context.seconds_for_a_minimum = _SECONDS_FOR_OUR_MINIMUM
    try:
        with watched(source):
            outcome = claim(context)
        outcome = _checked(outcome, claim, context)
    except UndecidedError as error:
        outcome = unknown(error.message)
    except (Exception, SystemExit) as error:
        file = getattr(getattr(claim.check, "__code__", None), "co_filename", claim.id)
        outcome = unknown(message("verify.raised", cause=failure(error, file)))
    files = filter(None, (vars(module).get("__file__") for module in list(sys.modules.values()) if module))
    needs, obligations = tuple(map(str, context.needs)), tuple(context.solver.obligations)
    yield ClaimAttempt(outcome, context.budget.spent, needs, obligations, tuple(files))


def _checked(outcome: object, claim: Claim, context: Context) -> Outcome:
    if not isinstance(outcome, Outcome):
        return unknown(message("verify.no_outcome", given=type(outcome).__name__))
    if outcome.status in _NOT_FOR[claim.kind]:
        return unknown(message(f"verify.not_for_{claim.kind}", status=outcome.status))
    if other := next((game.rules for game in outcome.games if game.rules != context.rules), None):
        # A claim about other settings too says in `detail` what went wrong, which is evidence by itself.
        if not (outcome.status is Status.REFUTED and outcome.detail):
            return unknown(message("verify.other_rules", rules=other))
        detail = message("verify.under_other_rules", detail=outcome.detail, rules=other)
        outcome = replace(outcome, detail=detail)
    if claim.source.is_users_code and (said := _only_asserted(outcome, context)):
        by_hand = message("verify.sentences", one=outcome.by_hand, other=said) if outcome.by_hand else said
        outcome = replace(outcome, by_hand=by_hand, is_asserted=True)
    if outcome.status in HOLDING:
        context.check_time()
    shown_for = [game.players for game in outcome.games] or None
    outcome = replace(outcome, scope=context.narrowed(outcome.scope or context.scope(players=shown_for)))
    # What cannot be sent or shown must fail here, where it costs only this claim.
    pickle.dumps(outcome)
    for text in (outcome.detail, outcome.by_hand, outcome.scope and outcome.scope.text()):
        in_language(text or "", "en")
    return outcome


def _only_asserted(outcome: Outcome, context: Context) -> Message | None:
    """What a user's code says beyond what our helpers or a game have shown."""
    if outcome.games:
        proved_shortest = [game for each in context.shown if each.shortest for game in each.games]
        is_unproved = any(game.moves and game not in proved_shortest for game in outcome.games)
        return message("verify.asserted_shortest") if outcome.shortest and is_unproved else None
    scopes = (each.scope or context.scope() for each in context.shown if each.status is outcome.status)
    is_shown = any(scope.covers(outcome.scope or context.scope()) for scope in scopes)
    if is_shown or outcome.status in (Status.UNKNOWN, Status.SKIPPED):
        return None
    has_formulas = context.solver.obligations and not context.shown
    return message("verify.asserted_formulas" if has_formulas else "verify.asserted")
