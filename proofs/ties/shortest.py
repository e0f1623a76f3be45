"""The lower bounds behind "shortest". One that overestimated would make a game that is not shortest pass."""

import random

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.model import moving
from malpy.model.board import Board, Token
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.reach.routes import FromTheEnd, FromTheStart
from malpy.reach.seating import Seating
from malpy.search.bitboard import geometry
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail, random_set_up
from malpy.search.states import StateSpace
from malpy.search.tree import Tree
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import message

from ._small_rules import rules_for_tables, small_rule_sets

_GAMES = 40
_MOST_MOVES = 12
_BOARDS_A_RULE_SET = 25
_STEPS_A_SEARCH = 100_000
_MOVING = ["jump", "escape", "grey-enters", "grey-stays", "box", "no-undo", "placement"]


@guarantee(
    "No lower bound of the search for a shortest game is greater than the length of a game that was played.",
    pl="Żadne dolne oszacowanie używane przy szukaniu najkrótszej rozgrywki nie przekracza długości "
    "rozgrywki, którą naprawdę rozegrano.",
    rules=_MOVING,
    method="sampling",
    cost=3,
)
def lower_bounds_never_overestimate(context: Context) -> Outcome:
    rules, chance, samples = context.rules, random.Random(0), 0
    for number in range(_GAMES):
        context.check_time()
        game = _thrifty_game(rules, context.players[number % len(context.players)], chance)
        end, length = game.position, len(game.moves)
        seating = Seating(Pattern(end.board, end.seats), end.seats, rules)
        backwards, forwards = FromTheEnd(seating), FromTheStart(seating)
        for made, trail in enumerate(game.history()):
            node = seating.backwards.node(trail.position.board)
            if backwards.moves_needed(node) > made or forwards.moves_needed(node) > length - made:
                return refuted(game.game(), detail=message("kernel_claims.bound_too_high", moves=made))
        try:
            shortest = _compiled_length(end.board, rules, seating.backwards.placed, length)
        except OutOfBudgetError:
            continue
        if shortest is None:
            return refuted(game.game(), detail=message("kernel_claims.bound_too_high", moves=length))
        samples += 1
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
    chance, samples = random.Random(0), 0
    for rules in small_rule_sets(context.rules):
        lengths = _lengths(rules, escapes=True)
        for board in chance.sample(list(lengths), min(len(lengths), _BOARDS_A_RULE_SET)):
            context.check_time()
            if _compiled_length(board, rules, rules.monkeys_placed(2), lengths[board]) != lengths[board]:
                return refuted(detail=message("kernel_claims.length_differs", board=board, rules=rules))
            samples += 1
    return tested(context.scope(players=(2,), samples=samples, note=message("kernel_claims.on_small_boards")))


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
    from malpy.kernel.distance_building import built_table
    from malpy.kernel.distances import numbering

    cases = 0
    for rules in rules_for_tables():
        numbers = numbering(rules.layout, rules.monkeys_placed(2))
        assert numbers
        table = built_table(numbers, Budget(context.seconds_left))
        for board, length in _lengths(rules, escapes=False).items():
            if table.distance(geometry(rules.layout).pack(board)) != length:
                return refuted(detail=message("kernel_claims.length_differs", board=board, rules=rules))
            cases += 1
    return exhausted(context.scope(players=(2,), cases=cases, note=message("kernel_claims.on_tables")))


def _lengths(rules: Rules, *, escapes: bool) -> dict[Board, int]:
    """The length of the shortest game to each face-down board of two players on which nobody has won."""
    space = StateSpace.of_set_ups(rules, 2)
    lengths: dict[int, int] = {}
    for depth, state in breadth_first(space.set_ups(), space.successors if escapes else space.jumps, Tree()):
        if state < space.won:
            lengths.setdefault(space.without_ban(state), depth)
    return {space.board(state): length for state, length in lengths.items()}


def _compiled_length(board: Board, rules: Rules, placed: int, most: int) -> int | None:
    from malpy.kernel.ways_back import End, WaysBack

    search = WaysBack(rules, placed, [End(board.monkeys(), board.fields_of(Token.GREY), None)])
    budget = Budget(steps=_STEPS_A_SEARCH)
    for length in range(most + 1):
        budget.check(0)
        if search.within(length, 1, budget):
            return length
    return None


def _thrifty_game(rules: Rules, players: int, chance: random.Random) -> Trail:
    """A game with few detours and no winner. Only on such a one can a bound come close to the length."""
    trail, wasteful = random_set_up(rules, players, chance), chance.choice((0.0, 0.1, 0.3))
    for _ in range(chance.randint(2, _MOST_MOVES)):
        moves = trail.round.legal_moves()
        thrifty = [move for move in moves if _is_thrifty(move, trail.position, rules)]
        # An escape is listed once for each field of its grey, which would leave the jumps little chance.
        jumps = [move for move in thrifty if isinstance(move, Jump)] if chance.random() < 0.5 else []
        if moves:
            after = trail.play(
                chance.choice(moves if chance.random() < wasteful else jumps or thrifty or moves)
            )
            trail = trail if moving.winner(after.position.board, after.position.seats) else after
    return trail


def _is_thrifty(move: Move, position: Position, rules: Rules) -> bool:
    """Whether it takes a monkey off the start fields."""
    if not isinstance(move, Jump | Escape) or position.board[move.origin] is Token.GREY:
        return False
    return move.origin in rules.start_fields and (
        isinstance(move, Escape) or move.landing not in rules.start_fields
    )
