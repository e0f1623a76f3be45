"""`always_can`: from every position that can arise, some play meets the condition.

It fails at a trap: a position from which no play does. Likely traps are tried first, and then every position.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from math import comb

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, exhausted, refuted, unknown
from malpy.claims.reaching import LISTER, trail_of
from malpy.claims.stated.guessed_traps import EscapesUnmet, guessed_trap
from malpy.claims.stated.questions import ask, without_a_game
from malpy.claims.stated.unmet import MOST_STATES, Rounds, UnmetGraph, all_seatings
from malpy.claims.stated.void_rounds import trap_by_repetition
from malpy.conditions.condition import Condition
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.reach.answer import Verdict
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import set_ups
from malpy.search.states import Packed, Path
from malpy.search.tree import Tree
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_STATES_IN_A_LARGE_GAME = 50_000


def can_always_be_met(context: Context, condition: Condition) -> Outcome:
    anywhere = ask(context, f"not ({condition})", share=1 / 4)
    if anywhere.verdict is Verdict.IMPOSSIBLE:
        return without_a_game(context, anywhere)
    ended = ask(context, f"(won or stuck) and not ({condition})", share=1 / 4)
    if ended.game:
        return _trapped(context, condition, ended.game)
    doubt = None
    if context.rules.repetition:
        try:
            if trail := trap_by_repetition(context, condition, trail_of(anywhere)):
                return refuted(trail.game(), detail=message("stated.trapped_by_repetition"))
        except UndecidedError as error:
            doubt = unknown(error.message)
    unmet = cache(partial(_escapes_unmet, context, condition))
    if game := guessed_trap(context, condition, unmet, briefly=_is_small(context, context.players[0])):
        return _trapped(context, condition, game)
    outcome = _by_enumeration(context, condition, unmet)
    return doubt if doubt and not outcome.games else outcome


def _is_small(context: Context, players: int) -> bool:
    rules = context.rules
    return comb(len(rules.layout.monkey_fields), rules.monkeys_placed(players)) <= MOST_STATES


def _by_enumeration(context: Context, condition: Condition, unmet: EscapesUnmet) -> Outcome:
    cases, open_counts = 0, set()
    for seats in all_seatings(context, condition):
        players = len(seats)
        if not (escapes := unmet(players)):
            continue
        starts = (trail.position for trail in set_ups(context.rules, players, seats))
        first = next(set_ups(context.rules, players, seats)).position
        limit = MOST_STATES if _is_small(context, players) else _STATES_IN_A_LARGE_GAME
        search = _TrapSearch(context, Rounds(first, context.rules, condition), limit, max(escapes))
        if found := search.run(starts):
            return _trapped(context, condition, Game(context.rules, *found))
        cases += len(search.tree)
        if len(search.tree) > limit:
            open_counts.add(players)
    if open_counts:
        return unknown(message("stated.too_many_states", counts=tuple(sorted(open_counts))))
    context.rely_on(LISTER)
    return exhausted(context.scope(cases=cases))


def _escapes_unmet(context: Context, condition: Condition, players: int) -> list[int]:
    """After any other number of escapes, the condition is proved to hold."""
    return [
        escapes
        for escapes in range(context.rules.monkeys_placed(players) + 1)
        if ask(context, f"escapes == {escapes} and not ({condition})", players=players, share=1 / 20).verdict
        is not Verdict.IMPOSSIBLE
    ]


class _TrapSearch:
    """Goes through the states up to symmetry, and no further than `most_escapes`."""

    def __init__(self, context: Context, rounds: Rounds, limit: int, most_escapes: int) -> None:
        self.context, self.rounds, self.limit = context, rounds, limit
        placed = context.rules.monkeys_placed(len(rounds.space.seats))
        self._fewest_monkeys = placed - most_escapes
        self._graph = UnmetGraph()
        self._starts: dict[Packed, Position] = {}
        self.tree: Tree[Packed] = Tree()

    def run(self, starts: Iterable[Position]) -> tuple[Position, tuple[Move, ...]] | None:
        """A start, and the moves from it to a trap. None if there is none among the first `limit` states."""
        for _ in breadth_first(map(self._root, starts), self._following, self.tree):
            self.context.check_time()
            if len(self.tree) > self.limit:
                break
        traps = self._graph.traps()
        nearest = next((state for state in self.tree.states() if state in traps), None)
        return None if nearest is None else self._played(self.tree.path_to(nearest))

    def _root(self, start: Position) -> Packed:
        self.context.check_time()
        root = self.rounds.representative(self.rounds.state_of(start))
        self._starts.setdefault(root, start)
        return root

    def _following(self, state: Packed) -> list[Packed]:
        rounds = self.rounds
        afterwards = rounds.following(state)
        inside = [
            rounds.representative(each)
            for each in afterwards
            if rounds.space.monkeys(each).bit_count() >= self._fewest_monkeys
        ]
        # A move to where the condition is known to hold shows that this state is no trap.
        if len(inside) == len(afterwards) and not rounds.meets(state):
            self._graph.following[state] = inside
        return inside

    def _played(self, representatives: Path) -> tuple[Position, tuple[Move, ...]]:
        rounds, start = self.rounds, self._starts[representatives[0]]
        path = [rounds.state_of(start)]
        for wanted in representatives[1:]:
            path.append(next(s for s in rounds.following(path[-1]) if rounds.representative(s) == wanted))
        return start, rounds.space.moves(path)


def _trapped(context: Context, condition: Condition, game: Game) -> Outcome:
    """The refutation, with the certificate that nothing after the game's end meets the condition."""
    onwards = ask(context, condition.text, start=game.end)
    if onwards.verdict is not Verdict.IMPOSSIBLE:
        return unknown(message("stated.trap_unconfirmed", position=game.end))
    outcome = refuted(game, scope=context.scope(players=[game.players]), detail=message("stated.trapped"))
    return replace(outcome, certificate=onwards.certificate)
