"""Where tokens can be, and how many. Each is said twice: as a formula to prove, and of the model."""

import z3

from malpy.claims import Context, Outcome, guarantee
from malpy.claims.induction import TIES, Argument, by_induction
from malpy.model.board import Token
from malpy.model.move import Escape, Jump
from malpy.search.playouts import Trail
from malpy.smt import invariants
from malpy.smt.terms import count
from malpy.smt.tokens import TokenState


def _greys_brought(trail: Trail) -> int:
    return sum(isinstance(move, Escape) and move.grey is not None for move in trail.moves)


@guarantee(
    "No two tokens ever share a field.",
    pl="Dwa żetony nigdy nie stoją na jednym polu.",
    rules=["placement", "jump", "grey-enters"],
    method="induction",
    needs=TIES,
    cost=2,
)
def no_two_tokens_share_a_field(context: Context) -> Outcome:
    def holds(trail: Trail) -> bool:
        # The model's board has room for one token a field, so look at where each one is put.
        if not trail.earlier:
            placed = context.rules.monkeys_placed(trail.position.players)
            return len(trail.position.board) == placed + len(context.rules.layout.stones)
        move, board = trail.moves[-1], trail.earlier.position.board
        if isinstance(move, Escape):
            return move.grey == move.origin or move.grey not in board
        return not isinstance(move, Jump) or move.landing not in board

    return by_induction(context, Argument([invariants.tokens_stand_apart], by_mover=True), holds)


@guarantee(
    "Monkeys are conserved: those on the board are those placed, less those escaped, plus the greys brought.",
    pl="Małp nie przybywa ani nie ubywa: na planszy są te rozstawione, bez zbiegłych, plus dostawione siwe.",
    rules=["troops", "ownerless", "escape", "grey-enters"],
    method="induction",
    needs=TIES,
    cost=2,
)
def monkeys_are_conserved(context: Context) -> Outcome:
    rules = context.rules

    def total_adds_up(state: TokenState) -> z3.BoolRef:
        on_board = count(slot.on_board for slot in state.monkeys)
        return on_board == rules.monkeys_placed(state.players) - state.escapes + state.brought

    def holds(trail: Trail) -> bool:
        board, players, gone = trail.position.board, trail.position.players, trail.round.escaped
        totals = {board.count(colour) + gone.count(colour) for colour in rules.colours(trail.position.seats)}
        expected = rules.monkeys_placed(players) - len(gone) + _greys_brought(trail)
        return totals == {rules.troop(players)} and len(board) - len(rules.layout.stones) == expected

    return by_induction(context, Argument([invariants.troops_add_up, total_adds_up], by_mover=True), holds)


@guarantee(
    "The greys on the board are as many as the escapes that brought one, and the rest are in the box.",
    pl="Siwych na planszy jest tyle, ile ucieczek jakąś wprowadziło, a reszta leży w pudełku.",
    rules=["grey-enters", "grey-stays", "box"],
    method="induction",
    needs=TIES,
    cost=2,
)
def greys_equal_the_escapes_that_brought_one(context: Context) -> Outcome:
    def holds(trail: Trail) -> bool:
        return trail.position.board.count(Token.GREY) == _greys_brought(trail) <= context.rules.greys

    return by_induction(context, Argument([invariants.greys_add_up], by_mover=True), holds)


@guarantee(
    "A round has at most one winner.",
    pl="Partia ma najwyżej jednego zwycięzcę.",
    rules=["round-win", "ownerless"],
    method="induction",
    needs=TIES,
)
def a_round_has_at_most_one_winner(context: Context) -> Outcome:
    def holds(trail: Trail) -> bool:
        return sum(not trail.position.board.count(colour) for colour in trail.position.seats) <= 1

    return by_induction(context, Argument([invariants.at_most_one_has_won]), holds)
