"""The census, held against methods that share none of its argument."""

from collections import Counter
from math import comb

from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.deduction.counting import Totals
from malpy.explore.census.exact import PLAYERS, stages
from malpy.model.board import Token
from malpy.model.rules import Rules, named_rules
from malpy.search.breadth_first import breadth_first
from malpy.search.states import StateSpace
from malpy.search.tree import Tree
from malpy.support.messages import message

from ._small_rules import small_rule_sets, small_scope

# The components of this many arrangements are searched in a moment.
_MOST_ARRANGEMENTS = 9_000_000


@guarantee(
    "Joining the board's halves and searching a bitmap find components of the same sizes.",
    pl="Łączenie połówek planszy i przeszukiwanie mapy bitowej dają składowe tych samych rozmiarów.",
    rules=["jump"],
    method="sampling",
    needs=["kernel_jumps_equal_the_models", "a_jump_can_be_reversed"],
    cost=4,
)
def two_searches_find_the_same_components(context: Context) -> Outcome:
    from malpy.kernel.components import components, example
    from malpy.kernel.flood import MOST_FIELDS, component_size

    rules = context.rules if len(context.rules.layout.fields) <= MOST_FIELDS else named_rules("wide")
    layout, samples, most = rules.layout, 0, 0
    for monkeys in range(1, len(layout.monkey_fields)):
        if comb(len(layout.monkey_fields), monkeys) > _MOST_ARRANGEMENTS:
            break
        found, most = components(layout, monkeys), monkeys
        by_size = found.sizes.argsort()[::-1]
        for component in [*by_size[:2], *by_size[2 :: 1 + len(by_size) // 5]]:
            context.check_time()
            start, samples = example(found, layout, component), samples + 1
            sizes = int(found.sizes[component]), component_size(layout, start)
            if sizes[0] != sizes[1]:
                return refuted(detail=message("kernel_claims.size_differs", fields=tuple(start), sizes=sizes))
    note = message("kernel_claims.searched", fields=len(layout.fields), most=most)
    return tested(context.scope(players=(), samples=samples, note=note))


@guarantee(
    "On small boards, the census counts the positions that plain enumeration reaches.",
    pl="Na małych planszach spis liczy te pozycje, do których dochodzi zwykłe wyliczenie.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "box", "no-undo", "placement"],
    method="sampling",
    needs=["kernel_jumps_equal_the_models", "searched_moves_equal_the_models", "a_jump_can_be_reversed"],
    cost=10,
)
def the_census_equals_plain_enumeration(context: Context) -> Outcome:
    from malpy.kernel.boards import count_by_enumeration
    from malpy.kernel.components import components
    from malpy.kernel.positions import count_by_components

    small = small_rule_sets(context.rules)
    for rules in small:
        counts = [count_by_enumeration(rules, stages(rules), lambda _: context.check_time())]
        if not rules.bans_jumper:
            found = components(rules.layout, stages(rules)[0].monkeys)
            counts.append(count_by_components(rules, found, stages(rules), lambda _: context.check_time()))
        due = _enumerated(rules)
        for counted in counts:
            if {stage: pair for stage, pair in zip(stages(rules), counted, strict=True) if pair[0]} != due:
                return refuted(detail=message("kernel_claims.census_differs", rules=rules))
    return tested(small_scope(samples=len(small)))


def _enumerated(rules: Rules) -> dict[Totals, tuple[int, int]]:
    """How many boards, and how many stalemates, play reaches with each number of monkeys and of greys."""
    space = StateSpace.of_set_ups(rules, PLAYERS)
    reached = breadth_first(space.set_ups(), space.successors, Tree())
    boards: Counter[Totals] = Counter()
    stalemates: Counter[Totals] = Counter()
    for board in {space.without_ban(state) for _, state in reached if state < space.won}:
        totals = Totals(space.monkeys(board).bit_count(), space.of(Token.GREY, board).bit_count(), won=False)
        boards[totals] += 1
        stalemates[totals] += not space.successors(board)
    return {totals: (count, stalemates[totals]) for totals, count in boards.items()}
