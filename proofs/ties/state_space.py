"""The census, held against methods that share none of its argument."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from math import comb

from malpy.board.field import bits_of
from malpy.board.layout import Layout
from malpy.board.tokens import Board, Token
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.explore.census.exact import PLAYERS, census, stages
from malpy.kernel import needs
from malpy.model.moving import is_stuck
from malpy.model.placement import all_draws
from malpy.model.rows import open_rows
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.search.states import StateSpace
from malpy.search.tree import Tree, breadth_first
from malpy.support.messages import message

from ._small_rules import small_rule_sets, small_scope, unfit

# The components of this many arrangements are found in a moment, and one of that size is searched in one.
_MOST_ARRANGEMENTS = 2_000_000
_LARGEST_SEARCHED = 15_000


@guarantee(
    "Joining the board's halves finds components of the sizes that a plain search does.",
    pl="Łączenie połówek planszy daje składowe tych samych rozmiarów co zwykłe przeszukiwanie.",
    rules=["jump"],
    method="sampling",
    needs=["a_jump_can_be_reversed"],
    cost=2,
)
def two_searches_find_the_same_components(context: Context) -> Outcome:
    if outcome := unfit(context.rules, needs.COMPONENTS, on_small_boards=False):
        return outcome

    from malpy.kernel.components import Components

    layout, samples, most = context.rules.layout, 0, 0
    for monkeys in range(1, len(layout.monkey_fields)):
        if comb(len(layout.monkey_fields), monkeys) > _MOST_ARRANGEMENTS:
            break
        found, most = Components(layout, monkeys), monkeys
        by_size = found.sizes.argsort()[: (found.sizes <= _LARGEST_SEARCHED).sum()][::-1]
        for component in [*by_size[:2], *by_size[2 :: 1 + len(by_size) // 5]]:
            context.check_time()
            start, samples = found.example(component), samples + 1
            sizes = int(found.sizes[component]), _component_size(layout, bits_of(start))
            if sizes[0] != sizes[1]:
                return refuted(detail=message("kernel_claims.size_differs", fields=tuple(start), sizes=sizes))
    note = message("kernel_claims.searched", fields=len(layout.fields), most=most)
    return tested(context.scope(players=(), samples=samples, note=note))


def _component_size(layout: Layout, start: int) -> int:
    def following(monkeys: int) -> list[int]:
        rows = open_rows(layout.outline, monkeys, monkeys | layout.stone_bits, with_steps=False)
        return [monkeys ^ row.origin | row.landing for row in rows if row.landing]

    return sum(1 for _ in breadth_first([start], following, Tree()))


@guarantee(
    "On small boards, the census counts the positions that plain enumeration reaches.",
    pl="Na małych planszach spis liczy te pozycje, do których dochodzi zwykłe wyliczenie.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "box", "no-undo", "placement"],
    method="sampling",
    needs=["searched_moves_equal_the_models"],
    cost=10,
)
def the_census_equals_plain_enumeration(context: Context) -> Outcome:
    if outcome := unfit(context.rules, Trait.NONE):
        return outcome

    from malpy.kernel.components import Components
    from malpy.kernel.stages import count_by_components

    # Without these traits a state has far more in it, and the plain search takes long.
    small = small_rule_sets(context.rules)[: None if context.rules.has(needs.SEARCHING_BACK) else 2]
    if context.rules.steps:  # steps reach nearly every arrangement
        small = [rules.changed(monkeys=1) for rules in small]
    for rules in small:
        context.check_time()
        counted, due = census(rules), _enumerated(rules)
        counts: list[Iterator[tuple[int, int, int]]] = [
            zip(count(), counted.possible or (), counted.stalemates or ())
        ]
        if rules.has(needs.COUNTING_BY_COMPONENTS) and not rules.bans_jumper:
            found = Components(rules.layout, counted.monkeys)
            counts.append(count_by_components(rules, found, stages(rules), lambda _: None))
        for by_greys in counts:
            tally: Counter[tuple[int, bool]] = Counter()
            for greys, boards, stalemates in by_greys:
                tally += {(greys, False): boards, (greys, True): stalemates}
            if tally != due:
                return refuted(detail=message("kernel_claims.census_differs", rules=rules))
    return tested(small_scope(samples=len(small)))


def _enumerated(rules: Rules) -> Counter[tuple[int, bool]]:
    """For each number of greys: how many boards play reaches, and (under True) how many are stalemates."""
    unbanned, found = rules.changed(undo_ban="off"), set[tuple[Board, bool]]()
    is_blind = rules.has(Trait.FACE_DOWN | Trait.PRINTED_BAN)
    for seats in list(all_draws(PLAYERS))[: 1 if is_blind else None]:
        space = StateSpace.of_set_ups(rules, PLAYERS, seats, coloured=not is_blind, keeps_turn=not is_blind)
        states = {state for _, state in breadth_first(space.set_ups(), space.successors, Tree())}
        for state in {space.without_ban(each) if is_blind else each for each in states if each < space.won}:
            position = space.position(state)
            found.add((position.board.face_down(), False))
            if (not is_blind or not space.has_a_move(state)) and is_stuck(position, unbanned):
                found.add((position.board.face_down(), True))
    return Counter((board.count(Token.GREY), stuck) for board, stuck in found)
