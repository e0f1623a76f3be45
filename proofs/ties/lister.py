"""The lister that every search in plain Python works with lists the model's moves, forwards and backwards."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice, product

from malpy import specification
from malpy.board.tokens import Board, Token
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.conditions.random_conditions import random_own_rules
from malpy.deduction.counting import grey_counts
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.model.traits import Trait
from malpy.search.arrivals import Arrivals
from malpy.search.orbits import Orbits
from malpy.search.states import Link, StateSpace
from malpy.support.messages import message

from ._small_rules import fit_one_board_only

_MOVES_TAKEN_BACK = 8
_MOST_HIDDEN = 3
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


def _trials(context: Context, chance: random.Random) -> Iterator[tuple[Rules, int]]:
    yield from ((context.rules, players) for players in context.players)
    if fit_one_board_only(context.rules.printed):
        return
    small = [named_rules("tiny").changed(**settings) for settings in OTHER_SETTINGS]
    for rules in (*small, small[-1].changed(board=_DRAWN)):
        own = random_own_rules(chance, rules)
        yield rules, 2
        yield rules.changed(rule=own, steps=chance.random() < 0.3, chain=chance.choice((1, 1, 2))), 2


def positions(rules: Rules, players: int, chance: random.Random) -> Iterator[Position]:
    """Scattered boards with counts that fit, mostly just after a jump."""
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
        position = Position(bare.put_all(standing), seats, chance.randint(1, players))
        jumps = [jump for jump in moving.legal_jumps(position, rules) if isinstance(jump, Jump)]
        yield moving.after(position, chance.choice(jumps)) if jumps and chance.random() < 0.8 else position


def _is_won(position: Position, rules: Rules) -> bool:
    return moving.winner(position, rules) is not None


def _models_links(space: StateSpace, position: Position, hidden: int = 0) -> set[Link]:
    """The position has every colour. In the states, the monkeys that now stand on `hidden` lie face down."""
    rules, found = space.rules, set()
    for move in moving.legal_moves(position, rules):
        after, made = moving.after(position, move), space.shape.bit_move(move)
        unseen = space.outline.fields_in(hidden & ~made[0] | (made[1] if hidden & made[0] else 0))
        seen = replace(after, board=after.board.put_all(dict.fromkeys(unseen, Token.FACE_DOWN)))
        found.add((made, space.pack(seen) | space.won * _is_won(after, rules)))
    return found


def lists_the_moves(position: Position, rules: Rules, hidden: int = 0) -> bool:
    """With the monkeys on `hidden` turned face down, a move must be listed if some colouring allows it."""
    unseen = dict.fromkeys(position.board.outline.fields_in(hidden), Token.FACE_DOWN)
    space = StateSpace(replace(position, board=position.board.put_all(unseen)), rules)
    state = space.pack(space.origin)
    colourings = space.painted(state, {colour: (0, room) for colour, room in space.room.items()})
    coloured = [replace(position, board=space.board(each)) for each in colourings]
    due = set().union(*(_models_links(space, each, hidden) for each in coloured))
    links = space.links(space.judged(state))
    return (
        sorted(links) == sorted(due)
        and sorted(space.successors(space.judged(state))) == sorted({after for _, after in due})
        and space.endings(state) == {_is_won(each, rules) for each in coloured}
        and space.pack(space.position(state)) == state
        and _images_agree(space)
    )


def takes_moves_back(position: Position, rules: Rules, chance: random.Random) -> bool:
    """Each move from the position is taken back, and each arrival at it is judged as in the model."""
    space = StateSpace.of_set_ups(rules, position.players, position.seats, coloured=True)
    back, state = Arrivals(space), space.pack(position)
    moves = sorted(_models_links(space, position))
    for move, after in chance.sample(moves, min(len(moves), _MOVES_TAKEN_BACK)):
        if (move, space.without_ban(state)) not in back.at(space.without_ban(after) & ~space.won):
            return False
        if rules.has(Trait.FACE_DOWN) and not _is_taken_back_face_down(space, state, (move, after)):
            return False
    arrivals = back.at(state := space.without_ban(state))
    for move, before in chance.sample(arrivals, min(len(arrivals), _MOVES_TAKEN_BACK)):
        earlier, made = back.at(before), space.shape.move(move)
        barring = back.barring(before, move, state, earlier)
        for link in earlier:
            if link in barring or link[0][1] == move[0] or chance.random() < 0.1:
                then = space.position(before | space.last_after(link[0]))
                if (link in barring) == (moving.refusal(then, made, rules) is None):
                    return False
        if moving.after(space.position(before), made).board != position.board:
            return False
    return True


def _is_taken_back_face_down(coloured: StateSpace, state: int, link: Link) -> bool:
    space, (move, after) = StateSpace.of_set_ups(coloured.rules, len(coloured.seats), coloured.seats), link
    before, now = (space.face_down(space.monkeys(s), space.of(Token.GREY, s)) for s in (state, after))
    return (move, before) in Arrivals(space).at(now | after & space.won)


@guarantee(
    "The searches make and take back the model's moves, under each setting and under rules drawn at random.",
    pl="Przeszukiwania wykonują i cofają ruchy modelu, przy każdym ustawieniu i przy losowych zasadach.",
    rules=RULES,
    method="sampling",
    cost=3,
)
def searched_moves_equal_the_models(context: Context) -> Outcome:
    chance, samples = random.Random(0), 0
    for rules, players in _trials(context, chance):
        for position in islice(positions(rules, players, chance), 6 if rules is context.rules else 12):
            context.check_time()
            monkeys = position.board.monkeys()
            hidden = sum(field.bit for field in chance.sample(monkeys, min(len(monkeys), _MOST_HIDDEN)))
            if not (
                lists_the_moves(position, rules)
                and (
                    not rules.has(Trait.COLOUR_BLIND)
                    or rules.faces_up
                    or lists_the_moves(position, rules, hidden)
                )
                and takes_moves_back(position, rules, chance)
            ):
                return refuted(detail=message("findings.tie_differs", position=position, rules=rules))
            samples += 1
    return tested(context.scope(samples=samples, note=message("findings.each_setting")))


def _images_agree(space: StateSpace) -> bool:
    """Each image that the searches treat as the same state is a mirror image of the board and its ban."""
    position, mirrored = space.origin, set()
    for image in space.rules.symmetries:
        board = Board(
            position.board.outline, {image[field]: token for field, token in position.board.items()}
        )
        last = position.last
        last = Jump(image[last.origin], image[last.landing]) if isinstance(last, Jump) else last
        mirrored.add(space.pack(replace(position, board=board, last=last)))
    return set(Orbits(space, space.rules.start_fields).images(space.pack(position))) <= mirrored
