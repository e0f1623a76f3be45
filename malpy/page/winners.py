"""Which players can still win."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from malpy.diagrams.tokens import icon_svg
from malpy.model.board import Token
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.page.notes import position_from, start_notes_json
from malpy.page.reasons import reason_json
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import possible
from malpy.support.budget import Budget
from malpy.support.messages import Language, message

_LEAST_SECONDS = 1e-3  # `possible` takes no limit of zero


def winners_json(pattern: Pattern, rules: Rules, lang: Language, timeout: float) -> dict[str, object]:
    players = players_json(
        position_from(pattern, rules).seats, partial(can_win, pattern, rules), lang, timeout
    )
    return {**players, **start_notes_json(pattern, rules, lang), "may_show": True, "position": str(pattern)}


def can_win(start: Pattern, rules: Rules, colour: Token, budget: Budget) -> Answer:
    seconds = max(budget.left, _LEAST_SECONDS)
    return possible(None, rules, start=start, where=f"won({colour.name.lower()})", timeout=seconds)


def players_json(
    seats: Sequence[Token],
    ask: Callable[[Token, Budget], Answer],
    lang: Language,
    timeout: float,
) -> dict[str, object]:
    """Each player gets an even share of the time left, so that one hard case cannot starve the others."""
    budget = Budget(timeout)
    answers = {colour: ask(colour, budget.share(1 / (len(seats) - n))) for n, colour in enumerate(seats)}
    verdicts = [answer.verdict for answer in answers.values()]
    outcome = next(
        each for each in (Verdict.UNKNOWN, Verdict.POSSIBLE, Verdict.IMPOSSIBLE) if each in verdicts
    )
    return {
        "verdict": outcome,
        "summary": message("page.nobody_wins").text(lang) if outcome is Verdict.IMPOSSIBLE else "",
        "players": [_player(colour, answer, lang) for colour, answer in answers.items()],
    }


def _player(colour: Token, answer: Answer, lang: Language) -> dict[str, object]:
    """The game itself is left out, as six long ones would be megabytes: `start` and `where` ask for it."""
    key = f"page.win_{answer.verdict}"
    if answer.game and not answer.game.moves:
        key = "page.has_won" if answer.game.start == answer.start else "page.may_have_won"
    return {
        "colour": colour,
        "verdict": answer.verdict,
        "icon": icon_svg(colour, lang),
        "text": message(key, colour=colour.label).text(lang),
        "reasons": [reason_json(reason, lang) for reason in answer.reasons],
        "start": answer.start and str(replace(answer.start.pattern(), seats_given=True)),
        "where": answer.where if answer.game and answer.game.moves else None,
    }
