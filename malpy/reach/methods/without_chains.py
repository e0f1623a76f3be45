"""A game of single jumps is a game under `chain` too, and single jumps are far fewer to go through."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from malpy.checker.question import Case
from malpy.reach.inquiry import Inquiry, Planned, SearchMethod, Work, method


def without_chains(plan_for: Callable[[Case], Iterable[Planned]]) -> SearchMethod:
    @method()
    def run(inquiry: Inquiry) -> Work:
        case = replace(inquiry.case, rules=inquiry.case.rules.changed(chain=1))
        other = Inquiry(case, plan_for(case))  # it shares no proofs, since those are of other rules
        for done in other.turns(lambda: other.is_decided):
            yield done
            other.budget = inquiry.budget
        if other.game:
            inquiry.offer(replace(other.game, rules=inquiry.case.rules))

    return run
