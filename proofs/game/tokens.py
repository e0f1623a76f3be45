"""Where tokens can be, and how many. Each is said twice: as a formula to prove, and of the model."""

import z3

from malpy.claims import Context, Outcome, guarantee
from malpy.claims.induction import TIES, Argument, by_induction
from malpy.model.board import Token
from malpy.model.move import Escape, Jump
from malpy.search.playouts import Trail
from malpy.smt import invariants
from malpy.smt.terms import count
from malpy.smt.tokens import TokenSlot, TokenState, TokenStep


def _greys_brought(trail: Trail) -> int:
    return sum(isinstance(move, Escape) and move.grey is not None for move in trail.moves)


@guarantee(
    "Greys never leave the board.",
    pl="Siwe nigdy nie opuszczają planszy.",
    rules=["grey-stays", "escape"],
    method="induction",
    needs=TIES,
)
def greys_never_leave(context: Context) -> Outcome:
    def each_step(step: TokenStep) -> z3.BoolRef:
        def is_grey_on_board(slot: TokenSlot) -> z3.BoolRef:
            return z3.And(slot.on_board, slot.grey, step.before.is_field(slot.at))

        slots = zip(step.before.slots, step.after.slots, strict=True)
        return z3.And([z3.Implies(is_grey_on_board(old), is_grey_on_board(new)) for old, new in slots])

    def holds(trail: Trail) -> bool:
        move = trail.moves[-1] if trail.moves else None
        if (
            trail.earlier
            and isinstance(move, Escape)
            and trail.earlier.position.board[move.origin] is Token.GREY
        ):
            return False
        greys = [field for field in trail.position.board.fields_of(Token.GREY) if not field.in_forest]
        return len(greys) >= (trail.earlier.position.board.count(Token.GREY) if trail.earlier else 0)

    return by_induction(context, Argument(each_step=each_step, by_mover=True), holds)


@guarantee(
    "A stone never moves.",
    pl="Kamień nigdy nie rusza się z miejsca.",
    rules=["stone", "any-monkey"],
    method="induction",
    needs=TIES,
)
def the_stone_never_moves(context: Context) -> Outcome:
    def holds(trail: Trail) -> bool:
        return trail.position.board.fields_of(Token.STONE) == list(context.rules.layout.stones)

    return by_induction(context, Argument([invariants.stones_stay]), holds)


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
