"""The lister that every search in plain Python works with lists the model's moves, forwards and backwards."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle, islice, product

from malpy import specification
from malpy.board.field import bits_of
from malpy.board.tokens import Board, Token
from malpy.claims import Context, Outcome, guarantee
from malpy.conditions.logic import NOWHERE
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
from malpy.support.messages import Message, message

from ._small_rules import fit_one_board_only
from ._trials import RULES_OF_A_MOVE, tried

_MOVES_TAKEN_BACK = 8
_HIDDEN = (1, 2, 2, 3)  # each monkey more multiplies the colourings that the model must play
# A gap, two stones and no symmetry.
_DRAWN = " s . s .\n. @ . . s\n s   s @\n  . . s"


@guarantee(
    "The searches make and take back the model's moves, under each setting and under rules drawn at random.",
    pl="Przeszukiwania wykonują i cofają ruchy modelu, przy każdym ustawieniu i przy losowych zasadach.",
    rules=RULES_OF_A_MOVE,
    method="sampling",
    cost=3,
)
def searched_moves_equal_the_models(context: Context) -> Outcome:
    chance = random.Random(0)
    trials = [(context.rules, players, 6) for players in context.players]
    if not fit_one_board_only(context.rules.printed):
        trials += [(rules, 2, 12) for rules in _other_rules(chance)]
    faults = (
        _fault(position, rules, chance)
        for rules, players, number in trials
        for position in islice(positions(rules, players, chance), number)
    )
    return tried(context, faults, partial(context.scope, note=message("findings.each_setting")))


def _other_rules(chance: random.Random) -> Iterator[Rules]:
    """On small boards, where rounds get stuck: each pair of ban and pass, and each value for the greys."""
    named = {name: setting.named_values for name, setting in specification.settings().items()}
    for_greys = zip(
        cycle([*named["grey_fields"], ("a2", "b3")]), cycle(named["grey_after_win"]), cycle((10, 1, 2, 0, 10))
    )
    small = [
        named_rules("tiny").changed(
            undo_ban=ban, stuck=stuck, grey_fields=where, grey_after_win=last, greys=n
        )
        for (ban, stuck), (where, last, n) in zip(
            product(named["undo_ban"], named["stuck"]), for_greys, strict=False
        )
    ]
    for rules in (*small, small[-1].changed(board=_DRAWN)):
        yield rules
        own = random_own_rules(chance, rules)
        yield rules.changed(rule=own, steps=chance.random() < 0.3, chain=chance.choice((1, 1, 2)))


def _fault(position: Position, rules: Rules, chance: random.Random) -> Message | None:
    monkeys = position.board.monkeys() if rules.has(Trait.COLOUR_BLIND) and not rules.faces_up else []
    hidden = bits_of(chance.sample(monkeys, min(len(monkeys), chance.choice(_HIDDEN))))
    is_listed = all(lists_the_moves(position, rules, each) for each in {NOWHERE, hidden})
    if is_listed and takes_moves_back(position, rules, chance):
        return None
    return message("findings.tie_differs", position=position, rules=rules)


def positions(rules: Rules, players: int, chance: random.Random) -> Iterator[Position]:
    """Scattered boards with counts that fit, mostly just after a jump."""
    seats, placed = usual_seats(players), rules.monkeys_placed(players)
    spare = [c for c in rules.colours(seats) for _ in range(rules.troop(players) - (c in seats))]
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
    return bool(moving.referee_of(position, rules).is_won)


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


def _images_agree(space: StateSpace) -> bool:
    """Each image that the searches treat as the same state is a mirror image of the board and its ban."""
    position, mirrored = space.origin, set()
    for image in space.rules.symmetries:
        board = Board(space.outline, {image[field]: token for field, token in position.board.items()})
        last = position.last
        last = Jump(image[last.origin], image[last.landing]) if isinstance(last, Jump) else last
        mirrored.add(space.pack(replace(position, board=board, last=last)))
    return set(Orbits(space, space.rules.start_fields).images(space.pack(position))) <= mirrored
