"""Which players can still win, and how: from a position, or in a followed round."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from malpy.board.tokens import Board, Token
from malpy.checker.question import start_fault
from malpy.deduction.draws import allowed_draws
from malpy.deduction.face_down_round import FaceDownRound
from malpy.diagrams.tokens import icon_svg
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Position, Seats
from malpy.model.record import RecordedStep
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.page.following import as_seen, followed, records_in
from malpy.page.games import game_json
from malpy.page.notes import colouring_notes, position_from, start_notes_json
from malpy.page.reasons import reason_json
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import possible
from malpy.refereeing.replay import replay
from malpy.refereeing.steps import play_step
from malpy.support.budget import Budget
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.messages import Language, message

_LEAST_SECONDS = 1e-3  # `possible` takes no limit of zero


@dataclass(frozen=True)
class _Subject:
    """`seen` is the board as the reader knows it. `ask` is None in a followed round that is over."""

    now: Round
    colours: Seats
    seen: Board
    ask: Callable[[Token, Budget], Answer] | None
    notes: dict[str, object]


def winners_json(table: Pattern | str, rules: Rules, lang: Language, timeout: float) -> dict[str, object]:
    """Each player gets an even share of the time left, so that one hard case cannot starve the others."""
    subject, budget = _subject(table, rules, lang), Budget(timeout)
    seats = subject.colours
    players = [
        _player(subject, colour, budget.share(1 / (len(seats) - n)), lang) for n, colour in enumerate(seats)
    ]
    verdicts = [player["verdict"] for player in players]
    outcome = next(
        each for each in (Verdict.UNKNOWN, Verdict.POSSIBLE, Verdict.IMPOSSIBLE) if each in verdicts
    )
    return {
        "verdict": outcome,
        "summary": message("page.nobody_wins").text(lang) if outcome is Verdict.IMPOSSIBLE else "",
        "players": players,
        **subject.notes,
    }


def how_json(
    table: Pattern | str, colour: Token, rules: Rules, lang: Language, timeout: float
) -> dict[str, object]:
    """Asked for one player at a time, as six long games would be megabytes."""
    subject = _subject(table, rules, lang)
    if subject.ask is None:
        raise InputError(message("page.round_is_over"))
    answer = subject.ask(colour, Budget(timeout))
    said = message("page.how" if answer.game else f"page.win_{answer.verdict}", colour=colour.label)
    return {
        "verdict": answer.verdict,
        "summary": said.text(lang),
        **game_json(answer.game, "page.step_won", lang, subject.seen),
    }


def _subject(table: Pattern | str, rules: Rules, lang: Language) -> _Subject:
    if isinstance(table, Pattern):
        now = FaceDownRound.resume(rules, position_from(table, rules))
        notes = start_notes_json(table, rules, lang)
        return _Subject(now, _players(table, now), table.board, partial(_can_win, table, rules), notes)
    record, match = followed(records_in(table, {}, rules)[-1], {}, rules)
    known = replay(record).known
    if isinstance(match.stage, Placement) or known is None:
        raise InputError(message("page.still_placing"))
    ask = partial(_can_win_after, match, known) if match.state is State.PLAYING else None
    notes = {"warnings": [], "notes": [note.text(lang) for note in colouring_notes(known) if ask]}
    return _Subject(match.stage, match.seats, as_seen(match).board, ask, notes)


def _players(start: Pattern, now: Round) -> Seats:
    """Every colour that can be a player's, since "nobody can win" may not rest on a word left out."""
    draws = (seats for seats in allowed_draws(start, now.rules) if not start_fault(start, seats, now.rules))
    return tuple(dict.fromkeys(chain(now.position.seats, *draws)))


def _player(subject: _Subject, colour: Token, budget: Budget, lang: Language) -> dict[str, object]:
    now = subject.now
    if subject.ask:
        answer = subject.ask(colour, budget)
        verdict, reasons = answer.verdict, answer.reasons
        has_moves = bool(answer.game and answer.game.moves)
    elif colour in (now.possible_winners if isinstance(now, FaceDownRound) else {now.winner}):
        verdict, reasons, has_moves = Verdict.POSSIBLE, (), False
    else:
        over = Reason("round-win", message("page.round_is_over"))
        verdict, reasons, has_moves = Verdict.IMPOSSIBLE, (over,), False
    key = f"page.win_{verdict}"
    if verdict is Verdict.POSSIBLE and not has_moves:
        key = "page.has_won" if now.winner is colour else "page.may_have_won"
    return {
        "colour": colour,
        "verdict": verdict,
        "icon": icon_svg(colour, lang),
        "text": message(key, colour=colour.label).text(lang),
        "reasons": [reason_json(reason, now.rules, lang) for reason in reasons],
        "has_moves": has_moves,
    }


def _can_win(start: Pattern, rules: Rules, colour: Token, budget: Budget) -> Answer:
    seconds = max(budget.left, _LEAST_SECONDS)
    return possible(None, rules, start=start, where=f"won({colour.name.lower()})", timeout=seconds)


def _can_win_after(match: Match, known: Position, colour: Token, budget: Budget) -> Answer:
    """A position holds less than the record, so a win counts only if it can follow the record.

    If it cannot, one colouring that fits is tried. A no for that one alone settles nothing.
    """
    for start in [known, *([match.stage.coloured()] if isinstance(match.stage, FaceDownRound) else [])]:
        answer = _can_win(replace(start.pattern(), seats_given=True), match.rules, colour, budget)
        if _continues(match, answer.game, colour) if answer.game else start is known:
            return answer
    return Answer(Verdict.UNKNOWN, answer.position, match.rules)


def _continues(match: Match, game: Game, winner: Token) -> bool:
    try:
        for position, move in zip(game.positions(), game.moves, strict=False):
            shown = position.board[move.origin] if isinstance(move, Escape) else None
            match = play_step(match, RecordedStep(move, shown=shown))
    except IllegalMoveError:
        return False
    return match.winner is winner
