"""A result as lines for a person: what the table, JUnit and pytest all show."""

import textwrap
from collections.abc import Iterator

from malpy.claims.claim import Kind
from malpy.claims.outcome import FailedStep, in_language
from malpy.claims.reporting.comparing import Gist
from malpy.claims.reporting.report import Result
from malpy.model.game import Game
from malpy.notation.rows import drawn
from malpy.support.messages import Language, Message, message


def least_moves(result: Result) -> int | None:
    """The length of its one game, if that is proved shortest."""
    shown = result.outcome.games
    return _length(shown[0]) if result.outcome.shortest and len(shown) == 1 else None


def _length(game: Game) -> int:
    return sum(len(played.moves) for played in (*game.earlier, game))


def evidence(result: Result, lang: Language, *, records: bool = True, in_full: bool = False) -> Iterator[str]:
    """The detail, any step argued by hand, and each game. `in_full` adds what the result rests on."""
    outcome = result.outcome
    if outcome.detail:
        yield from in_language(outcome.detail, lang).splitlines()
    if outcome.by_hand:
        yield message("verify.by_hand", step=outcome.by_hand).text(lang)
    if result.is_unexpected:
        answer = "refuted" if result.claim.kind is Kind.GUARANTEE else "yes" if result.claim.expect else "no"
        yield message("verify.expected", answer=message(f"verify.{answer}")).text(lang)
    if in_full and result.rests_on:
        yield message("verify.rests_on", supports=tuple(map(_as_support, result.rests_on))).text(lang)
    if outcome.failed_step and (in_full or not outcome.games):
        yield from _drawn_step(outcome.failed_step, lang)
    if in_full and outcome.certificate:
        yield message("verify.has_certificate").text(lang)
    yield from games(result, lang, records=records)


def games(result: Result, lang: Language, *, records: bool = True) -> Iterator[str]:
    """Each with a record that `replay` accepts."""
    for game in result.outcome.games:
        key = "verify.shortest_game" if result.outcome.shortest else "verify.game"
        yield message(key, players=game.players, moves=_length(game)).text(lang)
        if records:
            yield from textwrap.indent(game.record, "  ").splitlines()


def _as_support(result: Result) -> Message:
    key = "verify.support_by_hand" if result.outcome.by_hand else "verify.support"
    return message(key, id=result.id, status=message(f"verify.{result.status}"), boards=result.scope.boards)


def _drawn_step(step: FailedStep, lang: Language) -> Iterator[str]:
    yield message("verify.fails_at").text(lang)
    yield from textwrap.indent(drawn(step.before), "  ").splitlines()
    if step.move and step.after:
        yield message("verify.fails_by", move=step.move).text(lang)
        yield from textwrap.indent(drawn(step.after), "  ").splitlines()
    reach = {True: "verify.reachable", False: "verify.unreachable", None: "verify.perhaps_reachable"}
    yield message(reach[step.is_reachable]).text(lang)


def told(gist: Gist | None, lang: Language) -> str:
    """A result in a few words, to stand beside another."""
    if gist is None:
        return message("verify.not_run").text(lang)
    said = [message(f"verify.{gist.status}")]
    if gist.moves is not None:
        said.append(message("verify.yes_in", moves=gist.moves))
    elif gist.answer is not None:
        said.append(message("verify.yes" if gist.answer else "verify.no"))
    return ": ".join(part.text(lang).removesuffix(".") for part in said)


def changed(before: Gist | None, now: Gist, lang: Language) -> str:
    """With the two scopes, where nothing else tells the results apart."""
    said = [told(before, lang), told(now, lang)]
    if before and said[0] == said[1] and before != now:
        for side, gist in enumerate((before, now)):
            boards = f"{message('claims.every_radius').text(lang)}; " if gist.every_radius else ""
            said[side] += f" ({boards}{message('claims.players', counts=gist.players).text(lang)})"
    return " → ".join(said)
