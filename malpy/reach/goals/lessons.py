"""What the searches backwards have shown for one seating, kept for the others of the same question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from malpy.checker.certificate import Closure
from malpy.deduction.counting import allowed_totals
from malpy.reach.seating import Seating
from malpy.reach.standing import Proof
from malpy.support.errors import Reason
from malpy.support.messages import message

_EXAMPLES_NAMED = 3


class Lessons:
    """Moves are taken back face down, so but for the turn only the number of monkeys placed matters."""

    def __init__(self) -> None:
        self._shared: defaultdict[object, list[Proof]] = defaultdict(list)

    def shared(self, seating: Seating) -> list[Proof]:
        """The proofs that ignore the turn. For a pattern, one of them settles every seating that it fits."""
        pattern, rules = seating.pattern, seating.rules
        totals = allowed_totals(pattern, seating.seats, rules) if seating.is_plain else ()
        return self._shared[rules.monkeys_placed(seating.players), *totals]

    @staticmethod
    def proof(seating: Seating, struck_off: Sequence[Proof]) -> Proof:
        """That a condition is never met, from the proofs for each position that the solver proposed."""
        if not struck_off:
            return Proof((), (Reason("troops", message("possible.nothing_fits")),))
        closures = [proof.closures[0] for proof in struck_off]
        joined = Closure(
            (seating.players,),
            tuple(dict.fromkeys(names for closure in closures for names in closure.closed_fields)),
            tuple(dict.fromkeys(board for closure in closures for board in closure.boards)),
            tuple(end for closure in closures for end in closure.ends),
        )
        key = "possible.all_cut_off_since" if seating.start else "possible.all_cut_off"
        reasons = [Reason("jump", message(key))]
        for proof, closure in zip(struck_off[:_EXAMPLES_NAMED], closures, strict=False):
            first, *others = proof.reasons
            said = message("possible.for_example", board=closure.ends[0].split()[0], text=first.message)
            reasons += [replace(first, message=said), *others]
        return Proof((joined,), tuple(dict.fromkeys(reasons)))
