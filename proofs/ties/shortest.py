"""The lower bounds behind "shortest". One that overestimated would make a game that is not shortest pass."""

import random
from collections.abc import Iterator
from contextlib import suppress

from malpy.board.field import bits, bits_of
from malpy.board.tokens import Board, Token
from malpy.checker.question import Case
from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.kernel import needs
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.reach.methods import shortest_backwards
from malpy.reach.way_back.past import way_back
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree, breadth_first
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import Message, message

from ._small_rules import rules_for_tables, small_rule_sets, small_scope, unfit
from ._trials import tried

_GAMES = 1500
_GAMES_SEARCHED = 20
_MOST_MOVES = 12
_BOARDS_A_RULE_SET = 25
_STEPS_A_SEARCH = 100_000
_MOVING = ["jump", "escape", "grey-enters", "grey-stays", "box", "no-undo", "placement"]

# A state, and the number of moves in which a game got there.
_Reached = tuple[Packed, int]


@guarantee(
    "No lower bound of the search for a shortest game is greater than the length of a game that was played.",
    pl="Żadne dolne oszacowanie używane przy szukaniu najkrótszej rozgrywki nie przekracza długości "
    "rozgrywki, którą naprawdę rozegrano.",
    rules=_MOVING,
    method="sampling",
    needs=["searched_moves_equal_the_models"],
    cost=3,
)
def lower_bounds_never_overestimate(context: Context) -> Outcome:
    if outcome := unfit(context.rules, needs.SEARCHING_BACK, on_small_boards=False):
        return outcome
    rules, chance, samples = context.rules, random.Random(0), 0
    # Only the number of monkeys matters to a game that is played face down.
    counts = list({rules.monkeys_placed(players): players for players in reversed(context.players)}.values())
    for players in counts:
        space, games = StateSpace.of_set_ups(rules, players), []
        for _ in range(_GAMES // len(counts)):
            context.check_time()
            games.append(_thrifty_game(space, chance))
        reached = [(state, made) for game in games for made, state in enumerate(game)]
        searched = (_missed_by_a_search(space, game) for game in games[: _GAMES_SEARCHED // len(counts)])
        if missed := _ruled_out_by_the_kernel(space, reached) or next(filter(None, searched), None):
            return refuted(
                detail=message("kernel_claims.bound_too_high", board=space.board(missed[0]), moves=missed[1])
            )
        samples += len(reached)
    return tested(context.scope(samples=samples))


@guarantee(
    "On small boards, the compiled search finds the lengths that a breadth-first search does.",
    pl="Na małych planszach skompilowane przeszukiwanie znajduje te same długości co przeszukiwanie wszerz.",
    rules=_MOVING,
    method="sampling",
    needs=["searched_moves_equal_the_models"],
    cost=2,
)
def compiled_shortest_games_equal_plain_search(context: Context) -> Outcome:
    def faults() -> Iterator[Message | None]:
        chance = random.Random(0)
        for rules in small_rule_sets(context.rules):
            lengths = _lengths(rules, escapes=True)
            for board in chance.sample(list(lengths), min(len(lengths), _BOARDS_A_RULE_SET)):
                is_same = _compiled_length(board, rules, 2, lengths[board]) == lengths[board]
                yield None if is_same else message("kernel_claims.length_differs", board=board, rules=rules)

    return unfit(context.rules, needs.SEARCHING_BACK) or tried(context, faults(), small_scope)


@guarantee(
    "On small boards, the table of distances has the lengths that a breadth-first search finds with no ban.",
    pl="Na małych planszach tablica odległości podaje długości, które przeszukiwanie wszerz znajduje "
    "bez zakazu cofania.",
    rules=["jump", "placement"],
    method="enumeration",
    needs=["searched_moves_equal_the_models"],
    cost=2,
)
def the_table_of_distances_equals_plain_search(context: Context) -> Outcome:
    if outcome := unfit(context.rules, needs.DISTANCES, on_small_boards=False):
        return outcome

    from malpy.kernel.distance_building import built_table
    from malpy.kernel.distances import numbering

    cases = 0
    for rules in rules_for_tables():
        numbers = numbering(rules.layout, rules.monkeys_placed(2))
        assert numbers
        table = built_table(numbers, context.budget)
        for board, length in _lengths(rules, escapes=False).items():
            if table.distance(bits_of(board)) != length:
                return refuted(detail=message("kernel_claims.length_differs", board=board, rules=rules))
            cases += 1
    return exhausted(small_scope(cases=cases))


def _lengths(rules: Rules, *, escapes: bool) -> dict[Board, int]:
    """The length of the shortest game to each face-down board of two players on which nobody has won."""
    space = StateSpace.of_set_ups(rules, 2)
    lengths: dict[int, int] = {}
    for depth, state in breadth_first(space.set_ups(), space.successors if escapes else space.jumps, Tree()):
        if state < space.won:
            lengths.setdefault(space.without_ban(state), depth)
    return {space.board(state): length for state, length in lengths.items()}


def _compiled_length(board: Board, rules: Rules, players: int, most: int) -> int | None:
    from malpy.kernel.ways_back import LastBoard, WaysBack

    search = WaysBack(rules, players, [LastBoard(board.monkeys(), board.fields_of(Token.GREY), None)])
    budget = Budget(steps=_STEPS_A_SEARCH)
    for length in range(most + 1):
        budget.check(0)
        if search.within(length, 1, budget):
            return length
    return None


def _ruled_out_by_the_kernel(space: StateSpace, reached: list[_Reached]) -> _Reached | None:
    import numpy as np

    from malpy.kernel.detours import Detours
    from malpy.kernel.grid import Grid
    from malpy.kernel.wide_words import wide_array

    grid, boards = Grid(space.rules.layout), (space.board(state) for state, _ in reached)
    words = [(grid.bits(board.monkeys()), grid.bits(board.fields_of(Token.GREY))) for board in boards]
    detours = Detours(grid, len(space.origin.board.monkeys()))
    first = detours.first_ruled_out(wide_array(grid.width, words, 2), np.array([made for _, made in reached]))
    return reached[first] if first >= 0 else None


def _missed_by_a_search(space: StateSpace, game: Path) -> _Reached | None:
    """By the bound of A*, or by the compiled search as a whole."""
    end, length = space.board(game[-1]), len(game) - 1
    case = Case(Pattern(end, space.seats), space.seats, space.rules)
    moves_needed = shortest_backwards.moves_needed(way_back(case))
    for made, state in enumerate(game):
        if moves_needed(state) > made:
            return state, made
    with suppress(OutOfBudgetError):
        if _compiled_length(end, space.rules, len(space.seats), length) is None:
            return game[-1], length
    return None


def _thrifty_game(space: StateSpace, chance: random.Random) -> Path:
    """A game with few detours and no winner. Only on such a one can a bound come close to the length."""
    game, on_start = [space.random_set_up(chance)], space.rules.layout.start_bits
    wasteful, escaping = chance.choice((0.1, 0.2, 0.3)), chance.choice((0.0, 0.3, 0.6))
    for _ in range(_MOST_MOVES):
        now = game[-1]
        leavers = list(bits(space.first_jumps(now)[1])) if chance.random() < escaping else []
        following = space.escapes(now, chance.choice(leavers)) if leavers else space.jumps(now)
        following = [each for each in following if each < space.won]
        at_home = (space.monkeys(now) & on_start).bit_count()
        thrifty = [each for each in following if (space.monkeys(each) & on_start).bit_count() < at_home]
        if following:
            game.append(chance.choice(thrifty if thrifty and chance.random() > wasteful else following))
    return game
