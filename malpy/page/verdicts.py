"""Whether a position or a condition can arise, answered with sentences and pictures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Board, Token
from malpy.deduction.notes import board_notes
from malpy.diagrams.board import board_svg
from malpy.diagrams.description import move_in_words
from malpy.model.game import Game
from malpy.model.move import Escape, Jump
from malpy.model.moving import after
from malpy.model.position import Pattern
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.rules import Rules
from malpy.page.request import Reply, Request
from malpy.page.rulings import match_at, words_of
from malpy.page.table import reason_json
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import possible
from malpy.support.arguments import as_choice
from malpy.support.errors import Reason
from malpy.support.messages import Language, Message, message

# Where a condition is looked for: in any game, later in this one, or on this very board.
SCOPES = ("any", "from", "board")


def possible_json(request: Request) -> Reply:
    pattern = request.pattern()
    answer = _search(request, pattern)
    # A no may rest on these words, and playing a jump fills some of them in unasked.
    heeded = tuple(words_of(pattern).values()) if answer.verdict is Verdict.IMPOSSIBLE else ()
    return {
        **answer_json(answer, "page.step_end", request.lang),
        "position": str(pattern),
        "rules": request.rules.to_json(),
        "headline": message(f"page.{answer.verdict}"),
        "notes": [message("page.heeded", words=heeded)] if heeded else [],
        "svg": _reasons_drawn(answer, request.lang) if answer.reasons else None,
    }


def nearest_json(request: Request) -> Reply:
    """Asked apart from the verdict, which should not wait for it."""
    answer = _search(request, request.pattern(), nearest=True)
    found = message("page.nearest_found", cut=answer.nearest_cut)
    boards = [
        {
            **near.to_json(request.lang),
            "svg": board_svg(near.position, request.rules, highlight=near.fields, lang=request.lang),
        }
        for near in answer.nearest
    ]
    outcome, summary = ("possible", found) if boards else ("none", answer.about_the_nearest())
    return {"outcome": outcome, "summary": summary, "nearest": boards}


def condition_json(request: Request) -> Reply:
    scope, where = as_choice("scope", request["scope"], SCOPES), request["where"]
    if scope != "from":
        answer = _search(request, request.pattern() if scope == "board" else None, where=where)
        return answer_json(answer, "page.step_met", request.lang)
    start = request.pattern()
    notes = start_notes_json(start, request.rules)
    answer = _search(request, None, where=where, start=start)
    return answer_json(answer, "page.step_met_later", request.lang, start.board) | notes


def _search(request: Request, pattern: Pattern | None, **options: Any) -> Answer:
    request.refuse_unread()  # now, and not after a long wait
    return possible(pattern, request.rules, timeout=request.timeout, **options)


def start_notes_json(start: Pattern, rules: Rules) -> Reply:
    """For an answer about play that begins at this position. It assumes none of the words left out."""
    notes = [message("page.some_colouring")] if start.board.count(Token.FACE_DOWN) else []
    if not (start.seats_given and start.turn):
        notes.append(message("page.any_words"))
    return {"warnings": board_notes(start, match_at(start, rules).seats, rules), "notes": notes}


def answer_json(answer: Answer, ending: str, lang: Language, seen: Board | None = None) -> Reply:
    """`ending` names the caption of a game's last picture.

    `seen` is the start as the reader knows it. What is face down there stays so, since the game's colours
    are a guess, or would spoil the round.
    """
    return {
        "verdict": answer.verdict,
        "summary": answer.summary(),
        "reasons": [reason_json(reason, answer.rules, lang) for reason in answer.reasons],
        **(_game_json(answer.game, ending, lang, seen) if answer.game else {"game": None, "steps": []}),
    }


def _game_json(game: Game, ending: str, lang: Language, seen: Board | None) -> Reply:
    """Each position with the move about to be made from it, then the last position alone."""
    told, now, total, steps = game.to_json(), game.start, len(game.moves), []
    if seen and seen != now.board:
        now = replace(now, board=seen)
        played = RecordedRound(now.players, now.seats, now.pattern(), as_a_table_writes(game))
        told |= {"start": str(now), "record": str(Record(game.rules, (played,)))}
    for number, move in enumerate(game.moves, 1):
        facts = {"colour": now.seats[now.turn - 1].label, "what": move_in_words(move)}
        steps.append((now, [move], message("page.step", number=number, total=total, **facts)))
        now = after(now, move)
    key = "page.step_placing" if game.placed is not None else ending if total else f"{ending}_at_once"
    pictures = [
        {"position": str(each), "caption": said, "svg": board_svg(each, game.rules, arrows=moves, lang=lang)}
        for each, moves, said in (*steps, (now, [], message(key, total=total)))
    ]
    return {"game": told, "steps": pictures}


def as_a_table_writes(game: Game) -> tuple[RecordedStep, ...]:
    """The moves, with a colour shown as its monkey escapes."""
    return tuple(
        RecordedStep(move, shown=position.board[move.origin] if isinstance(move, Escape) else None)
        for position, move in zip(game.positions(), game.moves, strict=False)
    )


def _reasons_drawn(answer: Answer, lang: Language) -> str | None:
    """The board with what the reasons speak of. None where they point at nothing on it."""
    facts = [fact for reason in answer.reasons for fact in _facts(reason.message)]
    named = [fact for fact in facts if isinstance(fact, Field)]
    false_jumps = {fact for fact in facts if isinstance(fact, Jump)}
    marked = answer.highlight or named or _miscounted(answer.reasons[0], answer.position.board)
    if not marked and not false_jumps:
        return None
    return board_svg(
        answer.position, answer.rules, barred=false_jumps, highlight=marked, start_fields=True, lang=lang
    )


def _facts(said: Message) -> Iterator[object]:
    for _, fact in said.facts:
        yield from fact if type(fact) is tuple else [fact]
        if isinstance(fact, Message):
            yield from _facts(fact)


def _miscounted(reason: Reason, board: Board) -> list[Field]:
    """The tokens whose number the reason is about."""
    if reason.rule != "troops":
        return board.fields_of(Token.GREY) if reason.rule in ("grey-enters", "box") else []
    facts = list(_facts(reason.message))
    return next((board.fields_of(colour) for colour in COLOURS if colour.label in facts), board.monkeys())
