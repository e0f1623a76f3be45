"""The census, held against methods that share none of its argument."""

from collections.abc import Iterator
from itertools import combinations

from malpy.claims import Context, Outcome, Scope, guarantee, refuted, tested
from malpy.explore.census.exact import stages
from malpy.model.rules import Rules, named_rules
from malpy.search.bitboard import bits, geometry
from malpy.support.messages import message

# By radius: the numbers of monkeys whose components are searched in a moment.
_SEARCHED = {2: range(2, 18), 3: range(2, 8), 4: range(2, 6)}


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
    from malpy.kernel.flood import WIDEST, component_size

    radius, samples = min(context.rules.radius, WIDEST), 0
    for monkeys in _SEARCHED[radius]:
        found = components(radius, monkeys)
        by_size = found.sizes.argsort()[::-1]
        for component in [*by_size[:2], *by_size[2 :: 1 + len(by_size) // 5]]:
            context.check_time()
            start, samples = example(found, radius, component), samples + 1
            sizes = int(found.sizes[component]), component_size(radius, start)
            if sizes[0] != sizes[1]:
                return refuted(detail=message("kernel_claims.size_differs", fields=tuple(start), sizes=sizes))
    note = message("kernel_claims.searched", radius=radius, most=max(_SEARCHED[radius]))
    return tested(context.scope(players=(), samples=samples, note=note))


@guarantee(
    "On a small board, the census counts the positions that plain enumeration reaches.",
    pl="Na małej planszy spis liczy te pozycje, do których dochodzi zwykłe wyliczenie.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "box", "no-undo", "placement"],
    method="sampling",
    needs=["kernel_jumps_equal_the_models", "bitboard_jumps_equal_the_models", "a_jump_can_be_reversed"],
    cost=10,
)
def the_census_equals_plain_enumeration(context: Context) -> Outcome:
    from malpy.kernel.boards import count_by_enumeration
    from malpy.kernel.components import components
    from malpy.kernel.positions import count_by_components

    kept = {name: getattr(context.rules, name) for name in ("grey_fields", "undo_ban", "stuck")}
    small = [named_rules("tiny").changed(greys=greys, **kept) for greys in {1, min(2, context.rules.greys)}]
    for rules in small:
        counts = [count_by_enumeration(rules, stages(rules), lambda _: context.check_time())]
        if rules.undo_ban != "same-monkey":
            found = components(rules.radius, stages(rules)[0].monkeys)
            counts.append(count_by_components(rules, found, stages(rules), lambda _: context.check_time()))
        due = list(_enumerated(rules))
        if any(list(each) != due for each in counts):
            return refuted(detail=message("kernel_claims.census_differs", rules=rules))
    note = message("kernel_claims.on_rules", rules=tuple(small))
    return tested(Scope(named_rules("tiny").radius, (2,), samples=len(small), note=note))


def _enumerated(rules: Rules) -> Iterator[tuple[int, int]]:
    """The boards and stalemates after each number of escapes. A state is tokens, greys and the last jump."""
    board = geometry(rules.radius)
    for_greys = board.pack(rules.start_fields) if rules.grey_fields == "start" else board.everything
    set_ups = combinations(rules.start_fields, rules.monkeys_placed(2))
    entered = {(board.pack(set_up) | board.stone, 0, (0, 0)) for set_up in set_ups}
    for _ in stages(rules):
        seen, waiting, entered, stalemates = set(entered), list(entered), set(), set()
        while waiting:
            tokens, greys, last = waiting.pop()
            held = last[1] if rules.undo_ban == "same-monkey" else 0
            jumps, exits = board.jumps(tokens), board.exits(tokens) & ~greys
            following = {
                (tokens ^ origin ^ to, greys ^ origin | to if greys & origin else greys, (origin, to))
                for origin, to in jumps
                if origin != held and not (rules.undo_ban == "exact" and (to, origin) == last)
            }
            if not jumps and not exits:
                stalemates.add((tokens, greys))
            elif not following and not exits & ~held and rules.stuck == "pass":
                following.add((tokens, greys, (0, 0)))
            waiting += following - seen
            seen |= following
            for origin in bits(exits & ~held):
                free = for_greys & ~(tokens if rules.grey_fields == "not-vacated" else tokens ^ origin)
                places = bits(free) if greys.bit_count() < rules.greys else [0]
                entered.update((tokens ^ origin | grey, greys | grey, (0, 0)) for grey in places)
        yield len({state[:2] for state in seen}), len(stalemates)
