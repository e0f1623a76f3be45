"""The moves that every search in plain Python works with are the model's."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

from malpy import specification
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.deduction.counting import grey_counts
from malpy.deduction.hidden_colours import colourings
from malpy.model import moving
from malpy.model.board import Board, Token
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.search.orbits import Orbits
from malpy.search.states import StateSpace
from malpy.support.messages import message

RULES = ["turn", "jump", "escape", "grey-enters", "grey-stays", "no-undo", "round-win", "ownerless", "box"]

_SETTINGS_OF_A_MOVE = ("undo_ban", "grey_fields", "grey_after_win", "stuck")
# A gap, two stones and no symmetry.
_DRAWN = " s . s .\n. @ . . s\n s   s @\n  . . s"


def _other_settings() -> tuple[dict[str, object], ...]:
    """Between them, each value of each setting that bears on a move, and each pair of ban and pass."""
    values: dict[str, list[object]] = {
        name: [*specification.settings()[name].named_values] for name in _SETTINGS_OF_A_MOVE
    }
    values["grey_fields"].append(("a2", "b3"))
    pairs = list(product(values["undo_ban"], values["stuck"]))
    mixes = zip(
        range(max(len(pairs), len(values["grey_fields"]))),
        cycle(pairs),
        cycle(values["grey_fields"]),
        cycle(values["grey_after_win"]),
        cycle((10, 1, 2, 0, 10)),
    )
    return tuple(
        {"undo_ban": ban, "stuck": stuck, "grey_fields": fields, "grey_after_win": after, "greys": greys}
        for _, (ban, stuck), fields, after, greys in mixes
    )


# They are tried on small boards, where rounds get stuck.
OTHER_SETTINGS = _other_settings()


def _trials(context: Context) -> Iterator[tuple[Rules, int]]:
    yield from ((context.rules, players) for players in context.players)
    yield from ((named_rules("tiny").changed(**settings), 2) for settings in OTHER_SETTINGS)
    yield named_rules("tiny").changed(**OTHER_SETTINGS[-1], board=_DRAWN), 2


def positions(rules: Rules, players: int, chance: random.Random) -> Iterator[Position]:
    """Scattered boards with counts that fit and no winner, mostly just after a jump."""
    seats, placed = usual_seats(players), rules.monkeys_placed(players)
    spare = [
        colour for colour in rules.colours(seats) for _ in range(rules.troop(players) - (colour in seats))
    ]
    bare = rules.layout.bare_board()
    while True:
        monkeys = [*seats, *chance.sample(spare, chance.randint(0, len(spare)))]
        greys = chance.choice(grey_counts(placed - len(monkeys), False, players, rules))
        tokens = monkeys + [Token.GREY] * greys
        standing = dict(zip(chance.sample(bare.free_fields(), len(tokens)), tokens, strict=True))
        position = Position(bare.put_all(standing), seats)
        jumps = [jump for jump in moving.legal_jumps(position, rules) if isinstance(jump, Jump)]
        yield moving.after(position, chance.choice(jumps)) if jumps and chance.random() < 0.8 else position


def model_moves(position: Position, rules: Rules) -> set[tuple[Move, bool]]:
    """Each move that some colouring allows, and whether it wins."""
    moves = moving.legal_moves(position, rules)
    found: set[tuple[Move, bool]] = {(move, False) for move in moves if not isinstance(move, Escape)}
    for origin in {move.origin for move in moves if isinstance(move, Escape)}:
        for coloured in colourings(position, rules, origin=origin):
            if moving.winner(coloured.board, coloured.seats) is None:
                wins = moving.winner(coloured.board.lift(origin), coloured.seats) is not None
                escapes = [Escape(origin, grey) for grey in moving.grey_fields(coloured, origin, rules)]
                found |= {(escape, wins) for escape in escapes or [Escape(origin)]}
    return found


def _hidden(position: Position, share: float, chance: random.Random) -> Position:
    hidden = {field: Token.FACE_DOWN for field in position.board.monkeys() if chance.random() < share}
    return replace(position, board=position.board.put_all(hidden))


def _differs(position: Position, rules: Rules) -> Outcome:
    return refuted(detail=message("findings.tie_differs", position=position, rules=rules))


@guarantee(
    "The searches' moves are the model's, with colours known, hidden or mixed, under each setting.",
    pl="Ruchy w przeszukiwaniach są takie jak w modelu: przy kolorach znanych, ukrytych i mieszanych, "
    "dla każdego ustawienia.",
    rules=RULES,
    method="sampling",
    needs=["bitboard_jumps_equal_the_models"],
    cost=2,
)
def searched_moves_equal_the_models(context: Context) -> Outcome:
    chance, samples = random.Random(0), 0
    for rules, players in _trials(context):
        sampled = positions(rules, players, chance)
        for share in (0, 0.5, 1) * (8 if rules is context.rules else 40):
            context.check_time()
            position = _hidden(next(sampled), share, chance)
            space = StateSpace(position, rules)
            searched = [(space.move(space.root, state), state) for state in space.successors(space.root)]
            expected = {
                (move, space.pack(moving.after(position, move)) | wins * space.won)
                for move, wins in model_moves(position, rules)
            }
            is_read_back = space.pack(space.position(space.root)) == space.pack(position)
            agrees = len(searched) == len(expected) and set(searched) == expected
            if not (agrees and is_read_back and _images_agree(space)):
                return _differs(position, rules)
            samples += 1
    return tested(context.scope(samples=samples, note=message("findings.each_setting")))


def _images_agree(space: StateSpace) -> bool:
    """Each image that the searches treat as the same state is a mirror image of the board and its ban."""
    position, mirrored = space.origin, set()
    for image in space.rules.layout.symmetries_keeping(space.rules.grey_targets):
        board = Board(
            position.board.outline, {image[field]: token for field, token in position.board.items()}
        )
        last = position.last
        last = Jump(image[last.origin], image[last.landing]) if isinstance(last, Jump) else last
        mirrored.add(space.pack(replace(position, board=board, last=last)))
    return set(Orbits(space).images(space.root)) <= mirrored
