"""Checks the game of a yes. No game is given as an answer, or confirmed as one, unless it passes here."""

from dataclasses import replace

from malpy.checker.certificate import Certificate, wording
from malpy.checker.objections import Json, invalid, items, part, unconfirmed
from malpy.checker.question import Question, start_fault, whether_anybody_wins
from malpy.checker.statements import can_be_met
from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.model.evaluation import holds, is_met_in
from malpy.model.game import Game
from malpy.model.position import Last, Position
from malpy.model.round import Round, State, occurrence
from malpy.model.rules import Rules
from malpy.notation.given import as_move, as_pattern
from malpy.support.budget import Budget
from malpy.support.errors import IllegalMoveError, InputError


def require_answer(question: Question, game: Game) -> None:
    """Raises `InvalidError` unless the game is a yes to the whole question.

    A `Game` is legal, since making it replays it. That a round is dead also takes `require_dead`.
    """
    rules, starts, end = question.rules, question.starts, game.end
    if game.rules != rules:
        raise invalid("other_rules")
    if game.resumed != bool(starts) or (
        starts and (not starts.matches(game.start) or start_fault(game.start.pattern(), end.seats, rules))
    ):
        raise invalid("starts_elsewhere", start=game.start)
    if not question.sought.matches(end):
        raise invalid("ends_elsewhere", end=end)
    if question.condition and not _meets(question.condition, game):
        raise invalid("condition_fails", end=end)
    if question.within is not None and len(game.moves) > question.within:
        raise invalid("too_long", moves=len(game.moves), within=question.within)
    if question.goal == "loop" and loop_start(game) == len(game.moves):
        raise invalid("no_loop")
    if question.goal == "dead" and game.match.state is not State.PLAYING:
        raise invalid("not_playing")


def _meets(condition: Condition, game: Game) -> bool:
    if condition.is_about_matches:
        return is_met_in(condition, game.match)
    return isinstance(game.match.stage, Round) and holds(condition, game.end, game.rules)


def require_dead(game: Game, certificate: Certificate | None, budget: Budget) -> None:
    """That nobody can win after the game: by the certificate, or with none by the round's history."""
    if certificate:
        check_death(game.end, game.rules, certificate, budget)
        return
    assert isinstance(game.match.stage, Round)
    won = read_condition("won", game.rules)
    if (outlook := can_be_met(won, game.match.stage) if game.rules.repetition else None) is not False:
        raise invalid("can_be_won") if outlook else unconfirmed("no_certificate")


def check_death(position: Position, rules: Rules, certificate: Certificate, budget: Budget) -> None:
    from malpy.checker.closure import check_certificate  # every yes passes this file, and few need the rest

    question = whether_anybody_wins(position, rules)
    # Before format 3 the same closures stood under plainer words.
    older = (str(question.sought), "won", str(position), None) if certificate.format < 3 else None
    if certificate.asked not in (wording(question), older):
        raise invalid("not_its_certificate")
    check_certificate(question, replace(certificate, asked=wording(question)), budget)


def loop_start(game: Game) -> int:
    """After how many moves the game's last position stood for the first time."""
    seen = [occurrence(position, game.rules) for position in game.positions()]
    return seen.index(seen[-1])


def saved_game(data: Json, rules: Rules, *, resumed: bool = False, of_a_match: bool = False) -> Game:
    """The game in an answer's JSON, whose record must agree. Unless `resumed`, it begins with a set-up.

    One `of_a_match` is the last round of its record, in which every round begins with a placement.
    """
    try:
        given = as_pattern(part(data, "start", str), rules)
        if given.seats is None or given.players != part(data, "players", int) or given.open_fields:
            raise invalid("bad_part", part="start")
        first = Position(given.board, given.seats, given.turn or 1, given.last or Last.NONE)
        moves = tuple(as_move(text, rules) for text in items(data, "moves", str))
        record = part(data, "record", str)
        game = recorded_game(record, rules) if of_a_match else Game(rules, first, moves, resumed=resumed)
        written = game if record == game.record else recorded_game(record, rules)
        if (written.start, written.moves) != (first, moves):
            raise invalid("record_differs")
        if of_a_match and (given_round := next((g for g in (*game.earlier, game) if g.resumed), None)):
            raise invalid("starts_elsewhere", start=given_round.start)
    except IllegalMoveError as error:
        raise invalid("illegal_game", cause=error.message, rule=error.rule) from None
    except InputError as error:
        raise invalid("unreadable", cause=error.message) from None
    return game


def recorded_game(text: str, rules: Rules | None = None) -> Game:
    from malpy.notation.records import read_record  # slow to import, and few records are not as we wrote them

    try:
        return Game.of_record(read_record(text, rules, rules))
    except IllegalMoveError:
        raise invalid("record_differs") from None
