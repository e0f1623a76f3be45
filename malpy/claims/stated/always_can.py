"""`always_can`: from every position that can arise, some play meets the condition.

It fails at a trap: a position from which no play does. Likely traps are tried first, and then every position.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from math import comb
from random import Random

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, exhausted, refuted, unknown
from malpy.claims.reaching import LISTER, ask, ask_where, without_a_game
from malpy.claims.stated.rounds import MOST_STATES, Rounds
from malpy.claims.stated.void_rounds import trap_by_repetition
from malpy.conditions.condition import Condition
from malpy.model.game import Game
from malpy.model.position import Position
from malpy.search.cramped import cramped_after_escapes, position_of
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree, breadth_first
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_STATES_IN_A_LARGE_GAME = 50_000
_GUESSES_A_TURN, _TURNS_IN_A_LARGE_GAME = 300, 100
_COLOURINGS_TRIED = 20
_SMALL_FUTURE = 1_000


def can_always_be_met(context: Context, condition: Condition) -> Outcome:
    unmet = ask_where(context, f"not ({condition})", share=1 / 4)
    if unmet.certificate:
        return without_a_game(unmet)
    if game := ask_where(context, f"(won or stuck) and not ({condition})", share=1 / 4).game:
        return _trapped(context, condition, game)
    doubt = None
    try:
        if context.rules.repetition and (game := trap_by_repetition(context.apart(), condition, unmet.game)):
            return refuted(game, detail=message("stated.trapped_by_repetition"))
    except UndecidedError as error:
        doubt = unknown(error.message)

    @cache
    def escapes_unmet(players: int) -> list[int]:
        """After any other number of escapes, the condition is proved to hold."""
        part = context.with_players(players)
        return [
            escapes
            for escapes in range(context.rules.monkeys_placed(players) + 1)
            if not ask_where(part, f"escapes == {escapes} and not ({condition})", share=1 / 20).certificate
        ]

    if game := _guessed_trap(context, condition, escapes_unmet):
        return _trapped(context, condition, game)
    cases, open_counts = 0, set()
    for seats in context.seatings(condition.colours):
        if escapes := escapes_unmet(len(seats)):
            limit = MOST_STATES if _is_small(context, len(seats)) else _STATES_IN_A_LARGE_GAME
            game, listed = _listed_trap(Rounds(context, seats, condition), limit, max(escapes))
            if game:
                return _trapped(context, condition, game)
            cases += listed
            open_counts |= {len(seats)} if listed > limit else set()
    if open_counts:
        return doubt or unknown(message("stated.too_many_states", counts=tuple(sorted(open_counts))))
    context.rely_on(LISTER)
    return doubt or exhausted(context.scope(cases=cases))


def _trapped(context: Context, condition: Condition, game: Game) -> Outcome:
    """The refutation, with the certificate that nothing after the game's end meets the condition."""
    if certificate := ask_where(context, condition.text, start=game.end).certificate:
        return replace(refuted(game, detail=message("stated.trapped")), certificate=certificate)
    return unknown(message("stated.trap_unconfirmed", position=game.end))


def _is_small(context: Context, players: int) -> bool:
    return comb(len(context.rules.layout.monkey_fields), context.rules.monkeys_placed(players)) <= MOST_STATES


def _guessed_trap(
    context: Context, condition: Condition, escapes_unmet: Callable[[int], list[int]]
) -> Game | None:
    """A trap in which the round cannot even end is most likely a board on which little can move."""
    budget, chance, seatings = context.budget.share(1 / 2), Random(0), context.seatings(condition.colours)
    more_turns = 0 if _is_small(context, context.players[0]) else _TURNS_IN_A_LARGE_GAME
    for seats in islice(cycle(seatings), len(seatings) + more_turns):
        guesses = _cramped_traps(Rounds(context, seats, condition), escapes_unmet(len(seats)), chance)
        for trap in islice(guesses, _GUESSES_A_TURN):
            if budget.is_over:
                return None
            if trap and (game := ask(context, trap).game):
                return game
    return None


def _cramped_traps(rounds: Rounds, escapes: list[int], chance: Random) -> Iterator[Position | None]:
    """One item for each guess. No game need reach a trap that is found."""
    seats = rounds.space.seats
    face_down = StateSpace.of_set_ups(rounds.space.rules, len(seats), seats)

    def is_trap(position: Position) -> bool:
        """An ending that fails the condition would have been found already."""
        future = breadth_first([rounds.space.state_of(position)], rounds.following, Tree())
        return all(
            n < _SMALL_FUTURE and not rounds.meets(each) and rounds.following(each)
            for n, (_, each) in enumerate(future)
        )

    for state in cramped_after_escapes(face_down, escapes, chance):
        painted = {face_down.painted_at_random(state, chance) for _ in range(_COLOURINGS_TRIED) if state}
        positions = (position_of(face_down, each, chance.randint(1, len(seats))) for each in painted)
        yield next(filter(is_trap, positions), None)


def _listed_trap(rounds: Rounds, limit: int, most_escapes: int) -> tuple[Game | None, int]:
    """A game to a trap among the first `limit` states up to symmetry, and how many were listed."""
    space, tree = rounds.space, Tree[Packed]()
    fewest_monkeys = space.rules.monkeys_placed(len(space.seats)) - most_escapes
    doubtful: set[Packed] = set()
    leading_to = defaultdict[Packed, list[Packed]](list)

    def following(state: Packed) -> list[Packed]:
        every = rounds.following(state)
        inside = [rounds.least(each) for each in every if space.monkeys(each).bit_count() >= fewest_monkeys]
        # A move to where the condition is known to hold shows that this state is no trap.
        if len(inside) == len(every) and not rounds.meets(state):
            doubtful.add(state)
            for each in inside:
                leading_to[each].append(state)
        return inside

    for _ in breadth_first(map(rounds.least, rounds.set_ups()), following, tree):
        if len(tree) > limit:
            break
    can_get_out = breadth_first(leading_to.keys() - doubtful, lambda state: leading_to[state], Tree())
    traps = doubtful.difference(state for _, state in can_get_out)
    if (nearest := next(filter(traps.__contains__, tree.states()), None)) is None:
        return None, len(tree)
    path = tree.path_to(nearest)
    for number in range(1, len(path)):  # each stands for the one of its images that a move leads to
        path[number] = next(s for s in rounds.following(path[number - 1]) if rounds.least(s) == path[number])
    return Game(space.rules, space.position(path[0]), space.moves(path)), len(tree)
