"""Games so small that a plain search sees all of them, for the ties of the kernel."""

from malpy import specification
from malpy.claims import Outcome, Scope, skipped
from malpy.model.rules import Rules, named_rules
from malpy.model.traits import Trait, in_words, is_as_printed
from malpy.support.messages import message

# One has a gap, two stones and no symmetry. The other is symmetric, and has a start field to spare.
_CROOKED = """
 s . s @
. @ . .
 s   s .
  . .
"""
_SYMMETRIC = """
  s s
 . s .
. @ @ .
 s . s
"""


def unfit(rules: Rules, needs: Trait, *, on_small_boards: bool = True) -> Outcome | None:
    """The outcome if these rules do not use the method, or if it cannot be tried under them."""
    if lacking := rules.lacks(needs):
        return skipped(message("kernel_claims.not_used", needs=in_words(lacking)))
    if on_small_boards and fit_one_board_only(rules):
        return skipped(message("kernel_claims.names_fields"))
    return None


def fit_one_board_only(rules: Rules) -> bool:
    """Whether a clause names a field. A list in `grey_fields` does not count, since it can be set anew."""
    clauses = (clause for clause in rules.clauses if not is_as_printed(clause, rules))
    return any(part.fields for clause in clauses for part in clause.term.parts())


def small_rule_sets(rules: Rules) -> list[Rules]:
    """These rules on small boards, with each kind of field for greys that the spec has.

    The list of fields is so short that greys are turned away, and the box so small that it runs out.
    """
    named = specification.settings()["grey_fields"].named_values
    crooked = rules.changed(board=_CROOKED, monkeys=2, greys=2, grey_fields=("a2", "b3"), repetition=0)
    symmetric = crooked.changed(board=_SYMMETRIC, greys=1, grey_fields=named[0])
    return [symmetric, crooked, *(crooked.changed(grey_fields=value) for value in named)]


def rules_for_tables() -> list[Rules]:
    """Boards with twelve symmetries, with two and with none, and no ban."""
    tiny = named_rules("tiny").changed(undo_ban="off")
    return [tiny, tiny.changed(board=_SYMMETRIC), tiny.changed(board=_CROOKED)]


def small_scope(*, samples: int | None = None, cases: int | None = None) -> Scope:
    """For a claim that was run on these boards, and not on that of the rules in force."""
    note = message("kernel_claims.on_small_boards")
    return Scope(None, (2,), cases=cases, samples=samples, note=note, is_drawn=True)
