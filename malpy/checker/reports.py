"""Rechecks a saved report of `verify`: each certificate and each game against its own claim."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from malpy.checker.certificate import (
    Evidence,
    InvalidError,
    UnconfirmedError,
    invalid,
    items,
    optional,
    part,
    rules_in,
    unconfirmed,
)
from malpy.checker.games import recorded_game, saved_game
from malpy.checker.question import anywhere
from malpy.checker.statements import FORMS, Statement, can_be_met
from malpy.checker.verdicts import CheckedAnswer, check_answer
from malpy.conditions.condition import Term
from malpy.conditions.reading import read_condition
from malpy.model.game import Game
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.notation.given import as_position
from malpy.support import formats
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.messages import Message, excerpt, message

_WITH_A_GAME = ("refuted", "witnessed")
_WITH_A_PROOF = ("proved", "exhausted", "tested")


def check_report(
    line: int, report: Mapping[str, Any], new_budget: Callable[[], Budget]
) -> Iterator[CheckedAnswer]:
    """One result for each claim, those under the rules of `--against` too."""
    try:
        formats.REPORT.read(part(report, "format", str))
        rules = rules_in(report)
        claims = [*items(report, "claims", dict), *items(report, "supporting", dict)]
        audits = [_ClaimAudit(line, claim, rules) for claim in claims]
    except InvalidError as error:
        raise InputError(message("check.not_an_answer", cause=error.message)) from None
    yield from (audit.checked(new_budget()) for audit in audits)
    if isinstance(report.get("against"), dict):
        yield from check_report(line, report["against"], new_budget)


def _stated_in(claim: Mapping[str, Any]) -> Statement | None:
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


class _ClaimAudit:
    def __init__(self, line: int, data: Mapping[str, Any], rules: Rules) -> None:
        self.line, self.data, self.rules = line, data, rules
        self.id, self.status = excerpt(part(data, "id", str), 100), part(data, "status", str)
        self.statement = _stated_in(data)
        self.players = items(data, "players", int)
        self.confirmed = ["status"]
        self.evidence: Evidence | None = None

    def checked(self, budget: Budget) -> CheckedAnswer:
        valid: bool | None
        try:
            valid, why = True, self._confirm(budget)
        except (InvalidError, InputError) as error:
            valid, why = False, error.message
        except UnconfirmedError as error:
            valid, why = None, error.message
        keys = ("status", "games", "certificate", "shortest", "vacuous")
        confirmed = tuple(key for key in keys if valid and key in self.confirmed)
        others = tuple(key for key in keys if self.data.get(key) and key not in confirmed)
        verdicts = dict.fromkeys(_WITH_A_GAME, "possible") | dict.fromkeys(_WITH_A_PROOF, "impossible")
        verdict, shown = verdicts.get(self.status, "unknown"), anywhere(self.rules)
        asked = self.line, shown, self.rules, verdict
        return CheckedAnswer(*asked, valid, why, confirmed, others, self.id, evidence=self.evidence)

    def _confirm(self, budget: Budget) -> Message:
        games, certificate = items(self.data, "games", dict), optional(self.data, "certificate", dict)
        if self.data.get("game") != next(iter(games), None):
            raise invalid("bad_part", part="game")
        if games and self.status not in _WITH_A_GAME:
            raise invalid("game_beside_status", status=excerpt(self.status))
        if self.statement is None:
            if certificate:
                raise invalid("not_its_certificate")
            for game in games:
                recorded_game(part(game, "record", str))
            raise unconfirmed("claim_has_code" if games else "claim_without_evidence")
        if self.status in _WITH_A_GAME:
            return self._confirm_games(self.statement, games, budget)
        if certificate is None:
            raise unconfirmed("claim_without_evidence")
        if self.status not in _WITH_A_PROOF or self.statement.form == "eventually":
            raise invalid("not_its_certificate")
        return self._confirm_proof(self.statement, budget)

    def _confirm_proof(self, statement: Statement, budget: Budget) -> Message:
        # The first format does not say that a claim is for one player count, except by its scope.
        is_narrowed = "only_players" not in self.data and self.players != self.rules.player_counts
        players = self.players[0] if is_narrowed and self.players else statement.players
        if self.players != ((players,) if players else self.rules.player_counts):
            raise invalid("bad_part", part="players")
        return self._confirm_no(statement.sought, {"position": str(anywhere(self.rules, players))}, budget)

    def _confirm_games(
        self, statement: Statement, saved: tuple[Mapping[str, Any], ...], budget: Budget
    ) -> Message:
        if not saved or (self.status == "witnessed") != (statement.form == "ever"):
            raise invalid("bad_part", part="status")
        is_of_a_match = statement.condition(self.rules).is_about_matches
        games = [saved_game(each, self.rules, of_a_match=is_of_a_match) for each in saved]
        for game in games:
            statement.require_shown_by(game)
            if statement.form == "always_can":
                self._confirm_trap(statement, game, budget)
        if self.data.get("certificate") and statement.form != "always_can":
            raise invalid("not_its_certificate")
        self.confirmed.append("games")
        if self.data.get("shortest") and all(self._is_shortest(statement, game, budget) for game in games):
            self.confirmed.append("shortest")
        return message("check.good_games", n=len(games), condition=statement)

    def _is_shortest(self, statement: Statement, game: Game, budget: Budget) -> bool:
        """A finding's game is the shortest for any player count meant, and a refutation for its own."""
        if statement.form in ("always_can", "eventually") or statement.condition(self.rules).is_about_matches:
            return False
        players = statement.players if statement.form == "ever" else game.players
        before = replace(game, moves=game.moves[:-1]) if statement.form == "each_move" else game
        yes = {
            "verdict": "possible",
            "rules": self.rules.to_json(),
            "game": before.to_json(),
            "shortest": True,
        }
        question = {"position": str(anywhere(self.rules, players)), "where": statement.sought}
        checked = check_answer(self.line, yes | question, budget)
        if checked.valid is False:
            raise InvalidError(checked.why)
        return "shortest" in checked.confirmed

    def _confirm_trap(self, statement: Statement, game: Game, budget: Budget) -> None:
        if statement.condition(self.rules).is_about_matches:
            raise unconfirmed("no_certificate")
        if certificate := self.data.get("certificate"):
            start = optional(certificate, "from", str)
            if start is None or as_position(start, self.rules) != game.end:
                raise invalid("not_its_certificate")
            self._confirm_no(statement.text, {"from": start}, budget)
            return
        assert isinstance(game.match.stage, Round)
        outlook = can_be_met(statement.condition(self.rules), game.match.stage)
        if outlook is None:
            raise unconfirmed("no_certificate")
        if outlook:
            raise invalid("shows_nothing", end=game.end, condition=statement)

    def _confirm_no(self, where: str, question: Mapping[str, str], budget: Budget) -> Message:
        """The certificate may spell the condition in its own way, if it means the same."""
        certificate = self.data["certificate"]
        spelt = optional(certificate, "where", str)
        if spelt is None or self._meaning(spelt) != self._meaning(where):
            raise invalid("not_its_certificate")
        no = {"verdict": "impossible", "rules": self.rules.to_json(), "certificate": certificate}
        checked = check_answer(self.line, no | {"where": spelt, **question}, budget)
        self.evidence = checked.evidence
        if not checked.valid:
            raise (UnconfirmedError if checked.valid is None else InvalidError)(checked.why)
        self.confirmed.append("certificate")
        return checked.why

    def _meaning(self, where: str) -> Term:
        term = read_condition(where, self.rules, allow_next=True, allow_match=True).term
        while term.operator == "not" and term.operands[0].operator == "not":
            term = term.operands[0].operands[0]
        return term
