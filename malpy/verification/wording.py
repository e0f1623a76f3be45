"""A result as lines for a person: what the table, JUnit and pytest all show."""

import textwrap
from collections.abc import Iterator

from malpy.claims.outcome import in_language
from malpy.records.game import Game
from malpy.support.messages import Language, Message, message
from malpy.verification.report import Result


def in_short(result: Result) -> Message | None:
    """A finding's answer, with the number of moves where that is proved the least."""
    if result.answer() and result.outcome.shortest and len(result.outcome.games) == 1:
        return message("verify.yes_at_best", moves=_length(result.outcome.games[0]))
    return result.answer()


def _length(game: Game) -> int:
    return sum(len(played.moves) for played in (*game.earlier, game))


def evidence(result: Result, lang: Language, *, records: bool = True) -> Iterator[str]:
    """The detail, any step argued by hand, and each game, with a record that `replay` accepts."""
    outcome = result.outcome
    if outcome.detail:
        yield from in_language(outcome.detail, lang).splitlines()
    if outcome.by_hand:
        yield message("verify.by_hand", step=outcome.by_hand).text(lang)
    for game in outcome.games:
        key = "verify.shortest_game" if outcome.shortest else "verify.game"
        yield message(key, players=game.players, moves=_length(game)).text(lang)
        if records:
            yield from textwrap.indent(game.record, "  ").splitlines()
