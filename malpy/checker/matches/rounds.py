"""The questions about one round that a match comes down to. Those that are alike get the same words."""

from dataclasses import dataclass, replace

from malpy.board.tokens import COLOURS, Token
from malpy.checker.matches.residuals import YES, as_condition
from malpy.checker.matches.standings import Renaming
from malpy.checker.question import Question, anywhere
from malpy.conditions.term import Sort, Term
from malpy.model.placement import leader_tokens
from malpy.model.position import Pattern, Seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait

WON, STUCK = Term(Sort.TEST, "won"), Term(Sort.TEST, "stuck")
NOT_WON = Term(Sort.TEST, "not", (WON,))
_PLAYERS = Term(Sort.NUMBER, "players")
A_MOVE = Term(Sort.TEST, "==", (Term(Sort.NUMBER, "next", (_PLAYERS,)), _PLAYERS))


@dataclass(frozen=True)
class RoundQuestion:
    """`colours` says which colour of the match each colour of `question` stands for."""

    question: Question
    colours: Renaming


def round_question(
    rules: Rules,
    seats: Seats,
    tests: tuple[Term, ...],
    pattern: Pattern | None = None,
    winner: Token | None = None,
    *,
    by_the_move: bool = False,
) -> RoundQuestion:
    """Can a round with these seats reach a position that fits, passes the tests, and is won by any `winner`?

    With `by_the_move`, it is the next move that wins.
    """
    pattern = (pattern or anywhere(rules)).seated(seats)
    named = {part.token for test in tests for part in test.parts()} | {*pattern.board.values()}
    named |= rules.named_colours
    # Where no rule reads a colour or the turn, the same games can be played whoever sits where.
    is_any_order = Trait.FACE_DOWN in rules.traits
    order = sorted(seats, key=lambda colour: colour is not winner) if is_any_order else seats
    leaders = leader_tokens(len(seats))
    unnamed = [colour for colour in dict.fromkeys((*order, *leaders)) if colour not in named]
    stand_ins = {colour: colour for colour in leaders}
    stand_ins |= dict(zip(unnamed, (colour for colour in leaders if colour not in named), strict=True))
    asked = [stand_ins[colour] for colour in seats]
    if is_any_order:
        asked.sort(key=COLOURS.index)
    wins = replace(WON, token=stand_ins[winner]) if winner else YES
    if winner and by_the_move:
        wins = Term(Sort.TEST, "next", (wins,))
    question = Question(rules, replace(pattern, seats=tuple(asked)), as_condition(*tests, wins))
    return RoundQuestion(question, {stand_in: colour for colour, stand_in in stand_ins.items()})


def ways_to_end(rules: Rules, seats: Seats, winner: Token | None) -> list[RoundQuestion]:
    """A round can end with this winner, or void with none, if one of these has a yes."""
    if winner:
        return [round_question(rules, seats, (), winner=winner)]
    stuck = round_question(rules, seats, (STUCK,))
    loop = replace(stuck, question=replace(stuck.question, condition=None, goal="loop"))
    return [loop, stuck] if rules.repetition else [stuck]
