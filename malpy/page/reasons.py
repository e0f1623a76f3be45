"""Why the answer is no: each reason in words, and what they speak of marked on the board."""

from collections.abc import Iterator

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Board, Token
from malpy.diagrams.board import board_svg
from malpy.model.move import Jump
from malpy.model.rules import Rules
from malpy.notation.wording import rule_title
from malpy.reach.answer import Answer
from malpy.support.errors import Reason
from malpy.support.messages import Language, Message, message


def reason_json(reason: Reason, rules: Rules, lang: Language) -> dict[str, str]:
    title = rule_title(reason.rule, rules, lang)
    return {**reason.to_json(lang), "title": message("page.rule", title=title).text(lang)}


def reason_svg(answer: Answer, lang: Language) -> str | None:
    """None where the reasons point at nothing on the board."""
    if not answer.reasons:
        return None
    facts = [fact for reason in answer.reasons for fact in _facts(reason.message)]
    named = [fact for fact in facts if isinstance(fact, Field)]
    false_jumps = list({fact for fact in facts if isinstance(fact, Jump)})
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
    if reason.rule in ("grey-enters", "box"):
        return board.fields_of(Token.GREY)
    if reason.rule != "troops":
        return []
    facts = list(_facts(reason.message))
    return next((board.fields_of(colour) for colour in COLOURS if colour.label in facts), board.monkeys())
