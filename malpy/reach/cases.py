"""What can be told of a case of a question with no search."""

from dataclasses import replace

from malpy.checker.completions import completions
from malpy.checker.question import Case
from malpy.conditions.condition import Condition, Term
from malpy.model.evaluation import holds
from malpy.model.position import Pattern, Position
from malpy.model.traits import Trait


def is_plain(case: Case) -> bool:
    """Whether it asks only for a pattern, from the set-ups."""
    return case.condition is None and case.start is None and case.goal is None


def is_anywhere(case: Case) -> bool:
    """Whether the pattern leaves everything open."""
    pattern = case.pattern
    is_open = len(pattern.open_fields) == len(case.rules.layout.monkey_fields)
    return is_open and not (pattern.turn or pattern.last)


def for_pattern(case: Case, pattern: Pattern) -> Case:
    """The same start, with nothing asked but this pattern."""
    return replace(case, pattern=pattern, condition=None, goal=None)


def _is_about_players(term: Term) -> bool:
    words = {part.operator for part in term.parts() if not part.operands or part.operator == "next"}
    return words <= {"players", "number"}


def demands(case: Case) -> list[Term]:
    """The parts of the condition that must all hold, but for those that only count the players."""
    return [term for term in case.conjuncts if not _is_about_players(term)]


def has_the_players(case: Case) -> bool:
    """Whether the parts that only count the players hold."""
    position = Position(case.rules.layout.bare_board(), case.seats)
    parts = filter(_is_about_players, case.conjuncts)
    return all(holds(Condition("", term), position, case.rules) for term in parts)


def plays_alike_for_all(case: Case) -> bool:
    """Whether face-down play depends on the number of monkeys alone, and not on who has them."""
    return case.rules.has(Trait.FACE_DOWN) and not case.rules.reads("players")


def final_boards(case: Case) -> int:
    """How many face-down boards fit the pattern."""
    return sum(boards.count for _, boards in completions(case))
