"""Rechecks a saved report of `verify`: each certificate and each game against its own claim."""

import json

from malpy.checker.certificate import rules_in
from malpy.checker.games import recorded_game, saved_game
from malpy.checker.lengths import confirmed_bound
from malpy.checker.objections import InvalidError, Json, invalid, items, optional, part, unconfirmed
from malpy.checker.question import Question, anywhere
from malpy.checker.statements import FORMS, Statement, can_be_met
from malpy.checker.verdicts import Audit
from malpy.conditions.condition import Condition, Term
from malpy.conditions.reading import read_condition
from malpy.model.game import Game
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern, as_position
from malpy.support import formats
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.messages import Message, excerpt, message

_VERDICTS = dict.fromkeys(("refuted", "witnessed"), "possible")
_VERDICTS |= dict.fromkeys(("proved", "exhausted", "tested"), "impossible")


def audits_of_claims(report: Json) -> list[Audit]:
    """One for each claim, those under the rules of `--against` too."""
    audits: list[Audit] = []
    while True:
        formats.REPORT.read(part(report, "format", str))
        rules = rules_in(report)
        claims = (*items(report, "claims", dict), *items(report, "supporting", dict))
        audits += (_ClaimAudit(claim, rules) for claim in claims)
        if not isinstance(report := report.get("against", ()), dict):
            return audits


def _stated_in(claim: Json) -> Statement | None:
    """What one claim of a report says. None for a claim with code."""
    if (written := optional(claim, "condition", str)) is None:
        return None
    form, _, quoted = written.partition(" = ")
    try:
        text = json.loads(quoted)
    except ValueError:
        text = None
    if form not in FORMS or not isinstance(text, str):
        raise invalid("bad_part", part="condition")
    return Statement(form, text, optional(claim, "only_players", int))


class _ClaimAudit(Audit):
    def __init__(self, data: Json, rules: Rules) -> None:
        claim, self.status = excerpt(part(data, "id", str), 100), part(data, "status", str)
        asserted = [key for key in ("status", "games", "certificate", "shortest", "vacuous") if data.get(key)]
        super().__init__(data, anywhere(rules), rules, _VERDICTS.get(self.status, "unknown"), asserted)
        self.claim, self.statement, self.players = claim, _stated_in(data), items(data, "players", int)
        self.confirmed.add("status")

    def confirm(self, budget: Budget) -> Message:
        try:
            return self._confirm(budget)
        except InputError as error:  # one claim that cannot be read does not spoil the report
            raise InvalidError(error.message) from None

    def _confirm(self, budget: Budget) -> Message:
        games, certificate = items(self.data, "games", dict), optional(self.data, "certificate", dict)
        statement = self.statement
        if self.data.get("game") != next(iter(games), None):
            raise invalid("bad_part", part="game")
        if games and self.verdict != "possible":
            raise invalid("game_beside_status", status=excerpt(self.status))
        if statement is None:
            if certificate:
                raise invalid("not_its_certificate")
            for game in games:
                recorded_game(part(game, "record", str))
            raise unconfirmed("claim_has_code" if games else "claim_without_evidence")
        if self.verdict == "possible":
            return self._confirm_games(statement, games, budget)
        if certificate is None:
            raise unconfirmed("claim_without_evidence")
        if self.verdict != "impossible" or statement.form == "eventually":
            raise invalid("not_its_certificate")
        # The first format does not say that a claim is for one player count, except by its scope.
        is_narrowed = "only_players" not in self.data and self.players != self.rules.player_counts
        players = self.players[0] if is_narrowed and self.players else statement.players
        if self.players != ((players,) if players else self.rules.player_counts):
            raise invalid("bad_part", part="players")
        question = Question(self.rules, condition=self._as_certified(statement.sought), players=players)
        return self.confirm_certificate(question, budget)

    def _confirm_games(self, statement: Statement, saved: tuple[Json, ...], budget: Budget) -> Message:
        if not saved or (self.status == "witnessed") != (statement.form == "ever"):
            raise invalid("bad_part", part="status")
        condition = statement.condition(self.rules)
        games = [saved_game(each, self.rules, of_a_match=condition.is_about_matches) for each in saved]
        for game in games:
            statement.require_shown_by(game)
            if statement.form == "always_can":
                self._confirm_trap(statement, game, budget)
        if self.data.get("certificate") and statement.form != "always_can":
            raise invalid("not_its_certificate")
        self.confirmed.add("games")
        if self.data.get("shortest") and all(self._is_shortest(statement, game, budget) for game in games):
            self.confirmed.add("shortest")
        return message("check.good_games", n=len(games), condition=statement)

    def _is_shortest(self, statement: Statement, game: Game, budget: Budget) -> bool:
        """A finding's game is the shortest for any player count meant, and a refutation for its own."""
        if statement.form in ("always_can", "eventually") or statement.condition(self.rules).is_about_matches:
            return False  # no formula says so
        players = statement.players if statement.form == "ever" else game.players
        length = len(game.moves) - (statement.form == "each_move")  # the question ends before the move
        question = Question(self.rules, condition=self._read(statement.sought), players=players)
        return confirmed_bound(question, length, budget) == length

    def _confirm_trap(self, statement: Statement, game: Game, budget: Budget) -> None:
        condition = statement.condition(self.rules)
        if condition.is_about_matches:
            raise unconfirmed("no_certificate")
        if certificate := self.data.get("certificate"):
            start = optional(certificate, "from", str)
            if start is None or as_position(start, self.rules) != game.end:
                raise invalid("not_its_certificate")
            spelt = self._as_certified(statement.text)
            self.confirm_certificate(Question(self.rules, None, spelt, as_pattern(start, self.rules)), budget)
            return
        assert isinstance(game.match.stage, Round)
        if (outlook := can_be_met(condition, game.match.stage)) is None:
            raise unconfirmed("no_certificate")
        if outlook:
            raise invalid("shows_nothing", end=game.end, condition=statement)

    def _as_certified(self, where: str) -> Condition:
        """The certificate may spell the condition in its own way, if it means the same."""
        spelt = optional(self.data["certificate"], "where", str)
        if spelt is None or _meaning(self._read(spelt)) != _meaning(self._read(where)):
            raise invalid("not_its_certificate")
        return self._read(spelt)

    def _read(self, where: str) -> Condition:
        return read_condition(where, self.rules, allow_next=True, allow_match=True)


def _meaning(condition: Condition) -> Term:
    term = condition.term
    while term.operator == "not" and term.operands[0].operator == "not":
        term = term.operands[0].operands[0]
    return term
